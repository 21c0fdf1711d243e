"""The groups: their labels and sizes, how answers became labels, and the reasons on record."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import RECODINGS, TAXONOMY, Recoding
from audit.analyses.rates.artifacts import COUNTS
from audit.cells import SPARSE_BELOW, Taxonomy, is_unknown
from audit.config.intake.groups import Group
from audit.documents.blocks import Block, Facts, NotMeasured, Paragraph, Section, Table
from audit.documents.formats import count, listing, percent, view_words
from audit.engine.results import Results
from audit.stats.counts import over_all_jobs, tally

_LABELS_SHOWN: Final = 40
_SPELLINGS_SHOWN: Final = 4


def sections(results: Results) -> list[Section | NotMeasured]:
    config, taxonomy = results.config, results.model(TAXONOMY)
    if config.has_only_swaps:
        why = "No demographics were read, so no group was compared. Name their columns in groups."
        return [NotMeasured("How groups of real applicants fared", why)]
    counts = results.table(COUNTS)
    counts = over_all_jobs(counts[counts["stage"] == config.stage_names[0]], taxonomy)
    changed = results.model(RECODINGS).changed
    blocks: list[Block] = []
    for name, group in config.groups.items():
        cells = tally(counts, taxonomy, (name,))
        recoded = [recoding for recoding in changed if recoding.group == name]
        table = _labels(name, cells, taxonomy, recoded, counts)
        note = " ".join([*_source(name, group, taxonomy), table.note])
        blocks.append(replace(table, note=note.strip()))
        if record := list(_record(group)):
            blocks.append(Facts(record))
    if silent := [view_words([name]) for name, g in config.groups.items() if not list(_record(g))]:
        blocks.append(
            Paragraph(
                f"The audit's settings record no rationale, collection protocol or consultation "
                f"for {listing(silent, 'or')}."
            )
        )
    return [Section("Groups and labels", blocks)]


def _source(name: str, group: Group, taxonomy: Taxonomy) -> Iterator[str]:
    if group.employment:
        yield (
            f"Worked out from {group.employment.file.name}: the longest time with no job, in "
            "months, from the first job to the application. A missing date gives Missing."
        )
    elif group.born:
        yield f"The age in whole years on “{group.applied}”, from “{group.born}”."
    else:
        yield f"Read from {listing(f'“{column}”' for column in group.answer_columns)}."
    if group.over is not None:
        yield f"It is split at {group.over:.10g}; exactly {group.over:.10g} is in the lower part."
    if group.hispanic:
        effect = "replaces" if group.hispanic.rule == "overrides" else "is added to"
        yield f"Hispanic origin, from “{group.hispanic.column}”, {effect} any other answer."
    if name in taxonomy.members:
        yield (
            "Someone with several answers counts under each, so these labels overlap and add up "
            "to more than the total."
        )
    elif group.separator or group.columns or group.checkboxes:
        yield "Someone with several answers counts once, under that exact combination."


def _labels(
    name: str,
    cells: pd.DataFrame,
    taxonomy: Taxonomy,
    recoded: list[Recoding],
    counts: pd.DataFrame,
) -> Table:
    total = tally(counts, taxonomy, ())["applicants"].sum()
    largest = cells["applicants"].rank(method="first", ascending=False) <= _LABELS_SHOWN
    shown = cells[largest | cells[name].map(is_unknown)]
    recoded = [] if name in taxonomy.members else sorted(recoded, key=lambda r: -r.people)
    rows = []
    for label, size in zip(shown[name], shown["applicants"], strict=True):
        marks = {
            "Reference.": taxonomy.reference.get(name) == label,
            "No answer, so never the reference.": is_unknown(label),
            "Sparse.": size < SPARSE_BELOW,
        }
        notes = [mark for mark, holds in marks.items() if holds]
        answers = [f"“{r.answer}” ({count(r.people)})" for r in recoded if r.label == label]
        if len(answers) > _SPELLINGS_SHOWN:
            answers[_SPELLINGS_SHOWN:] = [f"{len(answers) - _SPELLINGS_SHOWN} more"]
        notes += [f"Includes {listing(answers)}."] if answers else []
        rows.append([label, count(size), percent(size / total), " ".join(notes)])
    cut = f"The largest {len(shown)} of {len(cells)} labels; rates.csv has them all."
    return Table(
        f"Applications by {view_words([name])}",
        ["Label", "Applications", "Share", "Notes"],
        rows,
        note=cut if len(shown) < len(cells) else "",
    )


def _record(group: Group) -> Iterator[tuple[str, str]]:
    entries = {
        "Rationale": group.rationale,
        "How it was collected": group.protocol,
        "Who was consulted": "; ".join(group.consulted),
    }
    return ((title, text) for title, text in entries.items() if text)
