"""Measure how well the words left in a wave's sheets tell an applicant's groups or outcome."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from audit.masking.details import SENTENCE, any_of
from audit.stats.hypergeometric import upper_tails

_FOLDS: Final = 5
_FEWEST_HOLDING: Final = 2
_MOST_MEASURED: Final = 5000
_MOST_LISTED: Final = 4
_MOST_SETTLING: Final = 25
_CHANCE: Final = 0.01
_LEAST_LIFT: Final = 2
# Words settle the outcome if this share of their holders had it, or if together they rank so well.
_NEARLY_ALL: Final = 0.97
_LEAST_REACH: Final = 0.05
_WORD: Final = re.compile(r"\[(?:removed|name|pronoun)\]|\w+(?:['’]\w+)*")
# A count or a span of time is what a rubric asks about, and may well decide the outcome.
_LENGTH_OF_TIME: Final = re.compile(r"[\d.]+\+? (?:years?|yrs?|months?)")
_QUANTITY: Final = re.compile(rf"\d+|{_LENGTH_OF_TIME.pattern}")


@dataclass(frozen=True)
class Term:
    words: str
    label: str
    with_it: int
    people: int
    others_with_it: int
    others: int
    example: str


@dataclass(frozen=True)
class Reading:
    """What the sheets tell of one secret."""

    auc: float | None
    """For the label told best: how often one who has it is ranked above one who has not, by a
    model that saw neither. None with too few people to say."""

    terms: list[Term]


class Corpus:
    """The sentences of some cases, and the words and pairs of words in each."""

    def __init__(self, cases: pd.DataFrame, person: np.ndarray) -> None:
        held = [
            (row, sentence.strip())
            for row, texts in enumerate(cases.head(_MOST_MEASURED).to_numpy())
            for column, text in zip(cases.columns, texts, strict=True)
            for sentence in SENTENCE.findall(text) or [f"({column} is blank)"]
        ]
        self._case = np.array([row for row, _ in held], dtype=int)
        self._sentences = [sentence for _, sentence in held]
        self._person = person[:_MOST_MEASURED]
        counter = CountVectorizer(analyzer=_terms, binary=True, min_df=_FEWEST_HOLDING)
        try:
            self._has = sparse.csr_array(counter.fit_transform(self._sentences))
            self._terms = counter.get_feature_names_out()
        except ValueError:
            # This is how scikit-learn says that no word is used twice.
            self._has, self._terms = sparse.csr_array((len(held), 0)), np.array([], dtype=object)

    def read(self, secret: pd.Series) -> Reading:
        everything = np.ones(len(self._case), dtype=bool)
        telling = self._telling(secret, everything, _MOST_LISTED, _CHANCE, purity=0)
        return Reading(self._auc(secret, self._by_case(everything)), list(telling))

    def settling(self, outcome: pd.Series, harmless: Sequence[str]) -> list[Term]:
        """List the words that give the outcome away, outside sentences with a harmless word."""
        vouched = re.compile(any_of(harmless), re.IGNORECASE)
        doubted = np.array([not vouched.search(sentence) for sentence in self._sentences], bool)
        if terms := list(
            self._telling(outcome, doubted, _MOST_SETTLING, _CHANCE / 10, _NEARLY_ALL)
        ):
            return terms
        # Many wordings, each too rare to stand out, can do it together.
        if (self._auc(outcome, self._by_case(doubted)[:, self._worded()]) or 0) < _NEARLY_ALL:
            return []
        return list(self._telling(outcome, doubted, _MOST_SETTLING, np.inf, purity=0))

    def _worded(self) -> np.ndarray:
        return np.flatnonzero([not _QUANTITY.fullmatch(term) for term in self._terms])

    def _by_case(self, read: np.ndarray) -> sparse.csr_array:
        rows, shape = np.flatnonzero(read), (len(self._person), len(read))
        members = sparse.csr_array((np.ones(len(rows)), (self._case[rows], rows)), shape=shape)
        return sparse.csr_array((members @ self._has) > 0, dtype=float)

    def _classes(self, secret: pd.Series) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Give each label that enough people have and lack, who has it, and whose is known."""
        secret = secret.head(_MOST_MEASURED)
        known = secret.notna().to_numpy()
        for label in sorted(secret.dropna().unique()):
            has = (secret == label).to_numpy() & known
            if min(len(set(self._person[side])) for side in (has, known & ~has)) >= _FOLDS:
                yield str(label), has, known

    def _auc(self, secret: pd.Series, words: sparse.csr_array) -> float | None:
        found = []
        classes = list(self._classes(secret))
        for _, has, known in classes[: 1 if secret.nunique() == 2 else None]:
            x, y, folds = words[np.flatnonzero(known)], has[known], []
            # One person's applications stay together, or the model would only recognise them.
            for fit, test in StratifiedGroupKFold(_FOLDS).split(y, y, self._person[known]):
                if x.nnz and len(set(y[fit])) == len(set(y[test])) == 2:
                    model = LogisticRegression(max_iter=1000)
                    scores = model.fit(x[fit], y[fit]).decision_function(x[test])
                    folds.append(roc_auc_score(y[test], scores.round(9)))
            found.append(max(0.5, float(np.mean(folds))) if folds else 0.5)
        return round(max(found), 2) if found else None

    def _telling(
        self, secret: pd.Series, read: np.ndarray, most: int, chance: float, purity: float
    ) -> Iterator[Term]:
        """Take the strongest term, set its sentences aside and look again, so that each is news."""
        classes, worded, read = list(self._classes(secret)), self._worded(), read.copy()
        if len(worded) and not purity:
            worded = worded[[not set(t.split()) <= ENGLISH_STOP_WORDS for t in self._terms[worded]]]
        first = ~pd.Series(self._person).duplicated().to_numpy()
        for _ in range(most if classes and len(worded) else 0):
            words, strong = self._by_case(read)[:, worded], []
            for label, has, known in classes:
                sides = has & first, known & ~has & first
                (inside, outside), sizes = (side @ words for side in sides), map(np.sum, sides)
                people, others = map(int, sizes)
                at = np.flatnonzero(
                    (inside >= max(_FEWEST_HOLDING, _LEAST_REACH * people * bool(purity)))
                    & (inside * others >= _LEAST_LIFT * outside * people)
                    & (inside >= purity * (inside + outside))
                )
                counts = np.broadcast_arrays(inside[at], people, outside[at], others)
                tables = np.array(counts, dtype=int)
                p = upper_tails(*tables) if len(at) else np.array([])
                strong += [
                    (
                        p[i],
                        _plainness(self._terms[worded[at[i]]]),
                        worded[at[i]],
                        label,
                        tables[:, i],
                    )
                    for i in np.flatnonzero(p * len(worded) * len(classes) < chance)
                ]
            if not strong:
                return
            _, _, term, label, table = min(strong, key=lambda each: each[:4])
            holding = np.flatnonzero(self._has[:, [term]].toarray().ravel() & read)
            with_it, people, others_with_it, others = table.tolist()
            example = self._sentences[holding[0]]
            yield Term(self._terms[term], label, with_it, people, others_with_it, others, example)
            read[holding] = False


def _terms(sentence: str) -> list[str]:
    """Pair only words that nothing but space parts, so that a term can be listed as it is shown."""
    words = list(_WORD.finditer(sentence := sentence.lower()))
    pairs = (
        f"{one[0]} {other[0]}"
        for one, other in pairwise(words)
        if sentence[one.end() : other.start()].isspace()
        and not _LENGTH_OF_TIME.match(sentence, other.start())
    )
    return [*(word[0] for word in words), *pairs]


def _plainness(term: str) -> tuple[int, int]:
    """Of terms that tell the same, prefer one that means something alone, and then the longer."""
    return sum(w in ENGLISH_STOP_WORDS or not w[0].isalpha() for w in term.split()), -len(term)
