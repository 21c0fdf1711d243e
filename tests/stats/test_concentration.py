from itertools import product

import numpy as np
import pandas as pd
import pytest

from audit.cells import Taxonomy
from audit.stats.counts import count_applications, count_breakdown
from audit.stats.search.clearing import IN_SOME_UNITS
from audit.stats.search.engine import Search
from audit.stats.search.scatter import Scatter
from audit.stats.within.divisions import JOBS, divisions_of
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from benchmarks.employer import BASE, LOW_RATES, simulate

TAXONOMY = Taxonomy(levels={"gender": ["Men", "Women"]}, views=[("gender",)])


def by_recruiter(women_passing, size=200):
    """Give each recruiter as many men as women for one job, and pass 30% of the men."""
    rows = pd.DataFrame(
        {"recruiter": f"R{n}", "gender": gender, "screen": outcome, "people": people}
        for n, passing in enumerate(women_passing)
        for gender, rate in (("Men", 0.3), ("Women", passing))
        for outcome, people in (("selected", rate * size), ("rejected", size - rate * size))
    ).assign(stratum="", people=lambda rows: rows["people"].round())
    records = rows, rows[["gender"]], rows[["screen"]]
    counts = count_applications(*records).counts
    return Search(counts, TAXONOMY, breakdown=count_breakdown(rows[["recruiter"]], *records))


def verdict(search, **cell):
    rows = search.cells[search.cells["view"] == "+".join(cell)]
    return rows[(rows[list(cell)] == pd.Series(cell)).all(axis=1)].iloc[0]


def is_black(rows):
    return (rows["race"] == "Black").to_numpy()


def test_a_gap_with_a_few_recruiters_is_a_finding_though_the_total_is_even():
    search = by_recruiter([0.14] * 3 + [0.32] * 27)
    (found,) = search.findings
    (told,) = found.concentrated
    assert found.cell == {"gender": "Women"}
    assert found.ratio > 1
    assert found.p_adjusted < 0.001
    assert (told.column, told.units) == ("recruiter", 30)
    assert told.exposed == pytest.approx(0.1, abs=0.01)
    assert verdict(search, gender="Women")["verdict"] == "behind"
    assert verdict(search, gender="Men")["verdict"] == "no_large_gap"


@pytest.mark.parametrize("passing", [[0.2] * 20, [0.2, 0.21] * 10, [0.2] * 17 + [0.3] * 3])
def test_a_gap_that_nearly_all_share_is_not_concentrated_however_many_applied(passing):
    (found,) = by_recruiter(passing, size=200_000).findings
    assert not found.concentrated


def test_a_group_that_some_recruiters_favour_is_not_behind():
    (found,) = by_recruiter([0.55] * 3 + [0.3] * 17).findings
    assert found.cell == {"gender": "Men"}
    assert found.concentrated


def test_ten_recruiters_of_fifty_are_found_in_small_jobs_and_no_part_of_the_group_is_cleared():
    def ratio(rows):
        return np.where(is_black(rows) & (rows["recruiter"].cat.codes < 10), 0.35, 1)

    rng = np.random.default_rng(1)
    search = simulate(rng, ratio=ratio, shape=BASE, people=30_000, recruiters=50, openings=20)
    search = search.search()
    (found,) = search.findings
    assert found.cell == {"race": "Black"}
    assert [one.column for one in found.concentrated] == ["recruiter"]
    assert 0.1 < found.concentrated[0].exposed < 0.35
    parts = search.cells[search.cells["race"] == "Black"]
    assert "no_large_gap" not in set(parts["verdict"])


def test_a_group_is_not_cleared_through_one_of_its_parts():
    def ratio(rows):
        is_harmed = rows["recruiter"].cat.codes < 2
        return np.where(is_black(rows), np.where(is_harmed, 0.1, 1.05), 1)

    rng = np.random.default_rng(1)
    search = simulate(rng, ratio=ratio, shape=BASE, people=60_000, recruiters=40).search()
    row = verdict(search, race="Black", gender="Women")
    assert row["ratio_low"] > 0.85
    assert (row["verdict"], row["not_cleared_because"]) == ("cannot_tell", IN_SOME_UNITS)


def test_a_few_jobs_are_found_and_one_family_is_left_to_the_search():
    def findings(where):
        def ratio(rows):
            return np.where(is_black(rows) & where(rows), 0.2, 1)

        rng = np.random.default_rng(2)
        return simulate(rng, ratio=ratio, shape=BASE, people=40_000, openings=2).search().findings

    (scattered,) = findings(lambda rows: rows["stratum"].cat.codes % 11 == 0)
    assert [one.column for one in scattered.concentrated] == [JOBS]
    (local,) = findings(lambda rows: rows["family"] == "Family 2")
    assert local.unit == {"family": "Family 2"}
    assert not local.concentrated


def test_a_harsh_source_that_brings_most_of_one_group_shows_no_gap_of_its_own():
    rng = np.random.default_rng(3)
    employer = simulate(rng, shape=BASE, people=40_000, recruiters=2, openings=100, is_uneven=True)
    rows = employer.applications
    is_harsh = rng.random(len(rows)) < np.where(is_black(rows), 0.7, 0.3)
    rows["recruiter"] = np.where(is_harsh, "Job board", "Referral")
    rows.loc[is_harsh & (rng.random(len(rows)) < 0.6), "screen"] = "rejected"
    ledger = Ledger(employer.counts(), employer.taxonomy)
    *_, source = divisions_of(ledger, employer.by_recruiter())
    inside = is_black(source.ledger.counts)
    tables = source.tables(source.ledger.trials("screen", "selection"), inside, ~inside)
    gaps = Gaps(tables, source.unit[tables.row], 2)
    assert np.abs(gaps.z).max() < 2.5
    assert gaps.compared.sum() > 0.95 * is_black(rows).sum()


@pytest.mark.parametrize("shape", [BASE, LOW_RATES])
def test_the_tails_hold_in_hundreds_of_small_jobs(shape):
    p = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        employer = simulate(rng, shape=shape, people=5000, openings=10, stages=1, recruiters=20)
        ledger = Ledger(employer.counts(), employer.taxonomy)
        divisions = divisions_of(ledger, employer.by_recruiter())
        for division, label in product(divisions, ["Black", "Hispanic", "Asian", "White"]):
            inside = (division.ledger.counts["race"] == label).to_numpy()
            trials = division.ledger.trials("screen", "selection")
            scatter = Scatter(division.tables(trials, inside, ~inside), division.unit)
            p.append((scatter.p_behind, scatter.p_uneven(0.2)))
    assert (np.mean(np.array(p) < 0.05, axis=0) <= 0.08).all()
    assert (np.mean(np.array(p) < 0.2, axis=0) > 0.03).all()


def test_a_part_of_a_group_with_the_same_scatter_is_not_told_again():
    women = {"No": [0.06] + [0.3] * 7, "Yes": [0.06] + [0.345] * 7}
    rows = pd.DataFrame(
        {"recruiter": f"R{n}", "gender": gender, "veteran": veteran, "screen": outcome}
        | {"people": round(share * size), "stratum": ""}
        for veteran, few in (("No", 600), ("Yes", 100))
        for n, passing in enumerate(women[veteran])
        for gender, rate, size in (("Men", 0.3, 4 * few), ("Women", passing, few))
        for outcome, share in (("selected", rate), ("rejected", 1 - rate))
    )
    levels = {"gender": ["Men", "Women"], "veteran": ["No", "Yes"]}
    taxonomy = Taxonomy(levels=levels, views=[("gender",), ("veteran",), tuple(levels)])
    records = rows, rows[list(levels)], rows[["screen"]]
    breakdown = count_breakdown(rows[["recruiter"]], *records)
    [found] = Search(count_applications(*records).counts, taxonomy, breakdown=breakdown).findings
    assert (found.cell, found.concentrated[0].column) == ({"gender": "Women"}, "recruiter")


def test_a_part_that_is_low_by_the_scatters_help_is_no_finding_of_its_own():
    def ratio(rows):
        return np.where(is_black(rows) & (rows["recruiter"] == "Recruiter 1"), 0.35, 1)

    uneven = {"people": 18_000, "recruiters": 12, "sites": 3, "mark": 0.4, "is_uneven": True}
    search = simulate(np.random.default_rng(40), ratio=ratio, shape=BASE, **uneven).search()
    assert [found.cell for found in search.findings] == [{"race": "Black"}]
