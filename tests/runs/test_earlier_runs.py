"""Keeping the reports that a run replaces."""

import re

from audit.commands import clean, diff
from audit.engine.archives import earlier
from audit.engine.archives.bags import open_archive
from tests.runs import tiny


def test_changed_records_keep_the_reports_even_without_a_brief(config, capsys):
    out = config.parent / "out"
    config.write_text(f"{tiny.SETTINGS}disclosure: {{brief: false}}\n")
    tiny.run_here(config)
    tiny.edit(config, "Tiny audit", "Renamed")
    tiny.run_here(config)
    assert len(earlier.earlier_runs(out)) == 1
    memo = (out / "restricted/memo.pdf").read_bytes()

    tiny.write_export(config.parent, black_women_passed=48)
    tiny.run_here(config)
    kept = earlier.earlier_runs(out)[0]
    assert f"kept in {kept}" in capsys.readouterr().out
    assert open_archive(kept).file("restricted/memo.pdf").read_bytes() == memo
    assert not (kept / "data/restricted/records").exists()
    diff.run(kept, out)
    assert "fixed" in capsys.readouterr().out


def test_a_days_drafts_push_out_neither_last_years_audits_nor_previous(config):
    out = config.parent / "out"
    for day in ("2020-03-01", "2020-03-01", "2020-03-01", "2021-03-01"):
        info = earlier.keep_run(out, None) / "bag-info.txt"
        info.write_text(re.sub(r"\d{4}-\d\d-\d\d", day, info.read_text()))
    for _ in range(12):
        earlier.keep_run(out, out / "earlier-runs/3")
    assert [int(run.name) for run in earlier.earlier_runs(out)] == [*range(16, 8, -1), 5, 4, 3, 1]


def test_clean_deletes_them_only_on_request_and_spares_previous(config, capsys):
    out = config.parent / "out"
    first, second = (earlier.keep_run(out, None) for _ in range(2))
    config.write_text(f"{tiny.SETTINGS}previous: out/earlier-runs/1\n")
    clean.run(config)
    assert "--earlier-runs" in capsys.readouterr().out
    assert earlier.earlier_runs(out) == [second, first]
    clean.run(config, earlier_runs=True)
    assert earlier.earlier_runs(out) == [first]
