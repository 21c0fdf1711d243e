"""Write the draft of a whole config."""

import os
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from audit.analyses.intake.drafting.columns import GUESS, Column, listed, scalar
from audit.analyses.intake.drafting.groups import draft_groups
from audit.analyses.intake.drafting.keys import Keys, find_keys, key_lines
from audit.analyses.intake.drafting.stages import draft_stages
from audit.errors import AuditError
from audit.reading.grid import Request
from audit.reading.ids import locate
from audit.reading.tables import Part, read_parts
from audit.reading.values import repeats_header

_OPENING = """\
# A draft. Confirm or correct each line marked GUESS, and then delete the mark.
# The number beside a value is how many rows hold it.
# `hiring-audit check` on this file tries it against the data.
"""
_CLOSING = """\
# To measure how often qualified people are rejected, add labels:
# qualification: {stage: STAGE, column: COLUMN, qualified: ["Yes"], unqualified: ["No"]}
# To see what proxy features change, describe the screener:
# screener: {stage: STAGE, features: [COLUMN, COLUMN], proxies: {postal: [COLUMN]}}
"""


def draft_config(exports: Sequence[Path], demographics: Path | None, folder: Path) -> str:
    """Give the text of a config that is to be saved in the folder."""
    parts = _read(exports)
    columns = _columns(parts)
    keys = find_keys(columns)
    files = [_relative(export, folder) for export in exports]
    name = re.sub(r"\.(csv|tsv|txt|xlsx)$", "", exports[0].stem)
    lines = [f"name: {scalar(name)}  {GUESS}: the title of every report, the public one too"]
    lines.append(f"applicants: {listed(files) if files[1:] else scalar(files[0])}")
    lines += [*_sheet_lines(parts, keys), *key_lines(keys, columns)]
    joined = _columns(_read([demographics])) if demographics else []
    if demographics:
        lines += ["demographics:", f"  file: {scalar(_relative(demographics, folder))}"]
        lines += _join_lines(columns, joined, keys)
    groups, used = draft_groups([*joined, *columns], keys.applied)
    used += filter(None, vars(keys).values())
    stages = draft_stages([column for column in columns if column not in used], keys)
    names = textwrap.wrap(f"Columns: {listed(column.name for column in [*columns, *joined])}", 96)
    blocks = [lines, groups, stages, [f"# {line}" for line in names]]
    return "\n".join([_OPENING, *("\n".join(block) + "\n" for block in blocks), _CLOSING])


def _read(paths: Sequence[Path]) -> list[Part]:
    return [part for path in paths for part in read_parts(path, Request(None, is_report=True))[0]]


def _sheet_lines(parts: Sequence[Part], keys: Keys) -> list[str]:
    if len(parts) < 2 or len({part.origin.file for part in parts}) > 1:
        return []
    line = f"sheet: {listed(filter(None, (part.origin.sheet for part in parts)))}"
    if keys.id and keys.id.is_unique:
        return [f"{line}  {GUESS}: they have the same columns, and different applications"]
    return [f"# {line}  # use this if no application is on two of them, or else name one"]


def _columns(parts: Sequence[Part]) -> list[Column]:
    table = pd.concat([part.table for part in parts], ignore_index=True)
    table = table[~repeats_header(table)]
    if table.empty:
        raise AuditError(f"{parts[0].origin.file} has a header and no rows. Export it again.")
    return [Column(name, fields) for name, fields in table.items()]


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()


def _join_lines(ours: Sequence[Column], theirs: Sequence[Column], keys: Keys) -> list[str]:
    """Name the two columns that share the most values, as ids would."""
    pairs = [
        (mine, other)
        for mine in ours
        for other in theirs
        if mine in (keys.id, keys.person) or mine.is_called("id|email")
        if other.fields.nunique() > len(other.fields) / 2
    ]
    # Short numbers can match by chance, so a name in common settles a tie.
    pairs.sort(key=lambda pair: pair[0].name.lower() not in pair[1].name.lower())
    shared = [
        (locate(other.fields.iloc[:5000].str.lower(), mine.fields.str.lower()) >= 0).sum()
        for mine, other in pairs
    ]
    if not any(shared):
        return ["  # No column shares ids with the export. Name them with id and matches."]
    mine, other = pairs[shared.index(max(shared))]
    lines = [f"  id: {scalar(other.name)}  {GUESS}: it shares ids with the export"]
    return lines if mine is keys.id else [*lines, f"  matches: {scalar(mine.name)}"]
