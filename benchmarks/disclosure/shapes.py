"""Simulated audits that each press on one part of the protection, and the fact to seek there."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from audit.cells import Question
from benchmarks.disclosure.audits import Audit, random_audit, with_one_more
from benchmarks.disclosure.facts import OPPOSITE, added_result, protected_facts
from benchmarks.disclosure.trials import sampled_facts

EIGHT_QUARTERS = [f"{year}-{month:02}-01" for year in (2025, 2026) for month in (1, 4, 7, 10)]
HARMED = {"race": "Black"}


def among_many_changes(random):
    """One person is added in a re-issue, in which other cells grow and have results corrected."""
    first = random_audit(random.integers(10**9), most=1500)
    rows, stages = with_one_more(first, random).rows, first.stages
    old, added = rows[:-1].copy(), rows[-1:]
    is_apart = (old[first.groups] != added[first.groups].iloc[0]).any(axis=1).to_numpy()
    share = random.choice([0.03, 0.15, 0.5])
    more = old[is_apart & (random.random(len(old)) < share)]
    more = more.assign(person=more["person"] + added["person"].iloc[0] + 1)
    corrected = is_apart & (random.random(len(old)) < share / 3)
    corrected &= old[stages[0]].isin(OPPOSITE).to_numpy()
    old.loc[corrected, stages] = ["rejected", *["not_reached"] * len(stages[1:])]
    reissue = replace(first, rows=pd.concat([old, more, added], ignore_index=True), before=first)
    return reissue, added_result(reissue)


def with_actions(random):
    """Every finding has an action, and one is about a small group in a single place."""
    one = _in_places(random, {"site": ["A", "B", "C"]}, lambda place: place["site"] == "C")
    test = {"ratio_at_least": 0.8}
    action = {"action": "Review", "owner": "HR", "due": "2026-06-30", "test": test}
    one = replace(one, plan={"actions": [action | {"findings": [f.id]} for f in one.findings]})
    return one, _fact_about(one, random, HARMED | {"site": "C"})


def nested_small_cells(random):
    """Two cells of little over ten people make up one of under 30, so three bands must agree."""
    usual, first = random.uniform(0.15, 0.85), random.integers(11, 19)
    sizes = [first, random.integers(11, 30 - first), *random.integers(40, 200, 2)]
    rates = [*random.beta(2, 2, 2), usual, usual]
    cells = pd.DataFrame(product(["Asian", "White"], ["Man", "Woman"]), columns=["race", "gender"])
    one = Audit(_drawn(cells, sizes, rates, random), ["race", "gender"], ["screen"])
    return one, _fact_about(one, random, {"race": "Asian"})


def with_an_end(random):
    """A group of a few people a quarter is harmed for two or three quarters."""
    start = random.integers(6)
    window = EIGHT_QUARTERS[start : start + random.integers(2, 4)]
    one = _in_places(random, {"period": EIGHT_QUARTERS}, lambda place: place["period"].isin(window))
    ended = [found for found in one.draft.told if found.is_local] or [None]
    held = tuple(filter(ended[0].holds_period, EIGHT_QUARTERS) if ended[0] else window)
    return one, _fact_about(one, random, HARMED | {"period": held}, spans=[held])


def with_a_question(random):
    """A declared question names a small group in one place."""
    one = _in_places(random, {"site": ["A", "B", "C"]}, lambda place: place["site"] == "C")
    one = replace(one, questions=(Question(cell=HARMED, where={"site": "C"}),))
    return one, _fact_about(one, random, HARMED | {"site": "C"})


def concentrated(random):
    """Three of fifteen sites, or of as many recruiters, pass a group less often."""
    column, units = random.choice(["site", "recruiter"]).item(), [f"Unit {n}" for n in range(15)]
    one = _in_places(random, {column: units}, lambda place: place[column].isin(units[:3]))
    return one, _fact_about(one, random, HARMED | {column: units[0]})


SHAPES = {
    "a re-issue among many other changes": among_many_changes,
    "actions": with_actions,
    "nested small cells": nested_small_cells,
    "end dates": with_an_end,
    "declared questions": with_a_question,
    "concentrated findings": concentrated,
}


def _in_places(random, places, is_harmed):
    """HARMED are few in each place, and pass less often in some."""
    cells = pd.DataFrame(product(["Black", "White"], *places.values()), columns=["race", *places])
    is_few, usual = (cells["race"] == HARMED["race"]).to_numpy(), random.uniform(0.4, 0.9)
    sizes = np.where(is_few, *(random.integers(*ends, len(cells)) for ends in ((5, 28), (40, 90))))
    rates = usual * np.where(is_few & is_harmed(cells), random.uniform(0, 0.6), 1)
    return Audit(_drawn(cells, sizes, rates, random), ["race"], ["screen"])


def _drawn(cells, sizes, rates, random):
    rows = cells.loc[cells.index.repeat(sizes)].reset_index(drop=True)
    passes = random.random(len(rows)) < np.repeat(rates, sizes)
    screen = np.where(passes, "selected", "rejected")
    return rows.assign(screen=screen, people=1, person=rows.index, stratum=rows.get("site", ""))


def _fact_about(audit, random, cell, spans=()):
    """Pick a protected fact within a cell, or any if it has none."""
    facts = [fact for fact in protected_facts(audit, spans) if cell.items() <= fact.cell.items()]
    if facts:
        return facts[random.integers(len(facts))]
    return next(iter(sampled_facts(audit, random)), None)
