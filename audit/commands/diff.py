"""Say what changed between two runs."""

from pathlib import Path

from audit.analyses.history.blocks import change_blocks
from audit.analyses.history.comparison import compare
from audit.analyses.history.snapshots import snapshot_of_kept
from audit.documents.blocks import Table
from audit.engine.archives.bags import open_archive, printable
from audit.engine.archives.kept import KeptRun, open_output
from audit.engine.layout import MANIFEST


def run(before: Path, after: Path) -> None:
    first, second = _open(before), _open(after)
    print(f"From {before} to {after}. The figures are exact: keep them restricted.")
    later = snapshot_of_kept(second)
    for block in change_blocks(compare(snapshot_of_kept(first), later), later.places):
        lines = _lay_out(block) if isinstance(block, Table) else ["", f"{block.lead} {block.text}"]
        print("\n".join(printable(line) for line in lines))
    rules = first.manifest.rules
    if recoded := [n for n, r in second.manifest.rules.items() if rules.get(n, r).code != r.code]:
        print(printable(f"The code behind these rules also changed: {', '.join(recoded)}."))


def _open(folder: Path) -> KeptRun:
    is_output = (folder / MANIFEST).exists() or (folder / "work").is_dir()
    return open_output(folder) if is_output else open_archive(folder)


def _lay_out(table: Table) -> list[str]:
    rows = [table.columns, *table.rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [f"  {line}" for line in (*lines, table.note) if line]
