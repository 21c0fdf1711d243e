# Written from audit/analyses/screener/inventory/rules.py by python -m audit.runs.rule_files.


rule proxy_inventory:
    """Rank the features by how well they predict each cell and how much they move decisions."""

    # Needs a screener section.
    input:
        screened=audit.input("prepare_screener/screened.parquet"),
        screener_inputs=audit.input("prepare_screener/screener_inputs.parquet"),
        screener_summary=audit.input("prepare_screener/screener_summary.json"),
        cells=audit.input("map_taxonomy/cells.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        text_cells=audit.input("probe_text/text_cells.parquet"),
        receipts=audit.receipts("proxy_inventory"),
    output:
        proxy_inventory=audit.output("proxy_inventory/proxy_inventory.parquet"),
        proxy_cells=audit.output("proxy_inventory/proxy_cells.parquet"),
        receipt=audit.output("proxy_inventory/receipt.json"),
    log:
        audit.log("proxy_inventory"),
    priority: audit.priority("proxy_inventory")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=audit.settings("group_facts"),
    shell:
        audit.command("proxy_inventory")
