"""Find and read the files, and the tabs within them, that hold reviews or rulings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path, PurePath

import pandas as pd

from audit.analyses.labels.answer_words import RULING_HEADERS, holds_verdicts
from audit.analyses.labels.reviews import TOKEN, case_ids, continues, known_headers
from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows
from audit.reading.containers import files_in
from audit.reading.grid import Request
from audit.reading.header import header_key
from audit.reading.tables import read_content
from audit.reading.workbooks import Sheet, sheets_of


def read_files(
    paths: Iterable[Path], config: AuditConfig, also: Sequence[str] = ()
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Read every column of each file, under the file's name, and say what was passed over.

    Several tabs of verdicts count as several files.
    """
    tables: dict[str, pd.DataFrame] = {}
    notes: list[str] = []
    # As in a table of counts, any column may matter. A note that starts with - can turn to #NAME?.
    request = Request([], [*also, *known_headers(config)], listed=["#NAME?"], holds_counts=True)
    for name, content in _files(paths, notes):
        sheets = [sheet for sheet in sheets_of(content, name) if _has_verdicts(sheet, config)]
        tabs = [sheet.name for sheet in sheets if not sheet.is_hidden]
        notes += [f'{name}: the hidden tab "{s.name}" was not read.' for s in sheets if s.is_hidden]
        # UTF-16 is tried alone where it is named, and the reviews need not be saved as the export.
        is_wide = (config.encoding or "").startswith(("utf-16", "utf-32")) and b"\0" not in content
        own = replace(request, encoding=None if is_wide else config.encoding)
        for asked in [replace(own, sheets=[tab]) for tab in tabs] or [own]:
            (part,) = read_content(content, name, asked)
            place = f'{name}, tab "{part.origin.sheet}"' if len(tabs) > 1 else name
            tables[place] = part.table
            if hidden := part.origin.hidden_lines:
                notes.append(f"{place}: read {name_rows(hidden)} that the sheet hides.")
    return tables, notes


def returned_text(config: AuditConfig, columns: Sequence[str]) -> pd.DataFrame:
    """Give what the returned sheets show of each token, with long cases put together again."""
    seen = [pd.DataFrame()]
    tables, _ = read_files(config.review_paths if columns else [], config, columns)
    for name, table in tables.items():
        if TOKEN in table:
            tokens = case_ids(table, config.id, name)
            starts = ~continues(tokens)
            cases = table.filter(items=columns).fillna("").groupby(starts.cumsum())
            whole = cases.agg(lambda parts: "\n".join(parts).strip()).drop(0, errors="ignore")
            seen.append(whole.set_axis(tokens[starts]))
    return pd.concat(seen).groupby(level=0).first()


def _files(paths: Iterable[Path], notes: list[str]) -> Iterator[tuple[str, bytes]]:
    """Give each file a name of its own. One that is listed twice comes once."""
    seen: set[Path] = set()
    names: list[str] = []
    for path in paths:
        for inner, content in files_in(path):
            is_whole = inner == path.name and path.is_file()
            name, file = (inner, path) if is_whole else (f"{path.name}/{inner}", path / inner)
            is_aside = PurePath(inner).suffix in (".txt", ".md") or "/." in f"/{inner}"
            if content is None and not is_aside:
                raise AuditError(
                    f"{name} is no table, and may be somebody's verdicts. Save it as xlsx or CSV, "
                    f"or move it out of {path.name}."
                )
            if content is None:
                notes.append(f"{name} is no table, and was not read.")
            elif file.resolve() not in seen:
                seen.add(file.resolve())
                names.append(f"{name} ({len(names) + 1})" if name in names else name)
                yield names[-1], content


def _has_verdicts(sheet: Sheet, config: AuditConfig) -> bool:
    """Tell by its headers or else by its cells, so that a tab with others is refused, not lost."""
    words = config.verdict_words
    verdicts = set(
        map(header_key, [*words.verdict_columns, *RULING_HEADERS[0], *RULING_HEADERS[1]])
    )
    others = set(map(header_key, known_headers(config))) - verdicts
    if any(
        row & verdicts and row & others for row in (set(map(header_key, r)) for r in sheet.head)
    ):
        return True
    columns = [list(filter(None, column)) for column in zip_longest(*sheet.head, fillvalue="")]
    # A drop-down's choices, or a tally, has each verdict once.
    repeating = (column for column in columns if len(set(column)) < len(column))
    return sum(map(bool, columns)) > 1 and any(holds_verdicts(c, words) for c in repeating)
