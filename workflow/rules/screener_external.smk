# Written from audit/analyses/screener/external/rules.py by python -m audit.runs.rule_files.


rule read_probes:
    """Read the scores that the vendor's system returned, and tie them to the applications."""

    # Needs screener.model: external.
    input:
        people=audit.input("ingest/people.parquet"),
        features=audit.input("ingest/features.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        receipts=audit.receipts("read_probes"),
    output:
        probe_scores=audit.output("read_probes/probe_scores.parquet"),
        receipt=audit.output("read_probes/receipt.json"),
    log:
        audit.log("read_probes"),
    priority: audit.priority("read_probes")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screened_stage",
            "id",
            "seed",
            "decimal_mark",
            "encoding",
        ),
    shell:
        audit.command("read_probes")
