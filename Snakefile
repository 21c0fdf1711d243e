# Audit a hiring process by intersection. With no --configfile, audit the simulated demo.

from audit.runs.wiring import Wiring

audit = Wiring(workflow, config)


rule publish:
    """Replace the reports with this run's."""
    input:
        audit.everything(),
    localrule: True
    threads: 1
    resources:
        mem_mb=200,
    shell:
        audit.publish_command()


include: "workflow/rules/intake.smk"
include: "workflow/rules/labels.smk"
include: "workflow/rules/counting.smk"
include: "workflow/rules/pooling.smk"
include: "workflow/rules/measures.smk"
include: "workflow/rules/proxies.smk"
include: "workflow/rules/findings.smk"
include: "workflow/rules/actions.smk"
include: "workflow/rules/history.smk"
include: "workflow/rules/disclosure.smk"
include: "workflow/rules/documents.smk"
