"""Join each period's comparisons and pooled ratios."""

from audit.analyses.trend.tables import TREND
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    groups = job.model("taxonomy", Taxonomy).groups
    rows = job.table("place_gaps").join(job.table("pooled_places")).dropna(subset="period")
    job.write_table("trend", rows[[*TREND.fixed_names[:4], *groups, *TREND.fixed_names[4:]]])
