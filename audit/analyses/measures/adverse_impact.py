"""The standard table: each cell against the reference, overall and in each unit."""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import Disparity
from audit.analyses.measures.artifacts import ADVERSE_IMPACT
from audit.cells import OVERALL, Taxonomy, View, cell_name, view_name
from audit.stats.four_fifths import is_below
from audit.stats.hypergeometric import fisher_p
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference, highest, is_sizeable
from audit.stats.search.contest import Entries
from audit.stats.two_rates import score_z
from audit.stats.within.ledger import Ledger
from audit.stats.within.subjects import Subjects

_DEVIATIONS: Final = 2


def standard_table(
    ledger: Ledger, in_units: Sequence[View], any_size_reference: bool
) -> pd.DataFrame:
    """Give a row for each stage, place and cell that had a decision there."""
    taxonomy = ledger.taxonomy
    overall, local = (Subjects(ledger, views) for views in (taxonomy.views, in_units))
    measured = (
        Entries(ledger, local if by else overall, stage, metric, by)
        for by in ([], *([name] for name in taxonomy.unit_names))
        for stage, metric in ledger.measures()
        if metric == "selection"
    )
    parts = [_against_the_reference(entries, any_size_reference) for entries in measured]
    keys = ["stage", "view", *taxonomy.groups, *taxonomy.unit_names]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    table = table.reindex(columns=[*keys, *ADVERSE_IMPACT.fixed_names[2:-2]])
    whole = dict.fromkeys(("reference_applicants", "reference_selected"), "Int64")
    kinds = dict.fromkeys([*keys, "reference"], "str") | {"below_four_fifths": "boolean"}
    return table.astype(kinds | whole)


def with_findings(
    table: pd.DataFrame, taxonomy: Taxonomy, findings: Sequence[Disparity]
) -> pd.DataFrame:
    """Name the finding that each low row is about, and flag the low rows that have none."""
    is_low = table["below_four_fifths"].fillna(False) & (table["z"] < -_DEVIATIONS)
    low, named = table[is_low], pd.Series(None, table.index, dtype="str")
    for found in reversed(findings):
        holds = [(low[name] == value) for name, value in found.cell.items()]
        # The finding's people are all of the row, or the row is a wider group that holds them.
        wider = [low[g].isna() | (low[g] == found.cell.get(g)) for g in taxonomy.groups]
        there = [low[name].isna() | (low[name] == value) for name, value in found.unit.items()]
        at_stage = low["stage"].isin([OVERALL, *found.stages]) | (found.stage == OVERALL)
        is_about = np.all([at_stage, *there], axis=0) & (np.all(holds, 0) | np.all(wider, 0))
        named[low.index[is_about]] = found.id
    return table.assign(finding=named, look_into=(is_low & named.isna()).astype(bool))


def _against_the_reference(entries: Entries, any_size: bool) -> pd.DataFrame:
    subjects, field, subject = entries.subjects, entries.field, entries.subject
    k, n = _counts(entries)
    eligible = can_be_reference(n, subjects.known[subject], any_size, field)
    eligible &= any_size | is_sizeable(n * eligible, field)
    is_declared = (subject == entries.references[field]) & (k > 0)
    top = highest(np.nan_to_num(divide(k, n)) + 2 * is_declared, n, eligible | is_declared, field)
    has_reference = (eligible | is_declared)[top] & (k[top] > 0)
    is_other = has_reference & (subject[top] != subject)
    their_k, their_n = k[top], n[top]

    rivals = np.full(len(entries.references), -1)
    rivals[field[has_reference]] = subject[top[has_reference]]
    within = entries.gaps_with(rivals)
    tests = {
        "z": score_z(k, n, their_k, their_n),
        "p": fisher_p(k, n, their_k, their_n),
        "shortfall": divide(their_k * n - k * their_n, n + their_n),
        **{"within_jobs_ratio": within.ratio, "within_jobs_z": within.z},
        "within_jobs_shortfall": np.where(within.compared > 0, within.shortfall, np.nan),
    }
    names = np.array([cell_name(cell.values()) for cell in subjects.cells], object)
    reference = {
        "reference": names[subject[top]],
        **{"reference_applicants": their_n, "reference_selected": their_k},
        "ratio": divide(k * their_n, their_k * n),
        "below_four_fifths": pd.arrays.BooleanArray(
            is_below(k, n, their_k, their_n), ~subjects.known[subject]
        ),
    }
    table = pd.DataFrame(dict(_keys(entries)) | {"applicants": n, "selected": k})
    table = table.assign(rate=divide(k, n)).join(
        [pd.DataFrame(reference)[has_reference], pd.DataFrame(tests)[is_other]]
    )
    return table[n > 0]


def _counts(entries: Entries) -> tuple[np.ndarray, np.ndarray]:
    """From application to hire, those who got through the last stage or were rejected at any."""
    trials = entries.trials[0]
    is_last = trials.stage == len(entries.ledger.stages) - 1
    passed = trials.sums.selected * (is_last | (entries.stage != OVERALL))
    k, rejected = (
        entries.totals(trials, x).round().astype(int) for x in (passed, trials.sums.rejected)
    )
    return k, k + rejected


def _keys(entries: Entries) -> Iterator[tuple[str, object]]:
    subjects, ledger, subject = entries.subjects, entries.ledger, entries.subject
    yield "stage", entries.stage
    yield "view", np.array([view_name(view) for view in subjects.views])[subjects.view[subject]]
    labels = pd.DataFrame(subjects.cells, columns=list(ledger.taxonomy.groups), dtype="str")
    yield from ((group, column.array[subject]) for group, column in labels.items())
    places = ledger.values(entries.by, entries.place_of_row)
    yield from ((name, values[entries.place]) for name, values in places.items())
