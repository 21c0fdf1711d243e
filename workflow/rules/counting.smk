rule count_cells:
    """Count people once, by stage, stratum and finest cell."""
    input:
        audit.inputs("count_cells"),
    output:
        audit.outputs("count_cells"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("count_cells")


rule estimate_rates:
    """Work out each cell's rates, exact intervals and impact ratio."""
    input:
        audit.inputs("estimate_rates"),
    output:
        audit.outputs("estimate_rates"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("estimate_rates")
