rule compose_analyses:
    """Write the appendix's analysis sections, and draw their charts."""
    input:
        audit.inputs("compose_analyses"),
    output:
        audit.outputs("compose_analyses"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("compose_analyses")


rule render_appendix:
    """Render the technical appendix as HTML and PDF."""
    input:
        audit.inputs("render_appendix"),
    output:
        audit.outputs("render_appendix"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("render_appendix")


rule write_workbook:
    """Put the delivered tables into one Excel workbook."""
    input:
        audit.inputs("write_workbook"),
    output:
        audit.outputs("write_workbook"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("write_workbook")
