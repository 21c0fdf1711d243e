"""From draws to the pooled table. The draws are made up, so that the right answers are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit

from audit.analyses.pooling.intervals import guard, summarise
from audit.analyses.pooling.pooled_table import assemble, pool_rows
from audit.analyses.pooling.sample import take_sample
from audit.analyses.pooling.views import Draws
from audit.stats.counts import occupied_cells
from audit.stats.rates import estimate_rates
from tests.counted import counted, decisions

TWO = ("race", "gender")


def around(rates, sd=0.1, draws=4000):
    noise = np.random.default_rng(0).normal(0, sd, (len(rates), draws))
    return expit(logit(np.array(rates))[:, None] + noise)


def crossed(**cells):
    return [(*name, outcome, people) for name, outcome, people in decisions(**cells)]


def pooled(rows, rates, sd=0.1, members=None, **options):
    counts, taxonomy = counted(rows, **options)
    taxonomy = taxonomy.model_copy(update={"members": members or {}})
    raw, cells = estimate_rates(counts, taxonomy), occupied_cells(counts, taxonomy)
    fitted = {
        (stage, "selection"): Draws(
            around(centres, sd, draws=4000 + 1000 * number),
            take_sample(counts, cells, stage, "selection").represented,
        )
        for number, (stage, centres) in enumerate(rates.items())
    }
    table = assemble(raw, taxonomy, pool_rows(raw, taxonomy, cells, fitted), {})
    names = table[list(taxonomy.groups)].fillna("").sum(axis=1)
    return table.set_index([table["stage"], names]).sort_index()


def test_a_conflict_takes_in_the_cells_own_interval_and_leaves_the_estimate():
    draws = around([0.2, 0.8, 0.2])
    guarded = guard(draws, np.array([12 / 23, 11 / 23, 0.2]), np.array([23, 23, 500]))
    before, after = summarise("x", draws), summarise("x", guarded.draws)
    assert list(guarded.conflict) == [True, True, False]
    assert after["x"] == pytest.approx(before["x"], abs=1e-3)
    assert after["x_high"][0] == pytest.approx(stats.beta.ppf(0.975, 12.5, 11.5), abs=1e-3)
    assert after["x_low"][1] == pytest.approx(stats.beta.ppf(0.025, 11.5, 12.5), abs=1e-3)
    assert after["x_low"][0] == pytest.approx(before["x_low"][0])
    assert after["x_high"][2] == pytest.approx(before["x_high"][2], abs=1e-3)


def test_differences_and_ratios_carry_the_widening():
    rows = decisions(A=(800, 1000), B=(8, 20), C=(16, 20))
    table = pooled(rows, {"screen": [0.8, 0.78, 0.8]}, reference={"race": "A"}).loc["screen"]
    assert table.loc["B", "pooled_impact_ratio_low"] < 0.3
    assert table.loc["B", "pooled_reference_difference_low"] < -0.55
    assert table.loc["B", "pooled_shift"] == pytest.approx(0.38, abs=0.01)
    assert np.isnan(table.loc["B", "probability_below_four_fifths"])
    assert table.loc["C", "probability_below_four_fifths"] < 0.01


def test_coarser_views_weigh_cells_by_people_and_empty_cells_have_no_estimate():
    rows = crossed(AM=(450, 900), AW=(10, 100), BM=(30, 100))
    table = pooled(rows, {"screen": [0.5, 0.1, 0.3]}, groups=TWO).loc["screen"]
    assert list(table.loc[["A", "M", ""], "pooled"]) == pytest.approx(
        [0.46, 0.48, 0.445], abs=0.003
    )
    assert np.isnan(table.loc["BW", "pooled"])
    assert table.loc["BW", "pooled_status"] == "no data"
    assert table["excess"].isna().all()


def test_a_person_with_two_labels_counts_in_both():
    rows, members = (
        decisions(A=(50, 100), B=(10, 100), AB=(30, 100)),
        {"A": ["A", "AB"], "B": ["B", "AB"]},
    )
    table = pooled(rows, {"screen": [0.5, 0.1, 0.3]}, members={"race": members}).loc["screen"]
    assert list(table.loc[["A", "B", ""], "pooled"]) == pytest.approx([0.4, 0.2, 0.3], abs=0.003)


def test_the_whole_funnel_multiplies_stages_even_for_a_cell_that_left_early():
    rows = [
        ("A", "selected", "selected", 20),
        ("A", "selected", "rejected", 30),
        ("A", "rejected", "not_reached", 50),
        ("B", "rejected", "not_reached", 3),
    ]
    rates = {"screen": [0.5, 0.2], "offer": [0.4, 0.3]}
    table = pooled(rows, rates, stages=("screen", "offer"))
    assert list(table.loc["overall", "pooled"][["A", "B"]]) == pytest.approx([0.2, 0.06], abs=0.003)
    assert table.loc[("offer", "B"), "pooled_status"] == "no data"


def test_excess_is_what_the_labels_do_not_add_up_to():
    # The cell is as large as the others, so a fit that took it in would hide much of its excess.
    big = {"AM": (500, 1000), "AW": (250, 1000), "BM": (250, 1000)}
    for selected, excess in ((100, 0), (20, -0.08)):
        rows, rates = crossed(**big, BW=(selected, 1000)), [0.5, 0.25, 0.25, selected / 1000]
        row = pooled(rows, {"screen": rates}, 0.01, groups=TWO).loc[("screen", "BW")]
        assert row["expected_from_groups"] == pytest.approx(0.1, abs=0.002)
        assert row["excess"] == pytest.approx(excess, abs=0.002)


def test_a_reading_that_changes_with_the_prior_is_marked():
    counts, taxonomy = counted(decisions(A=(500, 1000), B=(8, 20), C=(100, 1000)))
    raw, cells = estimate_rates(counts, taxonomy), occupied_cells(counts, taxonomy)

    rates = around([0.5, 0.41, 0.1], sd=np.array([[0.01], [0.1], [0.01]]))
    # These weights move the second cell's log odds down by 0.12.
    draws = Draws(rates, np.array([1000, 20, 1000]), -12 * logit(rates[1]))
    fitted = {("screen", "selection"): draws}
    table = assemble(raw, taxonomy, pool_rows(raw, taxonomy, cells, fitted), {})
    moved = table.query("race == 'B'")[["pooled_tighter", "pooled_looser"]].squeeze()
    assert list(moved) == pytest.approx([0.439, 0.381], abs=0.003)
    assert list(table.loc[table["prior_sensitive"], "race"]) == ["B"]


def test_sampling_weights_become_an_offset():
    rows = [
        ("A", "selected", 40, "qualified", 1.0),
        ("A", "rejected", 2, "qualified", 10.0),
        ("B", "selected", 8, "qualified", 1.0),
        ("B", "rejected", 9, "unreviewed", 10.0),
        ("C", "selected", 5, "qualified", 1.0),
    ]
    counts, taxonomy = counted(rows)
    sample = take_sample(counts, pd.DataFrame({"race": list("ABC")}), "screen", "false_negative")
    assert (list(sample.events), list(sample.trials)) == ([2, 0, 0], [42, 8, 5])
    assert np.exp(sample.offset) == pytest.approx([0.1, 0.1, 1])
    assert list(sample.represented) == [60, 8, 5]
    assert list(occupied_cells(counts.iloc[::-1], taxonomy)["race"]) == list("ABC")
