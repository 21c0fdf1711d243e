import re

import numpy as np
import pandas as pd
import pytest

from audit.analyses.trend import section
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps


def audit(folder, everyone=(0.5,) * 4, women=(1,) * 4, size=4000):
    """Give each quarter of 2026 a pass rate, and what women's is multiplied by."""
    rng = np.random.default_rng(3)
    quarter, woman = rng.integers(len(women), size=size), rng.random(size) < 0.5
    chance = np.take(everyone, quarter) * np.where(woman, np.take(women, quarter), 1)
    export = pd.DataFrame(
        {
            "Gender": np.where(woman, "Woman", "Man"),
            "Applied": [f"2026-{3 * number + 2:02}-15" for number in quarter],
            "Result": np.where(rng.random(size) < chance, "Y", "N"),
        }
    )
    config = write_audit(
        folder,
        export,
        groups={"gender": "Gender"},
        stages={"screen": {"column": "Result", "passed": "Y", "failed": "N"}},
        period={"column": "Applied", "every": "quarter"},
        pooling="off",
    )
    results = run_steps(config, "tabulate_trend", "tabulate_units")
    return export, results, results.table("trend").query("gender == 'Woman'").set_index("period")


def test_a_change_is_dated_and_each_period_has_its_own_ratio(tmp_path):
    export, results, women = audit(tmp_path, women=(1, 1, 0.5, 0.5))
    third = export[export["Applied"] == "2026-08-15"]
    rates = (third["Result"] == "Y").groupby(third["Gender"]).mean()
    assert list(women.index) == ["2026-01-01", "2026-04-01", "2026-07-01", "2026-10-01"]
    assert women.loc["2026-07-01", "ratio"] == pytest.approx(rates["Woman"] / rates["Man"])
    assert set(women["change_from"]) == {"2026-07-01"}
    assert women["change_p_adjusted"].max() < 1e-6
    assert re.search("for Woman.* in Q3 2026", text_of(section.sections(results)))


def test_a_steady_gap_is_no_change_when_everyones_rate_moves(tmp_path):
    _, results, women = audit(tmp_path, everyone=(0.9, 0.9, 0.2, 0.2), women=(0.7,) * 4)
    assert women["change_p_adjusted"].min() > 0.05
    assert "none clearly changed" in text_of(section.sections(results))


def test_a_gap_that_closed_is_told(tmp_path):
    _, results, _ = audit(tmp_path, women=(0.4, 1, 1, 1))
    (remark,) = section.remarks(results)
    assert re.search("narrowed: for Woman.* in Q2 2026", remark.text)


@pytest.mark.parametrize(
    ("change", "words"), [({"size": 30}, "No group has enough"), ({"women": (1,)}, "one period")]
)
def test_too_little_to_test_says_so(tmp_path, change, words):
    _, results, women = audit(tmp_path, **change)
    assert women["change_p"].isna().all()
    assert words in text_of(section.sections(results))


def test_a_finding_that_begins_in_one_unit_is_named_though_no_overall_ratio_changed(tmp_path):
    rows = [
        (gender, site, f"2026-{month:02}-15", result, people)
        for site, size in (("North", 100), ("South", 2000))
        for month in (2, 5, 8, 11)
        for gender in ("Man", "Woman")
        for passed in [15 if (gender, site) == ("Woman", "North") and month > 6 else size // 2]
        for result, people in (("Y", passed), ("N", size - passed))
    ]
    config = write_audit(
        tmp_path,
        pd.DataFrame(rows, columns=["Gender", "Site", "Applied", "Result", "People"]),
        groups={"gender": "Gender"},
        stages={"screen": {"column": "Result", "passed": "Y", "failed": "N"}},
        period={"column": "Applied", "every": "quarter"},
        by=["Site"],
        count="People",
        pooling="off",
    )
    text = text_of(section.sections(run_steps(config, "tabulate_trend", "tabulate_units")))
    assert re.search(
        "Finding 1 begins in Q3 2026, and holds only in North.*none clearly changed", text
    )
