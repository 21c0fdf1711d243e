# Written from audit/analyses/screener/model/rules.py by python -m audit.runs.rule_files.


rule prepare_screener:
    """Set the employer's model, a system's scores or a surrogate against the record."""

    # Needs a screener section.
    input:
        people=audit.input("ingest/people.parquet"),
        features=audit.input("ingest/features.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        thresholds=audit.input("ingest/thresholds.parquet"),
        probe_scores=audit.input("read_probes/probe_scores.parquet"),
        receipts=audit.receipts("prepare_screener"),
    output:
        screened=audit.output("prepare_screener/screened.parquet"),
        screener_inputs=audit.output("prepare_screener/screener_inputs.parquet"),
        neutral_inputs=audit.output("prepare_screener/neutral_inputs.parquet"),
        surrogate_pickle=audit.output("prepare_screener/surrogate.pickle"),
        screener_summary=audit.output("prepare_screener/screener_summary.json"),
        receipt=audit.output("prepare_screener/receipt.json"),
    log:
        audit.log("prepare_screener"),
    priority: audit.priority("prepare_screener")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screened_stage",
            "id",
            "export_name",
            "decimal_mark",
            "seed",
        ),
    shell:
        audit.command("prepare_screener")
