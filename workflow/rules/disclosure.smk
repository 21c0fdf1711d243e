rule disclose:
    """Make the release, and check that no reader can work out a protected count from it."""
    input:
        audit.inputs("disclose"),
    output:
        audit.outputs("disclose"),
    threads: 1
    resources:
        mem_mb=2000,
    shell:
        audit.command("disclose")


rule render_brief:
    """Render the public brief as HTML and PDF, from the release alone."""
    input:
        audit.inputs("render_brief"),
    output:
        audit.outputs("render_brief"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("render_brief")


rule render_public_ll144:
    """Render the Local Law 144 summary for publication, from the release alone."""
    input:
        audit.inputs("render_public_ll144"),
    output:
        audit.outputs("render_public_ll144"),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        audit.command("render_public_ll144")
