"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import (
    CELLS,
    LABEL_ANSWERS,
    OUTCOMES,
    PEOPLE,
    SCORES,
    SHOWN,
    TAXONOMY,
)
from audit.analyses.labels.artifacts import (
    AGREEMENT,
    CORRECTED_RATES,
    DISAGREEMENTS_XLSX,
    LABEL_COVERAGE,
    LABEL_SUMMARY,
    LABELS,
    REVIEW_SUMMARY,
    REVIEWERS,
    VERDICTS,
    VOTES,
)
from audit.engine.declarations import Rule

RULES = (
    # Blind by construction: it reads no artifact, and not the key that links tokens to people.
    Rule(
        "adjudicate",
        "Resolve reviewers' verdicts and rulings, with no access to outcomes or groups.",
        settings="id person_column encoding review_paths ruling_paths verdict_words packet_columns",
        makes=(VERDICTS, VOTES, REVIEW_SUMMARY),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
        starts_first=True,
    ),
    Rule(
        "join_labels",
        "Give each applicant a label and a weight, and check that review ignored the outcome.",
        reads=(PEOPLE, CELLS, OUTCOMES, SCORES, LABEL_ANSWERS, SHOWN, VERDICTS, VOTES),
        settings="""
            labelled_stage export_name verdict_words packet_key sampled_fractions labels_attested
            stated_label_error id encoding review_paths
        """,
        makes=(
            LABELS,
            LABEL_SUMMARY,
            LABEL_COVERAGE,
            REVIEWERS,
        ),
        when=lambda config: config.labelled_stage,
        requires="a qualification section with reviews or a column",
        memory_mb=3000,
        starts_first=True,
    ),
    Rule(
        "correct_rates",
        "Correct the false-negative rates for reviewers' errors.",
        reads=(PEOPLE, CELLS, OUTCOMES, LABELS, TAXONOMY),
        settings="labelled_stage",
        makes=(CORRECTED_RATES,),
        when=lambda config: config.labelled_stage,
        requires="a qualification section with reviews or a column",
        memory_mb=3000,
    ),
    Rule(
        "list_disagreements",
        "Write the cases on which reviewers differ as a blinded sheet for rulings.",
        reads=(VERDICTS,),
        settings="id encoding review_paths verdict_words packet_columns rubric_file",
        makes=(DISAGREEMENTS_XLSX,),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
    ),
    Rule(
        "measure_agreement",
        "Measure how far the reviewers agreed, overall and by group.",
        reads=(PEOPLE, CELLS, TAXONOMY, VERDICTS),
        settings="packet_key",
        makes=(AGREEMENT,),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
        memory_mb=2000,
    ),
)
