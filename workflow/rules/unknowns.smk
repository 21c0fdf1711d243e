# Written from audit/analyses/unknowns/rules.py by python -m audit.runs.rule_files.


rule unknowns:
    """Tabulate who answered, and bound each ratio over the groups that the rest could be in."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        raw_rates=audit.input("estimate_rates/raw_rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("unknowns"),
    output:
        unknowns=audit.output("unknowns/unknowns.parquet"),
        response=audit.output("unknowns/response.parquet"),
        receipt=audit.output("unknowns/receipt.json"),
    log:
        audit.log("unknowns"),
    priority: audit.priority("unknowns")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("unknowns")
