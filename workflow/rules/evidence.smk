# Written from audit/analyses/evidence/rules.py by python -m audit.runs.rule_files.


rule evidence:
    """Put intervals, tests and shortfalls beside each impact ratio."""
    input:
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("evidence"),
    output:
        evidence=audit.output("evidence/evidence.parquet"),
        receipt=audit.output("evidence/receipt.json"),
    log:
        audit.log("evidence"),
    priority: audit.priority("evidence")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("evidence")


rule adverse_impact:
    """Set each cell against the reference, overall and in each unit, as is customary."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        findings=audit.input("findings/findings.json"),
        receipts=audit.receipts("adverse_impact"),
    output:
        adverse_impact=audit.output("adverse_impact/adverse_impact.parquet"),
        receipt=audit.output("adverse_impact/receipt.json"),
    log:
        audit.log("adverse_impact"),
    priority: audit.priority("adverse_impact")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=["impact_reference"],
    shell:
        audit.command("adverse_impact")
