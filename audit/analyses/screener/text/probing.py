"""Everything that is asked of the résumé text, on one sample and one held-out split."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeCV

from audit.analyses.screener.ablation.cell_rates import ScreenedPeople
from audit.analyses.screener.artifacts import TextSummary
from audit.analyses.screener.inventory.ranking import cell_columns
from audit.analyses.screener.inventory.targets import (
    FEWEST_IN_CLASS,
    ProxyTarget,
    feature_target,
    group_targets,
    null_spread,
)
from audit.analyses.screener.model.sampling import sample
from audit.analyses.screener.model.words import find_terms
from audit.analyses.screener.text.embedding import embed_terms
from audit.analyses.screener.text.enrichment import (
    COUNT_COLUMNS,
    TermPresence,
    confirm,
    distinct_terms,
    evidence,
    marking_terms,
    tabulate,
)
from audit.stats.paired import ALPHA

MOST_TEXTS: Final = 10_000
_FEWEST_TEXTS: Final = 60

type Rows = list[dict[str, object]]
LEAST_AUC: Final = 0.55
_FEWEST_HELD_OUT: Final = 5

RECOVERY_COLUMNS: Final = {
    **{"people": "Int64", "other_people": "Int64", "auc": "float64", "mean_auc": "float64"},
    **{"shuffled_auc": "float64", "p": "float64", "p_adjusted": "float64"},
    **{"is_recoverable": "boolean", "status": "str"},
}
_DIMENSIONS: Final = 10
_MOST_CLUSTERS: Final = 8
_PEOPLE_PER_CLUSTER: Final = 30
_LEAST_LEAD: Final = 2.0
_NAMING_TERMS: Final = 6


@dataclass(frozen=True)
class Embedder:
    name: str
    embed: Callable[[np.ndarray], np.ndarray] | None = None
    """Gives the vectors of the records at some positions. None stands for TF-IDF."""


def probe(
    texts: pd.Series,
    proxies: pd.DataFrame,
    keys: np.ndarray,
    screened_people: ScreenedPeople,
    ablated: np.ndarray | None,
    embedder: Embedder,
    seed: int,
) -> tuple[TextSummary, dict[str, pd.DataFrame]]:
    """`ablated` says who passes without the proxies, if that is known."""
    written = (texts != "").to_numpy()
    passes = screened_people.passed if ablated is None else ablated
    qualified, not_compared = _qualified(screened_people, written)
    rejected, selected = (sample(keys, MOST_TEXTS // 2, qualified & s) for s in (~passes, passes))
    if not not_compared and min(len(rejected), len(selected)) < FEWEST_IN_CLASS:
        not_compared = f"it takes {FEWEST_IN_CLASS} qualified people rejected, and as many selected"
    anyone = sample(keys, MOST_TEXTS, written)
    found: dict[str, Rows] = {}
    summary = TextSummary(
        method=embedder.name,
        with_text=int(written.sum()),
        without_text=int((~written).sum()),
        still_rejected=len(rejected),
        selected=len(selected),
        after_ablation=ablated is not None,
        not_compared=not_compared,
    )
    if len(anyone) < _FEWEST_TEXTS:
        reason = f"it takes {_FEWEST_TEXTS} résumés"
        changes = {"not_probed": reason, "not_compared": not_compared or reason}
        return summary.model_copy(update=changes), _tables(found, screened_people)

    read = np.zeros(len(keys), dtype=bool)
    read[np.concatenate([anyone, rejected, selected])] = True
    rows = sample(keys, len(keys), read)
    terms, presence = find_terms(texts.iloc[rows])
    vectors = embedder.embed(rows) if embedder.embed else embed_terms(presence, seed)
    corpus = TermPresence(terms, presence, vectors, keys[rows] % 2 == 0)

    # `rows` is in the order of the keys, so the sample of anyone comes first.
    everyone = corpus.rows(np.arange(len(anyone)))
    targets = [feature_target(column) for _, column in proxies.iloc[anyone].items()]
    targets += group_targets(screened_people.cells.iloc[anyone], screened_people.taxonomy)
    found["recovery"], by_class = recover(everyone.vectors, targets, everyone.held_out, seed)
    found["cells"] = [row | {"feature": texts.name} for row in by_class if row["view"]]
    found["terms"] = marking_terms(everyone, targets)
    if not not_compared:
        places = np.flatnonzero(np.isin(rows, np.concatenate([rejected, selected])))
        theirs, turned_down = corpus.rows(places), ~passes[rows[places]]
        found["recurring"] = [
            *(row | {"kind": "cluster"} for row in recurring_clusters(theirs, turned_down, seed)),
            *(row | {"kind": "term"} for row in recurring_terms(theirs, turned_down)),
        ]
    sizes = {"probed": len(anyone), "dimensions": vectors.shape[1]}
    sizes["permutations"] = permutations_for(len(targets))
    return summary.model_copy(update=sizes), _tables(found, screened_people)


def _qualified(
    screened_people: ScreenedPeople, written: np.ndarray
) -> tuple[np.ndarray, str | None]:
    if (labels := screened_people.labels) is None:
        return written & False, "it takes qualification labels for the screener's stage"
    qualified = (labels["label"] == "qualified").to_numpy()
    usable = qualified & (labels["weight"] > 0).to_numpy()
    withheld = qualified.any() and not usable.any()
    return usable & written, "rates that need the labels are withheld" if withheld else None


def _tables(found: Mapping[str, Rows], screened_people: ScreenedPeople) -> dict[str, pd.DataFrame]:
    subject = dict.fromkeys(
        ["feature", "feature_value", "view", *screened_people.taxonomy.groups], "str"
    )
    layouts = {
        "recovery": subject | RECOVERY_COLUMNS,
        "cells": cell_columns(screened_people.taxonomy),
        "terms": subject | {"term": "str"} | COUNT_COLUMNS,
        "recurring": {"kind": "str", "term": "str"} | COUNT_COLUMNS,
    }
    return {
        f"text_{name}": pd.DataFrame(found.get(name, []), columns=list(layout)).astype(layout)
        for name, layout in layouts.items()
    }


def permutations_for(targets: int) -> int:
    """Shuffle often enough that a p-value can still be small once it is adjusted."""
    return max(1000, 100 * targets) - 1


def recover(
    vectors: np.ndarray, targets: list[ProxyTarget], held_out: np.ndarray, seed: int
) -> tuple[list[dict[str, object]], list[dict[str, object]]]:
    """Give a row for each target, about its most recoverable class, and a row for each class."""
    spread = np.sqrt(vectors.var(axis=0).sum()) or 1.0
    vectors = (vectors - vectors.mean(axis=0)) / spread
    rows: list[dict[str, object]] = []
    by_class: list[dict[str, object]] = []
    for target in targets:
        known = target.codes >= 0
        truth = target.codes[known & held_out]
        inside = np.bincount(truth, minlength=target.size)[: target.size]
        outside = len(truth) - inside
        tested = np.flatnonzero(np.minimum(inside, outside) >= _FEWEST_HELD_OUT)
        if not len(tested) or (known & ~held_out).sum() < _FEWEST_HELD_OUT:
            names = {"view": target.view, "feature": target.feature}
            rows.append(names | {"status": "too few people to test"})
            continue
        ranks = _rank_held_out(vectors[known], target.codes[known], held_out[known], target.size)
        random = np.random.default_rng(seed)
        shuffles = (random.permutation(truth) for _ in range(permutations_for(len(targets))))
        sums = np.array([_rank_sums(ranks, each)[tested] for each in (truth, *shuffles)])
        inside, outside = inside[tested], outside[tested]
        auc = (sums - inside * (inside + 1) / 2) / (inside * outside)
        noise = null_spread(inside, outside)
        # Each shuffle is also allowed its best class, so that picking the best is no advantage.
        surprise = ((auc - 0.5) / noise).round(9)
        # Of two classes that mirror each other, the smaller says more.
        best, peaks = np.lexsort((inside, -surprise[0]))[0], surprise.max(axis=1)
        p = float((peaks >= peaks[0]).mean())
        classes = [
            {**target.describe(index), "people": people, "other_people": others, "auc": value}
            for index, people, others, value in zip(tested, inside, outside, auc[0], strict=True)
        ]
        by_class += classes
        rows.append(
            classes[best]
            | {
                "mean_auc": np.average(auc[0], weights=inside),
                "shuffled_auc": min(1, 0.5 + np.quantile(peaks[1:], 1 - ALPHA) * noise[best]),
                "p": p,
                "p_adjusted": min(1, p * len(targets)),
                "is_recoverable": p * len(targets) < ALPHA and auc[0, best] >= LEAST_AUC,
                "status": "ok",
            }
        )
    return rows, by_class


def _rank_held_out(
    vectors: np.ndarray, codes: np.ndarray, held_out: np.ndarray, classes: int
) -> np.ndarray:
    """Rank the held-out people for each class. A last column of zeros is for the small classes."""
    answers = (codes[~held_out, None] == np.arange(classes)).astype(float)
    probe = RidgeCV(alphas=np.logspace(-2, 3, 6)).fit(vectors[~held_out], answers)
    scores = probe.predict(vectors[held_out]).reshape(-1, classes).round(10)
    return np.column_stack([pd.DataFrame(scores).rank(), np.zeros(len(scores))])


def _rank_sums(ranks: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.bincount(codes, ranks[np.arange(len(codes)), codes], ranks.shape[1])


def recurring_terms(corpus: TermPresence, rejected: np.ndarray) -> list[dict[str, object]]:
    return marking_terms(corpus, [_target(np.where(rejected, 0, 1), 1)])


def recurring_clusters(
    corpus: TermPresence, rejected: np.ndarray, seed: int
) -> list[dict[str, object]]:
    """Cluster half the résumés, and keep the clusters that the rejected favour in both halves."""
    finding = ~corpus.held_out
    count = min(_MOST_CLUSTERS, int(finding.sum()) // _PEOPLE_PER_CLUSTER)
    if count < 2 or not corpus.terms:
        return []
    # Distances over hundreds of dimensions are mostly noise.
    leading = PCA(min(_DIMENSIONS, corpus.vectors.shape[1]), svd_solver="covariance_eigh")
    vectors = leading.fit(corpus.vectors[finding]).transform(corpus.vectors)
    with warnings.catch_warnings():
        # Copies of one résumé can leave fewer clusters than were asked for, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = KMeans(count, n_init=3, random_state=seed).fit(vectors[finding])
    cluster = model.predict(vectors)
    members = sparse.csr_array(np.eye(count)[cluster])
    outcome = _target(np.where(rejected, 0, 1), 1)
    held = tabulate(members, outcome, corpus.held_out)
    typical = evidence(corpus.presence, _target(cluster, count), finding)
    candidates = []
    for index in np.flatnonzero(evidence(members, outcome, finding)[0] >= _LEAST_LEAD):
        names = distinct_terms(corpus.terms, typical[index], typical[index])[:_NAMING_TERMS]
        counts = {name: values[0, index] for name, values in held.items()}
        candidates.append({"term": ", ".join(corpus.terms[name] for name in names), **counts})
    return confirm(candidates)


def _target(codes: np.ndarray, classes: int) -> ProxyTarget:
    return ProxyTarget(None, None, pd.DataFrame(index=range(classes)), codes)
