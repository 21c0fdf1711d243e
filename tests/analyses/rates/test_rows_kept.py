"""Rows and cells that hold nobody are left out, and nothing else changes for it."""

import numpy as np
import pandas as pd
import pytest

from audit.analyses.rates import steps
from audit.commands import check
from audit.engine.archives.corrections import read_counted
from audit.engine.spreadsheets import read_csv
from audit.stats.corrections import Correction
from audit.stats.counts import MEASURES, OUTCOMES
from benchmarks.in_process import run_steps
from benchmarks.speed.employers import Size, write_employer

RULES = ("tabulate_units", "adverse_impact", "funnel", "strata", "unknowns", "disclose")
TABLES = ("units", "adverse_impact", "funnel", "strata", "stratum_results", "response")


def audit(folder, *rules, groups=2, applications=2500):
    config = write_employer(folder, Size(groups, applications, families=2, sites=2, quarters=2))
    config.write_text(config.read_text() + "pooling: off\n")
    return run_steps(config, *rules)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """One audit as it is, and then with a row for every job and cell at every stage."""
    kept = audit(tmp_path_factory.mktemp("kept"), *RULES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steps, "needed_rows", lambda counts: np.ones(len(counts), bool))
        return kept, audit(tmp_path_factory.mktemp("whole"), *RULES)


def counts_file(results):
    return results.inputs["delivered_counts"].with_name("counts.csv")


def test_no_result_depends_on_the_rows_that_nobody_reached(both):
    kept, whole = both
    assert len(kept.table("counts")) < 0.8 * len(whole.table("counts"))
    for name in TABLES:
        pd.testing.assert_frame_equal(kept.table(name), whole.table(name))
    assert kept.model("release") == whole.model("release")


def test_the_delivered_counts_account_for_every_application_at_every_stage(both):
    kept, whole = (read_csv(counts_file(one), MEASURES) for one in both)
    sums = [x.groupby(["stage", "race", "gender"])[list(MEASURES)].sum() for x in (kept, whole)]
    pd.testing.assert_frame_equal(*sums)
    assert sums[0].groupby("stage")[list(OUTCOMES)].sum().sum(axis=1).nunique() == 1
    over_jobs = kept[kept["stratum"].isna()]
    in_jobs = kept.dropna(subset="stratum")[list(OUTCOMES)].drop(columns="not_reached")
    assert in_jobs.any(axis=1).all()
    assert over_jobs["not_reached"].all()
    assert over_jobs[["site", "period", "attempt"]].isna().all(axis=None)


def test_the_workbook_has_the_same_counts_as_the_csv(tmp_path):
    results = audit(tmp_path, "write_workbook", applications=300)
    sheet = pd.read_excel(results.inputs["tables.xlsx"], "counts", engine="openpyxl")
    delivered = read_csv(counts_file(results), MEASURES)
    assert list(sheet["not_reached"]) == list(delivered["not_reached"])


def test_an_archive_with_every_row_is_not_taken_for_a_correction(both):
    now, then = (read_counted(counts_file(one), one.inputs["taxonomy"]) for one in both)
    pd.testing.assert_frame_equal(now[0], then[0])
    assert not Correction(now, then, 11).is_slight


def test_only_the_rates_list_the_empty_cells_of_a_wide_view(tmp_path):
    results = audit(tmp_path, "evidence", "funnel", groups=4, applications=600)
    rates = results.table("raw_rates").query("stage == 'screen' and view != ''")
    is_wide, is_empty = rates["view"].str.count(r"\+") == 3, rates["applicants"] == 0
    assert (is_empty & is_wide).any()
    assert (is_empty & ~is_wide).any()
    keys = ["view", "race", "gender", "age", "disability"]
    wanted = rates.loc[~(is_empty & is_wide), keys].reset_index(drop=True)
    for name in ("evidence", "funnel"):
        listed = results.table(name).query("stage == 'offer'")[keys].reset_index(drop=True)
        pd.testing.assert_frame_equal(listed, wanted)


def test_check_lists_cells_only_for_the_main_views_of_many_groups(tmp_path, capsys):
    check.run(write_employer(tmp_path, Size(4, 600, families=2, sites=2, quarters=2)))
    printed = capsys.readouterr().out
    assert "race+gender+age+disability: " in printed
    assert "White · " in printed
    assert "Under 40 · " not in printed
