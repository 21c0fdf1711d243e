"""The changes between two runs as blocks, for the appendix and for `diff`."""

from collections.abc import Iterator
from datetime import date
from typing import Final

from audit.analyses.history.artifacts import (
    Changes,
    CountedRate,
    Difference,
    FindingChange,
    RateChange,
)
from audit.documents import formats as f
from audit.documents.blocks import Paragraph, Table
from audit.documents.naming import Phrases, among, when, where, who

MOST_ROWS: Final = 40


def change_blocks(
    changes: Changes, phrases: Phrases, most_rates: int = 15
) -> Iterator[Paragraph | Table]:
    yield from _differences("Data", "input file", changes.inputs, "File")
    yield from _differences("Settings", "setting", changes.settings, "Setting")
    yield from _differences("Software", "library version", changes.libraries, "Library")
    yield from _rates(changes, phrases, most_rates)
    yield from _findings(changes, phrases)
    yield from _actions(changes)


def _differences(
    topic: str, noun: str, differences: list[Difference], column: str
) -> Iterator[Paragraph | Table]:
    amount = f.plural(len(differences), noun) if differences else f"No {noun}"
    yield Paragraph(f"{amount} changed.", lead=f"{topic}.")
    if differences:
        rows = [[d.key, d.before or "none", d.after or "none"] for d in differences]
        yield _table(f"Each {noun} that changed", [column, "Before", "After"], rows)


def _rates(changes: Changes, phrases: Phrases, most: int) -> Iterator[Paragraph | Table]:
    shared = [change for change in changes.rates if change.before and change.after]
    amount = f.count(len(shared)) if shared else "None"
    text = f"{amount} of {f.plural(changes.rates_compared, 'rate')} changed."
    if alone := len(changes.rates) - len(shared):
        text += f" One run or the other has {f.count(alone)} more."
    yield Paragraph(text, lead="Rates.")
    if shared:
        rows = [
            [*_rate_cells(rate, phrases), f.points(rate.shift), f.number(rate.z, 1)]
            for rate in shared
        ]
        caption = "Observed rates that changed: totals, then the strongest evidence of a shift"
        totals = sum(not change.cell for change in shared)
        columns = ["Cell", "Rate", "Before", "After", "Shift", "Standard deviations"]
        yield _table(caption, columns, rows, labels=2, most=totals + most)


def _findings(changes: Changes, phrases: Phrases) -> Iterator[Paragraph | Table]:
    if not changes.findings:
        yield Paragraph("Neither run has a finding.", lead="Findings.")
        return
    statuses = [finding.status for finding in changes.findings]
    text = "; ".join(f"{f.count(statuses.count(s))} {s}" for s in dict.fromkeys(statuses)) + "."
    if "cannot tell" in statuses:
        text += " A finding can lapse for want of evidence, so that alone does not show a remedy."
    yield Paragraph(text, lead="Findings.")
    ordered = sorted(changes.findings, key=lambda finding: finding.status == "still a finding")
    rows = [[one.id, *_rate_cells(one, phrases, _place(one)), one.status] for one in ordered]
    columns = ["Finding", "Cell", "Rate", "Before", "After", "Status"]
    yield _table("The findings of either run", columns, rows, labels=3)
    if fates := [(one, one.fate) for one in changes.findings if one.fate]:
        rows = [
            [
                one.id,
                f"since {f.date_words(date.fromisoformat(fate.since))} {among(fate.among)}".strip()
                if fate.since
                else "all",
                f.estimate(fate.ratio, fate.low, fate.high, f.ratio),
                fate.verdict,
            ]
            for one, fate in fates
        ]
        columns = ["Finding", "Applications", "Ratio in them (95%)", "What became of it"]
        yield _table("Each earlier finding, in the applications that followed", columns, rows, 2)


def _actions(changes: Changes) -> Iterator[Paragraph | Table]:
    if not changes.actions:
        yield Paragraph("Neither run lists an action.", lead="Actions.")
        return
    met = sum(action.after == "met" for action in changes.actions)
    text = f"The test is now met for {f.count(met)} of {f.plural(len(changes.actions), 'action')}."
    yield Paragraph(text, lead="Actions.")
    rows = [[action.action, action.before, action.after] for action in changes.actions]
    yield Table("Each action's verification test", ["Action", "Before", "After"], rows)


def _place(finding: FindingChange) -> str:
    return "".join(
        f" {words}" for words in (where(finding.unit), when(finding.since, finding.until)) if words
    )


def _rate_cells(change: RateChange, phrases: Phrases, place: str = "") -> list[str]:
    return [
        (f.capital(who(change.cell, phrases)) if change.cell else f.EVERYONE) + place,
        f"{f.stage_title(change.stage)}: {f.metric_words(change.metric)}",
        _counted(change.before),
        _counted(change.after),
    ]


def _counted(counted: CountedRate | None) -> str:
    if counted is None:
        return "not measured"
    if counted.numerator is None or counted.denominator is None:
        return f.UNDEFINED if counted.rate is None else f.percent(counted.rate)
    counts = f.k_of_n(counted.numerator, counted.denominator)
    if counted.rate is None:
        return f"undefined ({counts})"
    if abs(counted.rate * counted.denominator - counted.numerator) > 0.01:
        return f"estimated {f.percent(counted.rate)} ({counts} counted)"
    return f"{f.percent(counted.rate)} ({counts})"


def _table(
    caption: str, columns: list[str], rows: list[list[str]], labels: int = 1, most: int = MOST_ROWS
) -> Table:
    note = f"The first {most} of {f.count(len(rows))} are shown." if len(rows) > most else ""
    return Table(caption, columns, rows[:most], label_columns=labels, note=note)
