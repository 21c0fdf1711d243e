# Written from audit/analyses/drivers/rules.py by python -m audit.runs.rule_files.


rule find_drivers:
    """Split each finding by reason, control and breakdown column, and carry it on to hires."""
    input:
        findings=audit.input("findings/findings.json"),
        listed_findings=audit.input("findings/listed_findings.parquet"),
        counts=audit.input("count_cells/counts.parquet"),
        repeats=audit.input("count_cells/repeats.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        people=audit.input("ingest/people.parquet"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        outcomes=audit.input("ingest/outcomes.parquet"),
        labels=audit.input("join_labels/labels.parquet"),
        scores=audit.input("ingest/scores.parquet"),
        reasons=audit.input("ingest/reasons.parquet"),
        controls=audit.input("ingest/controls.parquet"),
        breakdown=audit.input("ingest/breakdown.parquet"),
        receipts=audit.receipts("find_drivers"),
    output:
        findings_table=audit.output("find_drivers/findings_table.parquet"),
        drivers=audit.output("find_drivers/drivers.parquet"),
        rejected_in_findings=audit.output("find_drivers/rejected_in_findings.parquet"),
        explanations=audit.output("find_drivers/explanations.json"),
        receipt=audit.output("find_drivers/receipt.json"),
    log:
        audit.log("find_drivers"),
    priority: audit.priority("find_drivers")
    threads: 1
    resources:
        mem_mb=4000,
    params:
        settings=audit.settings("stages"),
    shell:
        audit.command("find_drivers")
