# Written from audit/analyses/units/rules.py by python -m audit.runs.rule_files.


rule compare_places:
    """Compare each cell with its competitors in each unit and period, and some in each job."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        breakdown_counts=audit.input("count_breakdown/breakdown_counts.parquet"),
        breakdown_repeats=audit.input("count_breakdown/breakdown_repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        scope=audit.input("ingest/scope.json"),
        findings=audit.input("findings/findings.json"),
        receipts=audit.receipts("compare_places"),
    output:
        place_gaps=audit.output("compare_places/place_gaps.parquet"),
        ranked_gaps=audit.output("compare_places/ranked_gaps.parquet"),
        finding_places=audit.output("compare_places/finding_places.parquet"),
        receipt=audit.output("compare_places/receipt.json"),
    log:
        audit.log("compare_places"),
    priority: audit.priority("compare_places")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("impact_reference"),
    shell:
        audit.command("compare_places")


rule tabulate_units:
    """Give each cell's ratio and verdict in each unit, and rank the units."""
    input:
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        scope=audit.input("ingest/scope.json"),
        findings=audit.input("findings/findings.json"),
        place_gaps=audit.input("compare_places/place_gaps.parquet"),
        pooled_places=audit.input("pool_cells/pooled_places.parquet"),
        ranked_gaps=audit.input("compare_places/ranked_gaps.parquet"),
        pooled_ranks=audit.input("pool_cells/pooled_ranks.parquet"),
        receipts=audit.receipts("tabulate_units"),
    output:
        units=audit.output("tabulate_units/units.parquet"),
        ranking=audit.output("tabulate_units/ranking.parquet"),
        receipt=audit.output("tabulate_units/receipt.json"),
    log:
        audit.log("tabulate_units"),
    priority: audit.priority("tabulate_units")
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("tabulate_units")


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
