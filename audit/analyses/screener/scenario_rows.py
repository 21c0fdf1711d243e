"""Word the rows of an ablation table."""

from typing import Final

import pandas as pd

from audit.config.screener import ALL, ALL_AND_MASKED, BASELINE, MASKED
from audit.documents import formats as f
from audit.documents.blocks import Table
from audit.documents.shortlist import Record, shown_of
from audit.stats.rate_rows import records

_SCENARIOS: Final = {
    BASELINE: "As recorded",
    ALL: "Without any proxy",
    MASKED: "With terms masked",
    ALL_AND_MASKED: "With terms masked and no proxy",
}
_NOTABLE_SHIFT: Final = 0.02
_MOST_SCENARIOS: Final = 4


def scenario_title(name: str) -> str:
    return _SCENARIOS.get(name) or f"Without the {name} proxy"


def everyone_table(ablation: pd.DataFrame) -> Table:
    """Show how many decisions each scenario reverses, and how far it loosens the screen."""
    totals = ablation[(ablation["view"] == "") & (ablation["scenario"] != BASELINE)]
    totals = totals[~totals["withheld"]].sort_values("changed", ascending=False, kind="stable")
    rows = [
        [
            scenario_title(row["scenario"]),
            f.count(row["newly_selected"]),
            f.count(row["newly_rejected"]),
            _selected(row),
            f.estimate_in_points(row, "selection_change"),
        ]
        for row in records(totals, _MOST_SCENARIOS)
    ]
    note = shown_of(len(rows), len(totals), "that reverse most", "ablation.csv")
    if (totals["selection_change"].abs() >= _NOTABLE_SHIFT).any():
        note = f"A looser screen rejects fewer in every cell without treating them alike. {note}"
    columns = ["Scenario", "Now pass", "Now fail", "Selected", "Shift in points (95% interval)"]
    return Table("Everyone together, as modelled", columns, rows, note=note)


def _selected(row: Record) -> str:
    names = "selection_after", "selection_after_numerator", "selection_denominator"
    return f.counted_rate(*(row[name] for name in names))
