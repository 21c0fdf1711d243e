rule pool_cells:
    """Estimate small cells' rates by partial pooling, and check the model."""
    input:
        audit.inputs("pool_cells"),
    output:
        audit.outputs("pool_cells"),
    threads: 4
    resources:
        mem_mb=4000,
    shell:
        audit.command("pool_cells")


rule list_interviews:
    """List the sparse cells, and the people rejected in them, for interviews."""
    input:
        audit.inputs("list_interviews"),
    output:
        audit.outputs("list_interviews"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("list_interviews")


rule read_themes:
    """Read the themes of the interviews."""
    input:
        audit.inputs("read_themes"),
    output:
        audit.outputs("read_themes"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("read_themes")
