# Written from audit/analyses/pooling/rules.py by python -m audit.runs.rule_files.


rule pool_cells:
    """Estimate small cells' rates and units' ratios by partial pooling, and check the models."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        findings=audit.input("findings/findings.json"),
        place_gaps=audit.input("compare_places/place_gaps.parquet"),
        ranked_gaps=audit.input("compare_places/ranked_gaps.parquet"),
        receipts=audit.receipts("pool_cells"),
    output:
        pooled_rates=audit.output("pool_cells/pooled_rates.parquet"),
        pooled_places=audit.output("pool_cells/pooled_places.parquet"),
        pooled_ranks=audit.output("pool_cells/pooled_ranks.parquet"),
        diagnostics=audit.output("pool_cells/diagnostics.json"),
        # and the folder posteriors/
        receipt=audit.output("pool_cells/receipt.json"),
    log:
        audit.log("pool_cells"),
    priority: audit.priority("pool_cells")
    threads: audit.threads(4)
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings(
            "pooling",
            "seed",
        ),
    shell:
        audit.command("pool_cells")
