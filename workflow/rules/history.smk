# Written from audit/analyses/history/rules.py by python -m audit.runs.rule_files.


rule open_previous:
    """Check the previous archive, and take out every release that readers may hold."""

    # Needs previous, naming an archive.
    input:
        receipts=audit.receipts("open_previous"),
    output:
        # and the folder earlier_releases/
        receipt=audit.output("open_previous/receipt.json"),
    log:
        audit.log("open_previous"),
    priority: audit.priority("open_previous")
    threads: 1
    resources:
        mem_mb=500,
    params:
        settings=audit.settings("previous"),
    shell:
        audit.command("open_previous")


rule compare_previous:
    """Say what has changed since the previous archive."""

    # Needs previous, naming an archive.
    input:
        rates=audit.input("tabulate_rates/rates.parquet"),
        units=audit.input("tabulate_units/units.parquet"),
        delivered_counts=audit.input("count_cells/delivered_counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        findings=audit.input("findings/findings.json"),
        action_status=audit.input("evaluate_actions/action_status.json"),
        receipts=audit.receipts("compare_previous"),
    output:
        changes=audit.output("compare_previous/changes.json"),
        receipt=audit.output("compare_previous/receipt.json"),
    log:
        audit.log("compare_previous"),
    priority: audit.priority("compare_previous")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings("all"),
    shell:
        audit.command("compare_previous")
