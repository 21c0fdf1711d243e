"""Test each action against this run's counts, and draft entries for findings that have none."""

from audit.analyses.actions.artifacts import ACTION_STATUS, ACTIONS_DRAFT_YAML
from audit.analyses.actions.drafts import draft_actions
from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import AuditData
from audit.analyses.findings.artifacts import FINDINGS, Findings
from audit.analyses.intake.artifacts import BREAKDOWN, CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.config.loading import load_yaml
from audit.engine.job import Job


def run(job: Job) -> None:
    config, findings = job.config, job.model(FINDINGS)
    plan = load_yaml(config.actions, ActionPlan) if config.actions else ActionPlan()
    status = Evaluation(
        findings,
        _evidence(job, plan, findings),
        config.stage_names,
        config.date,
        config.actions.name if config.actions else "",
    ).status(plan)
    job.write_model(ACTION_STATUS, status)
    unanswered = [found for found in findings.findings if found.id in status.unanswered]
    job.write_text(ACTIONS_DRAFT_YAML, draft_actions(unanswered))


def _evidence(job: Job, plan: ActionPlan, findings: Findings) -> AuditData:
    taxonomy = job.model(TAXONOMY)
    days = [action.done for action in plan.actions if action.done]
    uneven = {name for found in findings.findings for name in found.worst if days}
    apart = [name for name in job.config.breakdown if name in plan.columns | uneven]
    days = days if taxonomy.periods else []
    if not (days or apart):
        return AuditData(job.table(COUNTS), taxonomy, job.table(REPEATS))
    columns = ["stratum", "people", "person", "period", "applied", *taxonomy.unit_names]
    records = job.table(PEOPLE, columns), job.table(CELLS), job.table(OUTCOMES)
    labels = job.table(LABELS) if job.has(LABELS) else None
    breakdown = job.table(BREAKDOWN, apart) if apart else None
    stage = job.config.labelled_stage
    return AuditData.split_at(days, taxonomy, *records, labels, stage, breakdown)
