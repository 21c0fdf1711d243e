"""Judge whether a repeat of an audit gave the archived results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from audit.engine.archives.bags import printable
from audit.engine.archives.kept import KeptRun
from audit.engine.archives.manifest import Manifest
from audit.engine.layout import CONFIG
from audit.engine.spreadsheets import read_csv
from audit.errors import AuditError

RELATIVE_TOLERANCE: Final = 1e-6
POOLED_TOLERANCE: Final = 0.03

# Another processor or library sends the sampler down another path, and these follow its draws.
_FROM_DRAWS: Final = (
    "pooled",
    "excess",
    "expected_from_groups",
    "probability_",
    "named",
    "conflict",
    "prior_sensitive",
)


def judge_repeat(archived: KeptRun, repeated: KeptRun) -> list[str]:
    """Say how far the two agree. Raise if they agree less than their platforms allow."""
    then, now = archived.manifest.outputs, repeated.manifest.outputs
    names = sorted(set(then) - {CONFIG})
    differing = [name for name in names if then[name] != now.get(name)]
    reasons = list(_environment_changes(archived.manifest, repeated.manifest))
    if not reasons and archived.manifest.brief != "held back":
        differing += sorted(set(now) - set(then))
    if not differing:
        return [f"Repeated: all {len(names)} tables, documents and other files are byte-identical."]
    if not reasons:
        raise AuditError(
            *(printable(f"  differs: {name}") for name in differing),
            "The same code on the same platform did not give the archived results.",
        )
    context = f"The repeat ran on other software or hardware ({'; '.join(reasons[:6])})."
    tables = [n for n in differing if n.endswith(".csv") and (archived.folder / n).exists()]
    faults = [
        printable(f"  {name}: {fault}")
        for name in tables
        for fault in (
            table_faults(archived.file(name), repeated.file(name)) if name in now else ["not made"]
        )
    ]
    if faults:
        raise AuditError(
            *faults,
            printable(context),
            "The tables differ by more than that explains.",
            printable(_remedy(archived.manifest, repeated.manifest)),
        )
    return [
        context,
        f"{len(names) - len(differing)} of {len(names)} files are byte-identical.",
        f"Every archived table agrees: text and counts exactly, other numbers to a relative "
        f"{RELATIVE_TOLERANCE:g}, and pooled rates to {POOLED_TOLERANCE}. Other figures from the "
        "sampler's draws are not compared.",
        *(f"  not proved, as its bytes differ: {n}" for n in differing if n not in tables),
    ]


def table_faults(archived: Path, repeated: Path) -> list[str]:
    then, now = read_csv(archived), read_csv(repeated)
    if len(then) != len(now):
        return [f"{len(then):,} rows were archived, and the repeat has {len(now):,}"]
    faults = []
    for column in then.columns:
        if column not in now:
            faults.append(f'the repeat has no column "{column}"')
        elif column == "pooled" or not column.startswith(_FROM_DRAWS):
            tolerance = POOLED_TOLERANCE if column == "pooled" else 1e-9
            if wrong := _count_disagreements(then[column], now[column], tolerance):
                faults.append(f'column "{column}" differs in {wrong:,} of {len(then):,} rows')
    return faults


def _count_disagreements(then: pd.Series, now: pd.Series, tolerance: float) -> int:
    first, second = (pd.to_numeric(side, errors="coerce").astype(float) for side in (then, now))
    counts = (first % 1 == 0) & (second % 1 == 0)
    close = np.isclose(first, second, rtol=RELATIVE_TOLERANCE, atol=tolerance) & ~counts
    return int((~(close | (then.fillna("") == now.fillna("")))).sum())


def _remedy(then: Manifest, now: Manifest) -> str:
    libraries = "the versions in the archive's data/requirements.txt, and try again."
    if then.source == now.source:
        return f"Install {libraries}"
    version = then.installed.get("hiring-audit", "")
    if then.source:
        made_by = f"{version}, whose --version names the source {then.source[:12]}"
    else:
        made_by = "0.1.0 or 0.2.0, both of which called themselves 0.1.0"
    return f"The archive was made by hiring-audit {made_by}. Install that with {libraries}"


def _environment_changes(then: Manifest, now: Manifest) -> Iterator[str]:
    before, after = then.platform | then.libraries, now.platform | now.libraries
    for name, version in before.items():
        if after.get(name) != version:
            yield f"{name} {version}, now {after.get(name, 'absent')}"
    if {n: r.code for n, r in then.rules.items()} != {n: r.code for n, r in now.rules.items()}:
        yield "hiring-audit's code differs"
