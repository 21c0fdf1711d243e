"""Vectors that the auditor supplies, and the sentence model when it is not installed."""

import sys

import numpy as np
import pandas as pd
import pytest

from audit.analyses.screener.text.embedding import embed_sentences
from audit.analyses.screener.text.steps.probe_text import read_vectors
from audit.errors import AuditError
from tests.analyses.screener.world import audit, simulate


def test_supplied_vectors_are_joined_by_id(tmp_path):
    people, random = simulate(400, linked=False), np.random.default_rng(0)
    noise = random.normal(0, 0.3, (2, len(people)))
    vectors = people[["Id"]].assign(d0=noise[0] + (people["Group"] == "B"), d1=noise[1])
    vectors.sample(frac=1, random_state=0).to_csv(tmp_path / "vectors.csv", index=False)
    results = audit(tmp_path, people, ["probe_text"], text="Resume", vectors="vectors.csv")
    recovered = results.table("text_recovery").query("is_recoverable")
    assert recovered["view"].tolist() == ["race"]
    assert recovered["auc"].item() > 0.95


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Id,d0\n007,1\n", 'no vector for 1 .* such as "7"'),
        ("Id,d0\n007,1\n7,2\n7,3\n", r"1 row \(4\) with an id that came before"),
        ("Id,d0,d1\n007,1,\n7,2,3\n", r"1 row \(2\) with a blank"),
        ("Id,d0\n007,1\n7,x\n", "not a number"),
        ("Id\n007\n7\n", "only ids"),
        ("Name,d0\n007,1\n7,2\n", 'no column "Id"'),
    ],
)
def test_faults_in_the_vectors_are_named(tmp_path, content, message):
    (tmp_path / "vectors.csv").write_text(content)
    with pytest.raises(AuditError, match=f"vectors.csv.*{message}"):
        read_vectors(tmp_path / "vectors.csv", "Id", pd.Series(["007", "7"]))


def test_vectors_from_a_european_spreadsheet(tmp_path):
    (tmp_path / "vectors.csv").write_text("d1;id;d0;\n-1,5;a1;0,25;\n2,75;A2;0,5;\n")
    vectors = read_vectors(tmp_path / "vectors.csv", "Id", pd.Series(["A2", "A1"]))
    assert vectors.tolist() == [[0.5, 2.75], [0.25, -1.5]]


@pytest.mark.parametrize("header", [None, "Unnamed: 0", "index"])
def test_saved_row_numbers_are_no_dimension(tmp_path, header):
    table = pd.DataFrame({"Id": ["A1", "A2", "A3"], "d0": [0.5, 1.5, 2.5]}, index=[7, 2, 4])
    table.rename_axis(header).to_parquet(tmp_path / "vectors.parquet")
    vectors = read_vectors(tmp_path / "vectors.parquet", "Id", table["Id"])
    assert vectors.tolist() == [[0.5], [1.5], [2.5]]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(AuditError, match=r"uv tool install .* '\.\[embeddings\]'"):
        embed_sentences(pd.Series(["text"]), "any")
