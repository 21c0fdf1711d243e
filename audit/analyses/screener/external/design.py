"""Lay out the rows to be scored, and the key that ties them to the applications."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.screener.external.key import (
    FORMAT_VERSION,
    ProbedScenario,
    ProbeKey,
    Swapped,
    Tokens,
    changes_of,
    export_digest,
    neutral_of,
    probed_scenarios,
)
from audit.analyses.screener.model.applications import DecidedApplications, neutral_record, typed
from audit.analyses.screener.model.features import kind_of
from audit.analyses.screener.model.removal import MOST_VALUES
from audit.analyses.screener.model.sampling import FEWEST_IN_BATCH, draw_within
from audit.analyses.screener.swaps.edits import edited, pattern_of
from audit.config.model import AuditConfig
from audit.config.swaps import Arm, Swap
from audit.errors import AuditError
from audit.masking.texts import Marked
from audit.stats.rate_rows import records

_FEWEST_REPEATS, _MOST_REPEATS = 50, 500
_FILES: Final = 20
_FEWEST_IN_FILE, _MOST_IN_FILE = 500, 5000


@dataclass(frozen=True)
class StandIns:
    lenders: pd.DataFrame
    """For each set of values, the place of the application that lends each feature, or -1."""

    shares: np.ndarray
    is_sample: bool = False
    given: dict[str, str] = field(default_factory=dict)
    """The config's own values, for features that nobody lends."""

    def taken_from(self, features: pd.DataFrame) -> list[dict[str, str | None]]:
        return [
            {
                name: features.at[place, name] if place >= 0 else self.given.get(name) or None
                for name, place in places.items()
            }
            for places in records(self.lenders)
        ]


def neutral_stand_in(
    raw: pd.DataFrame, features: pd.DataFrame, neutral: pd.DataFrame, given: dict[str, str]
) -> StandIns:
    def lender(name: str) -> int:
        if name in given or kind_of(features[name]) == "text":
            return -1
        holders = features[name].isin(neutral[name].tolist()).to_numpy()
        spellings = raw[name].reset_index(drop=True)[holders].dropna()
        return int(spellings.idxmin()) if len(spellings) else -1

    return StandIns(pd.DataFrame([{name: lender(name) for name in raw}]), np.ones(1), given=given)


def pool_stand_ins(decided: DecidedApplications, removed: list[str]) -> StandIns:
    """Give every set of values that the pool has, or else a few that span its pass rates."""
    order = np.argsort(decided.records["key"].to_numpy())
    pool = decided.raw[removed].iloc[order]
    which = pool.groupby(removed, dropna=False, sort=False).ngroup().to_numpy()
    _, first, counts = np.unique(which, return_index=True, return_counts=True)
    lenders = pd.DataFrame(dict.fromkeys(removed, order[first]))
    if len(first) <= MOST_VALUES:
        return StandIns(lenders, counts / counts.sum())
    ranked = np.argsort(np.bincount(which, decided.records["passed"].iloc[order]) / counts)
    points = (np.arange(MOST_VALUES) + 0.5) / MOST_VALUES * counts.sum()
    chosen, times = np.unique(
        ranked[np.searchsorted(counts[ranked].cumsum(), points)], return_counts=True
    )
    return StandIns(lenders.iloc[chosen], times / MOST_VALUES, is_sample=True)


@dataclass(frozen=True)
class Probes:
    key: ProbeKey
    rows: pd.DataFrame
    """The features to be scored, indexed by token."""

    masked: dict[str, int]
    """For each feature, how many of the applications have a stand-in for a personal detail."""


type Marker = Callable[[pd.DataFrame], pd.DataFrame]
"""Gives features, indexed by place among the decided, with `Marked` for each text to be masked."""


def design_probes(
    config: AuditConfig,
    decided: DecidedApplications,
    cells: pd.DataFrame,
    most_rows: int,
    mark: Marker,
) -> Probes:
    """`cells` has the decided applications' groups, which only guide a sample."""
    settings = config.screener
    assert settings
    stand_ins = _stand_ins(config, decided)
    versions = 1 + sum(len(each.shares) for each in stand_ins.values()) + len(settings.arms)
    stands_for = _sample(config, decided, cells, versions, most_rows)
    drawn = np.flatnonzero(stands_for)
    drawn = drawn[np.argsort(decided.records["key"].to_numpy()[drawn])]
    # An ablation lends one application's values to the others, and it may not be in the sample.
    lenders = [place for each in stand_ins.values() for place in each.lenders.to_numpy().flat]
    needed = np.union1d(drawn, [place for place in lenders if place >= 0]).astype(int)
    marked = mark(decided.raw.reset_index(drop=True).iloc[needed])
    safe, marked = _as_sent(marked), marked.loc[drawn].reset_index(drop=True)
    raw = safe.loc[drawn].reset_index(drop=True)
    person = decided.records["person"].to_numpy()[drawn]
    ablated = [
        raw.assign(**values).astype("str")
        for each in stand_ins.values()
        for values in each.taken_from(safe)
    ]
    swapped = [
        edited(_to_swap(raw, marked, settings.swaps, arm), person, settings.swaps, arm)
        for arm in settings.arms
    ]
    has_stand_ins = marked.map(lambda value: isinstance(value, Marked) and bool(value.spans))
    repeated = raw.iloc[:: len(raw) // _repeats(len(raw))].head(_repeats(len(raw)))
    rows, (originals, *others) = _give_tokens([raw, *ablated, *swapped], len(raw))
    repeated_rows, (repeats,) = _give_tokens([repeated], len(raw))
    rows, tokens = pd.concat([rows, repeated_rows]), iter(others)
    key = ProbeKey(
        format_version=FORMAT_VERSION,
        columns=settings.columns,
        export_sha256=export_digest(decided),
        rows_a_file=int(np.clip(-(-len(rows) // _FILES), _FEWEST_IN_FILE, _MOST_IN_FILE)),
        ids=decided.ids.iloc[drawn].tolist(),
        stands_for=stands_for[drawn].tolist(),
        masked=has_stand_ins.any(axis=1).tolist(),
        originals=originals,
        repeats=repeats,
        ablations=[
            ProbedScenario(
                removed=list(removed),
                neutral=neutral_of(settings, list(removed)),
                shares=each.shares.tolist(),
                is_sample=each.is_sample,
                tokens=[next(tokens) for _ in each.shares],
            )
            for removed, each in stand_ins.items()
        ],
        swapped=[
            Swapped(changes=changes_of(settings, arm), tokens=next(tokens)) for arm in settings.arms
        ],
    )
    return Probes(key, rows, has_stand_ins.sum().to_dict())


def _as_sent(marked: pd.DataFrame) -> pd.DataFrame:
    sent = marked.map(lambda value: value.with_stand_ins() if isinstance(value, Marked) else value)
    return sent.astype("str")


def _to_swap(
    sent: pd.DataFrame, marked: pd.DataFrame, swaps: Mapping[str, Swap], arm: Arm
) -> pd.DataFrame:
    """Put back the words that this arm replaces, since a name among them has a stand-in by now."""
    for swap in (swaps[name] for name in arm if swaps[name].replace):
        words = pattern_of(swap)
        spared = [v.sparing(words) if isinstance(v, Marked) else v for v in marked[swap.column]]
        marked = marked.assign(**{swap.column: pd.Series(spared, dtype=object)})
        sent = sent.assign(**_as_sent(marked[[swap.column]]))
    return sent


def _stand_ins(
    config: AuditConfig, decided: DecidedApplications
) -> dict[tuple[str, ...], StandIns]:
    settings = config.screener
    assert settings
    # Typing also finds now, before anything is paid for, what would stop the run.
    features = typed(config, decided.raw, {})
    neutral = neutral_record(settings, features)
    removals = (sorted(settings.scenarios[name]) for name in probed_scenarios(settings))
    return {
        tuple(removed): neutral_stand_in(decided.raw[removed], features, neutral, settings.neutral)
        if settings.removal == "neutral"
        else pool_stand_ins(decided, removed)
        for removed in removals
    }


def _sample(
    config: AuditConfig,
    decided: DecidedApplications,
    cells: pd.DataFrame,
    versions: int,
    most_rows: int,
) -> np.ndarray:
    settings, stage, everyone = config.screener, config.screened_stage, len(decided.ids)
    assert settings
    assert stage

    def rows_for(applications: int) -> int:
        return applications * versions + _repeats(applications)

    if rows_for(everyone) <= most_rows:
        return np.ones(everyone, dtype=int)
    by = cells.reset_index(drop=True).assign(**{"+passed": decided.records["passed"]})
    batches = by.groupby(list(by.columns), observed=True).ngroup().to_numpy()
    least, reason = np.bincount(batches).clip(max=FEWEST_IN_BATCH).sum(), "a sample of every cell"
    if stage.top or settings.removal == "refit":
        least, reason = everyone, "ranking everyone" if stage.top else "a refit to everyone"
    if rows_for(least) > most_rows:
        raise AuditError(
            f"The budget is {most_rows:,} rows, and {reason} takes up to {rows_for(least):,}. "
            "Raise --budget, or use fewer proxies and swaps."
        )
    most = max(least, (most_rows - _repeats(most_rows // versions)) // versions)
    return draw_within(batches, decided.records["key"].to_numpy(), most)


def _repeats(applications: int) -> int:
    return min(applications, max(_FEWEST_REPEATS, applications // 20), _MOST_REPEATS)


def _give_tokens(versions: list[pd.DataFrame], size: int) -> tuple[pd.DataFrame, list[Tokens]]:
    """Send each distinct version of an application once. The frames are indexed by application."""
    stacked = pd.concat(versions)
    by = [stacked.index, *(stacked[name].array for name in stacked)]
    which = stacked.groupby(by, dropna=False, sort=False).ngroup().to_numpy()
    first = np.unique(which, return_index=True)[1]
    # Not from the seed, which an archive gives away. The letter keeps it text in a spreadsheet.
    tokens = np.array([f"t{secrets.token_hex(8)}" for _ in first], dtype=object)
    table = np.full((len(versions), size), None, dtype=object)
    version = np.repeat(np.arange(len(versions)), [len(each) for each in versions])
    table[version, stacked.index] = tokens[which]
    return stacked.iloc[first].set_axis(tokens), table.tolist()
