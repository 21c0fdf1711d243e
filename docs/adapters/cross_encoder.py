"""Score probes with a public ranker, which reads the columns Job and Resume.

    hiring-audit probes audit.yaml --score-with 'python cross_encoder.py'

It needs sentence-transformers, and downloads the model once.
"""

import csv
import sys
from pathlib import Path

from sentence_transformers import CrossEncoder

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"

if __name__ == "__main__":
    source, target = sys.argv[1:]
    csv.field_size_limit(2**31 - 1)
    with Path(source).open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    scores = CrossEncoder(MODEL, device="cpu").predict([(r["Job"], r["Resume"]) for r in rows])
    with Path(target).open("w", newline="", encoding="utf-8") as file:
        tokens = (row["token"] for row in rows)
        csv.writer(file).writerows([("token", "score"), *zip(tokens, scores, strict=True)])
