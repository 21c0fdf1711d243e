"""The ablation's gaps are within jobs, so where people applied is never put down to a proxy."""

import numpy as np
import pandas as pd
import pytest

from audit.stats.within.means import gap_within
from tests.analyses.screener.world import audit, cell, simulate


def in_two_jobs(share_of_b, by_area):
    """Give so many of B, and the rest of A, the job whose area is marked down by so much."""
    people, random = simulate(3000), np.random.default_rng(1)
    in_b = people["Group"] == "B"
    harder = random.random(len(people)) < np.where(in_b, share_of_b, 1 - share_of_b)
    people["Job"] = np.where(harder, "Harder", "Easier")
    people["Area"] = np.where(harder, "021", "100")
    return people.assign(Score=(people["Score"] - by_area * harder).round(3))


def test_a_gap_that_is_only_job_mix_is_not_blamed_on_a_proxy(tmp_path):
    results = audit(tmp_path, in_two_jobs(0.85, 0.12), top={"strata": "Job"})
    row = cell(results).loc["postal"]
    assert row["impact_ratio_before"] < 0.65
    for metric in ("selection", "fnr"):
        assert pd.isna(row[f"{metric}_effect"])
        assert row[f"{metric}_gap_before_low"] < 0 < row[f"{metric}_gap_before_high"]


@pytest.mark.parametrize("top", [{}, {"reference": {"race": "A"}}], ids=["others", "reference"])
def test_a_proxys_gap_that_job_mix_hides_is_shown(tmp_path, top):
    people = in_two_jobs(0.15, 0.1)
    people["Score"] = (people["Score"] - 0.11 * (people["Club"] == "North") + 0.05).round(3)
    people.loc[::10, "Group"] = "C"
    row = cell(audit(tmp_path, people, top={"strata": "Job"} | top)).loc["club"]
    assert row["impact_ratio_before"] > 0.9
    assert row["selection_effect"] == row["fnr_effect"] == "closes"

    def recounted(values, among):
        among = among & (people["Group"] != "C" if top else True)
        sides = (people["Group"] == "B").to_numpy(), np.asarray(among, dtype=float)
        jobs = pd.factorize(people["Job"])[0]
        return gap_within(values.to_numpy(float), *sides, jobs, people.index.to_numpy()).value

    passed = people["Score"] >= 0.5
    assert row["selection_gap_before"] == pytest.approx(recounted(passed, people["Job"].notna()))
    assert row["fnr_gap_before"] == pytest.approx(recounted(~passed, people["Met"] == "Yes"))
