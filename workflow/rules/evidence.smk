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
    priority: audit.priority("evidence")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("evidence")
