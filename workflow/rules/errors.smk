# Written from audit/analyses/errors/rules.py by python -m audit.runs.rule_files.


rule error_rates:
    """Work out error rates, predictive values and the gaps between cells."""

    # Needs a qualification section.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        receipts=audit.receipts("error_rates"),
    output:
        error_rates=audit.output("error_rates/error_rates.parquet"),
        error_gaps=audit.output("error_rates/error_gaps.parquet"),
        receipt=audit.output("error_rates/receipt.json"),
    log:
        audit.log("error_rates"),
    priority: audit.priority("error_rates")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=["labelled_stage"],
    shell:
        audit.command("error_rates")
