"""Turn the files that reviewers and adjudicators fill in into rows of verdicts."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import compress
from pathlib import Path
from typing import Final

import pandas as pd

from audit.analyses.labels.answer_words import (
    ID_HEADERS,
    QUALIFIED,
    REVIEWER_HEADERS,
    RULING_HEADERS,
    UNQUALIFIED,
    UNREVIEWED,
    VERDICT_HEADERS,
    Headers,
    choose_header,
    holds_verdicts,
    meanings_of,
    parse_verdicts,
)
from audit.analyses.labels.copies import refuse_copies
from audit.analyses.labels.sheets import CONTINUED
from audit.cells import fold
from audit.config.labels import ReviewLayout
from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows
from audit.reading.asides import Marks, find_asides
from audit.reading.header import header_key
from audit.reading.problems import quote_all, rows_hold
from audit.reading.values import match_key

TOKEN: Final = "Token"
_RULINGS: Final = RULING_HEADERS[0][:-1]
_ABOUT_VERDICTS: Final = re.compile(
    r"(?i)^(?!.*(?:note|comment|reason)).*(?:verdict|ruling|opinion)"
)
_LONGEST_VERDICT: Final = 20
_TICKS: Final = ("x", "1", "y", "yes", "true", "✓", "✔", "✅", "☑", "☒", "√")
_NO_TICKS: Final = ("", "0", "n", "no", "false", "-", "☐")
_NO_ROWS: Final = pd.DataFrame(columns=["id", "reviewer", "verdict", "file", "line"], dtype="str")


def refuse_if_replaced(paths: Iterable[Path], output: Path) -> None:
    """Stop before a run can replace a folder that holds someone's work."""
    for path in paths:
        for folder in ("public", "restricted", "work"):
            if path.resolve().is_relative_to((output / folder).resolve()):
                raise AuditError(
                    f"{path.name} is in {output / folder}, which runs replace. Move it beside the "
                    "config, and correct its path there."
                )


def known_headers(config: AuditConfig) -> list[str]:
    """List every header that a file of reviews or rulings may use."""
    pairs = (_id_headers(config.id), REVIEWER_HEADERS, VERDICT_HEADERS, RULING_HEADERS)
    names = [name for pair in pairs for names in pair for name in names]
    names += config.verdict_words.verdict_columns
    return list({header_key(name): name for name in reversed(names)}.values())


def gather_reviews(
    tables: Mapping[str, pd.DataFrame], config: AuditConfig, notes: list[str]
) -> pd.DataFrame:
    """Give id, reviewer, verdict, file and line. A file that names no reviewer is one person's."""
    parts = [_NO_ROWS]
    for file, whole in tables.items():
        table, ids = _records(whole, file, config, notes)
        if "ruling" in table and "verdict" not in table and not _named(table, VERDICT_HEADERS[1]):
            raise AuditError(
                f"{file} holds rulings. Move it out of qualification.reviews, and name it in "
                "qualification.adjudications."
            )
        reviewer = choose_header(table, REVIEWER_HEADERS, file)
        columns = _verdicts(
            table.drop(columns=[ids.name, *filter(None, [reviewer])]), file, config, TOKEN in table
        )
        for number, verdicts in enumerate(columns):
            rows = _verdict_rows(ids, verdicts, file)
            if reviewer and not number:
                given = rows.index[rows["verdict"] != UNREVIEWED]
                _refuse_blanks(table.loc[given, reviewer], file, "reviewer")
                rows["reviewer"] = table[reviewer]
            elif len(columns) > 1:
                rows["reviewer"] = verdicts.name
            parts.append(rows)
    reviews = pd.concat(parts, ignore_index=True).astype({"line": "int64"})
    # Ann and ann are one person, who keeps the first spelling.
    spellings = reviews["reviewer"].groupby(reviews["reviewer"].map(fold, na_action="ignore"))
    reviews["reviewer"] = spellings.transform("first")
    refuse_copies(reviews[reviews["verdict"] != UNREVIEWED])
    _refuse_contradictions(
        reviews, "Keep one of them or, if two people gave them, name each in a reviewer column."
    )
    return reviews


def gather_rulings(
    tables: Mapping[str, pd.DataFrame], config: AuditConfig, notes: list[str]
) -> pd.Series:
    """Give the ruling on each id that has one."""
    parts = [_NO_ROWS]
    for file, whole in tables.items():
        table, ids = _records(whole, file, config, notes)
        # Beside a ruling, the verdicts that it settles may be there for reference.
        if headers := _named(table, _RULINGS):
            columns = [parse_verdicts(table[h], config.verdict_words, file) for h in headers]
        else:
            columns = _verdicts(table.drop(columns=ids.name), file, config, TOKEN in table)
        parts += [_verdict_rows(ids, verdicts, file) for verdicts in columns]
    rulings = pd.concat(parts, ignore_index=True).assign(reviewer="")
    _refuse_contradictions(rulings, "A case has one ruling. Keep one of them.")
    rulings = rulings[rulings["verdict"] != UNREVIEWED]
    return rulings.drop_duplicates("id").set_index("id")["verdict"]


def case_ids(table: pd.DataFrame, id_column: str | None, file: str) -> pd.Series:
    if not (header := choose_header(table, _id_headers(id_column), file)):
        raise AuditError(
            f'{file} has no column of ids. Head it "id" or, as in the export, "{id_column}". If '
            "it holds no reviews, take it away."
        )
    return table[header].str.upper() if fold(header) == fold(TOKEN) else table[header]


def continues(ids: pd.Series) -> pd.Series:
    """Mark the rows that hold more of the case above them."""
    return ids.str.lower() == CONTINUED


def _id_headers(id_column: str | None) -> Headers:
    return (TOKEN, id_column or "id", *ID_HEADERS[0]), ID_HEADERS[1]


def _named(table: pd.DataFrame, headers: Iterable[str]) -> list[str]:
    held = {header_key(name): str(name) for name in table}
    return [held[key] for key in dict.fromkeys(map(header_key, headers)) if key in held]


def _records(
    table: pd.DataFrame, file: str, config: AuditConfig, notes: list[str]
) -> tuple[pd.DataFrame, pd.Series]:
    """Give the rows that are no repeated header, total or footer, and their ids."""
    ids, words = case_ids(table, config.id, file), config.verdict_words
    header, person = header_key(str(ids.name)), header_key(config.person_column or "")
    if header == person != header_key(config.id or ""):
        raise AuditError(
            f'{file}: "{ids.name}" names a person in the export, who may have applied more than '
            f'once. Add the column "{config.id}", to say which application was reviewed.'
        )
    table = table[ids.fillna("").map(header_key) != header]
    results = {
        str(name): list(compress(values, meanings_of(values, words)))
        for name, column in table.drop(columns=ids.name).items()
        if name in known_headers(config) or holds_verdicts(column.dropna(), words)
        for values in [column.dropna().unique()]
        if any(meanings_of(values, words))
    }
    # A row of a long case has neither a verdict nor an id, and is left to the caller.
    used = table.loc[~continues(ids[table.index]), [ids.name, *results]]
    asides = find_asides(used, Marks(id=str(ids.name), results=results), file) if results else []
    if lines := [aside.line for aside in asides if aside.text]:
        notes.append(f"{file}: left out {name_rows(lines)} as a total, heading or footer.")
    table = table.drop(index=lines)
    return table, ids[table.index]


def _verdicts(
    table: pd.DataFrame, file: str, config: AuditConfig, is_sheet: bool
) -> list[pd.Series]:
    """Read the verdicts, a series a reviewer, and stop at any other column that could hold some."""
    words = config.verdict_words
    shown = _named(table, config.packet_columns) if is_sheet else []
    table = table.drop(columns=[*shown, *_named(table, words.ignored_columns)], errors="ignore")
    filled = {str(name): column.dropna() for name, column in table.items()}
    holding = [name for name, cells in filled.items() if holds_verdicts(cells, words)]
    if is_sheet and not config.packet_columns:
        # The config no longer says what the sheet showed, which may have been a yes or a no.
        holding = [name for name in holding if _ABOUT_VERDICTS.search(name)]
    holding += [
        name
        for name, cells in filled.items()
        if _ABOUT_VERDICTS.search(name) and 0 < 2 * cells.nunique() <= len(cells)
        if cells.str.len().max() <= _LONGEST_VERDICT and not cells.str.contains(r"\d").any()
    ]
    boxes = dict(zip(meanings_of(filled, words), filled, strict=True))
    chosen = _named(table, words.verdict_columns) or _named(table, VERDICT_HEADERS[0])
    if not chosen and QUALIFIED in boxes and UNQUALIFIED in boxes:
        chosen = [boxes[QUALIFIED], boxes[UNQUALIFIED]]
        read = [_ticked(table[chosen[0]], table[chosen[1]], file)]
    else:
        likely = _named(table, VERDICT_HEADERS[1])
        chosen = chosen or ([name for name in likely if name in holding] or likely)[:1]
        read = []
    if doubted := [name for name in dict.fromkeys(holding) if name not in chosen]:
        raise AuditError(_in_doubt(file, chosen, doubted, words))
    if not chosen:
        raise AuditError(
            f'{file} has no column of verdicts. Head it "verdict", or name it in '
            "qualification.verdict_columns."
        )
    for name in [] if read else chosen:
        read.append(parse_verdicts(table[name], words, file).rename(name))
        if name == boxes.get(QUALIFIED):
            _refuse_lone_box(table[name], read[-1], file)
    return read


def _in_doubt(file: str, chosen: list[str], doubted: list[str], words: ReviewLayout) -> str:
    def line(*names: str) -> str:
        return json.dumps(list(dict.fromkeys(names)), ensure_ascii=False)

    besides = f", besides {quote_all(chosen)}" * bool(chosen)
    message = (
        f"{file}: {quote_all(doubted)} could hold verdicts{besides}. Add one of these lines under "
        "qualification in the config. The first reads each column as one reviewer's.\n"
        f"  verdict_columns: {line(*words.verdict_columns, *chosen, *doubted)}\n"
        f"  ignored_columns: {line(*words.ignored_columns, *doubted)}"
    )
    if set(map(header_key, doubted)) & set(map(header_key, _RULINGS)):
        message += "\nFor rulings, add the second, and name the file in adjudications too."
    return message


def _ticked(yes: pd.Series, no: pd.Series, file: str) -> pd.Series:
    """Read a pair of boxes, of which a reviewer ticks one."""

    def is_ticked(box: pd.Series) -> pd.Series:
        marks = box.fillna("").map(match_key)
        ticked = marks.isin([*_TICKS, match_key(str(box.name))])
        if (odd := ~ticked & ~marks.isin(_NO_TICKS)).any():
            raise AuditError(f"{rows_hold(file, box[odd])}, which is no tick. Write x or nothing.")
        return ticked

    says_yes, says_no = is_ticked(yes), is_ticked(no)
    if (both := says_yes & says_no).any():
        raise AuditError(
            f'{file}: "{yes.name}" and "{no.name}" are both ticked in '
            f"{name_rows(yes.index[both])}. Clear one of them."
        )
    return pd.Series(UNREVIEWED, yes.index).mask(says_yes, QUALIFIED).mask(says_no, UNQUALIFIED)


def _refuse_lone_box(box: pd.Series, verdicts: pd.Series, file: str) -> None:
    if box.isna().any() and (verdicts == QUALIFIED).any() and (verdicts != UNQUALIFIED).all():
        raise AuditError(
            f'{file}, column "{box.name}": nobody has a no, and a blank, as in '
            f"{name_rows(box.index[box.isna()])}, could mean one. Write Not qualified or Not "
            "reviewed in each blank."
        )


def _verdict_rows(ids: pd.Series, verdicts: pd.Series, file: str) -> pd.DataFrame:
    verdicts = verdicts.astype("str")
    _refuse_blanks(ids[verdicts != UNREVIEWED], file, "id")
    rows = pd.DataFrame(
        {"id": ids, "reviewer": file, "verdict": verdicts, "file": file, "line": ids.index}
    )
    if (stray := continues(ids) & (verdicts != UNREVIEWED)).any():
        raise AuditError(
            f"{file}: there is a verdict beside {CONTINUED} in {name_rows(ids.index[stray])}. "
            "Move it up, beside the token of its case."
        )
    return rows[~continues(ids)]


def _refuse_blanks(column: pd.Series, file: str, what: str) -> None:
    if column.isna().any():
        raise AuditError(
            f'{file}, column "{column.name}": there is a verdict and no {what} in '
            f"{name_rows(column.index[column.isna()])}. Fill in the {what}."
        )


def _refuse_contradictions(rows: pd.DataFrame, remedy: str) -> None:
    given = rows[rows["verdict"] != UNREVIEWED].drop_duplicates(["id", "reviewer", "verdict"])
    clashes = given[given.duplicated(["id", "reviewer"], keep=False)]
    if len(clashes):
        one, other = clashes.sort_values(["id", "reviewer"]).head(2).itertuples()
        more = f" So do {len(clashes) // 2 - 1:,} more pairs of rows." if len(clashes) > 2 else ""
        raise AuditError(
            f"{one.file}, row {one.line} and {other.file}, row {other.line} give opposite "
            f'verdicts on "{one.id}".{more} {remedy}'
        )
