# Written from audit/analyses/simulation/rules.py by python -m audit.runs.rule_files.


rule simulation:
    """Compare selection policies under a hypothetical bias."""

    # Needs a simulation section.
    input:
        counts=audit.input("count_cells/counts.parquet"),
        taxonomy=audit.input("map_taxonomy/taxonomy.json"),
        receipts=audit.receipts("simulation"),
    output:
        simulation=audit.output("simulation/simulation.parquet"),
        simulation_pool=audit.output("simulation/simulation_pool.parquet"),
        simulation_groups=audit.output("simulation/simulation_groups.parquet"),
        receipt=audit.output("simulation/receipt.json"),
    log:
        audit.log("simulation"),
    priority: audit.priority("simulation")
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=audit.settings(
            "simulation",
            "simulated_stage",
            "seed",
        ),
    shell:
        audit.command("simulation")
