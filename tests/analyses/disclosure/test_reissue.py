"""A re-issue after a small correction, with the earlier release in the reader's hands."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from audit.analyses.disclosure.formats import open_release
from audit.analyses.disclosure.gathering import read_earlier
from audit.documents.html import to_html
from audit.errors import AuditError
from audit.reports.brief.document import compose_brief
from tests.analyses.disclosure.audits import audit, bands, row

REST = {"White": (250, 450), "Asian": (70, 150)}


def issued(*versions, **more):
    """Give the last of a series of audits, each naming the one before."""
    latest = None
    for cells in versions:
        latest = audit(REST | cells, before=latest, **more)
    return latest


def figures(release):
    return release.model_dump(exclude={"is_reissue"})


@pytest.mark.parametrize(
    ("before", "now"),
    [
        pytest.param((5, 10), (5, 11), id="up through the threshold"),
        pytest.param((5, 11), (5, 10), id="down through the threshold"),
        pytest.param((7, 20), (8, 20), id="one outcome moves the band"),
        pytest.param((15, 60), (25, 60), id="a finding lapses"),
    ],
)
def test_a_small_correction_changes_nothing(before, now):
    reissue = issued({"Black": before}, {"Black": now})
    assert figures(issued({"Black": now}).release) != figures(reissue.before.release)
    assert figures(reissue.release) == figures(reissue.before.release)
    assert reissue.release.is_reissue


def test_a_figure_is_carried_while_others_move_on():
    release = issued({"Black": (7, 20)}, {"Black": (9, 21), "White": (300, 650)}).release
    assert bands(row(release, race="Black").rate) == (11, 30, 20, 40)
    assert bands(row(release, race="White").rate) == (300, 1000, 40, 50)


def test_no_verdict_outlives_its_rivals_figures():
    first = audit({"Woman": (1200, 3000), "Man": (400, 1000)}, ["gender"])
    second = audit({"Woman": (1200, 3000), "Man": (750, 1000)}, ["gender"], before=first)
    assert row(first.release, gender="Woman").verdict == "no_large_gap"
    assert row(second.release, gender="Woman").verdict == "behind"
    assert [finding.cell for finding in second.release.findings] == [{"gender": "Woman"}]


def test_many_small_corrections_together_leave_no_false_finding_or_band():
    def teams(passed, **more):
        cells = {(f"Team {n}", "Man"): (20, 40) for n in range(12)}
        cells |= {(f"Team {n}", "Woman"): (passed, 40) for n in range(12)}
        return audit(cells, ["team", "gender"], **more)

    mended, worsened = teams(20, before=teams(10)), teams(10, before=teams(20))
    assert mended.before.release.findings
    assert not mended.release.findings
    assert row(mended.release, gender="Woman").rate.percent.under > 50
    assert row(worsened.release, gender="Woman").verdict != "no_large_gap"


def test_small_corrections_add_up():
    reissue = issued({"Black": (7, 40)}, {"Black": (13, 40)}, {"Black": (19, 40)})
    assert bands(row(reissue.before.release, race="Black").rate) == (30, 100, 0, 20)
    assert bands(row(reissue.release, race="Black").rate) == (30, 100, 40, 60)


def test_new_people_in_a_new_period_are_no_correction():
    first, second = (audit(REST | {"Black": (passed, 20)}) for passed in (7, 9))
    first = replace(first, rows=first.rows.assign(period="2025-01-01"))
    second = replace(second, rows=second.rows.assign(period="2026-01-01"), before=first)
    assert bands(row(second.release, race="Black").rate) == (11, 30, 40, 60)


def test_one_persons_many_applications_are_a_small_correction():
    first = issued({"Black": (10, 20)})
    rows = audit(REST | {"Black": (10, 60)}).rows
    second = replace(first, rows=rows.assign(person=rows["person"].clip(upper=620)), before=first)
    assert figures(second.release) == figures(first.release)


def test_an_unreadable_earlier_release_stops_the_run(tmp_path):
    (tmp_path / "release.json").write_text('{"format": 99}')
    with pytest.raises(AuditError, match="upgrade"):
        read_earlier(tmp_path)


def stored(name):
    """Each file was written by the release that had its format. Never remake one."""
    return Path(__file__).with_name(f"release-format-{name}.json").read_bytes()


def test_format_1_keeps_every_figure_finding_and_action():
    old, new = json.loads(stored("1")), open_release(stored("1"))
    published = {
        (metric, *line["labels"]): (figure["people"]["at_least"], figure["percent"]["at_least"])
        for table in old["tables"]
        for line in table["rows"]
        for metric, figure in line["figures"].items()
        if figure["kind"] == "rate"
    }
    assert published == {
        (table.metric, *line.cell.values()): bands(line.rate)[::2]
        for table in new.tables
        for line in table.rows
    }
    assert [f.id for f in new.findings] == [
        f["id"] for f in old["findings"] if f.get("figure", {}).get("people")
    ]
    assert any(finding.retest for finding in new.findings)
    assert [a.text for a in new.accountability.actions] == [
        a["text"] for a in old["accountability"]["actions"]
    ]
    assert new.ll144.results[0].assessed == old["ll144"]["assessed"]


@pytest.mark.parametrize("name", ["1", "1-withheld", "2"])
def test_a_release_of_every_format_still_makes_a_brief(name):
    release = open_release(stored(name))
    assert open_release(release.model_dump_json()) == release
    assert release.accountability.actions[0].owner in to_html(compose_brief(release))


def test_a_dozen_others_do_not_give_away_how_one_added_person_fared():
    cells = {("White", "Woman"): (160, 200), ("Black", "Man"): (70, 100)}

    def issue(men, black_women, **more):
        changed = {("White", "Man"): men, ("Black", "Woman"): black_women}
        return audit(cells | changed, ("race", "gender"), **more)

    first = issue((140, 200), (26, 41))
    passed, rejected = (issue((148, 212), (k, 42), before=first) for k in (27, 26))
    assert passed.public == rejected.public
    afresh = [
        row(issue((148, 212), (k, 42)).release, race="Black", gender="Woman") for k in (27, 26)
    ]
    assert [one.side for one in afresh] == ["not_under", "under"]
