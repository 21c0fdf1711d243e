rule funnel:
    """Take each cell's whole-funnel ratio apart into its stages."""
    input:
        audit.inputs("funnel"),
    output:
        audit.outputs("funnel"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("funnel")


rule evidence:
    """Put intervals, tests and shortfalls beside each impact ratio."""
    input:
        audit.inputs("evidence"),
    output:
        audit.outputs("evidence"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("evidence")


rule strata:
    """Compare cells within each requisition or other stratum."""
    input:
        audit.inputs("strata"),
    output:
        audit.outputs("strata"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("strata")


rule unknowns:
    """Bound each ratio over the groups that unknown applicants could be in."""
    input:
        audit.inputs("unknowns"),
    output:
        audit.outputs("unknowns"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("unknowns")


rule error_rates:
    """Work out error rates, predictive values and the gaps between cells."""
    input:
        audit.inputs("error_rates"),
    output:
        audit.outputs("error_rates"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("error_rates")


rule calibration:
    """Check whether a score means the same in every cell."""
    input:
        audit.inputs("calibration"),
    output:
        audit.outputs("calibration"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("calibration")


rule ll144:
    """Make the three tables of New York City's Local Law 144."""
    input:
        audit.inputs("ll144"),
    output:
        audit.outputs("ll144"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("ll144")


rule render_ll144:
    """Render the Local Law 144 summary page, for the restricted folder."""
    input:
        audit.inputs("render_ll144"),
    output:
        audit.outputs("render_ll144"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("render_ll144")


rule simulation:
    """Compare selection policies under a hypothetical bias."""
    input:
        audit.inputs("simulation"),
    output:
        audit.outputs("simulation"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("simulation")
