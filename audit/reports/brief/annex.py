"""The annex: a table for each stage, in bands, with a verdict on each group."""

from typing import Final

from audit.analyses.disclosure.release import Metric, PublicRow, Release
from audit.cells import OVERALL, is_unknown
from audit.documents.blocks import Block, Paragraph, Section, Table
from audit.documents.formats import (
    EVERYONE,
    at_stage,
    capital,
    listing,
    numbered,
    view_words,
)
from audit.documents.naming import who
from audit.reports.brief.changes import change_tables
from audit.reports.brief.found import findings_table
from audit.reports.brief.verdicts import MOST_LABELS
from audit.reports.brief.words import counted, percent_words, size_words

ANNEX: Final = "Annex: tables"
MOST_PRINTED: Final = 50

_VERDICTS: Final = {
    "behind": "Behind",
    "no_large_gap": "No large gap",
    "cannot_tell": "Cannot tell",
}
_SIDES: Final = {
    "under": "Yes",
    "probably_under": "Probably",
    "not_under": "No",
    None: "Cannot say",
}
_OTHER_RATES: Final[dict[Metric, str]] = {
    "false_negative": "Qualified, but rejected",
    "advancement": "Moved forward",
}
_KEY: Final = (
    "A verdict compares each group with everyone else{jobs}. A gap is large if the group passes "
    "less than four-fifths as often. The check against the top group is a rougher "
    "one. It uses only totals, and the top group may be ahead by luck."
)
_DECIDED: Final = (
    "“{}” and “Passed” count only those who got a decision. “Moved forward” also counts those "
    "who are still waiting."
)
_SHORTENED: Final = (
    " These tables have the main groups, and the widest groups that are behind or under "
    "four-fifths. The web page of this brief has all the rest."
)


def annex_sections(release: Release) -> list[Section]:
    blocks: list[Block] = [*findings_table(release), *change_tables(release)]
    if chosen := _chosen(release):
        jobs = " who applied for the same jobs" * release.coverage.within_jobs
        blocks.append(Paragraph(_KEY.format(jobs=jobs) + _SHORTENED * _is_long(release)))
        blocks += [_table(release, stage, rows) for stage, rows in chosen.items()]
    if views := list(map(view_words, release.untabulated)):
        text = f"The audit also looked at {'; '.join(views)}. Those tables are too long to print."
        blocks.append(Paragraph(text))
    return [Section(ANNEX, blocks)] if blocks else []


def full_sections(release: Release) -> list[Section]:
    """Give every row, if the annex does not."""
    tables: list[Block] = [
        _table(release, *each, "All results") for each in _every_row(release).items()
    ]
    return [Section("Full tables", tables)] * _is_long(release)


def _every_row(release: Release) -> dict[str, list[PublicRow]]:
    stages = [] if release.about.has_only_swaps else release.stages
    return {stage: rows for stage in stages if (rows := release.rows(stage, "selection"))}


def _is_long(release: Release) -> bool:
    return sum(map(len, _every_row(release).values())) > MOST_PRINTED


def _chosen(release: Release) -> dict[str, list[PublicRow]]:
    """If there are too many, keep what stands out, and single groups at the stage that leads."""
    if not _is_long(release):
        return _every_row(release)
    leading = {release.findings[0].stage} & set(release.stages) if release.findings else set()

    kept = {}
    for stage, rows in _every_row(release).items():
        behind = [row.cell for row in rows if _is_behind(release, stage, row)]
        under = [row.cell for row in rows if _is_plainly_under(row)]
        cells = [
            *(finding.cell for finding in release.findings if finding.stage == stage),
            *_widest(behind),
            *_widest([*behind, *under]),
        ]
        if stage in (leading or {release.stage}):
            single = (row.cell for row in rows if len(row.cell) < 2)
            cells += [cell for cell in single if not any(map(is_unknown, cell.values()))]
        kept[stage] = [row for row in rows if row.cell in cells]
    return {stage: rows for stage, rows in kept.items() if rows}


def _is_behind(release: Release, stage: str, row: PublicRow) -> bool:
    rates = (release.row(stage, metric, row.cell) for metric in ("selection", *_OTHER_RATES))
    return any(rate and rate.verdict == "behind" for rate in rates)


def _is_plainly_under(row: PublicRow) -> bool:
    """In a fine view, a small group on top by luck puts even cleared ones under four-fifths."""
    most_labels = MOST_LABELS - (row.verdict == "no_large_gap")
    return row.side in ("under", "probably_under") and len(row.cell) <= most_labels


def _widest(cells: list[dict[str, str]]) -> list[dict[str, str]]:
    return [cell for cell in cells if not any(other.items() < cell.items() for other in cells)]


def _table(release: Release, stage: str, chosen: list[PublicRow], title: str = "Results") -> Table:
    metrics = [metric for metric in _OTHER_RATES if release.rows(stage, metric)]
    rows = [
        [
            capital(who(row.cell, release)) if row.cell else EVERYONE,
            size_words(row.rate.people, "–"),
            percent_words(row.rate.percent, "–"),
            _SIDES[row.side] if _is_judged(row) else "—",
            _verdict(release, stage, row),
            *(_other_rate(release.row(stage, metric, row.cell)) for metric in metrics),
        ]
        for row in chosen
    ]
    notes = [_DECIDED.format(capital(counted(release)))] * ("advancement" in metrics)
    if release.overlapping:
        groups = listing(map(view_words, release.overlapping), "or")
        notes.append(f"Someone who gave more than one answer for {groups} is counted under each.")
    columns = [
        "Group",
        capital(counted(release)),
        "Passed",
        "Under four-fifths of the top group?",
        "Verdict",
    ]
    return Table(
        caption=f"{title} {at_stage(stage)}",
        columns=[*columns, *(_OTHER_RATES[metric] for metric in metrics)],
        rows=rows,
        marked=tuple(n for n, row in enumerate(rows) if "behind" in " ".join(row[4:]).lower()),
        note=" ".join(notes),
    )


def _verdict(release: Release, stage: str, row: PublicRow) -> str:
    """A verdict on a whole group must not cover up a finding about a part of it."""
    if not _is_judged(row):
        return "—"
    numbers = [
        number
        for number, finding in enumerate(release.findings, 1)
        if finding.stage in (stage, OVERALL)
        if row.cell.items() <= finding.cell.items() or finding.cell.items() <= row.cell.items()
    ]
    if not numbers:
        return _VERDICTS[row.verdict]
    # Nor must a finding in one place or time read as a gap everywhere.
    told = [release.findings[number - 1] for number in numbers]
    is_local = all(one.is_local or one.concentrated for one in told) and row.side == "not_under"
    part = {"behind": " in some places or times" * is_local, "no_large_gap": " overall"}.get(
        row.verdict, ""
    )
    return f"{_VERDICTS[row.verdict]}{part}; see {numbered('finding', numbers)}"


def _is_judged(row: PublicRow) -> bool:
    """Everyone has no rival, and those who gave no answer are no group."""
    return bool(row.cell) and not any(map(is_unknown, row.cell.values()))


def _other_rate(row: PublicRow | None) -> str:
    if not row:
        return "—"
    return percent_words(row.rate.percent, "–") + ", behind" * (row.verdict == "behind")
