"""Find terms that mark a class of people in some records, and confirm them in the others."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse

from audit.analyses.screener.inventory.targets import ProxyTarget
from audit.analyses.screener.model.words import is_telling
from audit.stats.hypergeometric import upper_tails
from audit.stats.paired import ALPHA
from audit.stats.proportions import divide

LEAST_LIFT: Final = 1.5
_LEAST_Z: Final = 3.0
_MOST_PER_TARGET: Final = 60

COUNT_COLUMNS: Final = {
    **{"with_it": "int64", "people": "int64", "others_with_it": "int64", "other_people": "int64"},
    "p_adjusted": "float64",
}
"""Counts among held-out people: in the class, and outside it."""


@dataclass(frozen=True)
class TermPresence:
    terms: list[str]
    presence: sparse.csr_array
    vectors: np.ndarray
    held_out: np.ndarray

    def rows(self, chosen: np.ndarray) -> "TermPresence":
        return TermPresence(
            self.terms, self.presence[chosen], self.vectors[chosen], self.held_out[chosen]
        )


def marking_terms(corpus: TermPresence, targets: list[ProxyTarget]) -> list[dict[str, object]]:
    """List confirmed terms, strongest first. Among views, a term goes to the cell it marks best."""
    targets = [target for target in targets if target.size and corpus.terms]
    leads = [evidence(corpus.presence, target, ~corpus.held_out) for target in targets]
    in_views = [z.max(axis=0) for z, target in zip(leads, targets, strict=True) if target.view]
    unclaimed = np.ones(len(corpus.terms), dtype=bool)
    candidates = []
    for z, target in zip(leads, targets, strict=True):
        strength = z.max(axis=0)
        if target.view:
            mine = unclaimed & (strength >= np.max(in_views, axis=0))
            unclaimed &= ~mine
            strength = strength * mine
        counts = tabulate(corpus.presence, target, corpus.held_out)
        for term in distinct_terms(corpus.terms, strength, z.max(axis=0))[:_MOST_PER_TARGET]:
            index = z[:, term].argmax()
            held = {name: values[index, term] for name, values in counts.items()}
            candidates.append({**target.describe(index), "term": corpus.terms[term], **held})
    return confirm(candidates)


def confirm(candidates: list[dict[str, object]]) -> list[dict[str, object]]:
    """Keep those that are clearly commoner in their class among the held-out people too."""
    if not candidates:
        return []
    held = pd.DataFrame(candidates)
    tables = held[["with_it", "people", "others_with_it", "other_people"]].to_numpy(int)
    p = len(held) * upper_tails(*tables.T)
    share = divide(held["with_it"], held["people"])
    kept = (p < ALPHA) & (
        share >= LEAST_LIFT * divide(held["others_with_it"], held["other_people"])
    )
    return [candidates[i] | {"p_adjusted": p[i]} for i in np.argsort(p, kind="stable") if kept[i]]


def tabulate(
    marks: sparse.csr_array, target: ProxyTarget, among: np.ndarray
) -> dict[str, np.ndarray]:
    """Count each mark in and outside each class: a row a class, and a column a mark."""
    rows = np.flatnonzero(among & (target.codes >= 0))
    shape = (target.size + 1, len(among))
    members = sparse.csr_array((np.ones(len(rows)), (target.codes[rows], rows)), shape=shape)
    users, people = (members @ marks).toarray(), members.sum(axis=1)[:, None]
    counts = {"with_it": users, "others_with_it": users.sum(axis=0) - users}
    counts |= {"people": people, "other_people": len(rows) - people}
    return {name: np.broadcast_to(each, users.shape)[:-1] for name, each in counts.items()}


def evidence(marks: sparse.csr_array, target: ProxyTarget, among: np.ndarray) -> np.ndarray:
    """Say how much commoner each mark is in each class, as the root of the likelihood ratio test,
    which unlike a z-test is not carried away by two or three people."""
    counts = tabulate(marks, target, among)
    inside, outside = counts["people"], counts["other_people"]
    overall = divide(counts["with_it"] + counts["others_with_it"], inside + outside)
    deviance = np.zeros(overall.shape)
    for users, people in ((counts["with_it"], inside), (counts["others_with_it"], outside)):
        for seen, expected in ((users, people * overall), (people - users, people * (1 - overall))):
            deviance += 2 * seen * np.log(np.where(seen > 0, divide(seen, expected), 1))
    commoner = counts["with_it"] > inside * overall
    return np.where(commoner, np.sqrt(deviance.clip(0)), 0).round(9)


def distinct_terms(terms: list[str], strength: np.ndarray, rivals: np.ndarray) -> list[int]:
    """Order the strong terms, less each pair of words that says no more than one of them."""
    readable = np.array([is_telling(term) for term in terms])
    strong = np.flatnonzero(readable & (strength >= _LEAST_Z))
    of_word = {terms[i]: rivals[i] for i in np.flatnonzero(readable & (rivals >= _LEAST_Z))}

    def adds_something(index: int) -> bool:
        words = terms[index].split()
        return len(words) == 1 or all(of_word.get(w, 0) < 0.9 * strength[index] for w in words)

    return [i for i in strong[np.argsort(-strength[strong], kind="stable")] if adds_something(i)]
