"""Test each action against this run's counts, and draft entries for findings that have none."""

from audit.analyses.actions.drafts import draft_actions
from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import Evidence
from audit.analyses.findings.artifacts import Findings
from audit.cells import Taxonomy
from audit.config.loading import load_yaml
from audit.engine.job import Job


def run(job: Job) -> None:
    config, findings = job.config, job.model("findings", Findings)
    plan = load_yaml(config.actions, ActionPlan) if config.actions else ActionPlan()
    status = Evaluation(
        findings,
        _evidence(job, plan),
        config.stage_names,
        config.date,
        config.actions.name if config.actions else "",
    ).status(plan)
    job.write_model("action_status", status)
    unanswered = [found for found in findings.findings if found.id in status.unanswered]
    job.write_text("actions_draft.yaml", draft_actions(unanswered))


def _evidence(job: Job, plan: ActionPlan) -> Evidence:
    taxonomy = job.model("taxonomy", Taxonomy)
    days = [action.done for action in plan.actions if action.done]
    if not (days and taxonomy.periods):
        return Evidence(job.table("counts"), taxonomy, job.table("repeats"))
    columns = ["stratum", "people", "person", "period", "applied", *taxonomy.unit_names]
    records = job.table("people", columns), job.table("cells"), job.table("outcomes")
    labels = job.table("labels") if job.has("labels") else None
    return Evidence.split_at(days, taxonomy, *records, labels, job.config.labelled_stage)
