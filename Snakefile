# Audit a hiring process by intersection. With no --configfile, audit the simulated demo.

from audit.runs.launching import Launcher

# It loads the rules' libraries while the rest is imported here.
launcher = Launcher(workflow)

from audit.runs.wiring import Wiring

audit = Wiring(workflow, config, launcher)


rule publish:
    """Replace the reports with this run's."""
    input:
        audit.everything(),
    log:
        audit.log("publish"),
    localrule: True
    threads: 1
    resources:
        mem_mb=200,
    shell:
        audit.publish_command()


include: "workflow/rules/intake.smk"
include: "workflow/rules/labels.smk"
include: "workflow/rules/findings.smk"
include: "workflow/rules/drivers.smk"
include: "workflow/rules/rates.smk"
include: "workflow/rules/units.smk"
include: "workflow/rules/pooling.smk"
include: "workflow/rules/screener_external.smk"
include: "workflow/rules/screener_model.smk"
include: "workflow/rules/screener_ablation.smk"
include: "workflow/rules/screener_swaps.smk"
include: "workflow/rules/screener_inventory.smk"
include: "workflow/rules/screener_text.smk"
include: "workflow/rules/screener_alternatives.smk"
include: "workflow/rules/screener_tracing.smk"
include: "workflow/rules/measures.smk"
include: "workflow/rules/cutoffs.smk"
include: "workflow/rules/ll144.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/interviews.smk"
include: "workflow/rules/actions.smk"
include: "workflow/rules/disclosure.smk"
include: "workflow/rules/history.smk"
include: "workflow/rules/appendix.smk"
include: "workflow/rules/memo.smk"
include: "workflow/rules/brief.smk"
include: "workflow/rules/workbook.smk"
