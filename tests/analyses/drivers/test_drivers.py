import numpy as np
import pandas as pd
import pytest

from audit.analyses.drivers import section
from audit.errors import AuditError
from benchmarks import drivers as benchmark
from tests.analyses.intake.audits import write_audit
from tests.support import run_steps

SIZE = 4000
SCREEN = "column: Result, passed: [Pass], failed: [Fail, Knocked out]"


def export(seed=0):
    """Women pass half as often, since most are knocked out for lifting."""
    rng = np.random.default_rng(seed)
    woman = rng.random(SIZE) < 0.5
    lifts = rng.random(SIZE) < np.where(woman, 0.45, 0.9)
    passed = lifts & (rng.random(SIZE) < 0.5)
    usual = rng.choice(["Not qualified", "Location"], SIZE, p=[0.8, 0.2])
    return pd.DataFrame(
        {
            "Id": [f"A{n}" for n in range(SIZE)],
            "Requisition ID": rng.choice(["R1", "R2", "R3"], SIZE),
            "Gender": np.where(woman, "Woman", "Man"),
            "Result": np.where(passed, "Pass", "Fail"),
            "Why": np.where(passed, "", np.where(lifts, usual, "Lifting")),
            "Can lift": np.where(lifts, "Yes", "No"),
            "Years": np.where(rng.random(SIZE) < 0.1, "", rng.gamma(3, 2, SIZE).round(1)),
            "Offer": np.where(passed, rng.choice(["Hired", "No"], SIZE, p=[0.25, 0.75]), ""),
        }
    )


class Explained:
    def __init__(self, folder, table, **settings):
        usual = {"id": "Id", "groups": "{gender: Gender}", "pooling": "off"}
        usual["stages"] = f"{{screen: {{{SCREEN}}}}}"
        given = {key: value for key, value in (usual | settings).items() if value}
        config = write_audit(folder, table.to_csv(index=False), **given)
        self.results = run_steps(config, "find_drivers")
        self.drivers = self.results.table("drivers").set_index("driver")
        self.named = list(self.drivers.index[self.drivers["named"]])
        self.finding = self.results.table("findings_table").iloc[0]
        found = self.results.model("findings").findings[0]
        self.notes = section.about(found, self.results)
        self.text = " ".join(note.gist for note in self.notes)


@pytest.mark.parametrize(
    ("header", "settings"),
    [
        ("Rejection Reason", {}),
        ("Why", {"reasons": "Why"}),
        (
            "Why",
            {
                "stages": "{screen: {column: Result, passed: Pass, reason: Why, "
                "failed: [Fail, Lifting, Location, Not qualified]}}"
            },
        ),
    ],
    ids=["by its header", "listed", "deciding"],
)
def test_a_reason_is_named_however_its_column_is_found(tmp_path, header, settings):
    table = export().rename(columns={"Why": header})
    table.loc[::7, header] = table[header].str.upper()
    found = Explained(tmp_path, table, **settings)
    assert found.named == ["Lifting"]
    assert found.drivers["share"].sum() == pytest.approx(1)
    assert "Rejections for “Lifting” stand out: they are 71%" in found.text
    assert "rejecting people for “Lifting” (finding 1)" in section.remarks(found.results)[0].text
    rejected = table.query("Gender == 'Woman' and Result == 'Fail'")
    listed = found.results.table("rejected_in_findings")
    assert sorted(listed["id"]) == sorted(rejected["Id"])
    assert (listed["reason"] == "Lifting").sum() == (rejected["Can lift"] == "No").sum()


def test_a_status_serves_as_a_reason_in_a_table_of_counts(tmp_path):
    table = export()
    table["Result"] = table["Result"].mask(table["Why"] == "Lifting", "Knocked out")
    counts = table.value_counts(["Requisition ID", "Gender", "Result"]).reset_index()
    assert Explained(tmp_path, counts, id=None, count="count").named == ["Knocked out"]


def test_an_answer_is_named_only_if_it_keeps_people_out(tmp_path):
    table = export()
    table["Shift"] = np.where(table["Gender"].eq("Woman") ^ (table.index % 5 == 0), "Day", "Night")
    found = Explained(tmp_path, table, reasons="[Can lift, Shift]")
    assert found.named == ["No"]
    assert "for answering “No” to “Can lift”" in found.text


def test_the_commonest_reason_is_not_blamed_and_a_rare_one_is_not_quoted(tmp_path):
    table = export()
    usual = np.random.default_rng(1).choice(["Not qualified", "Location"], SIZE, p=[0.8, 0.2])
    table["Why"] = np.where(table["Result"] == "Fail", usual, "")
    table.loc[table["Result"].eq("Fail").idxmax(), "Why"] = "Spoke to her old manager"
    found = Explained(tmp_path, table, reasons="Why")
    assert found.drivers["share"]["Not qualified"] > 0.6
    assert (found.named, "(rarer reasons)" in found.drivers.index) == ([], True)
    assert "manager" not in found.drivers.to_csv()


def test_a_control_that_accounts_for_a_finding_is_named_and_the_finding_stays(tmp_path):
    found = Explained(tmp_path, export(), controls="[Years, Can lift]")
    finding = found.finding
    assert finding["ratio_high"] < 0.6 < finding["adjusted_ratio_low"] < 1
    assert finding["adjusted_ratio_high"] > 1
    assert found.named == ["Can lift"]
    assert found.drivers["share"].to_dict() == pytest.approx({"Years": 0, "Can lift": 1}, abs=0.12)
    assert found.drivers["missing"]["Years"] == (export()["Years"] == "").sum()


def test_an_idle_control_leaves_the_ratio_and_says_what_would_undo_it(tmp_path):
    found = Explained(tmp_path, export(), controls="Years")
    finding, inverse = found.finding, 1 / found.finding["adjusted_ratio"]
    for end in ("", "_low", "_high"):
        assert finding[f"adjusted_ratio{end}"] == pytest.approx(finding[f"ratio{end}"], abs=0.01)
    assert finding["unmeasured_strength"] == pytest.approx(inverse + (inverse**2 - inverse) ** 0.5)
    assert (found.named, "that the records lack" in found.text) == ([], True)


@pytest.mark.parametrize(
    ("apart", "words"), [(1.6, "close proxy"), (3, "hardly overlap"), (30, "cannot be adjusted")]
)
def test_a_control_that_tells_the_sides_apart_is_flagged(tmp_path, apart, words):
    table = export()
    table["Height"] = np.random.default_rng(1).normal(50 + apart * (table["Gender"] == "Man"))
    found = Explained(tmp_path, table, controls="Height")
    assert words in found.text
    assert found.drivers["close_proxy"]["Height"]
    assert found.finding["hardly_overlap"] == (apart > 2)


@pytest.mark.parametrize(
    ("control", "values", "message"),
    [
        ("Gender", None, "holds a group"),
        ("Result", None, "follows from the decision"),
        ("Code", lambda t: t["Gender"].map({"Man": 1, "Woman": 2}), "each applicant’s gender"),
        ("Offer", None, "only for those who passed screen"),
        ("Why", None, "only for those who were rejected at screen"),
        ("Moved", lambda t: t["Result"] == "Pass", "repeats the result"),
        ("Typed", lambda t: t["Years"].mask(t.index == 3, "ten"), "not a number"),
        ("Note", lambda t: "Seen by " + t["Id"], "4,000 different values"),
        ("Empty", lambda t: "", "is blank"),
    ],
)
def test_what_is_no_job_related_factor_is_refused(tmp_path, control, values, message):
    table = export().assign(**{control: values}) if values else export()
    with pytest.raises(AuditError, match=message):
        Explained(tmp_path, table, controls=control)


def test_a_breakdown_tells_which_values_people_had_from_what_happened_within_one(tmp_path):
    table = export().assign(Desk=np.resize(["North", "South", "East"], SIZE))
    found = Explained(tmp_path, table, breakdown="[Can lift, Desk]")
    assert found.named == ["Can lift"]
    assert found.drivers.groupby("column")["share"].sum().tolist() == pytest.approx([1, 1])

    fair = np.random.default_rng(1).random(SIZE) < 0.45
    table["Result"] = table["Result"].where(table["Desk"] == "East", np.where(fair, "Pass", "Fail"))
    assert Explained(tmp_path / "b", table, breakdown="Desk").named == ["Desk: East"]


def test_the_shortfall_is_carried_to_hires(tmp_path):
    stages = f"{{screen: {{{SCREEN}}}, offer: {{column: Offer, passed: Hired, failed: 'No'}}}}"
    found = Explained(tmp_path, export(), stages=stages)
    hires = found.finding["shortfall_in_hires"]
    assert hires == pytest.approx(found.finding["shortfall"] / 4, rel=0.1)
    assert f"about {hires:.0f} of them would also have passed the offer stage" in found.text


def test_a_score_is_told_only_after_anything_that_is_named(tmp_path):
    table = export()
    noise = np.random.default_rng(1).normal(0, 5, SIZE)
    table["Score"] = (50 + 20 * (table["Can lift"] == "Yes") + noise).round()
    stages = f"{{screen: {{{SCREEN}, score: Score}}}}"
    notes = Explained(tmp_path, table, stages=stages, reasons="Why").notes
    first, second, *_ = sorted(notes, key=lambda note: -note.support)
    assert ("Lifting" in first.gist, "Their scores account" in second.gist) == (True, True)


def test_intervals_cover_a_threshold_on_an_employer_with_uneven_jobs():
    shape, rng = benchmark.SHAPES["uneven jobs, repeats"], np.random.default_rng(0)
    runs = [benchmark.control_trial(shape, "a threshold", "all", rng) for _ in range(12)]
    assert sum(run["covers"] for run in runs) >= 10
    assert not any(run["idle one named"] for run in runs)


@pytest.mark.parametrize("layout", ["progress", "status_history", "file"])
def test_reasons_reach_the_split_in_every_layout(tmp_path, layout):
    table = export().assign(Step="Screen", Day="2026-01-05")
    ending = "reason: Why, passed: Pass, failed: [Fail, Lifting, Location, Not qualified]"
    settings = {"stages": "{screen: {reached: Screen}}"}
    if layout == "file":
        table[["Id", "Result", "Why"]][::-1].to_csv(tmp_path / "screen.csv", index=False)
        table = table.drop(columns=["Result", "Why"])
        settings["stages"] = f"{{screen: {{file: screen.csv, column: Result, {ending}}}}}"
    else:
        date = "date: Day, " * (layout == "status_history")
        settings[layout] = f"{{column: Step, status: Result, {date}{ending}}}"
    assert Explained(tmp_path, table, **settings).named == ["Lifting"]


def test_a_whole_funnel_is_split_and_adjusted_stage_by_stage(tmp_path):
    table, rng = export(), np.random.default_rng(1)
    table["Licence"] = rng.random(SIZE) < np.where(table["Gender"] == "Woman", 0.45, 0.9)
    offer = np.where(table["Licence"] & (rng.random(SIZE) < 0.7), "Hired", "No")
    table["Offer"] = np.where(table["Result"] == "Pass", offer, "")
    table.loc[table["Offer"] == "No", "Why"] = table["Licence"].map({True: "Pay", False: "Papers"})
    stages = f"{{screen: {{{SCREEN}}}, offer: {{column: Offer, passed: Hired, failed: 'No'}}}}"
    found = Explained(tmp_path, table, stages=stages, reasons="Why", controls="Licence")
    assert found.finding["stage"] == "overall"
    assert sorted(found.named) == ["Licence", "Lifting", "Papers"]
    # Half of those shut out for lifting would have failed anyway, and 30% of those without papers.
    shares = {"Licence": 0.5, "Lifting": 0.5 / 0.5, "Papers": 0.5 / 0.7}
    assert found.drivers["share"][found.named].to_dict() == pytest.approx(shares, abs=0.15)
    assert found.finding["adjusted_ratio_low"] < 0.5 < found.finding["adjusted_ratio_high"]


def test_a_reasons_rejections_include_those_with_no_competitor(tmp_path):
    table = export()
    table.loc[table.query("Gender == 'Woman'").index[:50], "Requisition ID"] = "R4"
    counted = Explained(tmp_path, table, reasons="Why").drivers["rejections"]
    assert dict(counted) == dict(
        table.query("Gender == 'Woman' and Why != ''")["Why"].value_counts()
    )
