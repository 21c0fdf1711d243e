import pytest

from tests.analyses.intake.audits import Read, refusal

EXPORT = "ID,Result\na1,Pass\na2,Fail\na3,Fail"
REPEATED = """
    ID,Race,Result,On
    1,A,Pass,2026-01-01
    1,A,Fail,2026-02-01
    2,B,Fail,2026-01-01
    2,b,FAIL,2026-01-01"""


def test_demographics_are_joined_and_nobody_is_lost(tmp_path):
    eeo = {"eeo.csv": "id,Race\nA2,Black\na9,White\na1,Asian\na1,asian"}
    read = Read(tmp_path, EXPORT, eeo, id="ID", demographics="eeo.csv")
    assert [label.title() for label in read["race"]] == ["Asian", "Black", "Missing"]
    join = read.account.joins[0]
    assert (join.matched, join.applications_without_row, join.ids_without_application) == (2, 1, 1)


def test_demographics_can_be_joined_by_candidate(tmp_path):
    export = "ID,Person,Result\n1,p,Pass\n2,p,Fail\n3,,Fail"
    joined = "{file: eeo.csv, id: Who, matches: Person}"
    read = Read(tmp_path, export, {"eeo.csv": "Who,Race\np,Asian"}, id="ID", demographics=joined)
    assert read["race"] == ["Asian", "Asian", "Missing"]


@pytest.mark.parametrize(
    ("eeo", "message"),
    [
        ("ID,Race\n007,Asian\n007,White", "1 row (3) an id comes again"),
        ("ID,Race\n7,Asian\n10,White", "leading zeros"),
        ("ID,Race\nx,Asian", "none of its ids"),
        ("ID,Rase\n007,Asian", 'eeo.csv has no column "Race"'),
    ],
)
def test_a_doubtful_join_is_refused(tmp_path, eeo, message):
    export = "ID,Result\n007,Pass\n10,Fail"
    assert message in refusal(tmp_path, export, {"eeo.csv": eeo}, id="ID", demographics="eeo.csv")


def test_every_row_is_analysed_or_named_as_excluded(tmp_path):
    export = """
        Race,Result,Job,On
        A,Pass,eng,2026-01-01
        A,Fail,Eng,2026-03-31T23:59:00
        A,Odd,Sales,never
        A,Pass,Eng,2025-12-31
        A,Pass,Eng,2026-04-01
        A,Pass,Eng,"""
    period = "{column: On, from: 2026-01-01, to: 2026-03-31}"
    read = Read(tmp_path, export, only="{Job: Eng}", period=period)
    assert (read.account.rows_read, read["line"], read.excluded) == (6, [2, 3], [1, 1, 1, 1])
    assert 'Did you mean "Sales"' in refusal(tmp_path, export, only="{Job: [Eng, Sale]}")


def test_a_table_of_counts(tmp_path):
    export = 'Race,Result,N\nA,Pass,"1,200"\nA,Fail,5\nB,Pass,0'
    read = Read(tmp_path, export, count="N")
    assert (read["people"], read.account.people) == ([1200, 5, 0], 1205)
    assert read.taxonomy.levels["race"] == ["A", "B"]
    assert "count people twice" in refusal(tmp_path, f"{export}\nTotal,Fail,5", count="N")
    for wrong in ("2.5", "-1", ""):
        assert "1 row (5)" in refusal(tmp_path, f"{export}\nB,Fail,{wrong}", count="N")


def test_repeated_ids_are_refused_without_a_rule(tmp_path):
    assert "4 rows (first: 2, 3, 4) share an id" in refusal(tmp_path, REPEATED, id="ID")
    message = refusal(tmp_path, REPEATED, id="ID", duplicates="identical")
    assert '2 rows (2, 3) repeat an application but differ in "Result"' in message


@pytest.mark.parametrize(
    ("keep", "result"), [("earliest", "selected"), ("latest", "rejected"), ("furthest", "selected")]
)
def test_a_rule_resolves_repeats(tmp_path, keep, result):
    read = Read(tmp_path, REPEATED, id="ID", duplicates=f"{{keep: {keep}, date: On}}")
    assert (read["id"], read["screen"], read.excluded) == (["1", "2"], [result, "rejected"], [2])


def test_one_repeat_is_found_among_ids_of_many_lengths(tmp_path):
    ids = [f"é{'x' * (number % 20)}{number}" for number in range(300)]
    export = "ID,Race,Result\n" + "".join(f"{one},A,Pass\n" for one in [*ids, ids[18]])
    assert "2 rows (20, 302) share an id" in refusal(tmp_path, export, id="ID")


def test_repeats_can_be_found_by_other_columns(tmp_path):
    export = "ID,Who,Race,Result\n2,p,A,Fail\n1,p,A,Fail\n3,,A,Fail\n4,,A,Fail"
    read = Read(tmp_path, export, id="ID", duplicates="{keep: furthest, by: Who}")
    assert read["id"] == ["1", "3", "4"]


def test_strata_ignore_case_and_keep_blanks(tmp_path):
    read = Read(tmp_path, "Race,Result,R\nA,Pass,R1\nA,Pass,r1\nA,Pass,R1\nA,Pass,", strata="R")
    assert read["stratum"] == ["R1", "R1", "R1", "Missing"]


def test_a_repeated_header_is_left_out_and_counted(tmp_path):
    read = Read(tmp_path, "ID,Race,Result\n1,A,Pass\nID,Race,Result\n2,Race,Fail", id="ID")
    assert (read["id"], read.excluded) == (["1", "2"], [1])


def test_answers_that_repeat_their_headers_are_an_application(tmp_path):
    stages = "{offer: {column: Hired, passed: [Hired], failed: [No]}}"
    read = Read(tmp_path, "Veteran,Hired\nVeteran,Hired", groups="{v: Veteran}", stages=stages)
    assert read["offer"] == ["selected"]


def test_rows_left_out_are_counted_by_job_and_group(tmp_path):
    read = Read(
        tmp_path,
        """ID,Job,Site,On,Kind,Race,Gap,Result
        1,R1,East,2026-01-05,Real,White,0,Pass
        1,R1,East,2026-01-05,Real,White,0,Pass
        2,R1,East,2026-01-05,Real,Black,0,Fail
        2,R1,East,2026-01-04,Real,Black,0,Pass
        3,r1,EAST,2026-04-05,Real,BLACK,20,Incomplete
        4,R2,West,,Real,Asian,0,Fail
        5,R1,East,2025-01-05,Real,Black,0,Incomplete
        6,R1,East,2026-01-05,Test,Black,0,Fail
        7,R1,East,2025-01-05,Test,Black,0,Fail""",
        id="ID",
        strata="Job",
        by="Site",
        only="{Kind: Real}",
        period="{column: On, from: 2026-01-01}",
        duplicates="{keep: latest, date: On}",
        groups="{race: Race, gap: {column: Gap, over: 14}}",
        stages="{s: {column: Result, passed: Pass, failed: Fail, not_applicants: Incomplete}}",
    )
    told = read.left_out.assign(reason=read.left_out["reason"].str[:5])
    columns = ["reason", "stratum", "Site", "period", "race", "gap", "left_out"]
    assert told[columns].to_numpy().tolist() == [
        ["Kind ", "R1", "East", "2026-01-01", "Black", "No gap", 1],
        ["Never", "R1", "East", "2026-04-01", "Black", "Gap", 1],
        ["On is", "R2", "West", "", "Asian", "No gap", 1],
        ["Repea", "R1", "East", "2026-01-01", "Black", "No gap", 1],
    ]


def test_a_fault_in_a_row_that_is_left_out_stops_nothing(tmp_path):
    export = "Kind,Race,Gap,Result\nReal,White,0,Pass\nTest,White,long,?"
    groups = "{race: Race, gap: {column: Gap, over: 14}}"
    left = Read(tmp_path, export, only="{Kind: Real}", groups=groups).left_out
    assert left[["race", "gap", "left_out"]].to_numpy().tolist() == [["White", "Missing", 1]]
