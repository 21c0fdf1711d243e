"""What the release may not depend on, and what it must still say."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from audit.analyses.disclosure.protect.searching import protected_search
from audit.analyses.disclosure.release import Percent, Size
from audit.analyses.disclosure.section import before_publishing
from audit.cells import Question
from audit.reports.brief.claims import claim, figures
from benchmarks.disclosure.audits import QUARTERS
from tests.analyses.disclosure.audits import audit, bands, row

TWO = ("race", "gender")
LOW = {
    ("Asian", "Man"): (35, 120),
    ("Asian", "Woman"): (30, 105),
    ("Black", "Man"): (46, 160),
    ("White", "Man"): (73, 250),
    ("White", "Woman"): (58, 200),
}
HIGH = {
    ("Asian", "Man"): (4, 6),
    ("Asian", "Woman"): (13, 20),
    ("Black", "Man"): (28, 45),
    ("Black", "Woman"): (26, 40),
    ("Native American", "Woman"): (3, 3),
    ("White", "Man"): (85, 130),
    ("White", "Woman"): (70, 110),
}


def notes(one):
    return list(before_publishing(one.check))


@pytest.mark.parametrize("size", [27, 60])
def test_none_passing_is_judged_as_one_passing(size):
    none, one = (audit(LOW | {("Black", "Woman"): (passed, size)}, TWO) for passed in (0, 1))
    assert none.findings
    assert none.public == one.public
    assert [f.cell for f in none.release.findings] == [{"race": "Black", "gender": "Woman"}]


def test_nothing_depends_on_how_a_small_group_fared():
    audits = [audit(HIGH | {("Native American", "Man"): (k, 7)}, TWO) for k in (0, 4, 7)]
    assert [bool(one.findings) for one in audits] == [True, False, False]
    assert len({one.public for one in audits}) == 1
    assert "Native" not in audits[0].public[0]
    assert notes(audits[0]) == [
        "The public brief leaves out finding 1, as it rests on fewer than 11 people."
    ]


def test_nor_on_how_many_of_it_reached_a_later_stage():
    def funnel(passed):
        one = audit({"White": (29, 60), "Black": (28, 60), "Sikh": (passed, 9)})
        interview = np.where(one.rows["person"] % 2, "selected", "rejected")
        rows = one.rows.assign(
            interview=np.where(one.rows["screen"] == "selected", interview, "not_reached")
        )
        return replace(one, rows=rows, stages=["screen", "interview"])

    assert funnel(0).public == funnel(9).public
    assert funnel(0).release.row("interview", "selection", {}).rate.percent == Percent(
        at_least=40, under=60
    )


def test_a_band_is_widened_to_hold_whatever_became_of_those_set_aside():
    cells = {("White", "Man"): (50, 100), ("Black", "Man"): (15, 40), ("Black", "Other"): (5, 5)}
    assert bands(row(audit(cells, TWO).release, race="Black").rate) == (30, 100, 20, 60)


def test_a_group_made_of_small_cells_is_still_told():
    genders = [f"Gender {n}" for n in range(6)]
    cells = {("White", g): (60, 100) for g in genders} | {("Black", g): (1, 8) for g in genders}
    release = audit(cells, TWO).release
    assert [finding.cell for finding in release.findings] == [{"race": "Black"}]
    assert row(release, race="Black").side == "under"
    assert not row(release, race="Black", gender="Gender 0")


def test_the_threshold_counts_people_and_not_applications():
    one = audit({"Woman": (60, 120), "Man": (60, 120), "Non-binary": (0, 40)}, ("gender",))
    assert row(one.release, gender="Non-binary")
    assert (
        "Non-binary"
        not in replace(one, rows=one.rows.assign(person=one.rows["person"].clip(upper=240))).public[
            0
        ]
    )


@pytest.mark.parametrize(("people", "units"), [(10, []), (14, [{"site": "C"}])])
def test_a_place_is_named_only_if_it_holds_enough_of_the_group(people, units):
    cells = {(race, site): (135, 150) for race in ("White", "Black") for site in "ABC"}
    one = audit(cells | {("Black", "C"): (1, people)}, columns=["site"])
    assert [finding.unit for finding in one.findings] == [{"site": "C"}]
    assert [finding.units for finding in one.release.findings if finding.units] == units


@pytest.mark.parametrize(
    ("black", "side", "verdict"),
    [
        ((15, 40), "under", "cannot_tell"),
        ((9, 20), "not_under", "cannot_tell"),
        ((7, 20), "under", "cannot_tell"),
        ((22, 25), "not_under", "cannot_tell"),
        ((16, 40), "not_under", "cannot_tell"),
        ((500, 1000), "not_under", "no_large_gap"),
        ((250, 1000), "under", "behind"),
    ],
)
def test_each_row_has_its_side_of_four_fifths_and_its_verdict(black, side, verdict):
    found = row(audit({"White": (500, 1000), "Black": black}).release, race="Black")
    assert (found.side, found.verdict) == (side, verdict)


def test_no_is_not_said_where_smaller_groups_are_plainly_ahead():
    cells = {"White": (14, 200), "Black": (7, 100), "Asian": (10, 22)}
    assert row(audit(cells).release, race="White").side is None
    assert row(audit(cells | {"Asian": (2, 22)}).release, race="White").side == "not_under"


def test_a_heavily_weighted_rejection_fits_in_the_lowest_band():
    none, one = (
        audit({"White": (300, 320), "Black": (passed, 20)}, qualified=True, rejected_weight=10)
        for passed in (20, 19)
    )
    rates = [row(each.release, "false_negative", race="Black").rate for each in (none, one)]
    assert bands(rates[0]) == bands(rates[1]) == (11, 30, 0, 40)


def plan_of(**action):
    return {"actions": [{"action": "Call back Pat", "owner": "HR", "due": "2026-06-30"} | action]}


@pytest.mark.parametrize(
    ("black", "described", "undescribed"),
    [
        ((20, 100), ["not met"], []),
        ((390, 400), [], ["met"]),
        ((24, 30), [], [None]),
        ((0, 9), [], [None]),
    ],
)
def test_an_actions_test_says_whom_it_is_about_only_for_a_public_finding(
    black, described, undescribed
):
    test = {"cell": {"race": "Black"}, "stage": "screen", "metric": "selection"}
    one = audit(
        {"White": (360, 400), "Black": black}, plan=plan_of(test=test | {"ratio_at_least": 0.8})
    )
    (action,) = one.release.accountability.actions
    assert [goal.result for goal in action.goals] == described
    assert [test.result for test in action.other_tests] == undescribed
    assert action.overdue == (undescribed != ["met"])
    assert "Pat" not in one.public[0]


def test_an_action_gives_away_no_finding_that_the_brief_leaves_out():
    cells = {(g, s, p): (22, 40) for g in ("Man", "Woman") for s in "AB" for p in QUARTERS}

    def one(passed, **more):
        return audit(
            cells | {("Woman", "B", QUARTERS[1]): (passed, 12)},
            ["gender"],
            columns=["site", "period"],
            **more,
        )

    [hidden] = one(0).findings
    plan = plan_of(findings=[hidden.id], test={"ratio_at_least": 0.8})
    assert hidden.is_local
    assert one(0, plan=plan).public == one(1, plan=plan).public


def test_a_finding_that_was_put_right_keeps_its_goal_in_the_next_brief():
    first = audit({"White": (360, 400), "Black": (100, 400)})
    plan = plan_of(findings=[first.findings[0].id], test={"ratio_at_least": 0.8})
    second = audit({"White": (360, 400), "Black": (360, 400)}, plan=plan, before=first)
    [goal] = second.release.accountability.actions[0].goals
    assert (goal.cell, goal.result) == ({"race": "Black"}, "met")


def test_setting_a_small_cell_aside_makes_no_finding_that_the_audit_lacks():
    cells = {(race, "Man"): (35, 60) for race in ("White", "Black")}
    cells |= {(race, "Woman"): (23, 60) for race in ("White", "Black")}
    one = audit(cells | {("Asian", "Woman"): (9, 10)}, TWO)
    assert protected_search(one.protected)[0].findings
    assert not one.findings
    assert not one.release.findings
    assert "behind" not in one.public[0]


def test_nested_bands_leave_a_small_count_open():
    """With "40% to 60%" of 11 to 29, their parts' bands would fit only 2 of 11 and 10 of 17."""
    rest = {
        ("White", "Man"): (50, 100),
        ("White", "Woman"): (50, 100),
        ("Asian", "Woman"): (10, 17),
    }
    two = audit(rest | {("Asian", "Man"): (2, 11)}, TWO)
    assert bands(row(two.release, race="Asian", gender="Man").rate) == (11, 30, 0, 40)
    assert (
        two.public
        == audit(rest | {("Asian", "Man"): (3, 11), ("Asian", "Woman"): (9, 17)}, TWO).public
    )


def test_a_unit_is_named_only_if_it_or_its_column_is_listed():
    cells = {
        (race, site): (135, 150) for race in ("White", "Black") for site in ("Ann", "Bob", "Cyd")
    }
    cells[("Black", "Cyd")] = (60, 150)
    unlisted, listed = (
        audit(cells, columns=["site"], more={"publishable": frozenset(names)})
        for names in ([], ["cyd"])
    )
    assert listed.release.findings[0].units == {"site": "Cyd"}
    assert listed.release.coverage.units == {"site": ["Cyd"]}
    assert "applicants in one location" in claim(unlisted.release.findings[0], unlisted.release)
    for secret in ("Ann", "Cyd", unlisted.findings[0].id):
        assert secret not in unlisted.public[0]


def test_many_undecided_and_many_unknown_are_reported():
    one = audit({"White": (50, 200), "Black": (20, 100), "Declined": (30, 100)})
    rows = one.rows.assign(
        screen=one.rows["screen"].mask(one.rows["person"].between(150, 279), "pending")
    )
    coverage = replace(one, rows=rows).release.coverage
    assert (coverage.undecided["screen"].at_least, coverage.unknown["race"].at_least) == (30, 20)
    assert not one.release.coverage.undecided


@pytest.mark.parametrize(
    ("kind", "ends"), [(Size, (10, 30)), (Size, (40, 45)), (Percent, (20, 25)), (Percent, (20, 20))]
)
def test_the_release_cannot_hold_a_narrow_band(kind, ends):
    with pytest.raises(ValidationError):
        kind(at_least=ends[0], under=ends[1])


def test_no_group_is_cleared_only_because_none_of_its_rivals_passed():
    none, one = (audit({"White": (8, 48), "Black": (passed, 21)}) for passed in (0, 1))
    assert none.search.cells.query("race == 'White'")["verdict"].iloc[0] == "no_large_gap"
    assert none.public == one.public


def test_being_behind_and_a_band_do_not_close_in_on_a_small_count():
    """A finding allows only a few passes of 29, and "20% to 40%" would rule out most of those."""
    few, more, most = (audit({"White": (208, 400), "Black": (k, 29)}) for k in (6, 7, 12))
    assert bands(row(few.release, race="Black").rate) == (11, 30, 0, 40)
    assert bands(more.release.findings[0].measures[0].rate) == (11, 30, 0, 40)
    assert bands(row(most.release, race="Black").rate) == (11, 30, 40, 60)


@pytest.mark.parametrize(("women", "verdict"), [(1, "no_large_gap"), (8, "cannot_tell")])
def test_a_group_is_cleared_only_if_it_would_be_had_all_who_are_set_aside_failed(women, verdict):
    cells = {
        ("White", "Man"): (300, 500),
        ("White", "Woman"): (300, 500),
        ("Native", "Man"): (25, 34),
    }
    one = audit(cells | {("Native", "Woman"): (0, women)}, TWO)
    assert (
        one.search.cells.query("view == 'race' and race == 'Native'")["verdict"].iloc[0] == verdict
    )
    assert row(one.release, race="Native").verdict == verdict


def test_no_verdict_turns_on_whether_all_of_a_rival_passed_or_all_but_one():
    cells = {"Asian": (2, 27), "Black": (26, 30), "White": (57, 74)}
    audits = [audit(cells | {"Hispanic": (passed, 20)}) for passed in (20, 19)]
    exact = [one.search.cells.query("race == 'White'")["verdict"].iloc[0] for one in audits]
    assert exact == ["cannot_tell", "no_large_gap"]
    assert [row(one.release, race="White").verdict for one in audits] == ["cannot_tell"] * 2


@pytest.mark.parametrize(
    ("women", "men", "is_named"), [((8, 40), (18, 45), True), ((3, 24), (9, 24), False)]
)
def test_a_group_that_fits_about_as_well_is_named_unless_it_is_sparse(women, men, is_named):
    cells = {("White", "Man"): (120, 200), ("White", "Woman"): (120, 200)}
    one = audit(cells | {("Black", "Woman"): women, ("Black", "Man"): men}, TWO)
    [exact], [public] = one.findings, one.release.findings
    assert [other.cell for other in exact.alternatives] == [{"race": "Black", "gender": "Woman"}]
    assert public.cell == {"race": "Black"}
    assert ("if the gap is for Black women." in figures(public, one.release)) == is_named


@pytest.mark.parametrize("others", [160, 200, 240, 280, 320, 360])
def test_not_being_behind_and_a_band_do_not_close_in_on_a_small_count(others):
    rows = [
        row(audit({"White": (others, 400), "Black": (k, 12)}).release, race="Black")
        for k in range(13)
    ]
    said = [(one.verdict, one.rate, one.side) for one in rows if one.verdict != "behind"]
    assert min(map(said.count, said)) > 1


def applied_elsewhere_too(**more):
    """In one job 40 of 100 women and 70 of 100 men pass, and each applies for four others."""
    cells = {(gender, site): (50, 100) for site in "BCDE" for gender in ("Woman", "Man")}
    cells |= {("Woman", "A"): (40, 100), ("Man", "A"): (70, 100)}
    one = audit(cells, ["gender"], columns=["site"], **more)
    shuffled = np.concatenate([np.random.default_rng(n).permutation(100) for n in range(10)])
    return replace(one, rows=one.rows.assign(person=shuffled + 100 * (one.rows["gender"] == "Man")))


def test_a_findings_size_is_of_distinct_people_whatever_they_did_elsewhere():
    [found] = applied_elsewhere_too().release.findings
    assert (found.units, bands(found.measures[0].rate)) == ({"site": "A"}, (100, 300, 40, 50))


def test_a_correction_in_another_job_keeps_such_a_finding_and_does_not_show():
    first = applied_elsewhere_too()
    added = (
        first.rows[:1].assign(person=200, screen=result) for result in ("selected", "rejected")
    )
    passed, rejected = (
        replace(first, rows=pd.concat([first.rows, one], ignore_index=True), before=first)
        for one in added
    )
    assert passed.public == rejected.public
    assert [found.units for found in passed.release.findings] == [{"site": "A"}]


def test_a_question_is_a_cell_and_is_answered_only_of_enough_people():
    def asked(passed, people):
        cells = {(race, site): (135, 150) for race in ("White", "Black") for site in "AB"}
        cells |= {("White", "C"): (135, 150), ("Black", "C"): (passed, people)}
        question = Question(cell={"race": "Black"}, where={"site": "C"})
        return audit(cells, columns=["site"], questions=[question])

    assert asked(0, 6).search.answers[0].verdict == "behind"
    assert (asked(0, 6).release.questions, asked(0, 6).release.answers) == (1, [])
    assert [answer.verdict for answer in asked(0, 14).release.answers] == ["behind"]
    assert asked(0, 14).public == asked(1, 14).public


def test_a_band_that_its_parts_bands_only_just_reach_is_widened():
    rest = {("White", "Man"): (30, 100), ("White", "Woman"): (30, 100)}
    one = audit(rest | {("Asian", "Man"): (2, 11), ("Asian", "Woman"): (10, 17)}, TWO)
    assert bands(row(one.release, race="Asian", gender="Man").rate) == (11, 30, 0, 20)
    assert bands(row(one.release, race="Asian").rate) == (11, 30, 20, 60)
