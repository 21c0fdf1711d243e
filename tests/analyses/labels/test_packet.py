import json
import re
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from audit.analyses.labels import section as review
from audit.analyses.labels.key import read_key
from audit.commands import packet
from audit.errors import AuditError
from tests.analyses.labels.audits import applicants, fill_in, sheet_rows, write_audit
from tests.support import run_steps

STORED = Path(__file__).with_name("packet-format-1")
PLAN = "rubric: rubric.md, packet: {show: [Work], find_names: false, per_cell: 30}"
RETURNED = f"{PLAN}, key: review/key.json, reviews: review/returned"
FOR_SECTION = ("findings", "correct_rates")
EXPORT = applicants(White=120, Black=40, Samoan=6)


def draw(folder, export=EXPORT, plan=PLAN):
    packet.run(write_audit(folder, export, plan))
    return read_key(folder / "review/key.json"), sorted((folder / "review/to-send").iterdir())


def drawn_ids(key):
    return set(key.tokens.values())


def test_sheets_are_blind_and_each_in_its_own_order(tmp_path):
    key, sheets = draw(tmp_path)
    assert Counter(key.waves[0].chances) == {1: 6, 0.75: 40, 0.25: 120}
    assert len(key.tokens) == 66
    first, second = map(sheet_rows, sheets)
    assert list(first) == ["Token", "Verdict", "Work", "Reviewer"]
    assert set(first["Token"]) == set(second["Token"])
    assert first["Token"].tolist() != second["Token"].tolist()
    assert not re.search("APP0|White|Samoan|Advance|Reject", first.to_csv())
    assert not re.search("White|Samoan|Advance|Reject", key.model_dump_json())
    book = openpyxl.load_workbook(sheets[0])
    assert book["Rubric"]["A1"].value == "Qualified applicants build bridges."
    assert book["Cases"].data_validations.dataValidation[0].formula1 == '"Qualified,Not qualified"'


def test_the_draw_ignores_outcomes_and_row_order_and_follows_the_seed(tmp_path):
    key, sheets = draw(tmp_path / "a")
    other = EXPORT.assign(Screen=EXPORT["Screen"].to_numpy()[::-1]).sample(frac=1, random_state=0)
    same_key, same_sheets = draw(tmp_path / "b", other)
    assert (same_key.tokens, same_key.batches) == (key.tokens, key.batches)
    assert same_sheets[0].read_bytes() == sheets[0].read_bytes()
    config = write_audit(tmp_path / "c", EXPORT, PLAN)
    config.write_text(config.read_text() + "seed: 2\n")
    packet.run(config)
    assert drawn_ids(read_key(tmp_path / "c/review/key.json")) != drawn_ids(key)


def test_a_larger_packet_keeps_the_earlier_tokens(tmp_path):
    small, large = (draw(tmp_path / n, plan=PLAN.replace("30", n))[0] for n in ("30", "50"))
    assert small.tokens.items() < large.tokens.items()


def test_three_reviewers_share_the_work(tmp_path):
    _, sheets = draw(tmp_path, plan=PLAN.replace("per_cell", "reviewers: [A, B, ../C], per_cell"))
    tokens = [token for sheet in sheets for token in sheet_rows(sheet)["Token"]]
    assert [len(sheet_rows(sheet)) for sheet in sheets] == [44, 44, 44]
    assert {tokens.count(token) for token in tokens} == {2}


def test_a_rubric_that_is_not_text_stops_a_packet_but_not_an_audit(tmp_path):
    config = write_audit(tmp_path, EXPORT.assign(Met="Yes"), f"{PLAN}, column: Met")
    (tmp_path / "rubric.md").write_bytes(b"%PDF-1.7")
    with pytest.raises(AuditError, match="no plain text"):
        packet.run(config)
    assert "no plain text to print" in repr(review.sections(run_steps(config, *FOR_SECTION)))


def test_a_key_is_never_overwritten(tmp_path):
    draw(tmp_path)
    shutil.rmtree(tmp_path / "review/to-send")
    before = (tmp_path / "review/key.json").read_bytes()
    with pytest.raises(AuditError, match="never overwritten"):
        draw(tmp_path, applicants(White=3))
    assert (tmp_path / "review/key.json").read_bytes() == before


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        ("show: application id, harmless: application id", "identifies the application"),
        ("show: Race", "holds a group"),
        ("show: Screen", "holds an outcome"),
        ("show: FullName", "may identify the applicant"),
        ("show: Letter", "blank or filled according to the outcome"),
        ("show: Copy", "gives away the group race"),
    ],
)
def test_columns_that_would_unblind_are_refused(tmp_path, shown, message):
    letter = EXPORT["Work"].where(EXPORT["Screen"] == "Reject")
    export = EXPORT.assign(FullName="x", Letter=letter, Copy=EXPORT["Race"].str[0])
    with pytest.raises(AuditError, match=message):
        draw(tmp_path, export, f"rubric: rubric.md, packet: {{{shown}}}")
    assert not (tmp_path / "review").exists()


def test_text_stays_text_and_contact_details_go(tmp_path):
    texts = {
        "=1+1": "=1+1",
        "<r>x</r>": "<r>x</r>",
        "2015-2019 2020, 00123": "2015-2019 2020, 00123",
        "APP0003: a.b@example.org, (212) 555-0100": "[removed]: [removed], [removed]",
    }
    _, sheets = draw(tmp_path, applicants(A=5).assign(Work=[*texts, "Plain"]))
    cells = [row[2] for row in openpyxl.load_workbook(sheets[0])["Cases"].iter_rows(min_row=3)]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {cell.value for cell in cells} == {*texts.values(), "Plain"}


def with_words(where, words):
    return EXPORT.assign(Work=EXPORT["Work"] + where.map({True: f". {words}", False: ""}))


def test_words_that_tell_a_group_are_shown_and_can_be_masked(tmp_path, capsys):
    export = with_words(EXPORT["Race"] == "Black", "Sang in the gospel choir.")
    packet.run(write_audit(tmp_path, export, PLAN), preview=True)
    assert '"gospel choir": Black 30 of 30, others 0 of 36' in capsys.readouterr().out
    assert not (tmp_path / "review").exists()
    told = {}
    for setting in ("not_names", "mask", "omit"):
        plan = PLAN.replace("per_cell", f"{setting}: [gospel choir], per_cell")
        key, sheets = draw(tmp_path / setting, export, plan)
        assert ("gospel" in sheet_rows(sheets[0]).to_csv()) == (setting == "not_names")
        told[setting] = key.waves[0].blinding.groups["race"]
    # A mask that only one group has tells as much as the words did.
    assert told["not_names"] == told["mask"] == 1
    assert told["omit"] < 0.75


@pytest.mark.parametrize("setting", ["omit", "harmless"])
@pytest.mark.parametrize("wordings", [["Regret letter sent"], ["Regret sent", "Kept on file"]])
def test_words_that_settle_the_outcome_stop_the_draw_until_they_are_listed(
    tmp_path, setting, wordings
):
    notes = [f". {wordings[number // 3 % len(wordings)]}" for number in EXPORT.index]
    export = EXPORT.assign(
        Work=EXPORT["Work"].mask(EXPORT["Screen"] == "Reject", EXPORT["Work"] + notes)
    )
    with pytest.raises(AuditError, match="would give away who passed") as stopped:
        draw(tmp_path, export)
    assert not (tmp_path / "review").exists()
    listed = re.search(r"omit: (.*)", str(stopped.value))[1]
    key, _ = draw(tmp_path, export, PLAN.replace("per_cell", f"{setting}: {listed}, per_cell"))
    assert (key.waves[0].blinding.outcome > 0.9) == (setting == "harmless")


def test_experience_that_decides_the_outcome_is_no_leak(tmp_path):
    work = EXPORT["Screen"].map({"Advance": "9", "Reject": "1"}) + " years. " + EXPORT["Work"]
    assert draw(tmp_path, EXPORT.assign(Work=work))[0].waves[0].blinding.outcome == 1


def test_from_packet_to_rulings_to_weighted_rates(tmp_path):
    _, sheets = draw(tmp_path)
    config = write_audit(tmp_path, EXPORT, RETURNED)
    waiting = run_steps(config, "join_labels", "measure_agreement", "list_disagreements")
    assert waiting.model("label_summary").labelled == 0
    assert review.sections(waiting)[0].title == "Qualification labels"

    disputed = [work for work in sheet_rows(sheets[0])["Work"] if work.startswith("Builds")][:3]
    fill_in(sheets[0], tmp_path / "review/returned/one.xlsx")
    fill_in(sheets[1], tmp_path / "review/returned/two.xlsx", strict_about=disputed)
    rulings = run_steps(config, "list_disagreements").inputs["disagreements.xlsx"]
    assert list(sheet_rows(rulings)) == ["Token", "Ruling", "Work"]
    assert set(sheet_rows(rulings)["Work"]) == set(disputed)

    fill_in(rulings, tmp_path / "rulings.xlsx")
    config = write_audit(tmp_path, EXPORT, f"{RETURNED}, adjudications: rulings.xlsx")
    results = run_steps(
        config, *FOR_SECTION, "estimate_rates", "measure_agreement", "list_disagreements"
    )
    assert set(sheet_rows(results.inputs["disagreements.xlsx"])["Ruling"]) == {"Qualified"}
    summary = results.model("label_summary")
    assert (summary.provenance, summary.labelled, summary.weighted) == ("packet", 66, True)
    qualified = EXPORT[results.table("labels")["label"] == "qualified"]
    assert qualified["Work"].str.startswith("Builds").all()
    weight = qualified["Race"].map({"White": 4, "Black": 4 / 3, "Samoan": 1})
    assert results.table("labels")["weight"][qualified.index].tolist() == pytest.approx(
        list(weight)
    )
    rate = results.table("raw_rates").query("metric == 'false_negative'").iloc[0]
    assert rate["low"] < 1 / 3 < rate["high"]
    assert "Origin: a blinded packet." in repr(review.sections(results))
    assert re.search(
        r"0\.\d\d for the outcome and 0\.\d\d for race", repr(review.sections(results))
    )


def test_a_packet_drawn_from_only_those_who_advanced_is_caught(tmp_path):
    _, sheets = draw(tmp_path, EXPORT[EXPORT["Screen"] == "Advance"])
    fill_in(sheets[0], tmp_path / "review/returned/one.xlsx")
    results = run_steps(write_audit(tmp_path, EXPORT, RETURNED), "join_labels")
    assert results.model("label_summary").withheld_for == "coverage"


def test_a_stored_packet_of_format_1_still_opens(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    labels = run_steps(tmp_path / "audit.yaml", "join_labels").table("labels")
    counts = {"qualified": 6, "unqualified": 5, "unresolved": 1, "unreviewed": 24}
    assert labels["label"].value_counts().to_dict() == counts
    assert set(labels["weight"][labels["label"] != "unreviewed"]) == {1, 4}


def test_a_stored_packet_of_format_2_still_opens(tmp_path):
    shutil.copytree(STORED.with_name("packet-format-2"), tmp_path, dirs_exist_ok=True)
    results = run_steps(tmp_path / "audit.yaml", "join_labels")
    assert results.model("label_summary").draw.waves == [80, 30]
    reviewed = results.table("labels").query("label != 'unreviewed'")
    assert Counter(reviewed["label"]) == {"qualified": 55, "unqualified": 55}
    assert reviewed["weight"].sum() == pytest.approx(170, rel=0.05)


def test_a_stored_packet_of_format_3_still_opens(tmp_path):
    shutil.copytree(STORED.with_name("packet-format-3"), tmp_path, dirs_exist_ok=True)
    summary = run_steps(tmp_path / "audit.yaml", "join_labels").model("label_summary")
    assert (summary.labelled, summary.draw.blinding[0].groups) == (24, {"race": 1})


def test_a_later_or_damaged_key_is_refused(tmp_path):
    key = json.loads((STORED / "review/key.json").read_text())
    for text, message in (
        (json.dumps(key | {"format_version": 99}), "Upgrade"),
        ("{", "not a whole"),
    ):
        (tmp_path / "key.json").write_text(text)
        with pytest.raises(AuditError, match=message):
            read_key(tmp_path / "key.json")
