"""Small changes to an audit's records, each of which leaves records that could be real."""

import numpy as np
import pandas as pd

from benchmarks.disclosure.facts import ADDED, OPPOSITE, RARE_LABEL, SIZE


def differing(audit, fact, way, random):
    """Change the fact: up if `way` is 1, down if it is -1, and either way if it is 0."""
    if fact.kind == RARE_LABEL:
        return audit.rows.replace({"race": {fact.cell["race"]: "Another answer"}})
    if fact.kind == ADDED:
        return _flipped(audit.rows, audit.rows.index[-1:], fact.stage, audit.stages, random)
    value = fact.value(audit.rows)
    for _ in range(20):
        change = changed if random.random() < 0.7 else _joined
        change = _renamed if "recruiter" in fact.cell and change is _joined else change
        rows = change(audit.rows, fact, audit, random)
        if (step := fact.value(rows) - value) and step * way >= 0:
            break
    return rows


def changed(rows, fact, audit, random):
    """Change someone in the fact's cell. Rare outcomes and small cells get their turn too."""
    outcomes = [*OPPOSITE, *["pending"] * (random.random() < 0.5)]
    inside = rows[fact.rows(rows) & rows[fact.stage].isin(outcomes)]
    if inside.empty:
        return rows
    for name in [*audit.groups * (random.random() < 0.5), fact.stage, "person"]:
        inside = inside[inside[name] == random.choice(inside[name].unique())]
    one = inside.iloc[[random.integers(len(inside))]]
    odds = np.array(
        [for_size if fact.kind == SIZE else usual for usual, for_size in _ODDS.values()]
    )
    move = list(_ODDS)[random.choice(len(odds), p=odds / odds.sum())]
    return move(rows, one, fact, audit, random)


def _reversed(rows, one, fact, audit, random):
    return _flipped(rows, one.index, fact.stage, audit.stages, random)


def _left_waiting(rows, one, fact, audit, random):
    """The first person to be left waiting adds a measure to findings, so that is seldom of use."""
    if fact.kind != SIZE and not (audit.rows[fact.stage] == "pending").any():
        return _removed(rows, one, fact, audit, random)
    rows, later = rows.copy(), audit.stages[audit.stages.index(fact.stage) + 1 :]
    rows.loc[one.index, [fact.stage, *later]] = ["pending", *["not_reached"] * len(later)]
    return rows


def _copied(rows, one, fact, audit, random):
    people = rows["person"].max() + 1 + np.arange(random.choice([1, 1, 1, 2, 4]))
    rows = pd.concat([rows, *(one.assign(person=person) for person in people)], ignore_index=True)
    return rows if random.random() < 0.7 else _reversed(rows, rows[-1:], fact, audit, random)


def _reapplied(rows, one, fact, audit, random):
    """Where people apply more than once, repeat an application, or make it another person's."""
    if audit.rows["person"].is_unique:
        return _copied(rows, one, fact, audit, random)
    if random.random() < 0.5:
        return pd.concat([rows, one], ignore_index=True)
    same = [*audit.groups, *rows.columns.intersection(["site", "label"])]
    rows, people = rows.copy(), rows.merge(one[same])["person"]
    rows.loc[one.index, "person"] = random.choice([*people.unique(), rows["person"].max() + 1])
    return rows


def _relabelled(rows, one, fact, audit, random):
    """Where there are labels, give them the other one. No rate of passing changes."""
    if "label" not in rows:
        return _reversed(rows, one, fact, audit, random)
    rows, is_qualified = rows.copy(), one["label"].iloc[0] == "qualified"
    theirs = rows["person"] == one["person"].iloc[0]
    rows.loc[theirs, "label"] = "unqualified" if is_qualified else "qualified"
    return rows


def _removed(rows, one, fact, audit, random):
    others = rows[rows["person"] != one["person"].iloc[0]].reset_index(drop=True)
    return rows if others.empty else others


def _moved(rows, one, fact, audit, random):
    """Give them another site, label or answer."""
    names = [*fact.cell] or audit.groups
    name = names[-1] if random.random() < 0.5 else random.choice(names)
    rows, theirs = rows.copy(), rows["person"] == one["person"].iloc[0]
    columns = _job(rows) if name == "site" else [name]
    others = rows.index[rows[name] != one[name].iloc[0]]
    if len(others):
        rows.loc[theirs, columns] = rows.loc[random.choice(others), columns].to_numpy()
    return rows


def _transferred(rows, one, fact, audit, random):
    """Where there are several jobs, put them in another. No band changes, but a verdict can."""
    if "site" not in rows:
        return _swapped(rows, one, fact, audit, random)
    rows = rows.copy()
    job = rows.loc[random.choice(rows.index), _job(rows)]
    is_near = job["site"] == one["site"].iloc[0]
    theirs = one.index if is_near else rows["person"] == one["person"].iloc[0]
    rows.loc[theirs, _job(rows)] = job.to_numpy()
    return rows


def _joined(rows, fact, audit, random):
    """Bring in someone who is outside the fact's cell by only its last site, label or answer."""
    *wider, name = fact.cell
    inside = fact.rows(rows)
    near = fact._replace(cell={key: fact.cell[key] for key in wider}).rows(rows) & ~inside
    near &= rows[fact.stage].isin([fact.outcome] if fact.outcome else OPPOSITE)
    if not near.any():
        return rows
    rows, theirs = rows.copy(), rows["person"] == random.choice(rows["person"][near])
    columns = _job(rows) if name == "site" else [name]
    rows.loc[theirs, columns] = rows.loc[random.choice(rows.index[inside]), columns].to_numpy()
    return rows


def _renamed(rows, fact, audit, random):
    """Let the fact's recruiter and another change places."""
    own, other = fact.cell["recruiter"], random.choice(rows["recruiter"].unique())
    return rows.replace({"recruiter": {own: other, other: own}})


def _swapped(rows, one, fact, audit, random):
    """Most figures stay as they are if the two differ in a single answer, or only in their site."""
    one, results = one.iloc[0], [*audit.stages, *rows.columns.intersection(["label"])]
    names = [*audit.groups, *rows.columns.intersection(["site"])]
    apart = (rows[names] != one[names]).sum(axis=1) + random.random(len(rows)) * 1.2
    others = apart[(rows[fact.stage] != one[fact.stage]) & ~fact.rows(rows)]
    if others.empty:
        return rows
    rows, pair = rows.copy(), [one.name, others.idxmin()]
    rows.loc[pair, results] = rows.loc[pair[::-1], results].to_numpy()
    return rows


def _job(rows):
    return [name for name in ("site", "stratum", "period") if name in rows]


def _flipped(rows, at, stage, stages, random):
    rows, later = rows.copy(), stages[stages.index(stage) + 1 :]
    outcome = rows.loc[at, stage] = OPPOSITE.get(rows.loc[at[0], stage], "selected")
    rows.loc[at, later] = "not_reached"
    if outcome == "selected" and later:
        rows.loc[at, later[0]] = random.choice(["rejected", "withdrew"])
    return rows


# How often each change is made: usually, and where the fact is a group's size.
_ODDS = {
    _reversed: (5, 0),
    _left_waiting: (1, 3),
    _copied: (3, 2),
    _reapplied: (3, 2),
    _relabelled: (3, 1),
    _removed: (4, 4),
    _moved: (1, 3),
    _transferred: (3, 0),
    _swapped: (2, 1),
}
