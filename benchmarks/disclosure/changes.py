"""Small changes to an audit's records, each of which leaves records that could be real."""

import pandas as pd

from benchmarks.disclosure.facts import ADDED, OPPOSITE, RARE_LABEL, SIZE


def differing(audit, fact, random):
    if fact.kind == RARE_LABEL:
        return audit.rows.replace({"race": {fact.cell["race"]: "Another answer"}})
    if fact.kind == ADDED:
        return _flipped(audit.rows, audit.rows.index[-1:], fact.stage, audit.stages, random)
    for _ in range(20):
        change = changed if random.random() < 0.7 else _joined
        rows = change(audit.rows, fact, audit, random)
        if fact.value(rows) != fact.value(audit.rows):
            break
    return rows


def changed(rows, fact, audit, random):
    """Take someone in the fact's cell. Reverse their decision, copy or remove them, give them
    another site, label or answer, or swap their results with those of someone like them."""
    outcomes = [*OPPOSITE, *["pending"] * (random.random() < 0.5)]
    inside = rows[fact.rows(rows) & rows[fact.stage].isin(outcomes)]
    if inside.empty:
        return rows
    inside = inside[inside[fact.stage] == random.choice(inside[fact.stage].unique())]
    one = inside.iloc[[random.integers(len(inside))]]
    odds = [0, 0.2, 0.2, 0.3, 0.3] if fact.kind == SIZE else [0.25, 0.3, 0.25, 0.05, 0.15]
    if (move := random.choice(5, p=odds)) == 4:
        return _swapped(rows, one.iloc[0], fact, audit, random)
    if move == 0:
        return _flipped(rows, one.index, fact.stage, audit.stages, random)
    if move == 3:
        name = [*fact.cell][-1] if fact.cell else audit.groups[-1]
        rows, theirs = rows.copy(), rows["person"] == one["person"].iloc[0]
        other = rows.iloc[random.integers(len(rows))]
        columns = ["site", "stratum", "period"] if name == "site" else [name]
        rows.loc[theirs, columns] = other[columns].to_numpy()
        return rows
    if move == 1 or rows["person"].nunique() == 1:
        return pd.concat([rows, one.assign(person=rows["person"].max() + 1)], ignore_index=True)
    return rows[rows["person"] != one["person"].iloc[0]].reset_index(drop=True)


def _joined(rows, fact, audit, random):
    """Bring in someone who is outside the fact's cell by only its last site, label or answer."""
    *wider, name = fact.cell
    inside = fact.rows(rows)
    near = fact._replace(cell={key: fact.cell[key] for key in wider}).rows(rows) & ~inside
    near &= rows[fact.stage].isin([fact.outcome] if fact.outcome else OPPOSITE)
    if not near.any():
        return rows
    rows, theirs = rows.copy(), rows["person"] == random.choice(rows["person"][near])
    columns = ["site", "stratum", "period"] if name == "site" else [name]
    rows.loc[theirs, columns] = rows.loc[random.choice(rows.index[inside]), columns].to_numpy()
    return rows


def _swapped(rows, one, fact, audit, random):
    """Most figures stay as they are if the two differ in a single answer, or only in their site."""
    results = [*audit.stages, *rows.columns.intersection(["label"])]
    names = [*audit.groups, *rows.columns.intersection(["site"])]
    apart = (rows[names] != one[names]).sum(axis=1) + random.random(len(rows)) * 1.2
    others = apart[(rows[fact.stage] != one[fact.stage]) & ~fact.rows(rows)]
    if others.empty:
        return rows
    rows, pair = rows.copy(), [one.name, others.idxmin()]
    rows.loc[pair, results] = rows.loc[pair[::-1], results].to_numpy()
    return rows


def _flipped(rows, at, stage, stages, random):
    rows, later = rows.copy(), stages[stages.index(stage) + 1 :]
    outcome = rows.loc[at, stage] = OPPOSITE.get(rows.loc[at[0], stage], "selected")
    rows.loc[at, later] = "not_reached"
    if outcome == "selected" and later:
        rows.loc[at, later[0]] = random.choice(["rejected", "withdrew"])
    return rows
