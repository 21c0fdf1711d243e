"""The rankings in words, in one picture, and as a table of the worst."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.analyses.units.artifacts import RANKING
from audit.analyses.units.ranking import column_name, ranked_stages, rows_of
from audit.cells import cell_name
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, Paragraph, Table
from audit.documents.charts.intervals import Mark, Row, interval_chart
from audit.documents.charts.ranks import rank_chart
from audit.documents.naming import values_of, when, who
from audit.documents.shortlist import Record
from audit.engine.results import Results
from audit.stats.rate_rows import records

NO_VERDICT: Final = "A ranking is a reason to look, and no verdict on any person."
_MOST_NAMES: Final = 3
_MOST_TOLD: Final = 3
_MOST_LABELLED: Final = 10
_ROWS_IF_UNEVEN, _ROWS_IF_EVEN = 20, 5
_SHARES: Final = {
    **{0.05: "a twentieth", 0.1: "a tenth", 0.2: "a fifth", 0.25: "a quarter"},
    **{1 / 3: "a third", 0.5: "half", 2 / 3: "two-thirds"},
}


@dataclass(frozen=True)
class _Series:
    """One cell at one stage, over the values of one column."""

    rows: pd.DataFrame
    people: str
    values: str
    is_uneven: bool
    """Whether the counts show that its values differ."""

    is_of_people: bool
    """Whether its values may be persons, who are not listed for a gap that all share."""

    @property
    def stage(self) -> str:
        """The stage, with any dates."""
        stage, since, until = self.rows[["stage", "since", "until"]].fillna("").iloc[0]
        return f"{f.at_stage(stage)} {when(since, until)}".strip()

    @property
    def named(self) -> pd.DataFrame:
        return self.rows[self.rows["named"]].sort_values("shortfall", ascending=False)


class Rankings:
    def __init__(self, results: Results) -> None:
        self._results, self._table = results, results.table(RANKING).dropna(subset="z")
        self._taxonomy = results.model(TAXONOMY)
        self._jobs = cell_name(results.model(SCOPE).strata_columns)

    def spread(self, found: Disparity) -> str:
        """Say whether a finding's gap is in a few units, or is one that they may all share."""
        if found.concentrated:
            first = found.concentrated[0]
            share = _SHARES[min(_SHARES, key=lambda share: abs(share - first.exposed))]
            share = "under a twentieth" if first.exposed < 0.035 else f"about {share}"
            _, *others = dict.fromkeys(self._values(one.column) for one in found.concentrated)
            return (
                f"The gap is concentrated in some of the {f.count(first.units)} "
                f"{self._values(first.column)}, which account for {share} of the group’s "
                "applications." + f" It also differs among the {f.listing(others)}." * bool(others)
            )
        every = [] if found.unit else self._of(found)
        if not every or "selection" not in found.metrics or self._has_a_worse_place(found):
            return ""
        columns = f.listing(dict.fromkeys(one.values for one in every))
        text = f"The {columns} do not clearly differ in this gap, so none is singled out."
        if found.is_local:
            return text
        behind, units = (every[0].rows["z"] < 0).sum(), len(every[0].rows)
        some = f"all {f.count(units)}" if behind == units else f"{f.k_of_n(behind, units)}"
        there = f"{'with' if every[0].is_of_people else 'in'} {some} {every[0].values}"
        return f"{f.capital(every[0].stage)}, they passed less often {there}. {text}"

    def names(self) -> list[str]:
        """Name the first few for each concentrated gap."""
        findings = self._results.model(FINDINGS).findings
        leading = [one for found in findings if found.concentrated for one in self._of(found)[:1]]
        told = [self._first_few(one) for one in _once(leading)[:_MOST_TOLD]]
        return [*told[:-1], f"{told[-1]} {NO_VERDICT}"] if told else []

    def blocks(self) -> list[Block]:
        found = self._results.model(FINDINGS)
        leading = [one for finding in found.findings for one in self._of(finding)[:1]]
        for asked in (answer.asked for answer in found.answers):
            leading += self._series(asked.cell, [asked.stage], [])[:1]
        leading = sorted(
            _once(leading), key=lambda one: (one.named.empty, not one.is_uneven, -len(one.rows))
        )
        if not leading:
            return []
        text = (
            "For each group with a finding or a question, ranking.csv sets it against other "
            f"applicants job by job and unit by unit. {NO_VERDICT}"
        )
        return [Paragraph(text), *_picture(leading[0]), *_worst(leading)]

    def _first_few(self, one: _Series) -> str:
        about = f"the gap for {one.people} {one.stage}"
        if (named := one.named).empty:
            return f"The audit cannot say which {one.values} account for {about}."
        [first] = records(named, 1)
        own, others = _rate(first, ""), _rate(first, "other_")
        names = [f"“{name}”" for name in named["unit"][:_MOST_NAMES]]
        names += [f"{f.count(len(named) - _MOST_NAMES)} more"] * (len(named) > _MOST_NAMES)
        return (
            f"For {about}, look first at {f.listing(names)} among the {one.values}. With "
            f"{names[0]}, {own} of them passed, against {others} of other applicants."
        )

    def _has_a_worse_place(self, found: Disparity) -> bool:
        findings = self._results.model(FINDINGS).findings
        return any(one.unit for one in findings if one.cell == found.cell)

    def _values(self, column: str) -> str:
        name = column_name(column, self._jobs)
        words = values_of(name)
        return "jobs" if name == self._jobs and name in words else words

    def _of(self, found: Disparity) -> list[_Series]:
        stages = ranked_stages(found, list(self._table["stage"].unique()))
        uneven = [(one.stage, one.column) for one in found.concentrated]
        uneven += [(stage, column) for stage in stages for column in found.unit]
        uneven = [(stage, column_name(column, self._jobs)) for stage, column in uneven]
        return self._series(found.cell, stages, uneven)

    def _series(
        self, cell: dict[str, str], stages: list[str], uneven: list[tuple[str, str]]
    ) -> list[_Series]:
        """Give a cell's series: those that are uneven, then units, jobs and breakdown columns."""
        table, breakdown = self._table, self._results.config.breakdown
        table = table[rows_of(table, cell, self._taxonomy.groups) & table["stage"].isin(stages)]
        each = {key: rows for key, rows in table.groupby(["stage", "column"]) if len(rows) > 1}

        def order(key: tuple[str, str]) -> tuple[float, ...]:
            first = uneven.index(key) if key in uneven else len(uneven)
            kind = 2 * (key[1] in breakdown) + (key[1] == self._jobs)
            return first, kind, stages.index(key[0]), -len(each[key])

        people = who(cell, self._taxonomy)
        return [
            _Series(each[key], people, self._values(key[1]), key in uneven, key[1] in breakdown)
            for key in sorted(each, key=order)
        ]


def _once(every: list[_Series]) -> list[_Series]:
    return list({one.rows.index[0]: one for one in reversed(every)}.values())[::-1]


def _picture(one: _Series) -> list[Figure]:
    is_pooled = one.rows["pooled_ratio"].notna().any()
    figure = "pooled_ratio" if is_pooled else "ratio"
    ordered = records(one.rows.dropna(subset=figure).sort_values([figure, "z"]))
    if not ordered:
        return []
    rows = [
        Row(row["unit"], [Mark(*f.with_ends(row, figure))], _counts(row), row["named"])
        for row in ordered
    ]
    axis, units = "Pooled ratio" if is_pooled else "Ratio", f"{f.count(len(rows))} {one.values}"
    if len(rows) <= _MOST_LABELLED and (one.is_uneven or not one.is_of_people):
        chart = interval_chart(
            rows, axis=axis, reference=(1, "No gap"), scale="number", notes="Passed"
        )
    else:
        chart = rank_chart(rows, order=f"The {units}, lowest first", axis=axis)
    caption = (
        f"How often {one.people} passed {one.stage} compared with other applicants, for each of "
        f"{units}, with 95% intervals."
        + " These are a model’s estimates, which pull small units toward the rest." * int(is_pooled)
        + " Those in orange are named." * (not one.named.empty)
    )
    low, high = (f.ratio(row[figure]) for row in (ordered[0], ordered[-1]))
    return [Figure(caption, chart, f"Ratios for {units}, in order from {low} to {high}.")]


def _counts(row: Record) -> str:
    return f.k_of_n(row["numerator"], row["denominator"])


def _worst(leading: list[_Series]) -> list[Table]:
    """List the named first, and then the others with any sign of a gap, by their shortfalls."""
    uneven = [one for one in leading if one.is_uneven]
    shown = (uneven or [one for one in leading if not one.is_of_people])[:_MOST_TOLD]
    most = (_ROWS_IF_UNEVEN if uneven else _ROWS_IF_EVEN) // max(len(shown), 1)
    listed = [
        (one, row)
        for one in shown
        for rows in [one.rows[one.rows["named"] | (one.rows["z"] < -1)]]
        for row in records(rows.sort_values(["named", "shortfall"], ascending=False), most)
    ]
    if not listed:
        return []

    def label(one: _Series, row: Record) -> str:
        whose = f": {one.people}, {f.stage_title(row['stage']).lower()}" * (len(shown) > 1)
        return f"{row['unit']}{' (named)' * row['named']}{whose}"

    columns: dict[str, Callable[[_Series, Record], str]] = {
        f.capital(shown[0].values) if len(shown) == 1 else "Unit": label,
        "Their rate": lambda _, row: _rate(row, ""),
        "The others’ rate": lambda _, row: _rate(row, "other_"),
        "Shortfall": lambda _, row: f.count(round(row["shortfall"])),
    }
    if any(f.is_defined(row["pooled_ratio"]) for _, row in listed):
        columns["Pooled ratio (95%)"] = lambda _, row: f.estimate(
            *f.with_ends(row, "pooled_ratio"), f.ratio
        )
    about = f" for {shown[0].people} {shown[0].stage}" * (len(shown) == 1)
    note = "At most a tenth of those named are expected to be no worse than the rest."
    if not any(row["named"] for _, row in listed):
        note = "None is named. A large shortfall may only mean that many applied there."
    return [
        Table(
            f"The greatest shortfalls{about}",
            list(columns),
            [[write(*each) for write in columns.values()] for each in listed],
            marked=tuple(at for at, (_, row) in enumerate(listed) if row["named"]),
            note=f"{note} Every row is in ranking.csv.",
        )
    ]


def _rate(row: Record, side: str) -> str:
    return f.counted_rate(*(row[side + part] for part in ("rate", "numerator", "denominator")))
