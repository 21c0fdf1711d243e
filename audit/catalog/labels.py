"""Steps from reviewers' verdicts to each applicant's label and weight."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    # Blind by construction: it reads no artifact, and not the key that links tokens to people.
    Step(
        "adjudicate",
        settings=("id", "review_paths", "ruling_paths", "verdict_words"),
        libraries=("python-calamine", "charset-normalizer"),
        makes=(
            Artifact("verdicts.parquet", Zone.RECORDS),
            Artifact("review_summary.json", Zone.RESTRICTED),
        ),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
    ),
    Step(
        "join_labels",
        reads=("people", "cells", "outcomes", "label_answers", "verdicts"),
        settings=(
            "labelled_stage",
            "export_name",
            "verdict_words",
            "packet_key",
            "sampled_fractions",
            "labels_attested",
        ),
        makes=(
            Artifact("labels.parquet", Zone.RECORDS),
            Artifact("label_summary.json", Zone.RESTRICTED),
            Artifact("label_coverage.parquet", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.labelled_stage,
        requires="a qualification section with reviews or a column",
    ),
    Step(
        "list_disagreements",
        reads=("verdicts",),
        settings=("id", "review_paths", "packet_columns", "rubric_file"),
        libraries=("xlsxwriter", "python-calamine", "charset-normalizer"),
        makes=(Artifact("disagreements.xlsx", Zone.RECORDS, delivered=True),),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
    ),
    Step(
        "measure_agreement",
        reads=("people", "cells", "taxonomy", "verdicts"),
        settings=("packet_key",),
        makes=(Artifact("agreement.parquet", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.review_paths,
        requires="qualification.reviews",
    ),
)
