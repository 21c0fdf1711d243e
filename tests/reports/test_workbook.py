from zipfile import ZipFile

import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from audit.engine.declarations import Table, Zone
from audit.reports.workbook import rows, sheets
from audit.reports.workbook.sheets import write_sheets

DECLARED = Table(
    "t.parquet", Zone.RESTRICTED, row="a cell", optional={"k n": "Counts of `x`.", "z": "A test."}
)
FORMULAS = ["=1+1", "+A1", "@SUM(A1)", "{=A1}", "https://example.org", "007", "<r><t>x</t></r>"]


def written(folder, title="Audit", **tables):
    declared = dict.fromkeys(tables, DECLARED)
    write_sheets(folder / "tables.xlsx", tables, title, ["Restricted."], declared)
    return openpyxl.load_workbook(folder / "tables.xlsx")


def test_text_stays_text_in_cells_headings_and_the_title(tmp_path):
    book = written(tmp_path, "=2+2", rates=pd.DataFrame({"=race": FORMULAS}))
    cells = [book["Contents"]["A1"], *book["rates"]["A"]]
    assert [cell.value for cell in cells] == ["=2+2", "=race", *FORMULAS]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_numbers_and_booleans_keep_their_type_and_undefined_stays_empty(tmp_path):
    table = pd.DataFrame(
        {
            "people": pd.array([0, None, 3], dtype="Int64"),
            "ratio": [0.25, float("nan"), float("inf")],
            "sparse": pd.array([False, None, True], dtype="boolean"),
            "race": pd.array([None, None, None], dtype="str"),
            "plain": [1, 2, 3],
            "flag": [True, False, True],
        }
    )
    assert list(written(tmp_path, rates=table)["rates"].values)[1:] == [
        (0, 0.25, False, None, 1, True),
        (None, None, None, None, 2, False),
        (3, "inf", True, None, 3, True),
    ]


def test_a_table_past_the_row_limit_is_named_and_never_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_RATES", 2)
    book = written(tmp_path, rates=pd.DataFrame({"n": range(3)}), none=pd.DataFrame({"race": []}))
    listed = ("None: too long, so see the CSV", "tables/rates.csv", 3, "a cell")
    assert book.sheetnames == ["Contents", "Columns", "none"]
    assert listed in book["Contents"].values


def test_a_large_table_is_left_to_its_csv_unless_it_is_the_rates(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_VALUES", 5)
    table = pd.DataFrame({"n": range(3), "k": range(3)})
    book = written(tmp_path, rates=table, wide=table, narrow=table[["n"]])
    assert book.sheetnames == ["Contents", "Columns", "rates", "narrow"]


def test_the_columns_that_a_table_has_are_explained(tmp_path):
    book = written(tmp_path, rates=pd.DataFrame({"k": [1], "n": [2]}))
    assert list(book["Columns"].values)[1:] == [("rates", "k, n", "Counts of x.")]


def test_text_too_long_for_a_cell_says_that_it_was_cut(tmp_path):
    book = written(tmp_path, rates=pd.DataFrame({"note": ["x" * 40_000]}))
    assert book["rates"]["A2"].value.endswith("the CSV has it all]")


def test_the_workbook_holds_no_clock_time(tmp_path):
    properties = written(tmp_path, rates=pd.DataFrame({"n": [1]})).properties
    assert properties.created.year == properties.modified.year == 1980
    assert {part.date_time[0] for part in ZipFile(tmp_path / "tables.xlsx").infolist()} == {1980}


def test_text_that_xml_cannot_hold_comes_back_as_it_was(tmp_path):
    texts = ["a & <b>", " edge ", "two\r\nlines", "bell\x07", "_x0041_", "_x0041\x07", "Métis 女"]
    written(tmp_path, rates=pd.DataFrame({"note": texts}))
    book = CalamineWorkbook.from_path(tmp_path / "tables.xlsx")
    sheet = book.get_sheet_by_name("rates", load_merged_cells=False)
    assert [text for (text,) in sheet.to_python()] == ["note", *texts]


def test_every_row_is_on_its_own_sheet_for_a_reader_that_trusts_the_extent(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 2)
    monkeypatch.setattr(sheets, "MOST_VALUES", 150)
    wide = pd.DataFrame({f"c{at}": range(at, at + 5) for at in range(30)})
    written(tmp_path, long=pd.DataFrame({"n": range(151)}), wide=wide, small=wide[["c1"]] * 1e-12)
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx", read_only=True)
    assert list(book["wide"].values) == [tuple(wide), *wide.itertuples(index=False)]
    assert list(book["small"].values)[1:] == [(1e-12,), (2e-12,), (3e-12,), (4e-12,), (5e-12,)]
    book.close()
