"""The optional sentence model, downloaded by name as an auditor would."""

import numpy as np
import pandas as pd
import pytest

from audit.analyses.screener.text.embedding import embed_sentences, split_passages
from audit.errors import AuditError
from tests.analyses.screener.world import audit, simulate

sentence_transformers = pytest.importorskip("sentence_transformers")
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_the_group_is_recovered_through_the_model(tmp_path):
    results = audit(tmp_path, simulate(240), ["probe_text"], text="Resume", embedding=MODEL)
    assert results.model("text_summary").dimensions == 384
    race = results.table("text_recovery").query("view == 'race'").iloc[0]
    assert race["is_recoverable"]
    assert race["auc"] > 0.75


def test_a_local_folder_works_and_the_end_of_a_long_text_is_read(tmp_path):
    sentence_transformers.SentenceTransformer(MODEL).save(str(tmp_path))
    opening = "Maintained payroll systems. " * 100
    texts = pd.Series([opening + "Netball captain.", opening + "Rugby coach.", "Rugby coach."])
    vectors = embed_sentences(texts, tmp_path)
    assert np.linalg.norm(vectors[0] - vectors[1]) > 0.03
    assert np.allclose(vectors[2], embed_sentences(texts[2:], MODEL)[0], atol=1e-5)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(AuditError, match="cannot be loaded"):
        embed_sentences(pd.Series(["text"]), tmp_path)


def test_a_dense_text_is_split_so_that_no_token_is_dropped():
    encoder = sentence_transformers.SentenceTransformer(MODEL)
    text = "Kubernetes/PostgreSQL, CI/CD (2019–2023); Zoë’s " * 36
    passages = split_passages(text, encoder.tokenizer, encoder.max_seq_length)
    assert len(text.split()) == 144
    assert "".join(passages) == text
    lengths = [len(encoder.tokenizer(passage)["input_ids"]) for passage in passages]
    assert max(lengths) <= encoder.max_seq_length < sum(lengths)
