# Written from audit/analyses/rates/rules.py by python -m audit.runs.rule_files.


rule count_cells:
    """Count applications and people once, by stage, place, time and finest cell."""
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        left_out=audit.input("map_taxonomy/left_out.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("count_cells"),
    output:
        counts=audit.output("count_cells/counts.parquet"),
        delivered_counts=audit.output("count_cells/delivered_counts.parquet"),
        repeats=audit.output("count_cells/repeats.parquet"),
        receipt=audit.output("count_cells/receipt.json"),
    log:
        audit.log("count_cells"),
    priority: audit.priority("count_cells")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("count_cells")


rule count_breakdown:
    """Count them again for each value of each breakdown column."""

    # Needs breakdown.
    input:
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        breakdown=audit.input("ingest/breakdown.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("count_breakdown"),
    output:
        breakdown_counts=audit.output("count_breakdown/breakdown_counts.parquet"),
        breakdown_repeats=audit.output("count_breakdown/breakdown_repeats.parquet"),
        receipt=audit.output("count_breakdown/receipt.json"),
    log:
        audit.log("count_breakdown"),
    priority: audit.priority("count_breakdown")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings("labelled_stage"),
    shell:
        audit.command("count_breakdown")


rule estimate_rates:
    """Work out each cell's rates, exact intervals and impact ratio."""
    input:
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("estimate_rates"),
    output:
        raw_rates=audit.output("estimate_rates/raw_rates.parquet"),
        receipt=audit.output("estimate_rates/receipt.json"),
    log:
        audit.log("estimate_rates"),
    priority: audit.priority("estimate_rates")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "labelled_stage",
            "impact_reference",
        ),
    shell:
        audit.command("estimate_rates")
