"""What is said under a finding: its driver, or that the surrogate cannot name one."""

import numpy as np
import pandas as pd
import pytest

from audit.analyses.screener.tracing import section
from audit.analyses.screener.tracing.sides import Sides
from tests.analyses.screener.world import audit, cell, simulate, summary_of


@pytest.fixture(autouse=True)
def _without_the_slow_fits(monkeypatch):
    monkeypatch.setattr("audit.analyses.screener.alternatives.search.new_fits", lambda *_: [])


def notes_on_first(results):
    finding = results.model("findings").findings[0]
    return {note.aspect: note.gist for note in section.about(finding, results)}


def test_the_driver_is_named_and_the_decoy_is_not(tmp_path):
    notes = notes_on_first(audit(tmp_path, simulate(900, by_area=0.12), ["trace_screener"]))
    assert "removing Area takes the gap" in notes["driver"]
    assert "Club" not in notes["driver"]
    assert "“Refit without" in notes["alternative"]


def test_a_surrogate_that_lacks_the_driver_blames_nothing(tmp_path):
    results = audit(tmp_path, simulate(1000, by_phrase=0.07), ["trace_screener"], labels=None)
    assert summary_of(results).withheld is None
    # The surrogate does hand the phrase's work to the area.
    assert len(results.table("changed_records").query("scenario == 'postal'")) > 25
    assert cell(results).loc["postal", "status"].endswith("does not reproduce this group's gap")
    assert "refit" not in set(results.table("alternatives")["family"])
    driver = notes_on_first(results)["driver"]
    assert driver.startswith("No input is blamed or cleared")
    assert "points unexplained" in driver
    assert "well enough to judge other screens" in notes_on_first(results)["alternative"]


def test_a_gap_is_within_jobs_and_a_looser_screen_does_not_narrow_it():
    random = np.random.default_rng(0)
    job = np.arange(8000) % 2
    in_b = random.random(8000) < np.where(job, 0.8, 0.2)
    fair = random.logistic(size=8000) + 2 - job
    records = pd.DataFrame({"job": job, "block": job, "person": range(8000)})
    records["passed"] = fair - 1.5 * in_b > 0
    sides = Sides(records, in_b, np.ones(8000))
    assert abs(sides.passing(fair > 0).gap) < 0.03
    assert sides.narrows(sides.recorded, fair > 0, 1)
    assert not sides.narrows(sides.recorded, fair - 1.5 * in_b + 2 > 0, 1)
