"""Findings name exactly who, where and when, and answer the questions that were declared."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from audit.cells import Question, Taxonomy
from audit.stats.counts import count_cells
from audit.stats.search.engine import Search
from benchmarks.employer import BASE, simulate
from benchmarks.findings import BLACK, BOTH, WOMEN, described, harmed, twenty_shut_out
from tests.analyses.cases import write_audit
from tests.support import run_steps

LEVELS = {"race": ["White", "Black", "Asian"], "gender": ["Men", "Women"]}
MONTHS = [f"2026-0{month}-01" for month in range(1, 7)]


def exactly(chance, size=1000, questions=()):
    """Give each race and gender, in each month, exactly its expected passes."""
    rows = pd.DataFrame(product(*LEVELS.values(), MONTHS), columns=[*LEVELS, "period"])
    passes = (size * chance(rows) * np.ones(len(rows))).round().astype(int)
    sides = {"selected": passes, "rejected": size - passes}
    rows = pd.concat(
        [rows.assign(screen=name, people=people, stratum="") for name, people in sides.items()],
        ignore_index=True,
    )
    views = [("race",), ("gender",), ("race", "gender")]
    taxonomy = Taxonomy(
        levels=LEVELS, views=views, periods=MONTHS, every="month", questions=list(questions)
    )
    return Search(count_cells(rows, rows[list(LEVELS)], rows[["screen"]]), taxonomy)


def test_the_founding_case_is_named_when_it_is_declared():
    assert twenty_shut_out(np.random.default_rng(0))["named"]


@pytest.mark.parametrize(
    ("ratio", "size", "verdict"),
    [(1, 1000, "no_large_gap"), (0.9, 10, "cannot_tell"), (0.5, 1000, "behind")],
)
def test_a_question_gets_an_answer_whichever_verdict_it_is(ratio, size, verdict):
    search = exactly(lambda rows: 0.5 * harmed(BOTH, ratio)(rows), size, [Question(cell=BOTH)])
    [answer] = search.answers
    assert answer.verdict == verdict
    assert [found.declared for found in search.findings] == [True] * (verdict == "behind")


def test_questions_take_half_of_the_allowance_from_the_search():
    def p(questions):
        cells = exactly(lambda rows: 0.5 * harmed(BLACK, 0.8)(rows), 100, questions).cells
        return cells.query("view == 'race' and race == 'Black'")["p_adjusted"].item()

    assert p([Question(cell=WOMEN)]) == pytest.approx(2 * p([]), rel=0.2)


@pytest.mark.parametrize("extra", [1, 0.7])
def test_an_extra_penalty_on_two_broad_gaps_is_a_finding_of_its_own(extra):
    def chance(rows):
        parts = [harmed(BLACK, 0.8), harmed(WOMEN, 0.8), harmed(BOTH, extra)]
        return 0.5 * np.prod([part(rows) for part in parts], axis=0)

    found = {tuple(one.cell.values()): one for one in exactly(chance).findings}
    assert set(found) == {("Black",), ("Women",), *[("Black", "Women")] * (extra < 1)}
    if extra < 1:
        assert found["Black", "Women"].beyond_parts == pytest.approx(extra, abs=0.005)


def test_a_harm_that_ended_has_both_of_its_dates():
    def chance(rows):
        return 0.5 * np.where(rows["period"].isin(MONTHS[2:4]), harmed(BLACK, 0.5)(rows), 1)

    [found] = exactly(chance, 200).findings
    assert described(found) == (BLACK, {}, "2026-03-01", "2026-04-30")
    assert found.ratio == pytest.approx(0.5)


def test_a_slight_even_gap_is_pinned_on_no_part():
    rng = np.random.default_rng(0)
    search = simulate(rng, ratio=harmed(WOMEN, 0.94), shape=BASE, people=200_000).search()
    assert {str(described(one)) for one in search.findings} <= {str((WOMEN, {}, None, None))}


def test_a_marginal_findings_interval_allows_for_its_having_been_picked():
    def ends(ratio):
        search = exactly(lambda rows: 0.5 * harmed(BLACK, ratio)(rows), 20)
        [found], row = search.findings, search.cells.query("race == 'Black'").iloc[0]
        assert found.ratio == row["ratio"]
        return found.ratio_high, row["ratio_high"]

    marginal, plain = ends(0.7)
    assert plain + 0.03 < marginal < 1
    assert np.subtract(*ends(0.2)) == pytest.approx(0, abs=0.005)


def test_a_second_gap_is_not_explained_by_running_out_of_competitors():
    rng, jobs = np.random.default_rng(0), 2000
    rows = pd.DataFrame(product(range(jobs), "ABCD"), columns=["stratum", "race"]).astype(str)
    rows["gender"] = rng.choice(LEVELS["gender"], len(rows))
    chance = np.where(rows["race"] == "A", 0.3, 0.18) * np.where(rows["gender"] == "Men", 0.65, 1)
    rows = rows.assign(
        people=1, screen=np.where(rng.random(len(rows)) < chance, "selected", "rejected")
    )
    levels = {"race": list("ABCD"), "gender": LEVELS["gender"]}
    taxonomy = Taxonomy(levels=levels, views=[("race",), ("gender",)], reference={"race": "A"})
    search = Search(count_cells(rows, rows[list(levels)], rows[["screen"]]), taxonomy)
    assert {"gender": "Men"} in [found.cell for found in search.findings]


@pytest.mark.parametrize("more", [{}, {"strata": "occupation"}])
def test_the_russian_experiment_gives_its_published_finding(tmp_path, real_data, more):
    config = write_audit(
        tmp_path,
        pd.read_csv(real_data / "russia_callbacks.csv"),
        person="candidate",
        groups={"origin": "origin"},
        by=["cities"],
        stages={"reply": {"column": "response", "passed": "1", "failed": "0"}},
        **more,
    )
    [found] = run_steps(config, "findings").model("findings").findings
    assert described(found) == (
        {"origin": "Southern"}, {"cities": "Moscow/St Petersburg"}, None, None
    )  # fmt: skip
    assert (found.observed.numerator, found.compared.numerator) == (799, 1128)
    assert found.ratio == pytest.approx(0.72, abs=0.02)
    assert -found.z == pytest.approx(5.8, abs=0.9)


def test_a_small_part_that_did_well_is_left_out_of_a_huge_gap():
    rows = [("Man", "No gap", 200, 220), ("Man", "Gap", 18, 20)]
    rows += [("Woman", "No gap", 0, 192), ("Woman", "Gap", 9, 11)]
    rows = pd.DataFrame(
        [
            (gender, gap, "", result, people)
            for gender, gap, passed, size in rows
            for result, people in (("selected", passed), ("rejected", size - passed))
        ],
        columns=["gender", "gap", "stratum", "screen", "people"],
    )
    levels = {"gender": ["Man", "Woman"], "gap": ["No gap", "Gap"]}
    taxonomy = Taxonomy(levels=levels, views=[("gender",), ("gap",), ("gender", "gap")])
    [found] = Search(count_cells(rows, rows[list(levels)], rows[["screen"]]), taxonomy).findings
    assert found.cell == {"gender": "Woman", "gap": "No gap"}


def test_a_finding_is_not_widened_to_people_whose_own_interval_shows_no_gap():
    # Applied, passed the screen and hired, in each of two months.
    funnels = {
        ("Black", "Men"): [(41, 15, 4), (42, 9, 3)],
        ("Black", "Women"): [(32, 14, 4), (37, 14, 7)],
        ("White", "Men"): [(42, 17, 5), (39, 7, 3)],
        ("White", "Women"): [(31, 3, 0), (36, 13, 2)],
    }
    rows = pd.DataFrame(
        (*cell, month, screen, offer, people)
        for cell, months in funnels.items()
        for month, (applied, passed, hired) in zip(MONTHS, months, strict=False)
        for screen, offer, people in (
            ("rejected", "not_reached", applied - passed),
            ("selected", "rejected", passed - hired),
            ("selected", "selected", hired),
        )
    ).set_axis([*LEVELS, "period", "screen", "offer", "people"], axis=1)
    views = [("race",), ("gender",), ("race", "gender")]
    taxonomy = Taxonomy(levels=LEVELS, views=views, periods=MONTHS[:2], every="month")
    counts = count_cells(rows.assign(stratum=""), rows[list(LEVELS)], rows[["screen", "offer"]])
    [found] = Search(counts, taxonomy).findings
    assert (found.cell, found.ratio_high < 1) == ({"race": "White", "gender": "Women"}, True)
