"""Fit every stage and metric, on one compiled model."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from audit import progress
from audit.analyses.pooling.artifacts import FitReport, Spread
from audit.analyses.pooling.cell_inputs import MANY_CELLS, cell_problem, with_small_cells
from audit.analyses.pooling.checks import predictive_checks
from audit.analyses.pooling.intervals import QUANTILES
from audit.analyses.pooling.layout import Layout
from audit.analyses.pooling.pooled_table import Fitted, Subject
from audit.analyses.pooling.posteriors import file_name, save_posterior, term_names
from audit.analyses.pooling.priors import SPREAD_LOG_SD, Priors
from audit.analyses.pooling.sample import Sample
from audit.analyses.pooling.sampler import Fit, fit_model
from audit.analyses.pooling.views import Draws
from audit.config.pooling import Pooling


def fit_samples(
    layouts: Mapping[str, Layout],
    samples: Mapping[Subject, Sample],
    settings: Pooling,
    seed: int,
    folder: Path,
    threads: int,
) -> tuple[Fitted, list[FitReport]]:
    """Give the fits that passed, and a report on all. `layouts` has one for each stage."""
    priors, fitted, reports = Priors.of(settings), {}, []
    for number, ((stage, metric), sample) in enumerate(progress.counted(samples.items(), "fit"), 1):
        # Seeded by name, so that adding a stage or labels leaves the other estimates as they were.
        own_seed, layout = zlib.crc32(json.dumps([seed, stage, metric]).encode()), layouts[stage]
        problem = cell_problem(layout, sample, priors)
        fit = fit_model(problem, settings.draws, own_seed, threads)
        report = FitReport(stage=stage, metric=metric, attempts=fit.attempts)
        if fit.passed:
            fit = fit.thinned(settings.draws // 3) if len(layout.cells) > MANY_CELLS else fit
            effects = with_small_cells(problem, fit.effects, fit.spread[-1], own_seed)
            fit, file = replace(fit, effects=effects), file_name(number, stage, metric)
            doubling = _doubling(fit) if settings.sensitivity else None
            fitted[stage, metric] = Draws(
                expit(fit.draws.astype(float)), sample.represented, doubling
            )
            save_posterior(folder / file, layout, sample, fit)
            checks = predictive_checks(layout, sample, priors, fit.draws, own_seed)
            spreads = _spreads(fit, term_names(layout))
            report = report.model_copy(update={"file": file, "checks": checks, "spreads": spreads})
        reports.append(report)
    return fitted, reports


def _doubling(fit: Fit) -> np.ndarray:
    """Give the logarithm of each draw's weight, were every spread's prior doubled."""
    return np.asarray(np.log(2) / SPREAD_LOG_SD**2 * np.log(fit.spread).sum(axis=0).ravel())


def _spreads(fit: Fit, terms: list[str]) -> list[Spread]:
    quantiles = np.quantile(fit.spread, QUANTILES, axis=(1, 2)).round(4).T
    return [
        Spread(term=term, low=low, median=median, high=high)
        for term, (low, median, high) in zip(terms, quantiles, strict=True)
    ]
