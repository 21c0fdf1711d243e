"""What each rule of this folder reads and makes."""

from audit.analyses.labels import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    # Blind by construction: it reads no artifact, and not the key that links tokens to people.
    Rule(
        "adjudicate",
        "Resolve reviewers' verdicts and rulings, with no access to outcomes or groups.",
        settings="id person_column encoding review_paths ruling_paths verdict_words packet_columns",
        makes=(tables.VERDICTS, tables.VOTES, Artifact("review_summary.json", Zone.RESTRICTED)),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
        starts_first=True,
    ),
    Rule(
        "join_labels",
        "Give each applicant a label and a weight, and check that review ignored the outcome.",
        reads="people cells outcomes scores label_answers shown verdicts votes",
        settings="""
            labelled_stage export_name verdict_words packet_key sampled_fractions labels_attested
            stated_label_error id encoding review_paths
        """,
        makes=(
            tables.LABELS,
            Artifact("label_summary.json", Zone.RESTRICTED),
            tables.LABEL_COVERAGE,
            tables.REVIEWERS,
        ),
        when=lambda config: config.labelled_stage,
        requires="a qualification section with reviews or a column",
        memory_mb=3000,
        starts_first=True,
    ),
    Rule(
        "correct_rates",
        "Correct the false-negative rates for reviewers' errors.",
        reads="people cells outcomes labels taxonomy",
        settings="labelled_stage",
        makes=(tables.CORRECTED_RATES,),
        when=lambda config: config.labelled_stage,
        requires="a qualification section with reviews or a column",
        memory_mb=3000,
    ),
    Rule(
        "list_disagreements",
        "Write the cases on which reviewers differ as a blinded sheet for rulings.",
        reads="verdicts",
        settings="id encoding review_paths verdict_words packet_columns rubric_file",
        makes=(Artifact("disagreements.xlsx", Zone.RECORDS, delivered=True),),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
    ),
    Rule(
        "measure_agreement",
        "Measure how far the reviewers agreed, overall and by group.",
        reads="people cells taxonomy verdicts",
        settings="packet_key",
        makes=(tables.AGREEMENT,),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
        memory_mb=2000,
    ),
)
