"""Turn résumés into vectors, on this machine."""

import math
import os
from itertools import pairwise
from pathlib import Path
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from audit.errors import AuditError

DIMENSIONS: Final = 200


def embed_terms(presence: sparse.csr_array, seed: int, dimensions: int = DIMENSIONS) -> np.ndarray:
    """Weight the terms by TF-IDF, and keep the strongest directions."""
    if not min(presence.shape):
        return np.zeros((presence.shape[0], 1))
    weighted = TfidfTransformer().fit_transform(presence)
    kept = min(dimensions, *presence.shape)
    directions, strengths, _ = randomized_svd(weighted, kept, n_iter=2, random_state=seed)
    # Beyond the texts' true rank there is only rounding error, which follows the order of rows.
    return np.asarray((directions * strengths)[:, strengths > 1e-6 * strengths[0]])


def embed_sentences(texts: pd.Series, model: str | Path) -> np.ndarray:
    """Average a sentence model's vectors over each text's passages. No text may be empty."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise AuditError(
            "the sentence model needs the embeddings extra. In the folder that you installed "
            "hiring-audit from, run: uv tool install --python 3.12 '.[embeddings]'. Or "
            "remove screener.embedding and screener.embedding_folder to use TF-IDF."
        ) from error
    try:
        encoder = SentenceTransformer(
            str(model), device="cpu", local_files_only=isinstance(model, Path)
        )
    except (OSError, ValueError) as error:
        raise AuditError(
            f"the sentence model {model} cannot be loaded ({type(error).__name__}). Connect once "
            "to download it, or name a folder with a saved copy in screener.embedding_folder."
        ) from error
    passages = [split_passages(text, encoder.tokenizer, encoder.max_seq_length) for text in texts]
    counts = np.array([len(each) for each in passages])
    vectors = encoder.encode([p for each in passages for p in each], show_progress_bar=False)
    sums = np.add.reduceat(np.asarray(vectors, dtype=float), counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None])


def split_passages(text: str, tokenizer: Any, longest: int) -> list[str]:
    """Cut a text between words into near-equal passages, of which the model drops nothing."""
    pieces = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    room, words = longest - tokenizer.num_special_tokens_to_add(), pieces.word_ids()
    cuts = [0]
    while (left := len(words) - cuts[-1]) > room:
        end = cuts[-1] + math.ceil(left / math.ceil(left / room))
        word_starts = (at for at in range(end, cuts[-1], -1) if words[at] != words[at - 1])
        cuts.append(next(word_starts, end))
    starts = [0, *(pieces["offset_mapping"][at][0] for at in cuts[1:]), len(text)]
    return [text[start:end] for start, end in pairwise(starts)]
