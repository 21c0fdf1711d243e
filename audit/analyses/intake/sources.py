"""Read an export's files and worksheets into one table, and account for what was passed over."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain, combinations, permutations
from pathlib import Path, PurePath
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Exclusion, FileRead, Reconciliation
from audit.analyses.intake.roles import headers_to_try
from audit.config.intake.sources import Source
from audit.config.model import AuditConfig
from audit.errors import ROWS_A_PART, AuditError, name_rows
from audit.reading.grid import Origin, Request, refuse_too_many_rows
from audit.reading.header import header_key
from audit.reading.ids import lost_zeros
from audit.reading.problems import Problems, quote, quote_all
from audit.reading.tables import read_parts
from audit.reading.values import repeats_header, translate

_LEAST_OVERLAP: Final = 30
# "Gendre" is this like "Gender". "Grade" is not so like "Race", nor "Stage" like "Age".
_ALIKE: Final = 0.8


@dataclass(frozen=True)
class _Piece:
    table: pd.DataFrame
    origin: Origin
    title: str
    owner: str
    source: Source


def read_sources(
    config: AuditConfig, request: Request
) -> tuple[pd.DataFrame, Reconciliation, dict[str, list[str]], list[int]]:
    """Give the table, its account, the parts that lack each optional column, and the hidden rows.

    With several parts, the index says which part a row is from, as `name_rows` reads it.
    """
    pieces: list[_Piece] = []
    problems, account = Problems(), Reconciliation(file=config.export_name, rows_read=0)
    for source in config.sources:
        with problems.gathered():
            pieces += _read_source(source, config, request, account)
    problems.raise_any()
    pieces = _told_apart(pieces)
    for piece in pieces:
        _record_file(account, piece.origin, piece.title, len(piece.table))
        account.files[-1].date_order = piece.source.date_order
    asides = sum(len(piece.origin.asides) for piece in pieces)
    if asides:
        reason = "A total, heading or footer of the report"
        account.exclusions.append(Exclusion(reason=reason, rows=asides))
    table = pieces[0].table if len(pieces) == 1 else _stack(pieces, request)
    # With any of these, repeated rows are found and dealt with one by one.
    if len(pieces) > 1 and not (config.id or config.duplicates or config.status_history):
        _refuse_overlap(pieces)
    for piece in pieces:
        _refuse_reordered_header(piece)
    refuse_too_many_rows(account.file, len(table))
    if config.source:
        owners = pd.Categorical([piece.owner for piece in pieces])
        table[config.source] = owners.repeat([len(piece.table) for piece in pieces])
    account.rows_read = len(table) + asides
    lacking = {
        name: [piece.title for piece in pieces if name not in piece.table]
        for name in request.optional
        if name != config.source
    }
    hidden = [
        line + (len(pieces) > 1) * number * ROWS_A_PART
        for number, piece in enumerate(pieces, 1)
        for line in piece.origin.hidden_lines
    ]
    if len(pieces) > 1 and not config.source:
        jobs = [*config.strata_columns, *config.by, *chain(*headers_to_try(config))]
        _refuse_lost_zeros(pieces, filter(None, [config.id, config.person_column, *jobs]))
    return table, account, lacking, hidden


def read_whole(path: Path, request: Request, account: Reconciliation) -> pd.DataFrame:
    """Read a file that is joined to the export. Its sheets or files become one table."""
    parts, unread = read_parts(path, request)
    account.unread_files += [f"{path.name}/{name}" for name in unread]
    tables = []
    for part in parts:
        origin, table = part.origin, part.table[~repeats_header(part.table)]
        title = origin.file + f", sheet {quote(origin.sheet)}" * (len(request.sheets) > 1)
        _record_file(account, origin, title, len(table), is_joined=True)
        if absent := [name for other in parts for name in other.table if name not in table]:
            raise AuditError(
                f'{title} has no column "{absent[0]}", which other parts of {path.name} have. '
                "Correct its header, or add the column empty."
            )
        # The index says which part a row is from, as the export's does.
        start = (len(parts) > 1) * len(account.files) * ROWS_A_PART
        tables.append(table.set_axis(table.index.astype(np.int64) + start))
    whole = pd.concat(tables)
    return whole.astype({name: "category" for name in request.categories if name in whole})


def _record_file(
    account: Reconciliation, origin: Origin, title: str, rows: int, is_joined: bool = False
) -> None:
    account.files.append(
        FileRead(
            title=title,
            file=origin.file,
            sheet=origin.sheet,
            encoding=origin.encoding,
            rows=rows,
            unread_sheets=origin.unread_sheets,
            is_joined=is_joined,
        )
    )
    if asides := origin.asides:
        account.notes.append(
            f"{title}: left out {name_rows([aside.line for aside in asides])} as a total, heading "
            f"or footer: {quote_all((aside.text for aside in asides), 3)}."
        )


def name_parts(text: str, account: Reconciliation) -> str:
    """Put each file's name where `name_rows` could give only its number."""
    return re.sub(r"(?<=\d of )part (\d+)", lambda n: account.files[int(n[1]) - 1].title, text)


def _read_source(
    source: Source, config: AuditConfig, request: Request, account: Reconciliation
) -> list[_Piece]:
    ours = {header_key(name): name for name in request.wanted}
    theirs = {ours[header_key(k)]: v for k, v in source.columns.items() if header_key(k) in ours}
    if len(set(theirs.values())) < len(theirs):
        raise AuditError(f"applicants: {source.file.name} maps two columns to one. Keep one.")

    def own(names: Sequence[str]) -> list[str]:
        kept = (name for name in names if name in theirs or name not in theirs.values())
        return [theirs.get(name, name) for name in kept if name != config.source]

    asked = replace(
        request,
        columns=None if request.columns is None else own([*request.columns, *theirs]),
        optional=own(request.optional),
        categories=own(list(request.categories)),
        numbers=own(list(request.numbers)),
        marks=request.marks.renamed(theirs),
        sheets=source.sheet or config.sheet,
        encoding=source.encoding or config.encoding,
    )
    parts, unread = read_parts(source.file, asked)
    account.unread_files += [f"{source.file.name}/{name}" for name in unread]
    # A panel lets the export lack the group columns, which must not excuse a slip in a header.
    if config.groups_optional and not (config.demographics or config.has_only_swaps):
        answers = own([c for group in config.group_rules.values() for c in group.source_columns])
        if absent := [name for name in answers if any(name not in part.table for part in parts)]:
            refuse_misspelt(source.file, absent, asked, "add an empty column of the first name")
    pieces = []
    for part in parts:
        table = part.table.rename(columns={header: name for name, header in theirs.items()})
        for name in set(request.columns or ()).difference(table, [config.source]):
            table[name] = part.table[name]
        title, sheet = part.origin.file, part.origin.sheet
        owner = re.sub(r"\.(csv|tsv|txt|xlsx)$", "", PurePath(title).stem)
        if sheet and (len(asked.sheets) > 1 or (source.sheet and len(config.sources) > 1)):
            title, owner = f"{title}, sheet {quote(sheet)}", sheet
        pieces.append(_Piece(table, part.origin, title, source.name or owner, source))
    return pieces


def _told_apart(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Files or sheets of one name are not one source, so each is named with where it lies."""
    titles, owners = (Counter(getattr(one, key) for one in pieces) for key in ("title", "owner"))
    renamed = []
    for piece in pieces:
        title, owner, path = piece.title, piece.owner, piece.source.file
        if titles[title] > 1:
            folder = path.parent if piece.origin.file == path.name else path
            title = f"{folder.resolve().name}/{title}"
        if owners[owner] > 1 and not piece.source.name:
            owner = re.sub(r"\.\w+(\.gz)?$", "", title)
        renamed.append(replace(piece, title=title, owner=owner))
    return renamed


def _stack(pieces: Sequence[_Piece], request: Request) -> pd.DataFrame:
    for one, other in combinations(pieces, 2):
        if len(one.table) and one.table.shape == other.table.shape and _is_copy(one, other):
            raise AuditError(
                f"{one.title} and {other.title} hold the same rows, which would count everyone "
                "twice. Remove one of them."
            )
    numbered = [
        piece.table.set_axis(piece.table.index.astype(np.int64) + number * ROWS_A_PART)
        for number, piece in enumerate(pieces, 1)
    ]
    table = pd.concat(numbered)
    return table.astype({name: "category" for name in request.categories if name in table})


def _refuse_reordered_header(piece: _Piece) -> None:
    """An export pasted below another may have its columns in another order."""
    table = piece.table.select_dtypes("category")
    headers = set(map(header_key, piece.table.columns))
    for name in list(table):
        table = table[translate(table[name], lambda value: header_key(value) in headers, bool)]
    moved = sum(translate(table[name], header_key, object) != header_key(name) for name in table)
    if len(rows := np.flatnonzero(moved > 1)):
        raise AuditError(
            f"{piece.title}, row {table.index[rows[0]]:,}: the header comes again with its columns "
            "in another order. Save the rows from there on as a file of their own, and list both "
            "files in applicants."
        )


def _refuse_lost_zeros(pieces: Sequence[_Piece], names: Iterable[str]) -> None:
    """A spreadsheet turns 0001 into 1, which would then be another job or person."""
    for name in names:
        held = {one.title: one.table[name].astype("str") for one in pieces if name in one.table}
        padded = {title: ids[ids.str.match(r"0\d+$")] for title, ids in held.items()}
        for one, other in permutations(held, 2):
            if len(padded[one]) and not len(padded[other]):
                alone = padded[one][~padded[one].str.lstrip("0").isin(held[one])]
                if len(lost := alone[lost_zeros(alone, held[other].dropna()) >= 0]):
                    raise AuditError(
                        f'The column "{name}" holds {quote(lost.iloc[0])} in {one} and '
                        f"{quote(lost.iloc[0].lstrip('0'))} in {other}. A spreadsheet has probably "
                        f"removed leading zeros. Export {other} again with that column as text."
                    )


def _refuse_overlap(pieces: Sequence[_Piece]) -> None:
    """A half-year's export beside the whole year's begins with a run of the other's rows."""
    shared = [name for name in pieces[0].table if all(name in one.table for one in pieces)]
    hashed = [
        (piece, pd.util.hash_pandas_object(piece.table[shared], index=False).to_numpy())
        for piece in pieces
        if shared
    ]
    for (one, ours), (other, theirs) in permutations(hashed, 2):
        if (start := _start_within(ours, theirs)) is not None:
            raise AuditError(
                f"{one.title} begins with the same rows that {other.title} has from row "
                f"{other.table.index[start]:,} on, which would count those people twice. Remove "
                "the repeated rows, or set id and duplicates."
            )


def _start_within(rows: np.ndarray, others: np.ndarray) -> int | None:
    """Find where the others go on as these rows do, to the end of either."""
    head = rows[:_LEAST_OVERLAP]
    # Rows that hardly vary can agree by chance.
    if len(head) < _LEAST_OVERLAP or len(np.unique(head)) < 4:
        return None
    starts = np.flatnonzero(others[: max(len(others) - len(head) + 1, 0)] == head[0])
    for at, row in enumerate(head):
        starts = starts[others[starts + at] == row]
    for start in starts[:100]:
        run = others[start : start + len(rows)]
        if (run == rows[: len(run)]).all():
            return int(start)
    return None


def _is_copy(one: _Piece, other: _Piece) -> bool:
    tables = (piece.table.reset_index(drop=True) for piece in (one, other))
    return bool(next(tables).equals(next(tables)))


def refuse_misspelt(path: Path, names: Sequence[str], request: Request, remedy: str) -> None:
    """Stop if one of the names is absent, and a header that was not asked for is very like it."""
    asked = set(map(header_key, [*names, *request.wanted]))
    for part in read_parts(path, replace(request, columns=None, optional=request.wanted))[0]:
        held = {header_key(header): header for header in part.table}
        for name in (name for name in names if header_key(name) not in held):
            if near := get_close_matches(header_key(name), held.keys() - asked, 1, _ALIKE):
                raise AuditError(
                    f'{part.origin.file} has no column "{name}", but has "{held[near[0]]}". If '
                    f"that is the one, correct its header. If not, {remedy}."
                )
