"""Measure how well the score predicts the label in each cell."""

from audit.analyses.cutoffs.artifacts import CALIBRATION, SCORE_PREDICTION
from audit.analyses.cutoffs.calibration import calibrate
from audit.analyses.cutoffs.prediction import score_prediction
from audit.analyses.cutoffs.steps import read_scored, write_parts
from audit.engine.job import Job


def run(job: Job) -> None:
    assert job.config.labelled_stage
    scored = next(read_scored(job, [job.config.labelled_stage]), None)
    write_parts(job, CALIBRATION, calibrate(scored) if scored else [])
    write_parts(job, SCORE_PREDICTION, score_prediction(scored) if scored else [])
