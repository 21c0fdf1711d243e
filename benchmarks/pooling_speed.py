"""Sampling speed in CPU time: `python -m benchmarks.pooling_speed`."""

import time

import numpy as np
from arviz_stats.base import array_stats

from audit.analyses.pooling.cell_inputs import cell_problem
from audit.analyses.pooling.layout import lay_out
from audit.analyses.pooling.models.machine_code import functions_of
from audit.analyses.pooling.priors import Priors
from audit.analyses.pooling.sample import Sample
from audit.analyses.pooling.sampler import TUNE, Problem, draw
from audit.config.pooling import Pooling
from benchmarks.pooling_scenarios import simulated

SHAPES = {60: (10, 3, 2), 600: (20, 6, 5), 6000: (30, 20, 10)}
PEOPLE_A_CELL = 50


def prepare(shape: tuple[int, ...]) -> Problem:
    shares = [(ranks := 1 / np.arange(1, labels + 1)) / ranks.sum() for labels in shape]
    scenario = simulated("speed", shares, PEOPLE_A_CELL * int(np.prod(shape)), main_sd=0.4)
    trial = scenario.trial(0)
    size = trial.trials * 1.0
    sample = Sample(trial.events * 1.0, size, size * 0, size * 0, size)
    return cell_problem(lay_out(scenario.cells), sample, Priors.of(Pooling()))


def main() -> None:
    first = 0.0
    for cells, shape in SHAPES.items():
        problem = prepare(shape)
        start = time.process_time()
        functions_of(problem.model, problem.inputs)
        ready = time.process_time()
        fit = draw(problem, 1, draws=Pooling().draws, tune=TUNE)
        seconds = time.process_time() - ready
        first = first or seconds / cells
        print(
            f"{cells:>5,} cells: compile or load {ready - start:.1f} s, sample {seconds:.1f} s, "
            f"{seconds / cells / first:.2f} times the cost a cell of the smallest, "
            f"{fit.statistics['n_steps'].mean():.0f} steps a draw, "
            f"{np.median(array_stats.ess(fit.effects)) / seconds:,.0f} effective draws a second",
            flush=True,
        )


if __name__ == "__main__":
    main()
