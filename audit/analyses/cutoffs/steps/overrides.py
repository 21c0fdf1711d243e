"""Count the recorded decisions that depart from the cut-off."""

from audit.analyses.cutoffs.artifacts import OVERRIDES
from audit.analyses.cutoffs.overrides import count_overrides
from audit.analyses.cutoffs.steps import read_scored, write_parts
from audit.engine.job import Job


def run(job: Job) -> None:
    stages = [name for name, stage in job.config.stages.items() if stage.can_be_overridden]
    parts = (part for scored in read_scored(job, stages) for part in count_overrides(scored))
    write_parts(job, OVERRIDES, parts)
