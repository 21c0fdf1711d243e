import datetime
import json

import pandas as pd
import pytest
import xlsxwriter

from audit.errors import AuditError
from audit.reading import delimited, limits
from audit.reading.dates import parse_dates
from audit.reading.tables import read_table
from audit.reading.values import parse_numbers

CLEAN = "ID,Race,Note\n007,None,José\n7,NA,\n02139,Māori,x\n".replace("ā", "â")
EXPECTED = [["007", "None", "José"], ["7", "NA", ""], ["02139", "Mâori", "x"]]
RECORDS = [dict(zip(["ID", "Race", "Note"], row, strict=True)) for row in EXPECTED]
SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "title": ("Applicants, by race\nRace,all\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n").encode(),
    "spaces and case": CLEAN.replace(",", " , ").replace("Race", "RACE").encode(),
    "space before quotes": CLEAN.replace(",None,", ', "None",').encode(),
    "short row": CLEAN.replace("NA,", "NA").encode(),
    "trailing commas": CLEAN.replace("x\n", "x,,\n").encode(),
    "no last line end": CLEAN.strip().encode(),
    "marks where files were joined": CLEAN.replace("\n7", '\n\ufeff"7"').encode("utf-8-sig"),
    "json": json.dumps({"results": RECORDS}).encode(),
    "json lines": "\n".join(map(json.dumps, RECORDS)).encode(),
}


def read(tmp_path, content, columns=("ID", "Race", "Note"), **options):
    path = tmp_path / "export.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, columns, **options)


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_clean_one(tmp_path, form):
    assert read(tmp_path, SAVED[form]).fillna("").to_numpy().tolist() == EXPECTED


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    assert list(read(tmp_path, "Title\n\nA,B\n1,x\n\n2,y\n", ["A"]).index) == [4, 6]
    assert list(read(tmp_path, 'A,B\n1,"x\ny"\n\n2,y\n', ["A"]).index) == [2, 4]
    ragged = read(tmp_path, 'T\nA,B\n1\n2,"x\ny"\n3\n4,y,\n5,z\n', ["A"])["A"]
    assert ragged.to_dict() == {3: "1", 4: "2", 5: "3", 6: "4", 7: "5"}


def test_a_row_that_is_blank_only_where_it_is_read_is_kept(tmp_path):
    assert list(read(tmp_path, "A,B\n1,x\n,y\n,\n", ["A"]).index) == [2, 3]


def test_an_accent_far_into_a_windows_file_is_read(tmp_path):
    content = "A,B\n" + f"1,{'x' * 1000}\n" * 5000 + "Zoë,y\n"
    assert read(tmp_path, content.encode("cp1252"), ["A"])["A"].iloc[-1] == "Zoë"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Alpha,Bet\n1,2\n", 'no column "Beta". Did you mean "Bet"'),
        ("Alpha,Beta,Beta\n1,2,3\n", '2 columns are called "Beta"'),
        ("Alpha,Beta\n1,2\n1,2,3\n", "row 3: 3 fields, but the header has 2"),
        ('Alpha,Beta\n1,"open\n2,b\n3,c\n', "row 2: a quotation mark"),
        ('Alpha,Beta\n1,"open\n2,b\n3,"c\n4,d\n', "row 2: a quotation mark"),
        (f"Alpha,Beta\n1,{'x' * (limits.FIELD_CHARACTERS + 1)}\n", "limit"),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (b"PAR1 broken", "damaged"),
        ("Alpha,Beta,Note\nBoston, MA,2,\n", "row 2: 4 fields"),
        ('<meta charset="utf-8"><table><tr><td>Alpha', "a web page"),
        (b"$FL2@(#) IBM SPSS", "an SPSS file"),
        ('[{"Alpha": 1', "JSON that is cut off"),
    ],
    ids=range(13),
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(AuditError, match=message):
        read(tmp_path, content, ["Alpha", "Beta"])


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    with pytest.raises(AuditError, match="more than 2 rows"):
        read(tmp_path, CLEAN)


def test_a_workbook_reads_as_it_looks(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Race report")
        sheet = book.add_worksheet("Data")
        sheet.write_row(2, 1, ["Race", "ID", "Score", "Hired", "Day"])
        sheet.merge_range(3, 1, 4, 1, "Asian")
        sheet.write_row(3, 2, [12345678901, 0.1 + 0.52 - 1e-16, True])
        sheet.write(3, 5, datetime.date(2026, 3, 4), book.add_format({"num_format": "d/m/yy"}))
        sheet.write_row(4, 2, ["007", 1.0, False])
    table = read_table(tmp_path / "a.xlsx", ["Race", "ID", "Score", "Hired", "Day"])
    assert table.fillna("").T.to_dict("list") == {
        4: ["Asian", "12345678901", "0.62", "TRUE", "2026-03-04"],
        5: ["Asian", "007", "1", "FALSE", ""],
    }


def test_two_sheets_with_the_columns_need_a_choice(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for year in ("2025", "2026"):
            book.add_worksheet(year).write_column(0, 0, ["ID", year])
    with pytest.raises(AuditError, match="all hold the columns"):
        read_table(tmp_path / "a.xlsx", ["ID"])
    assert read_table(tmp_path / "a.xlsx", ["ID"], sheet="2026")["ID"].tolist() == ["2026"]


def test_parquet_reads_as_text(tmp_path):
    stored = {"ID": [12345678901234.0, None], "Race": [["Asian", "White"], []], "S": [0.62, 1.5]}
    pd.DataFrame(stored).to_parquet(tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet", list(stored)).fillna("")
    assert table.to_numpy().tolist() == [["12345678901234", "Asian;White", "0.62"], ["", "", "1.5"]]


def test_stata_gives_labels_for_codes(tmp_path):
    stored = pd.DataFrame({"ID": [12345678901.0, 2], "Race": pd.Categorical(["Asian", None])})
    stored.to_stata(tmp_path / "a.dta", write_index=False)
    table = read_table(tmp_path / "a.dta", ["ID", "Race"]).fillna("")
    assert table.to_numpy().tolist() == [["12345678901", "Asian"], ["2", ""]]


def test_a_quotation_mark_is_text_where_tabs_are_not_quoted(tmp_path):
    notes = ['"Great" fit', '"open', '5" nail']
    content = "ID\tRace\tNote\n" + "".join(f"1\tA\t{note}\n" for note in notes)
    assert read(tmp_path, content)["Note"].tolist() == notes


def column(*values):
    return pd.Series(values, range(2, len(values) + 2), dtype="str", name="X")


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["0,62", "1,234"], [0.62, 1.234]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1 234,5", "−3"], [1234.5, -3]),
        (["57%", "$1.5", "1e-2"], [0.57, 1.5, 0.01]),
        (["N/A", "2"], [-1, 2]),
        (["$64,000", "$900"], [64000, 900]),
    ],
)
def test_numbers_are_read_as_their_column_shows(written, numbers):
    assert parse_numbers(column(*written), "f").fillna(-1).tolist() == numbers


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["1,234", "5"], r"1 row \(2\).*decimal_mark"),
        (["0.5", "0.7", "0,6"], r"1 row \(4\).*one mark"),
        (["1", "high", "inf"], r"2 rows \(3, 4\).*not a number"),
    ],
)
def test_doubtful_numbers_are_refused(written, message):
    with pytest.raises(AuditError, match=message):
        parse_numbers(column(*written), "f")


def test_a_point_before_three_digits_is_doubtful_in_a_semicolon_file(tmp_path):
    with pytest.raises(AuditError, match="decimal_mark"):
        read(tmp_path, "A;Pay\n1;45.000\n2;900\n", ["Pay"], numbers=["Pay"])
    assert len(read(tmp_path, "A;Pay\n1;45.000\n2;0.5\n", ["Pay"], numbers=["Pay"])) == 2
    pay = read(tmp_path, "A;Pay\n1;45.000\n", ["Pay"])["Pay"]
    assert parse_numbers(pay, "f", "comma").tolist() == [45000]


@pytest.mark.parametrize(
    "written",
    [
        *("2025-03-14", "2025-03-14T23:08:29.686Z", "2025/3/14 23:00-05:00", "20250314", "45730"),
        *("14/03/2025", "3/14/25 1:05 PM", "14.03.2025", "14-Mar-25", "1741946400000"),
        *("March 14th, 2025", "Fri, 14 Mar 2025"),
    ],
)
def test_a_day_is_read_however_it_is_written(written):
    dates = parse_dates(column(written, None), "f", None)
    assert dates["first"][2] == dates["last"][2] == pd.Timestamp("2025-03-14")
    assert dates.loc[3, ["first", "last", "moment"]].isna().all()


@pytest.mark.parametrize("written", ["2024-02", "02/2024", "Feb 2024", "Feb-24"])
def test_a_month_spans_its_days(written):
    dates = parse_dates(column(written), "f", None).loc[2]
    assert (dates["first"].day, dates["last"]) == (1, pd.Timestamp("2024-02-29"))


def test_day_and_month_are_never_guessed():
    with pytest.raises(AuditError, match=r"1 row \(2\).*03/04/2025.*date_order"):
        parse_dates(column("03/04/2025", "05/05/2025"), "f", None)
    with pytest.raises(AuditError, match="the other way round"):
        parse_dates(column("13/04/2025", "04/13/2025"), "f", None)
    assert parse_dates(column("03/04/2025", "13/04/2025"), "f", None)["first"][2].month == 4
    assert parse_dates(column("03/04/2025"), "f", "month_first")["first"][2].month == 3


@pytest.mark.parametrize("written", ["2025-02-30", "2025-13-01", "soon", "Foo 2025"])
def test_an_impossible_date_is_refused(written):
    with pytest.raises(AuditError, match="not a date"):
        parse_dates(column(written), "f", None)


@pytest.mark.parametrize("note", ['"one ""line"""', '"two\n""lines"""\r'])
@pytest.mark.parametrize("row", [9_000, 19_999, 20_001])
def test_an_open_quotation_is_found_far_down_a_file(tmp_path, note, row):
    rows = ["ID,Race,Note", *(f"{number},x,{note}" for number in range(20_000))]
    assert len(read(tmp_path, "\n".join(rows))) == 20_000
    rows[row - 1] = '7,x,"open'
    with pytest.raises(AuditError, match=f"row {row}: a quotation mark"):
        read(tmp_path, "\n".join(rows))


@pytest.mark.parametrize("at_once", range(1, 30))
def test_checking_quotations_in_pieces_changes_nothing(monkeypatch, at_once):
    monkeypatch.setattr(delimited, "_CHECKED_AT_ONCE", at_once)

    def check(content):
        quotes = delimited._Quotes(content, "export.csv", ",")
        while quotes.check_some():
            pass
        quotes.refuse_open()

    sound = b'a,"b\n""c""\n"\n5" nail,"d" \n'
    check(sound * 3)
    with pytest.raises(AuditError, match="row 3: a quotation mark"):
        check(sound + b'e,"f\n"g\n' + sound)
