# Written from audit/analyses/screener/swaps/rules.py by python -m audit.runs.rule_files.


rule swaps:
    """Change one thing in otherwise identical applications, and measure the effect."""

    # Needs screener.swaps.
    input:
        features=audit.input("ingest/features.parquet"),
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        probe_scores=audit.input("read_probes/probe_scores.parquet"),
        receipts=audit.receipts("swaps"),
    output:
        swaps=audit.output("swaps/swaps.parquet"),
        receipt=audit.output("swaps/receipt.json"),
    log:
        audit.log("swaps"),
    priority: audit.priority("swaps")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "screener",
            "screened_stage",
        ),
    shell:
        audit.command("swaps")
