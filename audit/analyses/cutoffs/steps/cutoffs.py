"""Work out each cell's rates at every cut-off, and its mean score."""

from audit.analyses.cutoffs.artifacts import CUTOFFS, SCORE_DIFFERENCES
from audit.analyses.cutoffs.differences import score_differences
from audit.analyses.cutoffs.steps import read_scored, write_parts
from audit.analyses.cutoffs.sweep import sweep
from audit.engine.job import Job


def run(job: Job) -> None:
    stages = list(read_scored(job, job.config.stages))
    any_size = job.config.impact_reference == "highest"
    write_parts(job, CUTOFFS, (part for one in stages for part in sweep(one, any_size)))
    write_parts(job, SCORE_DIFFERENCES, (part for one in stages for part in score_differences(one)))
