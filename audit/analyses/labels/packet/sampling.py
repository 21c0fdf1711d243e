"""Draw evenly from the cells, name the cases, and share them out. No outcome is passed in."""

import hashlib
import hmac
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import SPARSE_BELOW
from audit.errors import AuditError

# Letters that read as digits are left out.
_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def lots(ids: pd.Series, seed: int) -> np.ndarray:
    """Give each a random number. It goes by id, so row order plays no part."""
    return np.asarray(pd.util.hash_pandas_object(ids, index=False, hash_key=f"{seed:016d}"))


def draw_evenly(
    ids: pd.Series, cell: np.ndarray, per_cell: int | np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Say who is drawn, and with what chance. A larger `per_cell` only adds cases."""
    population = np.bincount(cell)[cell]
    taken = np.where(population < SPARSE_BELOW, population, population.clip(max=per_cell))
    order = np.argsort(lots(ids, seed), kind="stable")
    turn = pd.Series(cell[order], order).groupby(cell[order]).cumcount().sort_index()
    return turn.to_numpy() < taken, taken / population


def make_tokens(ids: pd.Series, everyone: pd.DataFrame, seed: int) -> pd.Series:
    """Name cases so that nobody can work a token out from an id without the whole export."""
    content = np.sort(pd.util.hash_pandas_object(everyone, index=False).to_numpy())
    secret = hashlib.sha256(f"{seed} ".encode() + content.tobytes()).digest()

    def token(applicant: str) -> str:
        digest = hmac.digest(secret, applicant.encode(), "sha256")
        letters = "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in digest[:10])
        return f"T-{letters[:5]}-{letters[5:]}"

    tokens = ids.map(token)
    if not tokens.is_unique:
        raise AuditError("Two cases drew the same token. Set another seed in the config.")
    return tokens


def deal(tokens: pd.Series, reviewers: list[str], reviews_each: int) -> dict[str, list[str]]:
    """Share the cases evenly, and give each reviewer theirs in an order of their own."""
    hands: dict[str, list[str]] = {reviewer: [] for reviewer in reviewers}
    for turn, token in enumerate(sorted(tokens)):
        for offset in range(min(reviews_each, len(reviewers))):
            hands[reviewers[(turn + offset) % len(reviewers)]].append(token)
    return {
        reviewer: sorted(hand, key=lambda t: hashlib.sha256(f"{reviewer} {t}".encode()).digest())
        for reviewer, hand in hands.items()
    }
