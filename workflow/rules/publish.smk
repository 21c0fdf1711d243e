rule publish:
    """Run the whole audit, then replace the reports with this run's."""
    default_target: True
    localrule: True
    input:
        audit.everything(),
    shell:
        audit.publish_command()


onstart:
    audit.start()


onsuccess:
    audit.succeed()


onerror:
    audit.fail()
