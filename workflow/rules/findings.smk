# Written from audit/analyses/findings/rules.py by python -m audit.runs.rule_files.


rule findings:
    """Search groups, places and starts for harm, and give every cell a verdict."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        breakdown_counts=audit.input("count_breakdown/breakdown_counts.parquet"),
        breakdown_repeats=audit.input("count_breakdown/breakdown_repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("findings"),
    output:
        judged_cells=audit.output("findings/judged_cells.parquet"),
        listed_findings=audit.output("findings/listed_findings.parquet"),
        questions=audit.output("findings/questions.parquet"),
        findings=audit.output("findings/findings.json"),
        receipt=audit.output("findings/receipt.json"),
    log:
        audit.log("findings"),
    priority: audit.priority("findings")
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("findings")


rule tabulate_rates:
    """Set each cell's pooled estimates and verdict beside its observed rates."""
    input:
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        pooled_rates=audit.input("pool_cells/pooled_rates.parquet"),
        judged_cells=audit.input("findings/judged_cells.parquet"),
        receipts=audit.receipts("tabulate_rates"),
    output:
        rates=audit.output("tabulate_rates/rates.parquet"),
        receipt=audit.output("tabulate_rates/receipt.json"),
    log:
        audit.log("tabulate_rates"),
    priority: audit.priority("tabulate_rates")
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("tabulate_rates")
