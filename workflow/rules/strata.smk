# Written from audit/analyses/strata/rules.py by python -m audit.runs.rule_files.


rule strata:
    """Tabulate each requisition or other stratum, with the classical tests over them all."""

    # Needs a strata column.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        rates=audit.input("tabulate_rates/rates.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("strata"),
    output:
        strata=audit.output("strata/strata.parquet"),
        stratum_results=audit.output("strata/stratum_results.parquet"),
        receipt=audit.output("strata/receipt.json"),
    log:
        audit.log("strata"),
    priority: audit.priority("strata")
    threads: 1
    resources:
        mem_mb=2000,
    params:
        settings=["impact_reference"],
    shell:
        audit.command("strata")
