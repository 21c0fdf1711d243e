"""Where two tables of counts differ by only a few people, and the table that hides those few."""

from collections.abc import Callable, Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import MISSING, Taxonomy
from audit.stats.counts import DECIDED_WEIGHTS, LABELLED, MEASURES, PRODUCTS, WEIGHTED
from audit.stats.proportions import METRICS

# Each kind of record has a rate of its own, so many changes of one kind cannot cover a few of
# another. These are the counts that show who has changed.
_KINDS: Final = {
    "decisions": METRICS["selection"],
    "waiting": ("pending",),
    "labels": METRICS["false_negative"],
}
HELD_BACK: Final = tuple(f"{kind}_{way}" for kind in _KINDS for way in ("came", "went"))
"""In a carried table, the people who have joined a row's counts, or left them, and are not shown.
Someone whose outcome was corrected has done both."""

# If the cells that cannot be placed in today's jobs hold this share, no job is told apart.
_MOST_UNPLACED: Final = 0.1

type Flagging = Callable[[pd.DataFrame], np.ndarray]


class Correction:
    """Today's counts beside earlier ones. A part is a finest cell at a stage, and is further split
    by each of `places`, which flag some rows."""

    def __init__(
        self,
        now: tuple[pd.DataFrame, Taxonomy],
        then: tuple[pd.DataFrame, Taxonomy],
        smallest: int,
        places: Sequence[Flagging] = (),
    ) -> None:
        (self._now, taxonomy), (old, old_taxonomy) = now, then
        old = _with_todays_stages(old, self._now)
        named = ["stratum", "period", *taxonomy.unit_names, *taxonomy.groups]
        used = [key for key in named if (self._now[key] != "").any()]
        shared = [key for key in used if key in old and old[key].isin(self._now[key]).any()]
        if taxonomy.every != old_taxonomy.every:
            shared = [key for key in shared if key != "period"]
        self._unshared = [key for key in used if key not in shared]
        self._rows = rows = pd.concat(
            [self._now, _as_today(old, self._now, self._unshared, taxonomy)], ignore_index=True
        )
        self._is_now = np.arange(len(rows)) < len(self._now)
        groups = [group for group in taxonomy.groups if group in shared]
        is_apart = not groups or _are_apart(self._now, old, taxonomy.every == old_taxonomy.every)
        flags = [pd.Series(place(rows)) for place in places if not self._unshared]
        part = rows.groupby(["stage", *groups, *flags], sort=False).ngroup().to_numpy()
        slot = rows.groupby(["stage", *shared], sort=False).ngroup().to_numpy()
        first = np.unique(slot, return_index=True)[1]

        self._held: dict[str, np.ndarray] = {}
        self._flows: dict[str, np.ndarray] = {}
        for kind, outcomes in _KINDS.items():
            names = [f"{o}_people" if f"{o}_people" in old else o for o in outcomes]
            amounts = rows[[n if n in rows else o for n, o in zip(names, outcomes, strict=True)]]
            signed = amounts.to_numpy(float).T * np.where(self._is_now, 1, -1)
            change = np.array([np.bincount(slot, each) for each in signed]).round(5)
            flows = np.zeros((2, len(rows)))
            flows[:, first] = change.clip(min=0).sum(axis=0), (-change).clip(min=0).sum(axis=0)
            # One person can both leave a count and join another, so the larger flow is taken.
            changed = np.max([np.bincount(part, flow) for flow in flows], axis=0)[part]
            held = (changed <= smallest - 0.99) & self._in_both(kind) & (not is_apart)
            # Where nobody changed, only today's rows can be placed in today's jobs.
            self._held[kind] = held = held & ((changed > 0) | (not self._unshared))
            self._flows |= {f"{kind}_came": flows[0] * held, f"{kind}_went": flows[1] * held}

    @property
    def is_slight(self) -> bool:
        """Whether any part differs, and by fewer people than the threshold."""
        return any(flow.any() for flow in self._flows.values())

    def carried(self) -> pd.DataFrame:
        """Give today's counts, but the earlier ones in each part where few people have changed.

        Unchanged parts keep theirs too, as a sample's weights depend on everyone's outcomes.
        """
        if not self.is_slight:
            return self._now
        keys = self._rows.drop(columns=list(MEASURES))
        kept = pd.DataFrame(
            {n: self._rows[n] * (self._held[_kind(n)] != self._is_now) for n in MEASURES}
            | self._flows
        )
        size = kept[list(METRICS["advancement"])].sum(axis=1)
        if size[~self._is_now].sum() > _MOST_UNPLACED * size.sum():
            blank = {key: "" for key in self._unshared if key in ("stratum", "period")}
            keys = keys.drop(columns=self._unshared).assign(**blank)
        table = pd.concat([keys, kept], axis=1)[self._is_now | kept.any(axis=1)]
        return table.groupby(list(keys), sort=False, as_index=False).sum()

    def _in_both(self, kind: str) -> np.ndarray:
        """Flag the rows of stages that both tables have and, for labels, have labelled."""
        rows = self._rows
        has_any = rows[list(LABELLED)].any(axis=1).to_numpy() | (kind != "labels")
        now, then = (set(rows["stage"][has_any & side]) for side in (self._is_now, ~self._is_now))
        return np.asarray(rows["stage"].isin(now & then))


def _kind(measure: str) -> str:
    if measure in (*WEIGHTED, *DECIDED_WEIGHTS, *PRODUCTS):
        return "labels"
    if "qualified" in measure or "corrected" in measure:
        return "labels"
    return "waiting" if "pending" in measure else "decisions"


def _are_apart(now: pd.DataFrame, old: pd.DataFrame, same_length: bool) -> bool:
    """Whether two audits are of different periods, and so share no application."""
    digits = None if same_length else len("YYYY")
    ours, theirs = (
        {start[:digits] for start in table["period"].unique() if start} if "period" in table else ()
        for table in (now, old)
    )
    return bool(ours and theirs and set(ours).isdisjoint(theirs))


def _with_todays_stages(old: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    """A stage that has been renamed is known by its place."""
    stages, old_stages = (list(table["stage"].unique()) for table in (now, old))
    pairs = zip(old_stages, stages, strict=True) if len(stages) == len(old_stages) else ()
    renamed = {was: name for was, name in pairs if was not in stages and name not in old_stages}
    old = old.assign(stage=old["stage"].replace(renamed))
    return old[old["stage"].isin(stages)]


def _as_today(
    old: pd.DataFrame, now: pd.DataFrame, unshared: list[str], taxonomy: Taxonomy
) -> pd.DataFrame:
    """Give an earlier table today's columns. The first release took each row for a person."""
    sums = {
        "decided_people": METRICS["selection"],
        "qualified_people": METRICS["false_negative"],
    }

    def measure(name: str) -> pd.Series:
        weighted = "_w" if _kind(name) == "labels" else ""
        plain = name.replace("corrected", "qualified").replace("_people", weighted)
        parts = [name] if name in old else sums.get(name, [plain])
        return old.reindex(columns=list(parts), fill_value=0).sum(axis=1)

    def key(name: str) -> pd.Series | str | int:
        if pd.api.types.is_numeric_dtype(now[name]):
            return old[name].astype(now[name].dtype) if name in old else now[name].min()
        if name in old and name not in unshared and (now[name] != "").any():
            return old[name]
        return MISSING if name in taxonomy.groups else ""

    return pd.DataFrame({n: measure(n) if n in MEASURES else key(n) for n in now}, old.index)
