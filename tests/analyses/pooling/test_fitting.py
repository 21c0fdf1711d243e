"""Real fits."""

from itertools import product

import arviz
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from audit.analyses.pooling import cell_inputs
from audit.analyses.pooling import sampler as sampling
from audit.analyses.pooling.cell_inputs import cell_problem
from audit.analyses.pooling.estimation import pool_rates
from audit.analyses.pooling.intervals import guard, summarise
from audit.analyses.pooling.layout import lay_out
from audit.analyses.pooling.priors import Priors
from audit.analyses.pooling.sample import Sample
from audit.config.pooling import Pooling
from audit.stats.rates import estimate_rates
from audit.stats.search.results import Description
from benchmarks.pooling import one_chain
from tests.counted import counted, decisions

CELLS = pd.DataFrame(product("ABCD", "MW"), columns=["race", "gender"])
SIZES = np.array([900, 800, 200, 25, 100, 90, 10, 5])
QUICK = Pooling(sensitivity=False)


def pool(folder, settings=QUICK, threads=1, scale=1, rejected_weight=4.0, order=1, apart=()):
    """A fifth of the qualified are rejected, but three-fifths in cell B W."""
    rows = []
    for (race, gender), size in zip(CELLS.to_numpy(), SIZES * scale, strict=True):
        rejected = round(size * (0.6 if race + gender == "BW" else 0.2))
        sampled = round(rejected / 4)
        rows += [
            (race, gender, "selected", size - rejected, "qualified", min(rejected_weight, 1)),
            (race, gender, "rejected", sampled, "qualified", rejected_weight),
            (race, gender, "rejected", rejected - sampled, "unreviewed", 0),
        ]
    counts, taxonomy = counted(rows, groups=tuple(CELLS.columns))
    raw = estimate_rates(counts, taxonomy, "screen")
    folder.mkdir(exist_ok=True)
    apart = [Description(stage="screen", cell=cell) for cell in apart]
    given = counts[::order], taxonomy, raw, settings
    table, diagnostics = pool_rates(*given, 1, folder, threads, apart)
    table = raw.merge(table, validate="one_to_one")
    names = table["race"].fillna("") + table["gender"].fillna("")
    return table.set_index(["metric", names]).sort_index(), diagnostics


def test_every_metric_is_fitted_and_saved(tmp_path):
    table, diagnostics = pool(tmp_path, Pooling())
    assert [fit.passed for fit in diagnostics.fits] == [True] * 2
    checks = {check.statistic: check for check in diagnostics.fits[0].checks}
    # These counts have no noise, so they may lie closer together than simulated ones.
    gap = checks.pop("average_gap")
    assert gap.observed < gap.posterior[1]
    assert [check.reproduced for check in checks.values()] == [True] * 3

    harmed = table.loc[("selection", "BW")]
    assert harmed["pooled_low"] < 0.4 < harmed["pooled_looser"] < harmed["pooled_tighter"]
    assert table.loc[("false_negative", "AM"), "pooled"] == pytest.approx(0.2, abs=0.015)

    saved = arviz.from_netcdf(tmp_path / diagnostics.fits[0].file)
    assert float(arviz.rhat(saved)["log_odds"].max()) < 1.02
    draws = saved["posterior"]["log_odds"].sel(cell="B · W")
    # The file keeps log odds to a thousandth.
    assert expit(float(draws.median())) == pytest.approx(harmed["pooled"], abs=2e-4)


def test_a_label_that_nobody_at_the_stage_holds_does_not_stop_the_fit():
    trials, nothing = np.where(CELLS["race"] == "D", 0.0, SIZES), np.zeros(len(CELLS))
    sample = Sample(0.3 * trials, trials, nothing, nothing, trials)
    fit = sampling.fit_model(cell_problem(lay_out(CELLS, True), sample, Priors.of(QUICK)), 500, 1)
    assert fit.passed
    assert expit(np.median(fit.draws[0])) == pytest.approx(0.3, abs=0.02)


def test_the_effect_of_other_priors_is_near_that_of_fitting_with_them(tmp_path):
    table = pool(tmp_path / "usual", Pooling(draws=3000))[0].loc["selection"]
    for name, factor in (("pooled_tighter", 0.5), ("pooled_looser", 2)):
        spreads = {"label_spread": 0.7, "pair_spread": 0.15, "cell_spread": 0.1}
        settings = Pooling(draws=3000, **{key: factor * one for key, one in spreads.items()})
        refitted = pool(tmp_path / name, settings)[0].loc["selection", "pooled"]
        assert (refitted - table["pooled"]).abs().max() > 0.02
        assert list(table[name]) == pytest.approx(list(refitted), abs=0.015)


def test_small_cells_that_the_sampler_leaves_out_get_nearly_the_same_estimates(monkeypatch):
    layout, size = lay_out(CELLS), SIZES * 1.0
    events = (size * [0.2, 0.25, 0.15, 0.24, 0.3, 0.2, 0.1, 0.4]).round()
    sample, estimates = Sample(events, size, size * 0, size * 0, size), []
    for many in (200, 0):
        monkeypatch.setattr(cell_inputs, "MANY_CELLS", many)
        problem = cell_problem(layout, sample, Priors.of(QUICK))
        fit = sampling.fit_model(problem, 2000, 1)
        draws = cell_inputs.with_small_cells(problem, fit.draws, fit.spread[-1], 1)
        estimates.append(np.quantile(expit(draws), [0.05, 0.5, 0.95], axis=1))
    assert list(problem.inputs["own_cell"]) == [0, 1, 2, 4, 5]
    assert estimates[1] == pytest.approx(estimates[0], abs=0.02)


def test_a_cell_that_was_asked_about_is_not_pooled_away_nor_pushed_down(tmp_path):
    plain = pool(tmp_path / "plain")[0].loc["selection"]
    asked = [{"race": "B", "gender": "W"}, {"race": "C"}]
    table = pool(tmp_path / "asked", apart=asked)[0].loc["selection"]
    assert plain.loc["BW", "pooled"] > table.loc["BW", "pooled"] + 0.04
    assert table.loc["BW", "pooled"] == pytest.approx(0.42, abs=0.03)
    assert table.loc["BW", "excess"] == pytest.approx(-0.38, abs=0.04)
    assert list(table.loc[["C", "BM", "DW"], "pooled"]) == pytest.approx([0.8] * 3, abs=0.03)


def test_threads_and_row_order_change_no_byte(tmp_path):
    one, other = pool(tmp_path / "1"), pool(tmp_path / "4", threads=4, order=-1)
    pd.testing.assert_frame_equal(one[0], other[0], check_exact=True)
    assert one[1] == other[1]
    for fit in one[1].fits:
        assert (tmp_path / "1" / fit.file).read_bytes() == (tmp_path / "4" / fit.file).read_bytes()


def test_with_millions_of_people_pooled_is_observed(tmp_path):
    table, _ = pool(tmp_path, scale=10_000, rejected_weight=0)
    selection = table.loc["selection"]
    assert list(selection["pooled"]) == pytest.approx(list(selection["rate"]), abs=0.001)
    assert set(table.loc["false_negative", "pooled_status"]) == {"no data"}


def test_a_fit_that_keeps_failing_is_withheld(tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "ATTEMPTS", ((0.02, 1), (0.05, 2)))
    table, diagnostics = pool(tmp_path, Pooling(draws=100))
    assert [attempt.draws for attempt in diagnostics.fits[0].attempts] == [100, 200]
    assert table[["pooled", "pooled_impact_ratio", "conflict"]].isna().all(axis=None)
    assert set(table["pooled_status"]) == {"withheld: the sampler failed its checks"}
    assert not list(tmp_path.iterdir())


def test_each_gate_can_fail():
    draws = np.random.default_rng(0).normal(size=(3, 4, 600))
    assert sampling.check_gates(draws, 0, 0.8).passed
    assert not sampling.check_gates(draws, 1, 0.8).passed
    assert not sampling.check_gates(draws + np.arange(4)[:, None] / 5, 0, 0.8).passed
    assert not sampling.check_gates(draws[..., :75].repeat(8, axis=2), 0, 0.8).passed
    assert not sampling.check_gates(draws * 0, 0, 0.8).passed


@pytest.mark.parametrize(
    ("cells", "settings", "reason"),
    [
        ({"A": (3, 9)}, QUICK, "not pooled: fewer than two cells have data"),
        ({"A": (3, 9), "B": (1, 9)}, Pooling.model_validate("off"), "not pooled: switched off"),
    ],
)
def test_nothing_to_fit_says_why(tmp_path, cells, settings, reason):
    counts, taxonomy = counted(decisions(**cells))
    raw = estimate_rates(counts, taxonomy)
    table, diagnostics = pool_rates(counts, taxonomy, raw, settings, 1, tmp_path)
    assert {diagnostics.skipped, *table["pooled_status"]} == {reason}
    assert table["pooled"].isna().all()


def test_intervals_cover_sparse_cells_and_the_harmed_one():
    layout, rng = lay_out(CELLS), np.random.default_rng(0)
    truth, size = expit(-1.4 + 1.5 * (np.arange(8) == 3)), SIZES * 1.0
    covered, errors = [], []
    for seed in range(40):
        events = rng.binomial(SIZES, truth) * 1.0
        sample = Sample(events, size, size * 0, size * 0, size)
        draws = one_chain(cell_problem(layout, sample, Priors.of(QUICK)), seed)
        rate = summarise("x", guard(draws, events / size, size).draws)
        covered.append((rate["x_low"] <= truth) & (truth <= rate["x_high"]))
        errors.append(np.abs([rate["x"] - truth, events / size - truth])[:, -2:])
    assert np.mean(covered, axis=0)[[3, 6, 7]].min() >= 0.85
    pooled_error, raw_error = np.mean(errors, axis=(0, 2))
    assert pooled_error < 0.6 * raw_error
