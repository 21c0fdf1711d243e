"""Fit every stage and metric under each prior, on one compiled model."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Final

import numpy as np
from scipy.special import expit

from audit import progress
from audit.analyses.pooling.artifacts import FitReport, PriorName, Spread
from audit.analyses.pooling.cell_inputs import cell_problem
from audit.analyses.pooling.checks import predictive_checks
from audit.analyses.pooling.intervals import QUANTILES
from audit.analyses.pooling.layout import Layout
from audit.analyses.pooling.pooled_table import Fitted, Subject
from audit.analyses.pooling.posteriors import file_name, save_posterior, term_names
from audit.analyses.pooling.priors import Priors
from audit.analyses.pooling.sample import Sample
from audit.analyses.pooling.sampler import Fit, fit_model
from audit.config.pooling import Pooling

_FACTORS: Final[dict[PriorName, float]] = {"default": 1, "tighter": 0.5, "looser": 2}


def fit_samples(
    layouts: Mapping[str, Layout],
    samples: Mapping[Subject, Sample],
    settings: Pooling,
    seed: int,
    prior: PriorName,
    folder: Path,
    threads: int,
) -> tuple[Fitted, list[FitReport]]:
    """Give the fits that passed, and a report on all. The default prior's go to the folder.

    `layouts` has one for each stage.
    """
    priors, is_refit = Priors.of(settings).scaled(_FACTORS[prior]), prior != "default"
    draws = settings.draws // 2 if is_refit else settings.draws
    fitted, reports = {}, []
    waiting = progress.counted(samples.items(), f"{prior} priors, fit")
    for number, ((stage, metric), sample) in enumerate(waiting, start=1):
        # Seeded by name, so that adding a stage or labels leaves the other estimates as they were.
        own_seed = zlib.crc32(json.dumps([seed, stage, metric]).encode())
        layout = layouts[stage]
        problem = cell_problem(layout, sample, priors)
        fit = fit_model(problem, draws, own_seed, threads, rough=is_refit)
        report = FitReport(stage=stage, metric=metric, prior=prior, attempts=fit.attempts)
        if fit.passed:
            fitted[stage, metric] = expit(fit.draws.astype(float)), sample.represented
        if fit.passed and not is_refit:
            file = file_name(number, stage, metric)
            save_posterior(folder / file, layout, sample, fit)
            checks = predictive_checks(layout, sample, priors, fit.draws, own_seed)
            spreads = _spreads(fit, term_names(layout))
            report = report.model_copy(update={"file": file, "checks": checks, "spreads": spreads})
        reports.append(report)
    return fitted, reports


def _spreads(fit: Fit, terms: list[str]) -> list[Spread]:
    quantiles = np.quantile(fit.spread, QUANTILES, axis=(1, 2)).round(4).T
    return [
        Spread(term=term, low=low, median=median, high=high)
        for term, (low, median, high) in zip(terms, quantiles, strict=True)
    ]
