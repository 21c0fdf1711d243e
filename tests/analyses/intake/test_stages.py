from tests.analyses.intake.audits import Read, refusal

TWO = """{
  screen: {column: Result, passed: [Pass], failed: [Fail], withdrew: [Left]},
  interview: {column: Interview, passed: [Pass], failed: [Fail], pending: [Hold]}}"""
REACHED = "{screen: {reached: [Applied, Screen]}, interview: {reached: [Interview]}}"
ENDINGS = "status: Status, passed: [Hired], failed: [Rejected], withdrew: [Withdrew]"


def test_an_unlisted_decision_and_a_blank_are_both_named(tmp_path):
    stages = "{screen: {column: Result, passed: [1], failed: [0]}}"
    message = refusal(tmp_path, "Race,Result\nA,1\nA,\nB,1\nB,2", stages=stages)
    assert 'export.csv, column "Result": 1 row (5) holds "2", which stages.screen' in message
    assert "1 row (3) has no result" in message


def test_a_blank_is_not_reached_only_after_an_exit(tmp_path):
    export = "Race,Result,Interview\nA,fail,\nA,Left,N/A\nA,PASS ,Hold\nA,Fail,Pass\n"
    read = Read(tmp_path, export, stages=TWO)
    assert read["screen"] == ["rejected", "withdrew", "selected", "rejected"]
    assert read["interview"] == ["not_reached", "not_reached", "pending", "selected_after_exit"]
    assert "1 row (5)" in read.account.notes[0]
    assert "1 row (6) has no result" in refusal(tmp_path, export + "A,Pass,", stages=TWO)
    listed = Read(tmp_path, export + "A,Pass,", stages=TWO.replace("[Hold]", '[Hold, ""]'))
    assert listed["interview"][::4] == ["not_reached", "pending"]


def test_a_threshold_includes_its_own_value(tmp_path):
    export = "Race;Score\nA;0,62\nA;0,61\nA;Left\nA;0,63"
    stage = "{screen: {score: Score, at_least: 0.62, withdrew: [Left]}}"
    read = Read(tmp_path, export, stages=stage)
    assert read["screen"] == ["selected", "rejected", "withdrew", "selected"]
    read = Read(tmp_path, export, stages=stage.replace("least", "most"))
    assert read["screen"] == ["selected", "selected", "withdrew", "rejected"]


def test_a_blank_score_is_not_a_rejection(tmp_path):
    stages = "{screen: {score: Score, at_least: 62}}"
    assert "1 row (3) has no result" in refusal(tmp_path, "Race,Score\nA,1\nA,", stages=stages)
    assert "threshold as 0.62" in refusal(tmp_path, "Race,Score\nA,70%\nA,9%", stages=stages)


def test_the_recorded_decision_counts_over_the_score(tmp_path):
    stages = "{screen: {column: Result, passed: [1], failed: [0], score: Score, at_least: 0.5}}"
    read = Read(tmp_path, "Race,Result,Score\nA,1.0,0\nA,0,1\nA,0,", stages=stages)
    assert read["screen"] == ["selected", "rejected", "rejected"]
    assert read.scores["screen"].fillna(-1).tolist() == [0, 1, -1]


def test_three_layouts_give_the_same_outcomes(tmp_path):
    columns = "Race,Result,Interview\nA,Fail,\nA,Left,\nA,Pass,Fail\nA,Pass,Hold\nA,Pass,Pass"
    furthest = """
        Race,Stage,Status
        A,Screen,Rejected
        A,Applied,Withdrew
        A,Interview,Rejected
        A,Interview,Active
        A,Offer,Withdrew"""
    history = """
        ID,Status,On,Race
        1,Applied,2026-01-01,A
        1,Rejected,2026-01-01,
        2,Withdrew,2026-01-05,A
        3,Rejected,2026-01-09,A
        3,Interview,2026-01-02,A
        4,Rejected,2026-01-02,A
        4,Interview,2026-01-03,A
        5,Hired,2026-01-03,A"""
    progress = f"{{column: Stage, {ENDINGS}, pending: [Active], beyond: [Offer]}}"
    joined = {"id": "ID", "stages": REACHED}
    layouts = [
        Read(tmp_path, furthest, stages=REACHED, progress=progress),
        Read(tmp_path, history, status_history=f"{{date: On, {ENDINGS}}}", **joined),
        Read(
            tmp_path,
            "ID,Race\n1,A\n2,A\n3,A\n4,A\n5,A",
            {"history.csv": history},
            status_history=f"{{file: history.csv, date: On, {ENDINGS}}}",
            **joined,
        ),
    ]
    expected = Read(tmp_path, columns, stages=TWO).outcomes
    assert all(layout.outcomes.equals(expected) for layout in layouts)
    assert (layouts[1].excluded, layouts[1]["race"]) == ([3], ["A"] * 5)


def test_two_endings_at_one_time_are_refused(tmp_path):
    export = "ID,Race,Status,On\n1,A,Hired,2026-01-01\n1,A,Rejected,2026-01-01"
    settings = {"id": "ID", "stages": REACHED, "status_history": f"{{date: On, {ENDINGS}}}"}
    assert "2 rows (2, 3) end an application" in refusal(tmp_path, export, **settings)
    timed = export.replace("Hired,2026-01-01", "Hired,2026-01-01 2:00 PM") + " 11:00"
    assert Read(tmp_path, timed, **settings)["interview"] == ["selected"]


def test_an_ignored_status_does_not_reopen_an_application(tmp_path):
    export = "ID,Race,Status,On\n1,A,Rejected,2026-01-01\n1,A,Mailed,2026-01-02"
    history = f"{{date: On, ignored: Mailed, {ENDINGS}}}"
    read = Read(tmp_path, export, id="ID", stages=REACHED, status_history=history)
    assert read["screen"] == ["rejected"]


def test_an_unlisted_furthest_stage_and_status_are_both_named(tmp_path):
    progress = f"{{column: Stage, {ENDINGS}}}"
    message = refusal(tmp_path, "Race,Stage,Status\nA,Test,Odd", stages=REACHED, progress=progress)
    assert '"Test", which progress does not list' in message
    assert '"Odd", which progress does not list' in message


def test_na_means_what_a_blank_is_listed_as(tmp_path):
    stages = '{screen: {column: Result, passed: [Pass], pending: [""], withdrew: ["-"]}}'
    read = Read(tmp_path, "Race,Result\nA,NA\nA,\nA,-", stages=stages)
    assert read["screen"] == ["pending", "pending", "withdrew"]
    stages = '{screen: {score: Result, at_least: 57%, pending: [""]}}'
    read = Read(tmp_path, "Race,Result\nA,NA\nA,57%\nA,0.56", stages=stages)
    assert read["screen"] == ["pending", "selected", "rejected"]
