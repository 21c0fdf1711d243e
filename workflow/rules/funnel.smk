# Written from audit/analyses/funnel/rules.py by python -m audit.runs.rule_files.


rule funnel:
    """Take each cell's whole-funnel ratio apart into its stages."""

    # Needs more than one stage.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("funnel"),
    output:
        funnel=audit.output("funnel/funnel.parquet"),
        receipt=audit.output("funnel/receipt.json"),
    log:
        audit.log("funnel"),
    priority: audit.priority("funnel")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=["impact_reference"],
    shell:
        audit.command("funnel")
