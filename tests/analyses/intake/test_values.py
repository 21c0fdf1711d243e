"""Values that stand for something else, and the remedies that their messages give."""

import re

import pytest

from audit.commands import check
from tests.analyses.intake.audits import Read, refusal, write_audit

SCORES = [20 + 3 * n for n in range(25)]


def scored(scores, jobs="A"):
    rows = (f"White,{jobs[at * len(jobs) // len(scores)]},{s}\n" for at, s in enumerate(scores))
    return "Race,Job,Score\n" + "".join(rows)


def stage(more="", cut=50):
    return f"{{s: {{score: Score, at_least: {cut}, {more}}}}}"


@pytest.mark.parametrize("code", [-1, -999, 999, 9999])
def test_a_code_for_no_score_stops_until_it_is_listed(tmp_path, code):
    export = scored([*SCORES, code])
    assert "code for no score" in refusal(tmp_path, export, stages=stage())
    assert Read(tmp_path, export, stages=stage(f"pending: '{code}'"))["s"][-1] == "pending"
    decided = export.replace("White,", "White,Pass,").replace("Race,", "Race,Result,")
    both = "column: Result, passed: Pass"
    assert "under not_reached" in refusal(tmp_path, decided, stages=stage(both))
    read = Read(tmp_path, decided, stages=stage(f"{both}, not_reached: '{code}'"))
    assert (read["s"][-1], read.scores["s"].count()) == ("selected", len(SCORES))


@pytest.mark.parametrize(
    ("scores", "cut", "cause"),
    [
        ([*SCORES, 0.5, 0.62, 0.7], 50, "another scale"),
        ([*range(101), *(n / 40 for n in range(1, 40))], 50, "another scale"),
        ([*(n / 100 for n in SCORES), 62], 0.5, "another scale"),
        ([*[1, 2, 3, 4, 5] * 5, *range(2, 100, 4)], 50, "another scale"),
        ([2, 3, 45870, 45718, 45872], 3, "took for a date"),
        ([45870, 45718, 45872], 3, "took for a date"),
        (SCORES, 0.62, "scale of the scores"),
        ([n / 100 for n in SCORES], 62, "scale of the scores"),
    ],
)
def test_mixed_scales_stop_until_the_scale_is_given(tmp_path, scores, cut, cause):
    export = scored(scores, "AB")
    message = refusal(tmp_path, export, stages=stage(cut=cut))
    assert cause in message
    scale = re.search(r"scale: \[.*\]", message)[0]
    assert Read(tmp_path, export, stages=stage(scale, cut)).scores["s"].tolist() == scores


@pytest.mark.parametrize(
    "scores",
    [
        [-1, 0, 1, 2],
        [-3, -1, 0.5, 2, 4],
        [0, 50, 100],
        [0, 0, *SCORES, 99],
        [1.5**n for n in range(-9, 9)],
    ],
)
def test_ordinary_scores_are_read(tmp_path, scores):
    assert Read(tmp_path, scored(scores), stages=stage(cut=1)).scores["s"].tolist() == scores


def test_an_impossible_age_is_missing_and_a_code_for_a_gap_stops(tmp_path):
    export = "N,Result\n" + "".join(f"{n},Pass\n" for n in (0, 999, 25, 30, 55))
    ages = Read(tmp_path, export, groups="{age: {column: N, bands: [40]}}")["age"]
    assert ages == ["Missing", "Missing", "Under 40", "Under 40", "40 and over"]
    gap = "{gap: {column: N, over: 14, %s}}"
    remedy = re.search(r"rename: \{.*\}", refusal(tmp_path, export, groups=gap % ""))[0]
    assert Read(tmp_path, export, groups=gap % remedy)["gap"][1] == "Gap"
    assert Read(tmp_path, export, groups=gap % "missing: '999'")["gap"][1] == "Missing"
    born = "N,Result\n1985,Pass\n1990,Fail"
    assert "born" in refusal(tmp_path, born, groups="{age: {column: N, bands: [40]}}")


def dated(*days):
    return "On,Race,Result\n" + "".join(f"{day},White,Pass\n" for day in days)


@pytest.mark.parametrize("day", ["9999-12-31", "1900-01-01", "1970-01-01", "2052-03-01"])
def test_a_filler_date_stops_unless_the_period_leaves_it_out(tmp_path, day):
    export = dated("2025-03-01", "2025-04-01", day)
    assert "filler" in refusal(tmp_path, export, period="{column: On}")
    period = "{column: On, from: 2025-01-01, to: 2025-12-31}"
    assert Read(tmp_path, export, period=period).account.people == 2


def test_a_year_that_may_come_first_is_asked_about_and_a_zone_moves_no_day(tmp_path):
    export, period = dated("25-03-14", "25-04-28"), "{column: On, to: 2025-04-28}"
    assert "date_order: year_first" in refusal(tmp_path, export, period=period)
    days = Read(tmp_path, export, period=period, date_order="year_first")["applied"]
    assert [str(day.date()) for day in days] == ["2025-03-14", "2025-04-28"]
    assert Read(tmp_path, dated("2025-04-28-07:00"), period=period).account.people == 1


def test_each_file_may_have_its_own_order_of_day_and_month(tmp_path):
    export, other = dated("03/14/2025", "03/04/2025"), {"b.csv": dated("14/03/2025", "04/03/2025")}
    both = {"period": "{column: On}", "applicants": "[export.csv, b.csv]"}
    assert "remove date_order" in refusal(tmp_path, export, other, date_order="month_first", **both)
    own = {"applicants": "[export.csv, {file: b.csv, date_order: day_first}]"}
    for settings in (both, both | own | {"date_order": "month_first"}):
        assert [day.day for day in Read(tmp_path, export, other, **settings)["applied"]] == [
            14,
            4,
        ] * 2


@pytest.mark.parametrize("stand_in", ["Anonymized", "Gelöscht", "0", "C0000", "noreply@a.example"])
def test_people_who_share_a_placeholder_are_not_one_person(tmp_path, stand_in):
    ids = [*(f"C{n}" for n in range(1, 21)), "C1", *[stand_in] * 6]
    export = "Candidate,Race,Result\n" + "".join(f"{i},{n % 2},Pass\n" for n, i in enumerate(ids))
    read = Read(tmp_path, export, duplicates="{keep: identical, by: Candidate}")
    assert (read.scope.persons, read.account.people) == (26, 26)


def test_an_id_that_many_different_people_share_stops(tmp_path):
    rows = [f"C{n},White" for n in range(20)] + ["C77,White", "C77,Black"] * 5
    export = "Who,Race,Result\n" + "".join(f"{row},Pass\n" for row in rows)
    assert "not one person" in refusal(tmp_path, export, person="Who")
    assert Read(tmp_path, export.replace("C77", ""), person="Who").scope.persons == 30
    assert Read(tmp_path, export.replace("Black", "White"), person="Who").scope.persons == 21
    alike = export.replace("Black", "White").replace("C77", "jdoe")
    assert Read(tmp_path, alike, person="Who").scope.persons == 21


def test_a_job_that_lost_its_zeros_in_one_file_stops(tmp_path):
    export, settings = "Req,Race,Result\n0001,A,Pass", {"applicants": "[export.csv, b.csv]"}
    other = {"b.csv": "Req,Race,Result\n1,B,Fail"}
    assert "leading zeros" in refusal(tmp_path, export, other, strata="Req", **settings)


def test_codes_and_invisible_marks_spell_the_same_answers(tmp_path, capsys):
    answers = {
        "DECLINE_TO_SELF_IDENTIFY": "Declined",
        "I_DONT_WISH_TO_ANSWER": "Declined",
        "PreferNotToSay": "Declined",
        "Decline\u200b to state": "Declined",
        "NO_SELECTION": "Missing",
        "\u200eWhite": "White",
        "Whi\u00adte": "White",
        "White": "White",
        "Keine Angabe": "Keine Angabe",
    }
    export = "Race,Result\n" + "".join(f"{answer},Pass\n" for answer in answers)
    assert Read(tmp_path, export)["race"] == list(answers.values())
    check.run(write_audit(tmp_path, export))
    assert 'a group of its own: "Keine Angabe".' in capsys.readouterr().out
    groups = "{race: {column: Race, declined: Keine Angabe}}"
    check.run(write_audit(tmp_path, export, groups=groups))
    assert "Keine Angabe" not in capsys.readouterr().out
