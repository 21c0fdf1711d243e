"""Write what was audited and measured, apart from the actions, so that they redraw no chart."""

from audit.analyses.intake.artifacts import LEFT_OUT, RECONCILIATION, TAXONOMY
from audit.analyses.intake.section.terminal import left_out_lines, unknown_label_lines
from audit.engine.job import Job
from audit.registry import MEASUREMENTS
from audit.reports.appendix import comparability, job_relatedness, scope
from audit.reports.gathering import ANALYSIS_SECTIONS, Contributions, gather
from audit.reports.picture import pictures


def run(job: Job) -> None:
    told = gather([*MEASUREMENTS, scope, comparability, job_relatedness], job)
    more = Contributions(pictures=pictures(job), of_the_export=_of_the_export(job))
    job.write_model(ANALYSIS_SECTIONS, told + more)


def _of_the_export(job: Job) -> list[str]:
    account = job.model(RECONCILIATION)
    taxonomy = job.model(TAXONOMY)
    return [
        *left_out_lines(account, job.table(LEFT_OUT), taxonomy),
        *account.unread,
        *unknown_label_lines(taxonomy, job.config.group_rules, every_group=False),
    ]
