# Written from audit/analyses/trend/rules.py by python -m audit.runs.rule_files.


rule tabulate_trend:
    """Give each cell's ratio in each period."""

    # Needs a period section, naming the column of dates.
    input:
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        place_gaps=audit.input("compare_places/place_gaps.parquet"),
        pooled_places=audit.input("pool_cells/pooled_places.parquet"),
        receipts=audit.receipts("tabulate_trend"),
    output:
        trend=audit.output("tabulate_trend/trend.parquet"),
        receipt=audit.output("tabulate_trend/receipt.json"),
    log:
        audit.log("tabulate_trend"),
    priority: audit.priority("tabulate_trend")
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("tabulate_trend")
