# Written from audit/analyses/cutoffs/rules.py by python -m audit.runs.rule_files.


rule cutoffs:
    """Work out each cell's rates at every cut-off, and its mean score."""

    # Needs a stage with a score.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        thresholds=audit.input("ingest/thresholds.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        labels=audit.input("join_labels/labels.parquet"),
        receipts=audit.receipts("cutoffs"),
    output:
        cutoffs=audit.output("cutoffs/cutoffs.parquet"),
        score_differences=audit.output("cutoffs/score_differences.parquet"),
        receipt=audit.output("cutoffs/receipt.json"),
    log:
        audit.log("cutoffs"),
    priority: audit.priority("cutoffs")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings(
            "stages",
            "labelled_stage",
            "impact_reference",
        ),
    shell:
        audit.command("cutoffs")


rule overrides:
    """Count the recorded decisions that depart from the cut-off."""

    # Needs a stage with both a cut-off and recorded decisions.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        thresholds=audit.input("ingest/thresholds.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("overrides"),
    output:
        overrides=audit.output("overrides/overrides.parquet"),
        receipt=audit.output("overrides/receipt.json"),
    log:
        audit.log("overrides"),
    priority: audit.priority("overrides")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings("stages"),
    shell:
        audit.command("overrides")


rule calibration:
    """Measure how well the score predicts the label in each cell."""

    # Needs a qualification section for a stage that has a score.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        thresholds=audit.input("ingest/thresholds.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        labels=audit.input("join_labels/labels.parquet"),
        receipts=audit.receipts("calibration"),
    output:
        calibration=audit.output("calibration/calibration.parquet"),
        score_prediction=audit.output("calibration/score_prediction.parquet"),
        receipt=audit.output("calibration/receipt.json"),
    log:
        audit.log("calibration"),
    priority: audit.priority("calibration")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings(
            "stages",
            "labelled_stage",
        ),
    shell:
        audit.command("calibration")


rule trace_scores:
    """Trace each finding to the score, or to departures from the cut-off."""

    # Needs a stage with a score.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        thresholds=audit.input("ingest/thresholds.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        findings=audit.input("findings/findings.json"),
        receipts=audit.receipts("trace_scores"),
    output:
        score_traces=audit.output("trace_scores/score_traces.json"),
        receipt=audit.output("trace_scores/receipt.json"),
    log:
        audit.log("trace_scores"),
    priority: audit.priority("trace_scores")
    threads: 1
    resources:
        mem_mb=3000,
    params:
        settings=audit.settings("stages"),
    shell:
        audit.command("trace_scores")
