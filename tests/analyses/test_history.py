from dataclasses import replace

import pytest
from scipy.stats import chi2_contingency

from audit.analyses.actions.artifacts import ActionStatus
from audit.analyses.history.artifacts import CountedRate
from audit.analyses.history.blocks import change_blocks
from audit.analyses.history.comparison import compare
from audit.analyses.history.snapshots import Listed, Listing, RunPlaces, RunRate, Snapshot, rate_key
from audit.documents.blocks import Table


def run(**cells):
    """Describe a run from label=(selected, decided), with an effective size after if it is less."""
    rates = {
        rate_key("screen", "selection", {"race": label}): RunRate(
            {"race": label},
            CountedRate(numerator=k, denominator=n, rate=k / n),
            (n, *effective)[-1],
        )
        for label, (k, n, *effective) in cells.items()
    }
    findings = Listing(findings=[])
    actions = ActionStatus.model_construct(actions=[])
    return Snapshot({}, {}, {}, rates, findings, actions, RunPlaces(), None)


def test_changes_are_ranked_by_evidence():
    changes = compare(
        run(Lone=(1, 1), Repeats=(90, 100, 10), Large=(500, 1000), Gone=(3, 9), Same=(4, 8)),
        run(Lone=(0, 1), Repeats=(50, 100, 10), Large=(400, 1000), Same=(4, 8)),
    )
    ranked = [(change.cell["race"], change.z) for change in changes.rates]
    assert chi2_contingency([[500, 500], [400, 600]]).statistic == pytest.approx(4.45**2, abs=0.05)
    assert ranked == [("Large", -4.45), ("Repeats", -1.46), ("Lone", 0), ("Gone", None)]
    assert changes.rates_compared == 4


@pytest.mark.parametrize(
    ("since", "first_period", "verdict_there", "shown"),
    [
        (None, "2025-07-01", "cannot_tell", ["45.0% (9 of 20)", "cannot tell"]),
        (None, "2025-07-01", "no_large_gap", ["45.0% (9 of 20)", "no longer a finding"]),
        ("2026-01-01", "2025-07-01", "no_large_gap", ["not measured", "cannot tell"]),
        ("2026-01-01", "2026-07-01", "no_large_gap", ["45.0% (9 of 20)", "no longer a finding"]),
    ],
)
def test_a_local_finding_is_cleared_only_in_its_own_place_and_time(
    tmp_path, since, first_period, verdict_there, shown
):
    found = Listed(
        id="F-1",
        stage="screen",
        metric="selection",
        cell={"race": "Black"},
        unit={"Site": "Leeds"},
        since=since,
        observed=CountedRate(numerator=10, denominator=100, rate=0.1),
    )
    before = replace(run(Black=(500, 1000)), findings=Listing(findings=[found]))
    (tmp_path / "units.csv").write_text(
        "Family,Site,stage,metric,view,race,numerator,denominator,rate,verdict\n"
        f",Leeds,screen,selection,race,Black,9,20,0.45,{verdict_there}\n"
        "Sales,Leeds,screen,selection,race,Black,1,4,0.25,no_large_gap\n"
        ",York,screen,selection,race,Black,491,980,0.501,no_large_gap\n"
    )
    after = replace(
        before,
        rates={key: rate._replace(verdict="no_large_gap") for key, rate in before.rates.items()},
        findings=Listing(findings=[]),
        places=RunPlaces(
            units={"Family": ["Sales"], "Site": ["Leeds", "York"]}, periods=[first_period]
        ),
        units_file=tmp_path / "units.csv",
    )
    (table,) = (
        b for b in change_blocks(compare(before, after), after.places) if isinstance(b, Table)
    )
    who = "Black applicants in Leeds" + " since January 2026" * bool(since)
    assert table.rows == [["F-1", who, "Screen: selection rate", "10.0% (10 of 100)", *shown]]
    assert compare(before, run(Black=(500, 1000))).findings[0].status == "no longer measured"
