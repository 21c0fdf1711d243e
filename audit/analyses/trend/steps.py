"""Join each period's comparisons and pooled ratios."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_PLACES
from audit.analyses.trend.artifacts import TREND
from audit.analyses.units.artifacts import PLACE_GAPS
from audit.engine.job import Job


def tabulate_trend(job: Job) -> None:
    groups = job.model(TAXONOMY).groups
    rows = job.table(PLACE_GAPS).join(job.table(POOLED_PLACES)).dropna(subset="period")
    job.write_table(TREND, rows[[*TREND.fixed_names[:4], *groups, *TREND.fixed_names[4:]]])
