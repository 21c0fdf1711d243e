"""Count applications once, by stage, place, time and finest cell, and sum them to any view."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View
from audit.stats.membership import link
from audit.stats.persons import PERSON_MEASURES, person_sums
from audit.stats.records import OUTCOMES as OUTCOMES
from audit.stats.records import StageRecords, renumber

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
MEASURES: Final = (*OUTCOMES, *LABELLED, *WEIGHTED, *DECIDED_WEIGHTS, *PRODUCTS, *PERSON_MEASURES)
# Days before the last application. Those in one band have waited about as long for an answer.
_RECENCY: Final = np.array([0, 7, 14, 21, 28, 42, 56, 91, 182, 365])


def count_cells(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.DataFrame,
    labels: pd.DataFrame | None = None,
    labelled_stage: str | None = None,
    units: Sequence[str] = (),
) -> pd.DataFrame:
    """Build the counts table from frames that hold the same records in the same order.

    `people` has `stratum`, `people` and the `units`, and may have `person`, `period` and `applied`.
    `cells` has a column a group, `outcomes` one a stage, and `labels` has `label` and `weight`.
    Every measure in the result adds up over rows: `_w` columns are sums of `stood_for`, which may
    be negative in a small row, and `_w2` sums of its squares.
    """
    results = {stage: _codes(outcomes[stage], OUTCOMES) for stage in outcomes.columns}
    waiting = any((codes == OUTCOMES.index("pending")).any() for codes in results.values())
    keys = {name: people[name] for name in ("stratum", *units)}
    keys["period"] = people["period"] if "period" in people else _constant("", people)
    keys["recency"] = _recency(people) if waiting else _constant(0, people)
    slot, slots = _slots(keys | dict(cells.items()))
    size = people["people"].to_numpy(dtype=float)
    person = people["person"].to_numpy(int) if "person" in people else None

    stages = []
    for stage, outcome in results.items():
        records = StageRecords(slot, outcome, None if (size == 1).all() else size)
        sums = dict.fromkeys(MEASURES, np.zeros(len(slots["stratum"])))
        measured = _sums(records, person, labels if stage == labelled_stage else None)
        # Rounding removes the last bits, which depend on the order of the rows.
        sums |= {name: total.round(7) + 0.0 for name, total in measured}
        sums |= {name: sums[name].astype("int64") for name in (*OUTCOMES, *LABELLED)}
        stages.append(pd.DataFrame({"stage": stage, **slots, **sums}))
    return pd.concat(stages, ignore_index=True)


def _constant(value: object, people: pd.DataFrame) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(np.zeros(len(people), np.int8), [value]))


def _recency(people: pd.DataFrame) -> pd.Series:
    if "applied" not in people:
        return _constant(0, people)
    days = (people["applied"].max() - people["applied"]).dt.days.fillna(0)
    return pd.Series(_RECENCY[np.searchsorted(_RECENCY, days, side="right") - 1], people.index)


def _slots(keys: dict[str, pd.Series]) -> tuple[np.ndarray, dict[str, pd.Index]]:
    """Number the combinations of keys in order, and give each key's value in each combination."""
    slot = combine(map(ordered_codes, keys.values()))
    example = examples(slot)
    values = {name: pd.Index(column.iloc[example]) for name, column in keys.items()}
    return slot, {
        name: own.astype(int if name == "recency" else str) for name, own in values.items()
    }


def examples(numbers: np.ndarray) -> np.ndarray:
    """Give a position at which each number, from 0, is held."""
    positions = np.zeros(numbers.max(initial=-1) + 1, int)
    positions[numbers] = np.arange(len(numbers))
    return positions


def ordered_codes(column: pd.Series) -> np.ndarray:
    """Give small numbers that sort as the column's values do."""
    if column.dtype == "category":
        return np.asarray(column.array.codes)
    return np.asarray(pd.factorize(column, sort=True)[0])


def combine(columns: Iterable[np.ndarray]) -> np.ndarray:
    """Number the distinct rows of some columns of codes, from 0 and in sorted order."""
    first, *others = columns
    combined = renumber(first)
    span = int(combined.max(initial=0)) + 1
    for codes in others:
        if top := int(codes.max(initial=0)):
            if span * (top + 1) > len(combined):
                combined = renumber(combined)
                span = int(combined.max()) + 1
            combined *= top + 1
            combined += codes
            span *= top + 1
    return renumber(combined)


def _sums(
    records: StageRecords, person: np.ndarray | None, labels: pd.DataFrame | None
) -> Iterator[tuple[str, np.ndarray]]:
    """Give each measure's sum in every slot, at one stage."""
    yield from records.total().items()
    labelled = None
    if labels is not None:
        label = _codes(labels["label"], LABELS)
        stood = {kind: amount.to_numpy(dtype=float) for kind, amount in stood_for(labels).items()}
        labelled = stood | {"is_qualified": label == 0}
        amounts = {f"{kind}_": amount for kind, amount in stood.items()}
        amounts[""] = labels["weight"].to_numpy(dtype=float)
        for code, kind in enumerate(LABELS[:2]):
            yield from records.decided(f"{kind}_{{}}", label == code)
        for kind, amount in amounts.items():
            yield from records.decided(f"{kind}{{}}_w", amount)
            yield from records.decided(f"{kind}{{}}_w2", amount**2)
        yield from records.decided("both_{}_w2", stood["qualified"] * stood["unqualified"])
    yield from person_sums(records, person, labelled)


def stood_for(labels: pd.DataFrame) -> pd.DataFrame:
    """Give how many qualified and unqualified people each record stands for.

    Labels that come with no estimates of their own stand for their weight, and are taken as true.
    """
    if STOOD_FOR[0] in labels:
        return labels[list(STOOD_FOR)]
    yes, no = (labels["weight"] * (labels["label"] == label) for label in LABELS[:2])
    return pd.DataFrame(dict(zip(STOOD_FOR, (yes, no, yes), strict=True)), copy=False)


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
