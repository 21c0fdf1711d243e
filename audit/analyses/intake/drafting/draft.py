"""Write the draft of a whole config."""

import os
import re
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pandas as pd

from audit.analyses.intake.drafting.columns import GUESS, UNPLACED, UNUSED, Column, listed, scalar
from audit.analyses.intake.drafting.files import ExportFile, file_lines, find_stage_files
from audit.analyses.intake.drafting.groups import draft_groups, offer_groups
from audit.analyses.intake.drafting.keys import (
    Keys,
    breakdown_columns,
    find_keys,
    key_lines,
    unit_columns,
)
from audit.analyses.intake.drafting.stages import (
    count_lines,
    draft_stages,
    find_counts,
    unused_lines,
)
from audit.errors import AuditError
from audit.reading.grid import Request
from audit.reading.ids import locate
from audit.reading.tables import Part, read_parts
from audit.reading.values import repeats_header

_JOB_RELATED = r"experience|degree|education|licen[cs]e|certifi\w+"
_OPENING = """\
# A draft. Confirm or correct each line marked GUESS, and then delete the mark.
# The number beside a value is how many rows hold it.
# `hiring-audit check` on this file tries it against the data.
"""
_CLOSING = """\
# If the audit plan or a complaint names a group, list it before you look at any result.
# It then gets an answer of its own, and a far smaller gap can be found:
# questions:
#   - cell: {race: LABEL, gender: LABEL}
#     why: The audit plan names this group.
# To measure how often qualified people are rejected, add labels:
# qualification: {stage: STAGE, column: COLUMN, qualified: ["Yes"], unqualified: ["No"]}
# To see what proxy features change, describe the screener:
# screener: {stage: STAGE, features: [COLUMN, COLUMN], proxies: {postal: [COLUMN]}}
"""


def draft_config(exports: Sequence[Path], demographics: Path | None, folder: Path) -> str:
    """Give the text of a config that is to be saved in the folder."""
    read = {export: _read([export]) for export in exports}
    parts, listings = [part for own in read.values() for part in own], _listings(read, folder)
    largest = max(listings, key=lambda one: (one.size, len(one.columns)), default=None)
    others = [listing for listing in listings if listing is not largest]
    keys = find_keys(largest.columns) if largest and others else None
    stage_files = find_stage_files(others, keys) if keys else []
    name = re.sub(r"\.(csv|tsv|txt|xlsx)$", "", exports[0].stem)
    lines = [f"name: {scalar(name)}  {GUESS}: the title of every report, the public one too"]
    if largest and keys and stage_files:
        columns, counts = largest.columns, []
        lines.append(f"applicants: {scalar(largest.file)}  {GUESS}: it has everyone who applied")
        lines += [f"sheet: {scalar(largest.sheet)}"] if largest.sheet else []
        if left := [o.title for o in others if all(o is not one.listing for one in stage_files)]:
            lines.append(f"{UNUSED}, as no stage's file: {listed(left)}")
    else:
        columns = _columns(parts)
        counts = find_counts(columns)
        keys = find_keys([column for column in columns if column not in counts])
        keys = (
            replace(keys, id=None, person=None, changed=None, count=counts[0]) if counts else keys
        )
        files = [_relative(export, folder) for export in exports]
        lines.append(f"applicants: {listed(files) if files[1:] else scalar(files[0])}")
        lines += _sheet_lines(parts, keys)
    if hidden := sum(len(part.origin.hidden_lines) for part in parts):
        lines.append(
            f"{UNPLACED}: the worksheet hides {hidden:,} rows. Remove the # from one line."
        )
        lines += ["# hidden_rows: include", "# hidden_rows: exclude"]
    lines += key_lines(keys, columns)
    joined = _columns(_read([demographics])) if demographics else []
    if demographics:
        lines += ["demographics:", f"  file: {scalar(_relative(demographics, folder))}"]
        lines += _join_lines(columns, joined, keys)
    rest = [c for c in [*joined, *columns] if c not in counts and c not in vars(keys).values()]
    apart = breakdown_columns(keys, columns)
    rest = [column for column in rest if column not in apart]
    groups, used = draft_groups(rest, keys.applied)
    own = [column for column in columns if column in rest and column not in used]
    if stage_files:
        stages, staged = file_lines(stage_files, own, keys)
    else:
        stages, staged = (count_lines(counts), counts) if counts else draft_stages(own, keys)
    stages += unused_lines([column for column in own if column not in staged])
    used += [*staged, *unit_columns(keys, columns)]
    groups += offer_groups([column for column in rest if column not in used])
    groups.append("# reference: {race: LABEL, gender: LABEL}  # who the others are compared with")
    names = textwrap.wrap(f"Columns: {listed(column.name for column in [*columns, *joined])}", 96)
    stages += _control_lines([column for column in own if column not in used])
    blocks = [lines, groups, stages, [f"# {line}" for line in names]]
    return "\n".join([_OPENING, *("\n".join(block) + "\n" for block in blocks), _CLOSING])


def _control_lines(columns: Sequence[Column]) -> list[str]:
    """Offer what may be job-related. Whether it is, only the auditor can say."""
    factors = [
        c.name for c in columns if c.is_called(_JOB_RELATED) and not c.is_called("gap|break")
    ]
    line = (
        f"# controls: {listed(factors)}  # remove the # to see how much of a gap they account for"
    )
    return [line] if factors else []


def _read(paths: Sequence[Path]) -> list[Part]:
    return [part for path in paths for part in read_parts(path, Request(None, is_report=True))[0]]


def _listings(read: Mapping[Path, list[Part]], folder: Path) -> list[ExportFile]:
    """Give each file and worksheet that a config can name by itself, if there are several."""
    found = []
    for export, parts in read.items():
        for name, origins in groupby((part.origin for part in parts), lambda origin: origin.file):
            file, own = export / name if export.is_dir() else export, list(origins)
            if file.is_file() and (export.is_dir() or name == export.name):
                sheets = [*(origin.sheet for origin in own), *own[0].unread_sheets]
                found += [(file, sheet if sheets[1:] else None) for sheet in sheets]
    listings = []
    for file, sheet in found if found[1:] else []:
        # A sheet of notes may be no table at all.
        with suppress(AuditError):
            request = Request(None, sheets=[sheet] if sheet else [], is_report=True)
            columns = _columns(read_parts(file, request)[0])
            listings.append(ExportFile(_relative(file, folder), sheet, columns))
    return listings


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
