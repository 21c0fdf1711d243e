rule open_previous:
    """Check the previous archive, and take out every release that readers may hold."""
    input:
        audit.inputs("open_previous"),
    output:
        audit.outputs("open_previous"),
    threads: 1
    resources:
        mem_mb=500,
    shell:
        audit.command("open_previous")


rule compare_previous:
    """Say what has changed since the previous archive."""
    input:
        audit.inputs("compare_previous"),
    output:
        audit.outputs("compare_previous"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("compare_previous")
