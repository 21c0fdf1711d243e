"""A vendor's system, reached through files or a command, and the paired tests of it."""

import json
import re
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from audit.analyses.screener.artifacts import ORIGINAL
from audit.analyses.screener.external.returned import read_scores
from audit.analyses.screener.model import section as model_section
from audit.commands import check, probes
from audit.config.loading import load_config
from audit.errors import AuditError
from audit.runs import closing_message
from audit.runs.plan import Plan
from tests.analyses.screener import black_box
from tests.analyses.screener.world import (
    DECIDED,
    appendix_words,
    cell,
    simulate,
    summary_of,
    write_audit,
)
from tests.documents.samples import text_of
from tests.support import run_steps

SWAPS = {
    "gap": {"column": "Gap", "values": ["0", "24"]},
    "name": {
        "column": "Resume",
        "place": "first_line",
        "values": {"A": ["Ann", "Amy"], "B": "Bea"},
    },
    "club": {"column": "Club", "values": ["North", "South"]},
}
SYSTEM = {"model": "external", "features": ["Skill", "Area", "Club", "Gap"], "text": "Resume"}
SYSTEM["find_names"] = False
COMMAND = shlex.join([sys.executable, "-I", black_box.__file__])


def applicants(size):
    people = simulate(size).assign(Gap="0")
    people["Resume"] = "Ada\n" + people["Resume"]
    return people.assign(Score=[black_box.score(row) for row in people.to_dict("records")])


def probed(folder, size=80, system=black_box.score, budget=None, **settings):
    config = write_audit(folder, applicants(size), **SYSTEM | settings)
    probes.run(config, budget=budget)
    for file in (folder / "probes/to-send").iterdir():
        black_box.score_file(file, folder / "probes/returned" / file.name, system)
    return config


def sent(folder):
    return pd.concat(pd.read_csv(file, dtype=str) for file in folder.glob("probes/to-send/*"))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    config = probed(tmp_path_factory.mktemp("probed"), 400, swaps=SWAPS)
    return config.parent, run_steps(config, "swaps", "compare_ablation")


def test_what_is_sent_holds_only_features_under_shuffled_tokens(audited):
    rows, key = sent(audited[0]), json.loads((audited[0] / "probes/key.json").read_text())
    assert list(rows) == ["token", "Skill", "Area", "Club", "Gap", "Resume"]
    assert rows["token"].is_unique
    place = pd.Index(sorted(rows["token"])).get_indexer(key["originals"])
    assert abs(np.corrcoef(place, range(400))[0, 1]) < 0.3
    assert abs(place.mean() / len(rows) - 0.5) < 0.1


def with_identities(folder, system=black_box.score, **settings):
    people = applicants(120).assign(Name=[f"Ida {name}" for name in ("Quill", "Vance")] * 60)
    people["Mobile"] = [f"21255501{number:02d}" for number in range(120)]
    heading = people["Name"] + "\n" + people["Id"] + " ida@example.org SSN 000-12-3400\n"
    people["Resume"] = heading + people["Resume"]
    people["Score"] = [system(row) for row in people.to_dict("records")]
    features = {"features": [*SYSTEM["features"], "Name", "Mobile"]}
    config = write_audit(folder, people, **SYSTEM | features | settings)
    probes.run(config)
    for file in (folder / "probes/to-send").iterdir():
        black_box.score_file(file, folder / "probes/returned" / file.name, system)
    return config, sent(folder)


@pytest.mark.parametrize("removal", ["average", "neutral"])
def test_no_identity_is_sent_even_in_a_value_that_is_lent(tmp_path, removal):
    proxies = {"who": ["Resume", "Name", "Mobile"]}
    config, rows = with_identities(tmp_path, proxies=proxies, removal=removal)
    assert not re.search(r"Ida|Quill|Vance|P0\d|ida@|3400|2125550", rows.iloc[:, 1:].to_csv())
    assert set(rows["Area"]) == set(applicants(120)["Area"])
    cost = summary_of(run_steps(config, "prepare_screener")).stand_ins
    assert (cost.sent, cost.agreed, cost.score_moved) == (120, 120, pytest.approx(0))


def test_a_name_can_be_swapped_though_it_is_masked(tmp_path):
    swap = {"column": "Resume", "replace": ["Ida Quill"], "values": ["Ann Roe", "Bea Roe"]}
    config, rows = with_identities(tmp_path, swaps={"name": swap})
    assert set(rows["Resume"].str.split("\n").str[0]) == {"Alex Doe", "Ann Roe", "Bea Roe"}
    assert rows["Resume"].str.startswith("Bea Roe").sum() == 60
    assert len(run_steps(config, "swaps").table("swaps").dropna(subset="p")) == 1


def test_what_stand_ins_cost_is_told_and_the_remedy_works(tmp_path):
    def by_name(row):
        return black_box.score(row) - 0.3 * ("Quill" in row["Resume"])

    config, _ = with_identities(tmp_path, by_name)
    results = run_steps(config, "compare_ablation")
    assert summary_of(results).withheld
    assert summary_of(results).stand_ins.score_moved == pytest.approx(0.15)
    assert "screener.unmasked" in repr(model_section.sections(results))
    shutil.rmtree(tmp_path / "probes")
    config, rows = with_identities(tmp_path, by_name, unmasked=["Resume"])
    assert summary_of(run_steps(config, "prepare_screener")).agreed == 120
    assert set(rows["Name"]) == {"Alex Doe"}


def test_the_ablation_is_what_the_system_itself_would_decide(audited):
    results, people = audited[1], applicants(400)
    summary = summary_of(results)
    assert (summary.agreed, summary.noise, summary.withheld) == (400, 0, None)
    average = 0.55 + 0.1 * people["Skill"] - 0.12 * (people["Area"] == "021").mean()
    changes = results.table("changed_records")
    assert set(changes["scenario"]) == {"postal", "all"}
    expected = people["Id"][(average >= 0.5) != (people["Score"] >= 0.5)]
    assert set(changes.query("scenario == 'postal'")["id"]) == set(expected)
    assert cell(results).loc["postal", "selection_effect"] in ("closes", "narrows")


def test_a_penalty_an_interaction_and_nulls_are_recovered(audited):
    table = audited[1].table("swaps").dropna(subset="p").set_index("swap")
    planted = {"gap": -0.02, "gap × name": -0.05}
    assert table["score_change"].to_dict() == pytest.approx(dict.fromkeys(table.index, 0) | planted)
    assert set(table.index[table["is_clear"]]) == set(planted)
    scores = applicants(400)["Score"]
    lost = ((scores >= 0.5) & ((scores - 0.02).round(6) < 0.5)).mean()
    assert table.loc["gap", "selection_change"] == pytest.approx(-lost)
    words = appendix_words(audited[1])
    assert "by −0.070 where name is “B”, but by −0.020 where it is “A”" in words
    assert "not what happened to applicants" in words


def only_swaps(folder, **settings):
    config = probed(folder, **settings)
    written = yaml.safe_load(config.read_text())
    del written["groups"]
    config.write_text(yaml.safe_dump(written, sort_keys=False))
    results = run_steps(config, "render_memo")
    return results, text_of(results.inputs["memo.pdf"].read_bytes())


def test_swaps_need_no_groups_and_then_open_the_memo(tmp_path):
    results, memo = only_swaps(tmp_path, swaps=SWAPS, crossed="none")
    assert results.table("swaps")["is_clear"].sum() == 1
    assert "The answer In paired tests, the screener responds to gap. Changing gap from" in memo
    assert "Ask why the screener responds to gap," in memo
    assert "No demographics were read, so no group of real applicants was compared" in memo
    for stray in ("no finding", "by demographics", "known label", "compares the rest"):
        assert stray not in memo


def test_swaps_alone_are_never_told_as_an_audit_of_applicants(tmp_path, capsys):
    only_swaps(tmp_path, swaps={"gap": SWAPS["gap"]})
    config = tmp_path / "audit.yaml"
    made = run_steps(config, "render_brief", "render_appendix").inputs
    check.run(config)
    said = {name: text_of(made[f"{name}.pdf"].read_bytes()) for name in ("brief", "appendix")}
    said |= {name: made[name].read_text() for name in ("brief.html", "appendix.html")}
    said |= {"closing": closing_message.published(Plan(config)), "check": capsys.readouterr().out}
    assert "We did not check how real applicants fared. We ran paired tests." in said["brief"]
    assert "responds to" not in said["brief"]
    assert said["closing"].startswith("In paired tests, the screener responds to gap.")
    assert "no group of real applicants was compared" in said["closing"]
    assert "No demographics were read, so no group was compared" in said["appendix"]
    strays = "Too few people to|no finding|none collected|Missing|by demographics|Who was audited"
    assert {name: re.findall(strays, text) for name, text in said.items()} == {n: [] for n in said}
    assert "Annex" not in said["brief"]


def test_swaps_alone_that_move_nothing_say_what_is_not_ruled_out(tmp_path):
    _, memo = only_swaps(tmp_path, swaps={"club": SWAPS["club"]})
    assert "showed no clear response" in memo
    assert "cannot be ruled out" in memo
    assert "Ask why" not in memo


@pytest.mark.parametrize(("written", "mark"), [("1.250", "comma"), ("1,250", "point")])
def test_a_score_that_may_be_thousands_waits_for_the_decimal_mark(tmp_path, written, mark):
    config = probed(tmp_path, 20, stage=DECIDED)
    for file in (tmp_path / "probes/returned").iterdir():
        pd.read_csv(file).assign(score=written).to_csv(file, sep=";", index=False)
    with pytest.raises(AuditError, match="Add decimal_mark"):
        run_steps(config, "read_probes")
    config.write_text(f"{config.read_text()}decimal_mark: {mark}\n")
    assert set(run_steps(config, "read_probes").table("probe_scores")[ORIGINAL]) == {1250}


def test_the_exports_decimal_mark_does_not_overrule_plain_scores(tmp_path):
    (file := tmp_path / "scores.csv").write_text("token,score\nt1,1.250\nt2,0.5\n")
    config = load_config(write_audit(tmp_path, applicants(20), **SYSTEM))
    config = config.model_copy(update={"decimal_mark": "comma"})
    assert read_scores(file, ["t1", "t2"], config).tolist() == [1.25, 0.5]


def test_another_system_is_found_out(tmp_path):
    config = probed(tmp_path, 200, lambda row: black_box.score(row | {"Area": "100"}))
    results = run_steps(config, "rescore")
    assert summary_of(results).withheld
    assert results.table("changed_records").empty


def test_repeats_measure_the_systems_own_randomness(tmp_path):
    random = np.random.default_rng(0)
    config = probed(tmp_path, 300, lambda row: black_box.score(row) + random.normal(0, 0.01))
    summary = summary_of(run_steps(config, "prepare_screener"))
    assert (summary.repeated, summary.withheld) == (50, None)
    assert 0.005 < summary.noise < 0.016


def test_a_budget_samples_within_cells_and_is_announced_first(tmp_path, capsys):
    config = write_audit(tmp_path, applicants(600), **SYSTEM)
    probes.run(config, budget=1500, dry_run=True)
    assert not (tmp_path / "probes").exists()
    announced = capsys.readouterr().out
    results = run_steps(probed(tmp_path, 600, budget=1500), "compare_ablation")
    assert len(sent(tmp_path)) <= 1500
    assert announced.startswith(f"{len(sent(tmp_path)):,} rows to score")
    weights = results.table("screened")["weight"]
    assert (weights.sum(), (weights > 0).sum() < 200) == (600, True)
    people = applicants(600).query("Group == 'B'")
    truly = (0.55 + 0.1 * people["Skill"] - 0.12 * 0.4 >= 0.5).mean()
    assert cell(results).loc["postal", "selection_after"] == pytest.approx(truly, abs=0.1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: lines[:-1], "no score for 1 of.*move away the scores for probes-0001"),
        (lambda lines: [*lines, lines[-1]], "scored twice"),
        (lambda lines: [*lines, "t0123456789abcdef,0.5"], "never sent"),
        (lambda lines: [*lines[:-1], lines[-1].split(",")[0] + ","], "no score"),
        (lambda lines: [*lines[:-1], lines[-1].split(",")[0] + ",error"], "scored again"),
    ],
)
def test_a_missing_repeated_or_foreign_token_stops_the_run(tmp_path, spoil, message):
    config, file = probed(tmp_path, 20), tmp_path / "probes/returned/probes-0001.csv"
    file.write_text("\n".join(spoil(file.read_text().splitlines())))
    with pytest.raises(AuditError, match=message):
        check.run(config)


def test_a_copied_file_of_scores_is_named_with_its_original(tmp_path):
    config, file = probed(tmp_path, 20), tmp_path / "probes/returned/probes-0001.csv"
    shutil.copy(file, file.with_stem("probes-0001 (1)"))
    with pytest.raises(AuditError, match=r"probes-0001\.csv: .*also in probes-0001 \(1\)\.csv"):
        check.run(config)


def test_a_superseded_file_of_the_same_name_replaces_nothing(tmp_path):
    config, file = probed(tmp_path, 20), tmp_path / "probes/returned/probes-0001.csv"
    (old := file.parent / "superseded").mkdir()
    pd.read_csv(file).assign(score=0.99).to_csv(old / file.name, index=False)
    with pytest.raises(AuditError, match=r"superseded/probes-0001\.csv: .*scored twice"):
        check.run(config)


def test_scores_in_a_zip_with_a_repeated_header_and_a_footer_are_read(tmp_path):
    config, file = probed(tmp_path, 20), tmp_path / "probes/returned/probes-0001.csv"
    clean, lines = run_steps(config, "read_probes").table("probe_scores"), file.read_text().split()
    with zipfile.ZipFile(file.with_suffix(".zip"), "w") as archive:
        archive.writestr("all.csv", "\n".join([*lines[:9], lines[0], *lines[9:], "Average,0.5"]))
    file.unlink()
    assert run_steps(config, "read_probes").table("probe_scores").equals(clean)


@pytest.mark.parametrize(("score", "doubt"), [(-999, "code for no score"), (62, "another scale")])
def test_a_stray_score_stops_the_run_until_the_scale_allows_it(tmp_path, score, doubt):
    config, file = probed(tmp_path, 20), tmp_path / "probes/returned/probes-0001.csv"
    scores = pd.read_csv(file)
    scores.loc[:2, "score"] = score
    scores.to_csv(file, index=False)
    with pytest.raises(AuditError, match=doubt) as stopped:
        check.run(config)
    scale = json.loads(re.search(r"scale to (\[.*\])", str(stopped.value))[1])
    check.run(write_audit(tmp_path, applicants(20), **SYSTEM, scale=scale))


def test_a_key_is_refused_for_other_applications_or_swaps(tmp_path):
    probed(tmp_path, 20)
    with pytest.raises(AuditError, match="not written for the swap gap"):
        check.run(write_audit(tmp_path, applicants(20), **SYSTEM, swaps=SWAPS))
    with pytest.raises(AuditError, match="other applications"):
        check.run(write_audit(tmp_path, applicants(20).assign(Gap="3"), **SYSTEM))
    check.run(write_audit(tmp_path, applicants(20)[::-1], **SYSTEM))


def test_a_command_that_fails_is_resumed_where_it_stopped(tmp_path):
    config, returned = (
        write_audit(tmp_path, applicants(150), **SYSTEM),
        tmp_path / "probes/returned",
    )
    script = f'case "$0" in *0002.csv) echo token,score > "$1"; exit 3;; esac; {COMMAND} "$0" "$1"'
    with pytest.raises(AuditError, match=r"probes-0002\.csv.*status 3"):
        probes.run(config, shlex.join(["sh", "-c", script]))
    (first,) = returned.iterdir()
    written = first.stat().st_ino
    probes.run(config, COMMAND)
    assert first.stat().st_ino == written
    assert summary_of(run_steps(config, "prepare_screener")).agreed == 150


def test_a_key_of_format_1_opens(tmp_path):
    shutil.copytree(Path(__file__).with_name("probes-format-1"), tmp_path, dirs_exist_ok=True)
    results = run_steps(tmp_path / "audit.yaml", "swaps", "rescore")
    assert summary_of(results).agreed == 12
    changes = results.table("swaps").set_index(["swap", "value"])["score_change"]
    assert changes[[("gap", "24"), ("gap × name", "24 × B")]].tolist() == pytest.approx(
        [-0.02, -0.05]
    )
    assert results.table("changed_records").query("scenario == 'postal'")["id"].tolist() == [
        "P00005",
        "P00008",
        "P00011",
    ]
    key = tmp_path / "probes/key.json"
    key.write_text(key.read_text().replace('"format_version":1', '"format_version":99'))
    with pytest.raises(AuditError, match="later release"):
        check.run(tmp_path / "audit.yaml")


def test_a_key_of_format_2_opens(tmp_path):
    shutil.copytree(Path(__file__).with_name("probes-format-2"), tmp_path, dirs_exist_ok=True)
    summary = summary_of(run_steps(tmp_path / "audit.yaml", "prepare_screener"))
    assert (summary.agreed, summary.stand_ins.sent) == (12, 6)
