"""Tell a column that a file may lack from one whose header is misspelt."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Final

from audit.errors import AuditError
from audit.reading.grid import Request
from audit.reading.header import header_key
from audit.reading.tables import read_parts

# "Gendre" is this like "Gender". "Grade" is not so like "Race", nor "Stage" like "Age".
_ALIKE: Final = 0.8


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
