import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import ndtri_exp

from audit.cells import Taxonomy
from audit.errors import AuditError
from audit.stats.counts import count_cells
from audit.stats.search import limits, tails
from audit.stats.search.engine import Search
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import tables_of
from tests.analyses.cases import in_strata, stratified, through_stages
from tests.counted import counted, decisions

MONTHS = [f"2026-0{month}-01" for month in range(1, 7)]


def searched(rows, members=None, fewest=0, **options):
    counts, taxonomy = counted(rows, **options)
    return Search(counts, taxonomy.model_copy(update={"members": members or {}}), fewest)


def in_jobs(**cells):
    counts, _, taxonomy = stratified(in_strata(**cells))
    return Search(counts, taxonomy)


def found(search):
    return sorted(" ".join(one.cell.values()) for one in search.findings)


def cell(search, label, metric="selection"):
    return search.cells.query("race == @label and metric == @metric").iloc[0]


def employer(chance, size=100):
    """Give every race and gender, at each site and month, exactly its expected passes."""
    levels = {"race": list("ABC"), "gender": list("MW")}
    units = {"site": ["North", "South", "East", "West"]}
    columns = levels | units | {"period": MONTHS}
    rows = pd.MultiIndex.from_product(columns.values(), names=list(columns)).to_frame(index=False)
    passes = np.array([round(size * chance(row)) for row in rows.itertuples()])
    rows = pd.concat(
        [
            rows.assign(screen="selected", people=passes),
            rows.assign(screen="rejected", people=size - passes),
        ],
        ignore_index=True,
    ).assign(stratum="")
    views = [("race",), ("gender",), ("race", "gender")]
    taxonomy = Taxonomy(levels=levels, views=views, units=units, periods=MONTHS, every="month")
    return Search(count_cells(rows, rows[list(levels)], rows[["screen"]], units=["site"]), taxonomy)


def described(search):
    return [(one.cell, one.unit, one.since) for one in search.findings]


def qualified(label, rejected, selected, rejected_weight=1.0):
    return [
        (label, "rejected", rejected, "qualified", rejected_weight),
        (label, "selected", selected, "qualified", 1.0),
    ]


def tables(**cells):
    counts, _, taxonomy = stratified(in_strata(**cells))
    own = (counts["race"] == "B").to_numpy()
    return tables_of(Ledger(counts, taxonomy).trials("screen", "selection"), own, ~own)


@given(st.integers(2, 60), st.integers(40, 900), st.floats(0.1, 0.9), st.floats(0, 0.6))
def test_the_tail_is_fishers_and_the_saddlepoint_is_near_it(size, others, rate, ratio):
    k, other_k = int(size * rate * ratio), round(others * rate)
    exact = stats.hypergeom(size + others, k + other_k, size)
    if 1e-12 < exact.cdf(k) < 0.01:
        each = tables(A=[(other_k, others)], B=[(k, size)])
        assert stats.norm.sf(tails.tail_z(each, mid=False)) == pytest.approx(exact.cdf(k))
        assert 0.8 < tails._saddlepoint(each, True) / tails.tail_z(each) < 1.08


@pytest.mark.parametrize(("k", "size"), [(0, 158), (2, 158), (14, 176), (0, 900), (300, 900)])
def test_the_far_tail_is_near_fishers(k, size):
    exact = -ndtri_exp(stats.hypergeom(size + 1200, k + 780, size).logcdf(k))
    z = tails.tail_z(tables(A=[(780, 1200)], B=[(k, size)]))
    assert z == pytest.approx(exact, rel=0.015)


def test_the_far_tail_of_matched_pairs_is_near_the_sign_tests():
    pairs = tables(A=[(1, 1)] * 190 + [(0, 1)] * 10, B=[(0, 1)] * 190 + [(1, 1)] * 10)
    assert tails.tail_z(pairs) == pytest.approx(-ndtri_exp(stats.binom.logcdf(10, 200, 0.5)), 0.06)


def test_matched_pairs_get_the_sign_test():
    pairs = tables(A=[(1, 1)] * 70 + [(0, 1)] * 30, B=[(0, 1)] * 70 + [(1, 1)] * 30)
    p = stats.norm.sf(tails.tail_z(pairs, mid=False))
    assert p == pytest.approx(stats.binom.cdf(30, 100, 0.5), rel=0.05)


def test_two_groups_get_a_two_sided_fisher_test():
    [finding] = searched(decisions(A=(48, 80), B=(12, 40))).findings
    assert finding.p_adjusted == pytest.approx(0.00341, abs=1e-5)
    assert (finding.compared.numerator, finding.compared.denominator) == (48, 80)
    assert (finding.ratio, finding.shortfall, finding.gap_size) == (
        *(pytest.approx(0.5), pytest.approx(8), "large"),
    )


def test_only_a_higher_false_negative_rate_is_harm():
    [finding] = searched(qualified("A", 20, 80) + qualified("B", 80, 20)).findings
    assert (finding.cell, set(finding.metrics)) == ({"race": "B"}, {"selection", "false_negative"})
    assert [r.compared.rate for r in finding.evidence if r.metric == "false_negative"] == [0.2]


def test_cells_too_small_to_fire_cost_little():
    main = {"A": (200, 400), "B": (200, 400), "C": (9, 40)}
    tiny = {f"T{number}": (number % 2, 1) for number in range(60)}
    alone, crowded = (searched(decisions(**cells)).findings[0] for cells in (main, main | tiny))
    assert crowded.p_adjusted < 1.5 * alone.p_adjusted


def test_groups_behind_one_favoured_group_are_found():
    search = searched(decisions(A=(60, 100), **dict.fromkeys("BCDEFG", (120, 400))))
    assert found(search) == list("BCDEFG")
    assert [one.compared_cell for one in search.findings] == [{"race": "A"}] * 6


@pytest.mark.parametrize("reference", [None, {"race": "A"}])
def test_a_harmed_majority_is_graded_against_the_favoured(reference):
    rows = decisions(A=(1000, 2000), B=(3600, 10_000), C=(1080, 3000))
    search = searched(rows, reference=reference)
    assert [(one.gap_size, round(one.ratio, 2)) for one in search.findings] == [("large", 0.72)] * 2
    assert cell(search, "B")["compared_with"] == "A"


def test_the_luckiest_of_many_cells_does_not_make_findings_of_the_rest():
    cells = {f"G{number}": (30, 100) for number in range(30)}
    assert stats.fisher_exact([[46, 54], [30, 70]]).pvalue < 0.05
    assert found(searched(decisions(Lucky=(46, 100), **cells))) == []


@pytest.mark.parametrize("label", ["Missing", "Declined", "Unknown"])
@pytest.mark.parametrize("passes", [50, 900])
def test_no_answer_is_neither_a_harmed_group_nor_the_standard(label, passes):
    search = searched(decisions(A=(300, 1000), B=(300, 1000), **{label: (passes, 1000)}))
    assert found(search) == []
    assert cell(search, "B")["verdict"] == "cannot_tell"


def test_answers_missing_at_random_leave_a_verdict_alone():
    row = cell(searched(decisions(A=(300, 1000), B=(300, 1000), Missing=(290, 1000))), "B")
    assert (row["verdict"], row["unanswered_low"]) == ("no_large_gap", pytest.approx(1))


def test_the_rejected_who_gave_no_answer_restore_the_true_ratio():
    row = cell(searched(decisions(A=(360, 900), B=(270, 750), Missing=(76, 350))), "B")
    assert (row["ratio"], row["unanswered_low"]) == pytest.approx((0.9, 0.75), abs=0.01)


@pytest.mark.parametrize(
    ("selected", "size"),
    [(4_950_000, "slight"), (4_500_000, "moderate"), (4_000_000, "moderate"), (3_999_999, "large")],
)
def test_size_is_judged_apart_from_evidence(selected, size):
    search = searched(decisions(A=(5_000_000, 10**7), B=(selected, 10**7)))
    row = cell(search, "B")
    assert row["p_adjusted"] < 1e-20
    assert (row["gap_size"], bool(search.findings)) == (size, size != "slight")
    assert row["verdict"] == ("no_large_gap" if size == "slight" else "behind")


def test_overlapping_cells_are_set_against_those_outside_them():
    rows = decisions(A=(100, 200), B=(10, 100), AB=(10, 50))
    search = searched(rows, members={"race": {"A": ["A", "AB"], "B": ["B", "AB"]}})
    assert found(search) == ["B"]
    assert cell(search, "B")[["compared_numerator", "compared_denominator"]].tolist() == [100, 200]


def test_weights_add_no_evidence():
    search = searched(qualified("A", 4, 200, 10.0) + qualified("B", 9, 200, 10.0))
    assert stats.fisher_exact([[40, 200], [90, 200]]).pvalue < 0.001
    assert found(search) == []
    assert cell(search, "B", "false_negative")["compared_rate"] == pytest.approx(40 / 240)


def test_a_weighted_gap_is_found_where_the_counts_show_none():
    [finding] = searched(qualified("A", 40, 160) + qualified("B", 40, 160, 8.0)).findings
    assert (finding.cell, finding.metrics) == ({"race": "B"}, ["false_negative"])


def test_a_gap_that_reviewers_errors_would_make_is_a_doubt_and_clears_nobody():
    rows = qualified("A", 20, 380) + qualified("B", 60, 340)
    counts, taxonomy = counted([*rows, ("A", "rejected", 40, "unqualified", 1.0)])
    assert found(Search(counts, taxonomy)) == ["B"]
    counts.loc[counts["race"] == "B", ["corrected_rejected_w"]] = 20
    search = Search(counts, taxonomy)
    assert (found(search), [one.cell for one in search.label_doubts]) == ([], [{"race": "B"}])
    assert cell(search, "B", "false_negative")["verdict"] == "cannot_tell"


def test_a_gap_that_reviewers_errors_could_hide_is_not_cleared():
    counts, taxonomy = counted(qualified("A", 1000, 1000) + qualified("B", 1000, 1000))
    corrected = ["corrected_rejected_w"]
    for truly_rejected, verdict in ((950, "no_large_gap"), (600, "cannot_tell")):
        counts.loc[counts["race"] == "A", corrected] = truly_rejected
        assert cell(Search(counts, taxonomy), "B", "false_negative")["verdict"] == verdict


@pytest.mark.parametrize(
    "cells",
    [
        {"A": (3, 9)},
        {"A": (0, 4), "B": (0, 4)},
        {"A": (4, 4), "B": (4, 4)},
        {"A": (0, 0), "B": (0, 0)},
        {"A": (2, 4), "B": (0, 0)},
        {"Missing": (9, 9), "Declined": (0, 9)},
    ],
)
def test_nothing_to_compare_gives_no_finding_and_clears_nobody(cells):
    search = searched(decisions(**cells))
    assert (found(search), search.between_strata) == ([], [])
    assert set(search.cells["verdict"]) <= {"cannot_tell"}


def test_the_detectable_rate_is_found_about_four_times_in_five():
    rate = cell(searched(decisions(A=(500, 1000), B=(28, 60))), "B")["detectable_rate"]
    most = max(k for k in range(18, 26) if found(searched(decisions(A=(500, 1000), B=(k, 60)))))
    assert stats.binom.cdf(most, 60, rate) == pytest.approx(0.8, abs=0.08)


def test_people_needed_match_the_textbook_size():
    # 20% against 30% takes about 300 a side at 2.5%.
    assert 2.8 < cell(searched(decisions(A=(30, 100), B=(20, 100))), "B")["growth"] < 3.8


def test_too_few_people_on_either_side_are_never_found():
    for rows in (decisions(A=(90, 100), B=(0, 10)), decisions(A=(10, 10), B=(10, 100))):
        assert (found(searched(rows, fewest=10)), found(searched(rows, fewest=11))) == (["B"], [])


WOMEN = {"gender": "W"}


@pytest.mark.parametrize(
    ("harmed", "expected"),
    [
        (lambda row: row.gender == "W", [(WOMEN, {}, None)]),
        (lambda row: (row.race, row.gender) == ("B", "W"), [({"race": "B"} | WOMEN, {}, None)]),
        (lambda row: (row.gender, row.site) == ("W", "East"), [(WOMEN, {"site": "East"}, None)]),
        (lambda row: row.race == "C" and row.period >= MONTHS[3], [({"race": "C"}, {}, MONTHS[3])]),
        (
            lambda row: row.gender == "W" and row.race != "A",
            [({"race": race} | WOMEN, {}, None) for race in "BC"],
        ),
    ],
    ids=["a group", "an intersection", "a site", "a start", "two intersections"],
)
def test_each_cause_is_one_finding_that_blames_nobody_else(harmed, expected):
    search = employer(lambda row: 0.25 if harmed(row) else 0.5)
    assert sorted(described(search), key=str) == expected
    behind = search.cells.query("verdict == 'behind'")
    assert set(behind["explained_by"]) == {one.id for one in search.findings}


def test_two_wide_harms_are_not_told_as_the_cell_where_they_meet():
    search = employer(lambda row: 0.5 - 0.05 * (row.race == "B") - 0.04 * (row.gender == "W"))
    assert all(len(one.cell) == 1 for one in search.findings)
    assert found(search) == ["B", "W"]


def test_a_finding_does_not_explain_a_cell_that_shares_no_label_with_it():
    rows = [("A", "M", 500, 1000), ("A", "W", 485, 1000), ("B", "M", 4, 20), ("B", "W", 25, 150)]
    rows = [
        (race, gender, outcome, people)
        for race, gender, k, n in rows
        for outcome, people in (("selected", k), ("rejected", n - k))
    ]
    search = searched(rows, groups=("race", "gender"))
    women = search.cells.query("view == 'gender' and gender == 'W'").iloc[0]
    assert (found(search), women["ratio_high"] < 1) == (["B"], True)
    assert pd.isna(women["explained_by"])


def test_a_far_worse_place_is_not_lost_in_a_wide_finding():
    search = employer(lambda row: 0.5 if row.gender == "M" else 0.2 if row.site == "East" else 0.33)
    assert described(search) == [(WOMEN, {"site": "East"}, None), (WOMEN, {}, None)]


def test_the_place_where_a_wide_harm_meets_a_local_one_is_no_third_finding():
    def chance(row):
        wide = 0.7 if (row.race, row.gender) == ("B", "W") else 1
        return 0.6 * wide * (0.4 if (row.gender, row.site) == ("W", "East") else 1)

    assert len(employer(chance, 400).findings) == 2


def test_a_gap_that_widened_is_two_findings_with_ids_of_their_own():
    search = employer(
        lambda row: 0.5 if row.gender == "M" else 0.35 - 0.2 * (row.period > MONTHS[3])
    )
    assert described(search) == [(WOMEN, {}, MONTHS[4]), (WOMEN, {}, None)]
    assert len({one.id for one in search.findings}) == 2


def test_a_funnel_that_nobody_got_through_is_no_finding():
    rows = through_stages("A", 500, 400, 0) + through_stages("B", 500, 200, 0)
    search = searched(rows, stages=("screen", "offer"))
    assert [(one.stage, one.shortfall) for one in search.findings] == [
        ("screen", pytest.approx(100))
    ]


def test_a_stage_that_nearly_nobody_passed_is_named_instead_of_the_funnel():
    rows = through_stages("A", 100, 56, 45) + through_stages("B", 88, 1, 0)
    assert [one.stage for one in searched(rows, stages=("screen", "offer")).findings] == ["screen"]


def test_harm_to_one_group_does_not_hide_harm_to_its_only_rival():
    search = employer(lambda row: 0.2 if (row.gender == "M") == (row.site == "East") else 0.5)
    assert sorted(described(search), key=str)[0] == ({"gender": "M"}, {"site": "East"}, None)
    assert all(one.cell == WOMEN or one.unit == {"site": "East"} for one in search.findings)

    rows = qualified("A", 100, 500) + qualified("B", 10, 290)
    search = searched([*rows, ("B", "rejected", 400, "unqualified", 1.0)])
    assert {(one.cell["race"], one.metric) for one in search.findings} == {
        ("A", "false_negative"),
        ("B", "selection"),
    }


def test_a_group_harmed_at_one_site_is_not_cleared_by_the_others():
    search = employer(lambda row: 0.35 if (row.gender, row.site) == ("W", "East") else 0.5)
    [row] = search.cells.query("view == 'gender' and gender == 'W'").to_dict("records")
    assert (row["ratio_low"] > 0.8, row["verdict"]) == (True, "behind")


def test_descriptions_that_the_data_cannot_part_are_both_given():
    rows = [("A", "M", "selected", 100), ("A", "M", "rejected", 100)]
    rows += [("B", "W", "selected", 40), ("B", "W", "rejected", 160)]
    [finding] = searched(rows, groups=("race", "gender")).findings
    cells = [one.cell for one in (finding, *finding.alternatives)]
    assert {"race": "B"} in cells
    assert WOMEN in cells


def test_small_gaps_that_compound_are_one_finding_about_the_funnel():
    rows = through_stages("A", 2000, 1600, 1280, 1024) + through_stages("B", 2000, 1440, 1037, 746)
    [finding] = searched(rows, stages=("screen", "interview", "offer")).findings
    assert (finding.stage, finding.ratio) == ("overall", pytest.approx(0.729, abs=0.001))
    assert finding.stages == ["screen", "interview", "offer"]


@pytest.mark.parametrize(("others_pass", "expected"), [(250, True), (400, False)])
def test_a_gap_only_with_those_who_survived_a_harsher_stage_is_marked(others_pass, expected):
    rows = through_stages("A", 2000, 1000, 500) + through_stages("B", 2000, 400, 320)
    search = searched(
        rows + through_stages("C", 1000, 500, others_pass), stages=("screen", "offer")
    )
    marked = {one.cell["race"]: one.against_survivors for one in search.findings}
    assert (marked["A"], marked["B"]) == (expected, False)


def test_a_finding_about_the_funnel_puts_nobody_behind_at_a_stage_where_it_shows_no_gap():
    paths = {
        ("A", "M"): (1000, 800, 640, 512),
        ("A", "W"): (1000, 800, 640, 512),
        ("B", "M"): (1000, 806, 564, 395),
        ("B", "W"): (100, 70, 49, 34),
    }
    rows = [
        (race, *row) for (race, sex), path in paths.items() for row in through_stages(sex, *path)
    ]
    search = searched(rows, groups=("race", "gender"), stages=("screen", "interview", "offer"))
    row = search.cells.query("stage == 'screen' and race == 'B' and gender == 'W'").iloc[0]
    assert [one.stage for one in search.findings] == ["overall"]
    assert (row["ratio_high"] < 1, row["verdict"]) == (True, "cannot_tell")


def test_going_round_a_stage_is_getting_through_the_funnel():
    rows = [(race, "selected", "selected", 20) for race in "AB"]
    rows += [("A", "rejected", "not_reached", 20), ("A", "skipped", "selected", 60)]
    rows += [("B", "rejected", "not_reached", 20)]
    [finding] = searched(rows, stages=("interview", "offer")).findings
    assert (finding.stage, finding.observed.rate, finding.compared.rate) == ("overall", 0.5, 0.8)


def test_those_who_never_get_an_answer_are_found():
    rows = [*decisions(A=(145, 290), B=(24, 47)), ("A", "pending", 10), ("B", "pending", 113)]
    [finding] = searched(rows).findings
    assert (finding.metrics, finding.observed.denominator) == (["advancement"], 160)


def test_being_left_undecided_does_not_explain_a_selection_rate():
    rows = [*decisions(A=(145, 290), B=(22, 47)), ("A", "pending", 10), ("B", "pending", 113)]
    search = searched(rows)
    [finding] = search.findings
    assert cell(search, "B", "advancement")["explained_by"] == finding.id
    assert pd.isna(cell(search, "B")["explained_by"])


def test_recent_applications_that_are_still_open_are_no_finding():
    old = [("A", "selected", 200), ("A", "rejected", 200), ("B", "selected", 20)]
    rows = [*old, ("B", "rejected", 20), ("A", "pending", 20), ("B", "pending", 200)]
    frame = pd.DataFrame(rows, columns=["race", "screen", "people"]).assign(stratum="")
    frame["applied"] = pd.to_datetime(["2026-01-10"] * 4 + ["2026-03-28"] * 2)
    counts = count_cells(frame, frame[["race"]], frame[["screen"]])
    assert found(Search(counts, counted(rows)[1])) == []
    assert found(searched(rows)) == ["B"]


def test_one_frequent_applicant_counts_once():
    rows = [(race, result) for race in "AB" for result in ("selected", "rejected")] * 60
    frame = pd.DataFrame(rows + [("B", "rejected")] * 60, columns=["race", "screen"])
    frame = frame.assign(stratum="", people=1)
    taxonomy = Taxonomy(levels={"race": ["A", "B"]}, views=[("race",)])
    for person, expected in ((frame.index, ["B"]), (np.minimum(frame.index, 240), [])):
        counts = count_cells(frame.assign(person=person), frame[["race"]], frame[["screen"]])
        assert found(Search(counts, taxonomy)) == expected


@pytest.mark.parametrize(
    ("cells", "explained"),
    [
        ({"A": [(720, 900), (100, 500)], "B": [(400, 500), (180, 900)]}, True),
        ({"A": [(72, 90), (1, 10)], "B": [(8, 10), (9, 90)]}, False),
        ({"A": [(40, 50), (0, 0)], "B": [(0, 0), (10, 50)]}, False),
        ({"A": [(800, 1000), (0, 0), (150, 300)], "B": [(0, 0), (200, 1000), (150, 300)]}, False),
    ],
    ids=["shown", "too few to show it", "separate jobs", "most cannot be compared"],
)
def test_a_gap_in_the_totals_is_explained_only_where_that_is_shown(cells, explained):
    search = in_jobs(**cells)
    assert found(search) == []
    assert [(gap.cell, gap.explained) for gap in search.between_strata] == [
        ({"race": "B"}, explained)
    ]


def test_totals_can_hide_a_finding():
    search = in_jobs(A=[(80, 100), (60, 300)], B=[(135, 300), (5, 100)])
    assert (found(search), cell(search, "B")["totals_ratio"]) == (["B"], pytest.approx(1))


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_CANDIDATES"])
def test_a_search_past_its_limits_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(AuditError, match="fewer"):
        employer(lambda row: 0.5)
