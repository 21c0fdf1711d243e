"""The one comparison within jobs: for people who apply again, and for what is not decided yet."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from statsmodels.stats.contingency_tables import StratifiedTable

from audit.cells import Taxonomy
from audit.stats.counts import count_applications
from audit.stats.search.engine import Search
from audit.stats.within import subjects
from audit.stats.within.tables import Crossing
from benchmarks.employer import BASE, FIVE_QUESTIONS, holding, simulate
from benchmarks.findings import BLACK, WOMEN, harmed, returning, still_open


def searched(rows, units=(), reference=None):
    rows = rows.assign(people=1, person=rows.get("person", range(len(rows))))
    taxonomy = Taxonomy(
        levels={"race": sorted(set(rows["race"]))},
        views=[("race",)],
        units={name: sorted(set(rows[name])) for name in units},
        reference={"race": reference} if reference else {},
    )
    counts, repeats = count_applications(
        rows, rows[["race"]], rows[["screen"]], None, "screen", taxonomy.unit_names
    )
    return Search(counts, taxonomy, repeats=repeats)


def applications(*groups):
    """Make a row for each application, from (columns, {outcome: how many})."""
    return pd.DataFrame(
        {"stratum": ""} | columns | {"screen": outcome}
        for columns, outcomes in groups
        for outcome, size in outcomes.items()
        for _ in range(size)
    )


def passing(passed, of, **others):
    return {"selected": passed, "rejected": of - passed, **others}


def row_of(search, **labels):
    cells = search.cells[search.cells["view"] == "+".join(labels)].query("metric == 'selection'")
    return cells[(cells[list(labels)] == pd.Series(labels)).all(axis=1)].iloc[0]


def test_a_findings_figures_are_mantel_and_haenszels_whatever_its_people_did_elsewhere():
    tables = [[(20, 60), (45, 70)], [(12, 90), (20, 50)]]
    depot = applications(
        *(
            ({"race": race, "stratum": f"D{job}", "team": "Depot"}, passing(*counts))
            for job, sides in enumerate(tables)
            for race, counts in zip("BA", sides, strict=True)
        )
    )
    depot["person"] = range(len(depot))
    even = np.where(depot["person"] % 2, "selected", "rejected")
    others = [depot.assign(stratum=f"O{n}", team="Office", screen=even) for n in range(4)]
    [found] = searched(pd.concat([depot, *others], ignore_index=True), ["team"]).findings

    expected = StratifiedTable([[[k, n - k] for k, n in sides] for sides in tables])
    short = sum(n * (k + j) / (n + m) - k for (k, n), (j, m) in tables)
    assert (found.unit, found.people) == ({"team": "Depot"}, 150)
    assert found.ratio == pytest.approx(expected.riskratio_pooled)
    assert found.z**2 == pytest.approx(expected.test_null_odds().statistic)
    assert found.shortfall == pytest.approx(short)


@pytest.mark.parametrize("merit", [0, 0.5])
def test_a_group_that_comes_back_less_often_is_not_behind(merit):
    options = {"people": 40_000, "merit": merit, "returning": returning(WOMEN, 0.1, 0.7)}
    search = simulate(np.random.default_rng(0), shape=BASE, **options).search()
    assert search.findings == []
    assert row_of(search, **WOMEN)["ratio"] == pytest.approx(1, abs=0.04)


def test_a_harmed_group_that_comes_back_more_often_is_not_cleared():
    options = {"people": 40_000, "returning": returning(BLACK, 0.7, 0.1)}
    employer = simulate(np.random.default_rng(0), ratio=harmed(BLACK, 0.75), shape=BASE, **options)
    row = row_of(employer.search(), **BLACK)
    assert row["verdict"] == "behind"
    assert row["ratio_low"] < 0.75 < row["ratio_high"]


def test_a_group_that_applied_late_is_not_behind_because_rejections_come_first():
    assert not still_open(np.random.default_rng(0))["any finding"]


@pytest.mark.parametrize(("merit", "is_found"), [(False, True), (True, False)])
def test_repeat_applications_count_by_how_alike_they_fared(merit, is_found):
    rng, person = np.random.default_rng(0), np.repeat(np.arange(60), 30)
    chance = np.where(person < 30, 0.27, 0.4)
    luck = ((person % 30 + 0.5) / 30) if merit else rng.random(len(person))
    rows = pd.DataFrame({"person": person, "race": np.where(person < 30, "B", "A"), "stratum": ""})
    search = searched(rows.assign(screen=np.where(luck < chance, "selected", "rejected")))
    assert bool(search.findings) == is_found


def test_a_group_that_never_met_the_reference_is_not_cleared():
    rows = applications(
        ({"race": "A", "stratum": "Office"}, passing(400, 1000)),
        *(({"race": race, "stratum": "Depot"}, passing(400, 2000)) for race in "BC"),
    )
    row = row_of(searched(rows, reference="A"), race="B")
    assert (row["verdict"], row["not_cleared_because"]) == (
        "cannot_tell",
        "never met the reference",
    )


@pytest.mark.parametrize(("withdrew", "verdict"), [(100, "no_large_gap"), (700, "cannot_tell")])
def test_a_surplus_of_withdrawals_that_could_hide_a_gap_stops_a_clearance(withdrew, verdict):
    rows = applications(
        ({"race": "A"}, passing(500, 1000, withdrew=100)),
        ({"race": "B"}, passing(500, 1000, withdrew=withdrew)),
    )
    assert row_of(searched(rows), race="B")["verdict"] == verdict


def test_a_column_that_divides_a_requisition_carries_a_gap_and_does_not_explain_it():
    sizes = {("A", "Referral"): 800, ("A", "Board"): 400, ("B", "Referral"): 100}
    rows = applications(
        *(
            (
                {"race": race, "source": source, "stratum": "R1"},
                passing(size // (2 if source == "Referral" else 5), size),
            )
            for (race, source), size in (sizes | {("B", "Board"): 1100}).items()
        )
    )
    search = searched(rows, ["source"])
    assert row_of(search, race="B")["verdict"] == "cannot_tell"
    gap = search.between_strata[0]
    assert (gap.cell, gap.through, gap.explained) == ({"race": "B"}, ["source"], False)


@pytest.mark.parametrize("seed", range(5))
def test_a_crossing_sums_the_right_rows_where_cells_and_pools_overlap(seed):
    rng = np.random.default_rng(seed)
    block, cell, amounts = rng.integers(6, size=60), rng.integers(7, size=60), rng.random((2, 60))
    holds, pools, view = rng.random((7, 5)) < 0.35, rng.random((7, 2)) < 0.5, np.arange(5) % 2
    crossing = Crossing(block, cell, sparse.csr_array(holds), view)
    entries = sorted({(subject, block[row]) for row, subject in np.argwhere(holds[cell])})
    assert list(zip(crossing.subject, crossing.block, strict=True)) == entries

    own, here = holds[cell][:, crossing.subject], block[:, None] == crossing.block
    others = pools[cell][:, view[crossing.subject]] & ~own
    assert crossing.inside(amounts) == pytest.approx(amounts @ (own & here))
    assert crossing.sides(amounts, pools)[1] == pytest.approx(amounts @ (others & here))


def test_taking_the_views_one_at_a_time_changes_no_finding_or_figure(monkeypatch):
    def ratio(rows):
        return np.where(holding(rows, {**BLACK, **WOMEN}), 0.5, 1)

    shape = replace(FIVE_QUESTIONS, people=4000)
    employer = simulate(np.random.default_rng(3), ratio=ratio, shape=shape)
    together = employer.search()
    found, cells = together.findings, together.cells
    monkeypatch.setattr(subjects, "_TABLES_AT_ONCE", 1)
    apart = employer.search()
    assert found
    assert [one.id for one in apart.findings] == [one.id for one in found]
    assert apart.candidates == together.candidates
    pd.testing.assert_frame_equal(apart.cells, cells)
