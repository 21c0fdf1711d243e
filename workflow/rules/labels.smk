# Written from audit/analyses/labels/rules.py by python -m audit.runs.rule_files.


rule adjudicate:
    """Resolve reviewers' verdicts and rulings, with no access to outcomes or groups."""

    # Needs qualification.reviews.
    input:
        receipts=audit.receipts("adjudicate"),
    output:
        verdicts=audit.output("adjudicate/verdicts.parquet"),
        votes=audit.output("adjudicate/votes.parquet"),
        review_summary=audit.output("adjudicate/review_summary.json"),
        receipt=audit.output("adjudicate/receipt.json"),
    log:
        audit.log("adjudicate"),
    priority: audit.priority("adjudicate")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "id",
            "person_column",
            "encoding",
            "review_paths",
            "ruling_paths",
            "verdict_words",
            "packet_columns",
        ),
    shell:
        audit.command("adjudicate")


rule join_labels:
    """Give each applicant a label and a weight, and check that review ignored the outcome."""

    # Needs a qualification section with reviews or a column.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        label_answers=audit.input("ingest/label_answers.parquet"),
        shown=audit.input("ingest/shown.parquet"),
        verdicts=audit.input("adjudicate/verdicts.parquet"),
        votes=audit.input("adjudicate/votes.parquet"),
        receipts=audit.receipts("join_labels"),
    output:
        labels=audit.output("join_labels/labels.parquet"),
        label_summary=audit.output("join_labels/label_summary.json"),
        label_coverage=audit.output("join_labels/label_coverage.parquet"),
        reviewers=audit.output("join_labels/reviewers.parquet"),
        receipt=audit.output("join_labels/receipt.json"),
    log:
        audit.log("join_labels"),
    priority: audit.priority("join_labels")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings(
            "labelled_stage",
            "export_name",
            "verdict_words",
            "packet_key",
            "sampled_fractions",
            "labels_attested",
            "stated_label_error",
            "id",
            "encoding",
            "review_paths",
        ),
    shell:
        audit.command("join_labels")


rule correct_rates:
    """Correct the false-negative rates for reviewers' errors."""

    # Needs a qualification section with reviews or a column.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("correct_rates"),
    output:
        corrected_rates=audit.output("correct_rates/corrected_rates.parquet"),
        receipt=audit.output("correct_rates/receipt.json"),
    log:
        audit.log("correct_rates"),
    priority: audit.priority("correct_rates")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("correct_rates")


rule list_disagreements:
    """Write the cases on which reviewers differ as a blinded sheet for rulings."""

    # Needs qualification.reviews.
    input:
        verdicts=audit.input("adjudicate/verdicts.parquet"),
        receipts=audit.receipts("list_disagreements"),
    output:
        disagreements_xlsx=audit.output("list_disagreements/disagreements.xlsx"),
        receipt=audit.output("list_disagreements/receipt.json"),
    log:
        audit.log("list_disagreements"),
    priority: audit.priority("list_disagreements")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "id",
            "encoding",
            "review_paths",
            "verdict_words",
            "packet_columns",
            "rubric_file",
        ),
    shell:
        audit.command("list_disagreements")


rule measure_agreement:
    """Measure how far the reviewers agreed, overall and by group."""

    # Needs qualification.reviews.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        verdicts=audit.input("adjudicate/verdicts.parquet"),
        receipts=audit.receipts("measure_agreement"),
    output:
        agreement=audit.output("measure_agreement/agreement.parquet"),
        receipt=audit.output("measure_agreement/receipt.json"),
    log:
        audit.log("measure_agreement"),
    priority: audit.priority("measure_agreement")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("packet_key"),
    shell:
        audit.command("measure_agreement")
