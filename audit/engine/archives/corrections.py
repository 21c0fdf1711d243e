"""Hold back a brief that would be a small correction of one that it has not been told of."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from audit.cells import Taxonomy
from audit.engine.archives.earlier import earlier_runs, has_brief
from audit.engine.files import digest
from audit.engine.layout import COUNTS, LAST_ARCHIVE, TAXONOMY
from audit.engine.spreadsheets import read_csv
from audit.stats.corrections import Correction
from audit.stats.counts import MEASURES, needed_rows

type Counted = tuple[pd.DataFrame, Taxonomy]


def read_counted(counts: Path, taxonomy: Path) -> Counted:
    """Read a delivered table of counts, of any release, with its taxonomy."""
    table = read_csv(counts, numbers=MEASURES)
    table = table[needed_rows(table)].reset_index(drop=True)
    return table.fillna(""), Taxonomy.model_validate_json(taxonomy.read_bytes())


def corrected_brief(output: Path, counts: Path, taxonomy: Path, smallest: int) -> Path | None:
    """Give the archive of the latest brief whose records differ from these by a few people."""
    now = read_counted(counts, taxonomy)
    for archive, old_counts, old_taxonomy in _earlier(output):
        then = read_counted(old_counts, old_taxonomy if old_taxonomy.exists() else taxonomy)
        if Correction(now, then, smallest).is_slight:
            return archive
    return None


def why_held_back(archive: Path, smallest: int) -> str:
    return (
        f"No new brief was written, and public/ is empty. In some group, fewer than {smallest} "
        "people have changed since an earlier run, so a reader with both briefs could work out "
        "how they fared. If that run's brief was published, add this line to the config and run "
        f"again:\n  previous: {archive}\n"
        "If no brief of this audit has been published, add:\n  previous: none"
    )


def reminder(archive: Path) -> str:
    return (
        "The records have changed since the last run. If that run's brief was published, do not "
        f"publish this one: set previous to {archive}, and run again."
    )


def _earlier(output: Path) -> Iterator[tuple[Path, Path, Path]]:
    """Give each archive with its counts and taxonomy. The auditor's own stands in for a copy."""
    counts = {
        folder: folder / "data" / COUNTS for folder in filter(has_brief, earlier_runs(output))
    }
    if (own := output / LAST_ARCHIVE / "counts.csv").exists():
        counts[Path(own.with_name("where.txt").read_text(encoding="utf-8"))] = own
    distinct = {digest(path): (folder, path) for folder, path in counts.items() if path.exists()}
    return ((folder, path, folder / "data" / TAXONOMY) for folder, path in distinct.values())
