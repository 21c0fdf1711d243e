import pandas as pd

from audit.cells import Taxonomy
from audit.stats.membership import labels_of, link, member_matrix

VIEW = ("race", "gender")
TAXONOMY = Taxonomy(
    levels={"race": ["A", "B", "AB"], "gender": ["M", "W"]},
    members={"race": {"A": ["A", "AB"], "B": ["B", "AB"]}},
    views=[VIEW],
)
FINEST = pd.DataFrame([("B", "W"), ("AB", "M"), ("A", "M")], columns=list(VIEW))


def test_a_finest_cell_is_in_every_cell_whose_labels_cover_it():
    row, cell = link(FINEST, TAXONOMY, VIEW)
    named = ["".join(labels.values()) for labels in labels_of(cell, TAXONOMY, VIEW)]
    assert list(zip(row, named, strict=True)) == [(0, "BW"), (1, "AM"), (1, "BM"), (2, "AM")]


def test_the_matrix_has_the_cells_asked_for_in_their_order():
    cells = pd.DataFrame([("B", "M"), ("A", "W"), ("A", "M")], columns=list(VIEW))
    held = member_matrix(FINEST, cells, TAXONOMY, VIEW).toarray()
    assert held.tolist() == [[0, 0, 0], [1, 0, 1], [0, 0, 1]]
