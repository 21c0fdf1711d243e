"""Paired tests: experiments on the screener, told apart from what happened to applicants."""

from typing import Final

import pandas as pd

from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.swaps.artifacts import SWAPS
from audit.config.swaps import TIMES
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, Figure, NotMeasured, Paragraph, Section, Table
from audit.documents.charts.intervals import Mark, Row, interval_chart
from audit.documents.contributions import Remark
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_TITLE: Final = "Paired tests of the screener"
_EXPERIMENTS: Final = (
    "The same applications were scored twice with one thing changed. These are experiments on the "
    "system, not what happened to applicants."
)
_ROWS, _REMARKS, _ANSWERS, _LONGEST_VALUE = 8, 2, 3, 40
# A system with no randomness makes the smallest effect clear.
_NOTABLE_SPREADS: Final = 0.02


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(SWAPS):
        why = "They take the screener's model file or probes of it, and screener.swaps."
        return [NotMeasured(_TITLE, why)] if results.has(SCREENER_SUMMARY) else []
    if (table := _comparisons(results)).empty:
        return [NotMeasured(_TITLE, "The screener scored too few applications.")]
    notable = records(table[table["is_notable"]], 1)
    text = f"{_EXPERIMENTS} {_tell(notable[0]) if notable else _nothing(table)}"
    blocks: list[Block] = [Paragraph(text)]
    if withheld := results.model(SCREENER_SUMMARY).withheld:
        text = f"It may not be the one that made the record: {withheld}."
        blocks.append(Callout(text, "These describe the system that was supplied.", "caution"))
    return [Section(_TITLE, [*blocks, _table(table)])]


def method(results: Results) -> list[Block]:
    if not results.has(SWAPS):
        return []
    text = (
        "Each effect is the mean difference between two versions of the same applications, held to "
        "the same cut-off. Its interval allows for people who applied more than once and for jobs "
        "that differ, and Holm’s method for the number of tests. A crossed test is the difference "
        "between two such effects. Results hold for the names and wordings tried. A score that "
        "levels off, as a probability does, can make two separate effects seem to interact."
    )
    return [Paragraph(text, lead="Paired tests.")]


def remarks(results: Results) -> list[Remark]:
    if not results.has(SWAPS):
        return []
    table = _comparisons(results)
    doubted = results.model(SCREENER_SUMMARY).withheld
    system = "a screener that may not be the one in use" if doubted else "the screener"
    if results.config.has_only_swaps:
        return _answer(table, system)
    if table.empty:
        return []
    notable = table[table["is_notable"]].drop_duplicates("is_crossed")
    return [
        Remark("also", f"In a paired test of {system}, {_lower(_tell(row))}", 2)
        for row in records(notable, _REMARKS)
    ] or [Remark("ruled_out", f"In paired tests of {system}, {_lower(_nothing(table))}")]


def pictures(results: Results) -> list[Figure]:
    """Draw the paired tests, for an audit that has nothing else to open with."""
    if (table := _comparisons(results)).empty:
        return []
    shown = table.head(_ROWS).sort_values("is_crossed", kind="stable")
    rows = [
        Row(
            _label(row),
            [Mark(row["selection_change"], row["selection_low"], row["selection_high"])],
            f"{f.points(row['selection_change'])}, score {_score(row['score_change'])}",
            stressed=row["is_notable"],
        )
        for row in records(shown)
    ]
    axis = "Change in the selection rate, in points, with its 95% interval"
    svg = interval_chart(rows, axis=axis, reference=(0, "No change"), scale="points")
    which = "Each change" if len(shown) == len(table) else f"{len(shown)} of {len(table)} changes"
    caption = f"{which} tried."
    caption += " Shaded rows clearly move the score." * bool(shown["is_notable"].any())
    if shown["is_crossed"].any():
        caption += " A row with × is the extra effect of two changes together."
    return [Figure(caption, svg, "; ".join(f"{row.label}, {row.note}" for row in rows))]


def _answer(table: pd.DataFrame, system: str) -> list[Remark]:
    """Give the headline, each swap's largest effect, and what that leaves to decide."""
    if table.empty:
        return [Remark("answer", "The screener scored too few applications for a paired test.", 2)]
    notable = table[table["is_notable"]].drop_duplicates("swap")
    rows = records(notable.sort_values("is_crossed", kind="stable"))
    causes = f.listing(
        dict.fromkeys(f.group_words(name) for row in rows for name in row["swap"].split(TIMES))
    )
    headline = f"responds to {causes}" if rows else "showed no clear response to the changes tried"
    told = [_tell(row) for row in rows[:_ANSWERS]] or [_nothing(table)]
    if rest := len(rows[_ANSWERS:]):
        told.append(f"swaps.csv has clear effects of {f.plural(rest, 'more swap')}.")
    said = [
        Remark("answer", f"In paired tests, {system} {headline}.", 2),
        *(Remark("answer", text) for text in (*told, _EXPERIMENTS)),
        Remark("untold", "The screener may treat other wordings and values differently."),
    ]
    decision = f"Ask why the screener responds to {causes}, and decide whether to keep using it."
    return said + [Remark("decision", decision, 2)] * bool(rows)


def _comparisons(results: Results) -> pd.DataFrame:
    """Give the tested rows, the clear and the large first."""
    table = results.table(SWAPS).dropna(subset="p")
    size = table["standardised"].astype(float).abs()
    table = table.assign(size=size, is_notable=table["is_clear"] & ~(size < _NOTABLE_SPREADS))
    return table.sort_values(["is_notable", "size"], ascending=False, kind="stable")


def _tell(row: Record) -> str:
    if not row["is_crossed"]:
        moves = "raises" if row["score_change"] > 0 else "lowers"
        size = _score(abs(row["score_change"]))
        if f.is_defined(row["standardised"]):
            size += f" ({f.number(abs(row['standardised']))} standard deviations)"
        selection = "with no clear change in selection"
        if row["selection_low"] * row["selection_high"] > 0:
            selection = f"and moves the selection rate by {f.points(row['selection_change'])}"
        change = _change(row["swap"], row["against"], row["value"])
        return f"Changing {change} {moves} the score by {size}, {selection}."
    (one, other), (first, other_first), (value, other_value) = (
        row[name].split(TIMES) for name in ("swap", "against", "value")
    )
    return (
        f"Changing {_change(one, first, value)} moves the score by "
        f"{_score(row['score_change_here'])} where {f.group_words(other)} is "
        f"{_short(other_value)}, but by {_score(row['score_change_at_first'])} where it is "
        f"{_short(other_first)}."
    )


def _nothing(table: pd.DataFrame) -> str:
    widest = table[["selection_low", "selection_high"]].abs().max(axis=None)
    return (
        "No change tried had a clear and material effect on the score. An effect on selection of "
        f"up to {f.points(widest, signed=False)} cannot be ruled out."
    )


def _table(table: pd.DataFrame) -> Table:
    rows = [
        [
            f.capital(f.group_words(row["swap"])),
            f"{_short(row['value'])}, against {_short(row['against'])}",
            f.count(row["applications"]),
            f.estimate(row["score_change"], row["low"], row["high"], _score),
            f.estimate(
                row["selection_change"],
                row["selection_low"],
                row["selection_high"],
                lambda change: f.points(change, unit=False),
            ),
            "yes" if row["is_clear"] else "no",
        ]
        for row in records(table, _ROWS)
    ]
    crossed = "A row with × is the extra effect of both changes together. "
    return Table(
        "What each change does, with 95% intervals",
        ["Swap", "Value", "Applications", "Score", "Selection rate (points)", "Clear"],
        rows,
        label_columns=2,
        note=crossed * bool(table["is_crossed"].any())
        + shown_of(len(rows), len(table), "largest", "swaps.csv"),
    )


def _label(row: Record) -> str:
    swap = f.capital(f.group_words(row["swap"]))
    if row["is_crossed"]:
        return f"{swap}: {f.listing(map(_short, row['value'].split(TIMES)))}"
    return f"{swap}: {_short(row['value'])}, against {_short(row['against'])}"


def _change(swap: str, first: str, value: str) -> str:
    return f"{f.group_words(swap)} from {_short(first)} to {_short(value)}"


def _short(value: str) -> str:
    words = " ".join(value.split())
    return f"“{words if len(words) <= _LONGEST_VALUE else words[: _LONGEST_VALUE - 1] + '…'}”"


def _score(value: float) -> str:
    """Write a score on the system's own scale, which may run to 1 or to 1,000."""
    return f.number(value, 1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3)


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
