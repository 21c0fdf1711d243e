# Written from audit/analyses/findings/rules.py by python -m audit.runs.rule_files.


rule findings:
    """Search groups, places and starts for harm, and give every cell a verdict."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        pooled_rates=audit.input("pool_cells/pooled_rates.parquet"),
        receipts=audit.receipts("findings"),
    output:
        rates=audit.output("findings/rates.parquet"),
        findings_table=audit.output("findings/findings_table.parquet"),
        questions=audit.output("findings/questions.parquet"),
        findings=audit.output("findings/findings.json"),
        receipt=audit.output("findings/receipt.json"),
    priority: audit.priority("findings")
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("findings")
