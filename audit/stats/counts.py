"""Count applications once, by stage, place, time and finest cell, and sum them to any view."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Final, NamedTuple

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View
from audit.stats import jobs
from audit.stats.codes import combine, examples, ordered_codes
from audit.stats.membership import link
from audit.stats.persons import COUNTED, PERSON_MEASURES, STAYING, applied_again, repeat_sums
from audit.stats.records import OUTCOMES as OUTCOMES
from audit.stats.records import StageRecords

LABELS: Final = ("qualified", "unqualified", "unresolved", "unreviewed")
LABELLED: Final = tuple(f"{label}_{outcome}" for label in LABELS[:2] for outcome in OUTCOMES[:2])
# How many such people a record stands for. The last is the first, less reviewers' errors.
STOOD_FOR: Final = ("qualified", "unqualified", "corrected")
WEIGHTED: Final = tuple(
    f"{kind}_{outcome}_{power}"
    for power in ("w", "w2")
    for kind in STOOD_FOR
    for outcome in OUTCOMES[:2]
)
# The weights of everyone with each decision, labelled or not.
DECIDED_WEIGHTS: Final = ("selected_w", "rejected_w", "selected_w2", "rejected_w2")
# Where a model fills in for the unreviewed, one record stands for people of both kinds.
PRODUCTS: Final = ("both_selected_w2", "both_rejected_w2")
MEASURES: Final = (
    *(*OUTCOMES, "left_out", *LABELLED),
    *(*WEIGHTED, *DECIDED_WEIGHTS, *PRODUCTS, *PERSON_MEASURES),
)


class Counted(NamedTuple):
    counts: pd.DataFrame
    """A row for each stage, job, attempt, age and finest cell. Every measure adds up over rows."""

    repeats: pd.DataFrame
    """What does not add up: at each stage, a row for each application of someone who made several.
    It has the columns that `repeat_sums` takes, and `row` is a label of the counts' index. The
    numbers that it gives to people follow no id."""

    def only(self, rows: np.ndarray, start: int = 0) -> "Counted":
        """Keep the flagged rows, which include all with repeats, and number them from `start`."""
        row = (start + rows.cumsum() - 1)[self.repeats["row"]]
        counts = self.counts[rows].set_axis(pd.RangeIndex(start, start + rows.sum()))
        return Counted(counts, self.repeats.assign(row=row))


def count_cells(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.DataFrame,
    labels: pd.DataFrame | None = None,
    labelled_stage: str | None = None,
    units: Sequence[str] = (),
) -> pd.DataFrame:
    """Build the counts table alone. The arguments are those of `count_applications`."""
    return count_applications(people, cells, outcomes, labels, labelled_stage, units).counts


def count_applications(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.DataFrame,
    labels: pd.DataFrame | None = None,
    labelled_stage: str | None = None,
    units: Sequence[str] = (),
) -> Counted:
    """Count frames that hold the same records in the same order.

    Args:
        people: Has `stratum`, `people` and the units, and may have `person`, `period` and
            `applied`.
        cells: Has a column of labels for each group.
        outcomes: Has a column for each stage.
        labels: Has `label` and `weight`. The `_w` measures are sums of `stood_for`, which may be
            negative in a small row, and the `_w2` ones are sums of its squares.
        labelled_stage: The stage that the labels are about.
        units: The names of the columns of units.
    """
    results = {stage: _codes(outcomes[stage], OUTCOMES) for stage in outcomes.columns}
    waiting = any((codes == OUTCOMES.index("pending")).any() for codes in results.values())
    keys = people.filter(jobs.job_columns(units)).assign(
        period=people["period"] if "period" in people else _constant("", len(people)),
        attempt=jobs.attempts(people),
        recency=jobs.ages(people) if waiting else np.int16(0),
        **dict(cells.items()),
    )
    slot, slots = _slots(keys)
    rows, size = len(slots["stratum"]), people["people"].to_numpy(dtype=float)
    person = people["person"].to_numpy(int) if "person" in people else np.zeros(0, int)
    again = applied_again(person)

    stages: list[pd.DataFrame] = []
    repeats: list[pd.DataFrame] = []
    for number, (stage, outcome) in enumerate(results.items()):
        records = StageRecords(slot, rows, outcome, None if (size == 1).all() else size)
        own_labels = labels if stage == labelled_stage else None
        sums = dict.fromkeys(MEASURES, np.zeros(rows)) | dict(_sums(records, own_labels))
        listed = again[np.isin(outcome[again], STAYING)]
        listed = listed[applied_again(person[listed])]
        who = pd.factorize(person[listed])[0] + sum(map(len, repeats))
        own = {"row": slot[listed], "person": who, "outcome": outcome[listed]}
        own |= _qualified(own_labels, listed)
        sums |= repeat_sums(own, rows)
        sums |= {name: sums[name] + sum(sums[one] for one in COUNTED[name]) for name in COUNTED}
        # Rounding removes the last bits, which depend on the order of the rows.
        sums = {name: total.round(7) + 0.0 for name, total in sums.items()}
        sums |= {name: sums[name].astype("int64") for name in (*OUTCOMES, "left_out", *LABELLED)}
        stages.append(pd.DataFrame({"stage": stage, **slots, **sums}))
        repeats.append(pd.DataFrame(own | {"row": own["row"] + number * rows}, copy=False))
    return Counted(*(pd.concat(parts, ignore_index=True) for parts in (stages, repeats)))


def count_breakdown(
    breakdown: pd.DataFrame,
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.DataFrame,
    labels: pd.DataFrame | None = None,
    labelled_stage: str | None = None,
    units: Sequence[str] = (),
) -> Counted:
    """Count everyone once for each column of `breakdown`, with its name and value in each row.

    They are `column` and `unit`. The rows of one column are a table of counts with the audit's own
    jobs and blocks, less the rows in which nobody came to the stage. The other arguments are those
    of `count_applications`.
    """
    parts, start = [], 0
    for name, values in breakdown.items():
        counted = count_applications(
            people.assign(unit=values), cells, outcomes, labels, labelled_stage, [*units, "unit"]
        )
        counts, repeats = counted.only(_anyone_came(counted.counts), start)
        parts.append((counts.assign(column=name), repeats))
        start += len(counts)
    return Counted(*(pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True)))


def needed_rows(counts: pd.DataFrame) -> np.ndarray:
    """Flag all but the rows of later stages to which nobody came, which are about half of them.

    The first stage has every job and cell, and a stage that nobody came to keeps one row.
    """
    stage, came = counts["stage"], _anyone_came(counts)
    stands_in = ~stage.duplicated() & ~stage.isin(stage[came].unique())
    return np.asarray(came | stage.isin(stage[:1]) | stands_in)


def applications_in(counts: pd.DataFrame) -> np.ndarray:
    """Count each application once, in its row at the first stage."""
    stage = counts["stage"]
    return np.asarray(counts[list(OUTCOMES)].sum(axis=1) * stage.isin(stage[:1]))


def _anyone_came(counts: pd.DataFrame) -> np.ndarray:
    came = counts.filter([name for name in (*OUTCOMES, "left_out") if name != "not_reached"])
    return np.asarray(came.to_numpy().any(axis=1))


def with_left_out(counts: pd.DataFrame, left_out: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Add rows at the first stage for those who were left out of jobs that the audit holds.

    Args:
        counts: The table of counts.
        left_out: Has the job's and the groups' columns, and a number `left_out`.
        taxonomy: A row with a label that no applicant has is passed over.
    """
    job, groups = ["stratum", *taxonomy.unit_names], list(taxonomy.groups)
    named = left_out[[*job, *groups]].astype(str).fillna("")
    held = left_out["left_out"][named[groups].isin(taxonomy.levels).all(axis=1)]
    if held.empty:
        return counts
    rows = held.groupby([named[name] for name in named]).sum().reset_index()
    hosts = counts.drop_duplicates(job).drop(columns=[*groups, "left_out"])
    hosts = hosts.assign(**{name: hosts[name] * 0 for name in MEASURES if name in hosts})
    return pd.concat([counts, hosts.merge(rows, on=job)[counts.columns]], ignore_index=True)


def _constant(value: object, length: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(length, np.int8), [value])


def _qualified(labels: pd.DataFrame | None, rows: np.ndarray) -> dict[str, np.ndarray]:
    if labels is None:
        return {"is_qualified": np.zeros(len(rows), bool), "qualified": np.zeros(len(rows))}
    own = labels.iloc[rows]
    stood = stood_for(own)["qualified"].to_numpy(float)
    return {"is_qualified": np.asarray(own["label"] == LABELS[0]), "qualified": stood}


def _slots(keys: pd.DataFrame) -> tuple[np.ndarray, dict[str, pd.Index]]:
    """Number the combinations of keys in order, and give each key's value in each combination."""
    timing = ("attempt", "recency")
    slot = combine(
        column.to_numpy() if name in timing else ordered_codes(column)
        for name, column in keys.items()
    )
    return slot, {
        name: pd.Index(column).astype(int if name in timing else str)
        for name, column in keys.iloc[examples(slot)].items()
    }


def _sums(records: StageRecords, labels: pd.DataFrame | None) -> Iterator[tuple[str, np.ndarray]]:
    """Give each outcome's and label's sum in every slot, at one stage."""
    yield from records.total().items()
    if labels is None:
        return
    label = _codes(labels["label"], LABELS)
    stood = {kind: amount.to_numpy(dtype=float) for kind, amount in stood_for(labels).items()}
    amounts = {f"{kind}_": amount for kind, amount in stood.items()}
    amounts[""] = labels["weight"].to_numpy(dtype=float)
    for code, kind in enumerate(LABELS[:2]):
        yield from records.decided(f"{kind}_{{}}", label == code)
    for kind, amount in amounts.items():
        yield from records.decided(f"{kind}{{}}_w", amount)
        yield from records.decided(f"{kind}{{}}_w2", amount**2)
    yield from records.decided("both_{}_w2", stood["qualified"] * stood["unqualified"])


def stood_for(labels: pd.DataFrame) -> pd.DataFrame:
    """Give how many qualified and unqualified people each record stands for.

    Labels that come with no estimates of their own stand for their weight, and are taken as true.
    """
    if STOOD_FOR[0] in labels:
        return labels[list(STOOD_FOR)]
    yes, no = (labels["weight"] * (labels["label"] == label) for label in LABELS[:2])
    return pd.DataFrame(dict(zip(STOOD_FOR, (yes, no, yes), strict=True)), copy=False)


def over_all_jobs(counts: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Sum the counts to a row for each stage and finest cell, from which a view is soon tallied."""
    keys = ["stage", *taxonomy.groups]
    return counts.groupby(keys, sort=False, as_index=False)[list(MEASURES)].sum()


def tally(
    counts: pd.DataFrame, taxonomy: Taxonomy, view: View, by: Sequence[str] = ("stage",)
) -> pd.DataFrame:
    """Sum the counts to every cell of a view, empty cells included, for each value of `by`.

    The empty view gives the totals. `applicants` is everyone who reached the stage.
    """
    block = combine([np.zeros(len(counts), int), *(pd.factorize(counts[name])[0] for name in by)])
    block = pd.factorize(block)[0]
    keys = counts[list(by)].iloc[np.unique(block, return_index=True)[1]]
    labels = {group: list(taxonomy.shown(group)) for group in view}
    shape = (len(keys), *map(len, labels.values()))
    row, cell = link(counts, taxonomy, view)
    cell = block[row] * prod(shape[1:]) + cell
    place, *codes = np.indices(shape).reshape(len(shape), -1)
    columns = {name: keys[name].array[place] for name in by}
    columns |= {g: pd.array(labels[g], "str")[at] for g, at in zip(view, codes, strict=True)}
    for name in MEASURES:
        values = counts[name].to_numpy()
        columns[name] = np.bincount(cell, values[row], len(place)).astype(values.dtype)
    return pd.DataFrame(columns | {"applicants": sum(columns[name] for name in OUTCOMES[:4])})


def _codes(column: pd.Series, names: Sequence[str]) -> np.ndarray:
    codes: np.ndarray = column.astype("category").cat.set_categories(names).cat.codes.to_numpy()
    if (codes < 0).any():
        raise ValueError(f"{column.name} holds a value outside {names}")
    return codes


def occupied_cells(counts: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """List the finest cells that hold anyone, in the taxonomy's order."""
    held = counts.loc[counts[list(OUTCOMES)].sum(axis=1) > 0, list(taxonomy.groups)]
    return held.drop_duplicates().sort_values(
        list(taxonomy.groups),
        key=lambda labels: pd.Index(taxonomy.levels[labels.name]).get_indexer(labels),
        ignore_index=True,
    )


def sum_to_cells(counts: pd.DataFrame, cells: pd.DataFrame, stage: str) -> pd.DataFrame:
    """Sum one stage's counts over strata, in the order of `cells`."""
    groups = list(cells.columns)
    summed = counts[counts["stage"] == stage].groupby(groups, as_index=False)[list(MEASURES)].sum()
    return cells.merge(summed, how="left", on=groups)[list(MEASURES)].fillna(0)
