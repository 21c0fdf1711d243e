"""The sampler's coordinates must describe the very model that the appendix prints."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytensor
import pytest
from pytensor.compile import Mode
from scipy import stats
from scipy.special import expit

from audit.analyses.pooling.cell_inputs import cell_problem
from audit.analyses.pooling.layout import lay_out
from audit.analyses.pooling.models.cells import build_model
from audit.analyses.pooling.priors import Priors, simulate_log_odds
from audit.analyses.pooling.sample import Sample

PRIORS = Priors(label=0.7, pair=0.15, cell=0.1, tail=1)


@pytest.mark.parametrize(("shape", "depths"), [((3,), ()), ((3, 2, 2), ()), ((3, 2, 2), (1, 2, 3))])
def test_density_is_that_of_the_plain_model(shape, depths):
    """The first label, pair and finest cell stand apart in the last."""
    layout = lay_out(pd.DataFrame(product(*map(range, shape))).rename(columns=str))
    apart = [(layout.cells.iloc[:, :depth] == 0).all(axis=1) for depth in depths]
    layout = replace(layout, apart=np.array(apart)) if depths else layout
    rng, cells = np.random.default_rng(0), len(layout.cells)
    trials = rng.choice([0, 3, 40, 5000], cells) + np.eye(cells, dtype=int)[0]
    events, (offset, job_mix) = rng.binomial(trials, 0.3), rng.normal(0, 1, (2, cells))
    sample = Sample(events * 1.0, trials * 1.0, offset, job_mix, trials)
    inputs = cell_problem(layout, sample, PRIORS).inputs
    model = build_model(inputs)
    names = ["pair", "label", "baseline", "own"]
    outputs = model.replace_rvs_by_values([model[name] for name in ("spread", *names)])
    evaluate = pytensor.function(model.value_vars, [model.logp(), *outputs], mode=Mode("py", None))
    terms = len(layout.main.terms) + len(layout.pairs.terms) + 1

    def effects(z):
        return np.hstack(evaluate(z)[2:])

    def excess_density(z):
        logp, spread, *values = evaluate(z)
        value, log_tail = dict(zip(names, values, strict=True)), z[terms : terms + cells]
        pair, added = np.split(value["pair"], [len(layout.pairs.term)])
        label_sd, pair_sd = spread[layout.main.term], spread[len(shape) + layout.pairs.term]
        if depths:
            label_sd[0], pair_sd[0] = np.hypot([label_sd[0], pair_sd[0]], 1.5)
        log_odds = value["baseline"] + value["own"] + value["label"][layout.main.index].sum(axis=0)
        log_odds += pair[layout.pairs.index].sum(axis=0)
        log_odds[0] += added.sum()
        plain = [
            stats.norm.logpdf(np.log(spread), np.log(PRIORS.medians(layout)), 0.6),
            stats.norm.logpdf(log_tail),
            stats.norm.logpdf(value["baseline"], 0, 2.5),
            stats.norm.logpdf(value["label"], 0, label_sd),
            stats.norm.logpdf(pair, 0, pair_sd),
            stats.norm.logpdf(added, 0, 1.5),
            stats.norm.logpdf(value["own"], 0, np.hypot(0.05, spread[-1] * np.exp(log_tail))),
            stats.binom.logpmf(events, trials, expit(log_odds + job_mix + offset)),
        ]
        # Given the spreads, the effects are linear in the other coordinates.
        jacobian = [effects(z + step) - effects(z) for step in np.eye(len(z))[terms + cells :]]
        return logp - sum(map(np.sum, plain)) - np.linalg.slogdet(jacobian).logabsdet

    points = rng.normal(size=(3, inputs["sizes"].sum()))
    assert np.ptp([excess_density(z) for z in points]) < 1e-6


def test_a_group_with_one_label_has_no_effects():
    layout = lay_out(pd.DataFrame({"race": ["A", "B"], "gender": ["W", "W"]}))
    assert layout.main.terms == [("race",)]
    assert layout.pairs.terms == []


def test_prior_simulation_has_the_stated_variances():
    layout = lay_out(pd.DataFrame(product("ab", "xy"), columns=["race", "gender"]))
    priors = Priors(label=0.7, pair=0.3, cell=0.2, tail=0)
    draws = simulate_log_odds(layout, priors, 100_000, np.random.default_rng(0))
    # Two cells that share a race differ by a label, a pair and their own effects.
    each = (0.7**2 + 0.3**2 + 0.2**2) * np.exp(2 * 0.6**2) + 0.05**2
    assert np.var(draws[0] - draws[1]) == pytest.approx(2 * each, rel=0.05)
