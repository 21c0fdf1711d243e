"""Every figure that is called within jobs is null where only the mix of jobs makes a gap."""

from itertools import product

import pandas as pd
import pytest

from tests.analyses.cases import write_audit
from tests.support import run_steps

SPLITS = {
    "stratum": {"strata": "Part"},
    "unit": {"by": ["Part"]},
    "period": {"period": {"column": "Applied", "every": "quarter"}},
}
# Each table's within-job column, and the value that is no gap.
FIGURES = [
    ("rates", "ratio", 1),
    ("adverse_impact", "within_jobs_ratio", 1),
    ("place_gaps", "ratio", 1),
    ("error_rates", "within_jobs", 0),
    ("cutoffs", "ratio_within_jobs", 1),
    ("score_differences", "standardised_difference", 0),
    ("ablation", "selection_gap_before", 0),
    ("ablation", "selection_gap_after", 0),
]


def export():
    """Women mostly apply where few pass. In each part, both genders have the same applications."""
    rows = [
        (part, applied, gender, skill + lift, area, "YN"[skill % 2])
        for part, applied, lift, usual in (
            ("Easy", "2026-02-01", 6, "Man"),
            ("Hard", "2026-05-01", 0, "Woman"),
        )
        for gender, skill, area in product(("Man", "Woman"), range(10), ("North", "South"))
        for _ in range(16 if gender == usual else 4)
    ]
    table = pd.DataFrame(rows, columns=["Part", "Applied", "Gender", "Skill", "Area", "Met"])
    return table.assign(Score=table["Skill"] / 16)


@pytest.mark.parametrize("split", SPLITS)
def test_no_within_job_figure_shows_a_gap_that_only_the_totals_have(tmp_path, split):
    config = write_audit(
        tmp_path,
        export(),
        groups={"gender": "Gender"},
        stages={"screen": {"score": "Score", "at_least": 0.5}},
        qualification={"stage": "screen", "column": "Met", "qualified": "Y", "unqualified": "N"},
        screener={
            "stage": "screen",
            "model": "surrogate",
            "features": ["Skill", "Area"],
            "proxies": {"place": ["Area"]},
        },
        pooling="off",
        **SPLITS[split],
    )
    steps = ("tabulate_rates", "adverse_impact", "error_rates", "cutoffs", "compare_ablation")
    results = run_steps(config, *steps)
    women = results.table("rates").query("gender == 'Woman' and metric == 'selection'")
    assert women["totals_ratio"].item() < 0.5
    assert results.model("findings").findings == []
    for name, column, null in FIGURES:
        figures = results.table(name)[column].dropna()
        assert len(figures) or (name, split) == ("place_gaps", "stratum"), name
        assert figures.tolist() == pytest.approx([null] * len(figures), abs=0.01), name
