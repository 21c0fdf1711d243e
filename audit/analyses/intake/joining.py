"""Join another file to the export by id."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Join
from audit.analyses.intake.export import Export, listed_words
from audit.analyses.intake.sources import read_whole
from audit.config.intake.groups import JoinedFile
from audit.errors import AuditError
from audit.reading.asides import Marks
from audit.reading.grid import Request
from audit.reading.ids import align_ids, locate, read_ids


def read_joined(
    export: Export,
    file: JoinedFile,
    ours: str,
    columns: Sequence[str],
    purpose: str,
    consequence: str,
    optional: Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.Series, np.ndarray]:
    """Read a file's rows for the audited applications, and record how the ids met.

    Gives those rows, their ids, and each application's first position among them, or -1.
    """
    key, name = file.id or ours, file.file.name
    request = Request(
        [key, *columns],
        optional,
        sheets=file.sheet,
        encoding=export.config.encoding,
        categories=[*columns, *optional],
        listed=listed_words(export.config),
        is_report=True,
        marks=Marks(id=key),
    )
    table = read_whole(file.file, request, export.account)
    if table.empty:
        raise AuditError(f"{name} has a header and no rows. Export it again.")
    ids = align_ids(table.pop(key), name, read_ids(export.every_row[ours], export.name))
    used = locate(ids, export.rows[ours]) >= 0
    unused = ids[~used]
    at = locate(export.rows[ours], ids[used])
    export.account.joins.append(
        Join(
            file=name,
            purpose=purpose,
            rows=len(table),
            matched=int((at >= 0).sum()),
            applications_without_row=int((at < 0).sum()),
            ids_without_application=unused[locate(unused, export.every_row[ours]) < 0].nunique(),
            consequence=consequence,
        )
    )
    return table[used], ids[used], at
