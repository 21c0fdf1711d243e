"""Each protected fact has a twin: other data, differing in it, that give the same public files."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.disclosure import twins
from benchmarks.disclosure.audits import Audit, random_audit
from benchmarks.disclosure.facts import ALL_ALIKE, Fact, protected_facts
from benchmarks.disclosure.shapes import SHAPES
from benchmarks.disclosure.trials import hidden, told
from tests.analyses.disclosure.audits import audit

SEEDS = range(6)


@pytest.mark.parametrize("seed", SEEDS)
def test_sampled_facts_have_twins_and_the_bands_are_true(seed):
    one = random_audit(seed, most=600)
    sought = hidden(one, np.random.default_rng(seed), facts=2, most_tries=100)
    assert sought
    assert [fact for fact, twin, _ in sought if not twin] == []
    tally = told(one)
    assert not [name for name in tally if name.startswith("wrong") and tally[name]]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_hard_shape_has_a_twin(shape):
    random = np.random.default_rng(1)
    assert twins.find_twin(*SHAPES[shape](random), random, 100)[0]


@pytest.mark.parametrize(
    ("seed", "relabelled"),
    [
        (
            20055,
            {
                ("White", "Woman", "qualified", "rejected"): 1,
                ("White", "Woman", "qualified", "selected"): 2,
                ("Black", "Woman", "unqualified", "selected"): 2,
            },
        ),
        (
            20334,
            {
                ("Hispanic", "Man", "Gap", "unqualified", "selected"): 1,
                ("Hispanic", "Man", "Gap", "qualified", "rejected"): 1,
            },
        ),
    ],
)
def test_the_twins_that_the_search_misses_exist(seed, relabelled):
    one = random_audit(seed)
    rows, cells = one.rows.copy(), one.rows.groupby([*one.groups, "label", "screen"]).groups
    for cell, people in relabelled.items():
        rows.loc[cells[cell][:people], "label"] = (
            "qualified" if "unqualified" in cell else "unqualified"
        )
    assert (rows["label"] != one.rows["label"]).sum() == sum(relabelled.values())
    assert replace(one, rows=rows).public == one.public


def test_a_ratio_in_words_allows_for_repeat_applicants_beside_those_set_aside():
    """Seven of one finding's 37 people are set aside, which takes its ratio from 0.54 to 0.36."""
    tally = told(random_audit(972))
    assert (tally["public_findings"], tally["wrong ratios"]) == (4, 0)


def test_a_group_of_which_nobody_passed_is_not_told_as_two_wider_ones():
    """Nobody in the largest cell of White women passed. The brief is decided as if one had."""
    one = random_audit(833)
    assert [f.cell for f in one.release.findings] == [f.cell for f in one.findings]


def test_a_release_that_gave_a_fact_away_would_have_no_twin(monkeypatch):
    fact = Fact(ALL_ALIKE, {"race": "Black"}, "screen", "selected")
    monkeypatch.setattr(Audit, "public", property(lambda one: fact.value(one.rows) == 0))
    one = audit({"White": (50, 100), "Black": (0, 27)})
    assert fact in protected_facts(one)
    assert twins.find_twin(one, fact, np.random.default_rng(0), 20) == (None, 20)


def test_no_group_is_cleared_that_is_a_finding_of_the_audit():
    """Two of its findings show only once others are set apart, and the brief loses both."""
    assert not told(random_audit(5012))["no_large_gap for behind"]
