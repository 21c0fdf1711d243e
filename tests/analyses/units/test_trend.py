import numpy as np
import pandas as pd
import pytest

from audit.analyses.units.section import trend as section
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
    assert "Finding 1 held since July 2026." in text_of(section.sections(results))


def test_a_steady_gap_has_no_date_when_everyones_rate_moves(tmp_path):
    _, results, women = audit(tmp_path, everyone=(0.9, 0.9, 0.2, 0.2), women=(0.7,) * 4)
    assert "no gap that clearly began or ended" in text_of(section.sections(results))
    [found] = results.model("findings").findings
    assert section.about(found, results)[0].gist == (
        f"Taken one quarter at a time, the ratio was between {women['ratio'].min():.2f} and "
        f"{women['ratio'].max():.2f}. In the latest, it was {women['ratio'].iloc[-1]:.2f}."
    )


def test_a_gap_that_closed_is_told(tmp_path):
    _, results, _ = audit(tmp_path, women=(0.4, 1, 1, 1))
    assert "Finding 1 held until March 2026." in text_of(section.sections(results))
    [found] = results.model("findings").findings
    assert "three quarters after" in section.about(found, results)[0].gist


def test_one_period_says_so(tmp_path):
    _, results, _ = audit(tmp_path, women=(1,))
    assert "one period" in text_of(section.sections(results))


def test_a_finding_that_begins_in_one_unit_is_dated(tmp_path):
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
    assert "Finding 1 held since July 2026." in text
