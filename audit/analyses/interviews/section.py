"""Interviews in sparse cells: whom to ask, and what was heard, beside the estimates."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import RATES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.interviews.artifacts import INTERVIEW_CELLS, INTERVIEW_THEMES
from audit.cells import SPARSE_BELOW, Taxonomy, view_groups
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.formats import UNDEFINED, count, k_of_n, metric_title, plural
from audit.documents.naming import row_name
from audit.documents.rate_rows import counts, observed
from audit.documents.shortlist import Record
from audit.engine.results import Results
from audit.stats.rate_rows import records

_TITLE: Final = "Interviews in sparse cells"
_MOST_CELLS: Final = 4
_MOST_THEMES: Final = 20


def sections(results: Results) -> list[Section | NotMeasured]:
    cells = results.table(INTERVIEW_CELLS)
    blocks = list(_candidates(cells, results.model(TAXONOMY), bool(results.config.count)))
    if results.has(INTERVIEW_THEMES):
        return [Section(_TITLE, [*blocks, _themes(results.table(INTERVIEW_THEMES), results)])]
    if cells.empty:
        return [Section(_TITLE, blocks)]
    why = "Interview them, and name a table of what they describe under interviews in the config."
    return [Section(_TITLE, blocks), NotMeasured("What people in sparse cells experienced", why)]


def _candidates(cells: pd.DataFrame, taxonomy: Taxonomy, counted: bool) -> Iterator[Block]:
    if cells.empty:
        yield Paragraph("No cell is sparse, so none is listed for interviews.")
        return
    source = (
        "The export holds counts, so the people must be found in the employer’s records."
        if counted
        else "interview_records.csv names those who were rejected."
    )
    labelled = bool(cells["qualified"].notna().any())
    first = [
        f"{row_name(row, taxonomy, taxonomy.groups)} ({k_of_n(row['rejected'], row['applicants'])})"
        for row in records(cells[cells["rejected"] > 0], _MOST_CELLS)
    ]
    start = f"Start with these, each with those rejected at any stage: {'; '.join(first)}. {source}"
    yield Paragraph(
        f"In {plural(len(cells), 'cell')}, listed in interview_cells.csv, fewer than "
        f"{SPARSE_BELOW} applicants got a first decision{' or were labelled qualified' * labelled}."
        " Rates say little about so few, but paid interviews, with consent, can show how a screen "
        f"fails. {start if first else 'Nobody in these cells was rejected.'}"
    )


def _themes(themes: pd.DataFrame, results: Results) -> Block:
    if themes.empty:
        return Paragraph("The table of themes has no rows.")
    rates, config = results.table(RATES), results.config
    taxonomy = results.model(TAXONOMY)
    stage = config.labelled_stage or config.stage_names[0]
    metric = "false_negative" if config.labelled_stage else "selection"
    rates = rates[(rates["stage"] == stage) & (rates["metric"] == metric) & rates["rate"].notna()]
    rows = [
        [
            *(
                row_name(theme, taxonomy),
                _rate(rates, theme),
                theme["theme"],
                theme["application_field"],
            ),
            "; ".join(filter(None, (theme[part] for part in ("interviewed", "recruited", "paid")))),
        ]
        for theme in records(themes.fillna(""), _MOST_THEMES)
    ]
    return Table(
        "Themes heard, as the auditor recorded them",
        ["Cell", metric_title(metric), "Theme", "Field compared", "Interviewed; recruited; paid"],
        rows,
        note="Themes show how a failure can happen, not how often, and no finding uses them."
        + f" interview_themes.csv has all {count(len(themes))}." * (len(rows) < len(themes)),
    )


def _rate(rates: pd.DataFrame, theme: Record) -> str:
    groups = view_groups(theme["view"])
    same = rates["view"].map(lambda name: set(view_groups(name)) == set(groups)).astype(bool)
    for group in groups:
        same &= rates[group] == theme[group]
    return next((f"{counts(row)}, {observed(row)}" for row in records(rates[same])), UNDEFINED)
