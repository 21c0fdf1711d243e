rule publish:
    """Replace the reports with this run's."""
    default_target: True
    localrule: True
    input:
        audit.everything(),
    threads: 1
    resources:
        mem_mb=200,
    shell:
        audit.publish_command()
