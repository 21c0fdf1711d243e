rule findings:
    """Decide which disparities the evidence supports."""
    input:
        audit.inputs("findings"),
    output:
        audit.outputs("findings"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("findings")
