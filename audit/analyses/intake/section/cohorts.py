"""Targeted recruits and test panels, each with its own rates."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import COHORT_ACCOUNTS, COHORT_RATES, TAXONOMY
from audit.cells import OVERALL, view_name
from audit.documents import formats
from audit.documents.blocks import Block, Bullets, Heading, NotMeasured, Paragraph, Section, Table
from audit.documents.naming import Phrases, row_name
from audit.engine.results import Results
from audit.stats.rate_rows import records

_ROWS_SHOWN: Final = 25
_KINDS: Final = {
    "targeted": "recruited on purpose, to test the screen where applicants are few",
    "panel": "who volunteered for a test panel",
}


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(COHORT_RATES):
        why = (
            "None was supplied. To test sparse cells with recruited people, add a cohorts section."
        )
        return [NotMeasured("Targeted recruits and test panels", why)]
    config, rates = results.config, results.table(COHORT_RATES)
    finest = view_name(sorted(config.all_views, key=len)[-1])
    blocks: list[Block] = [
        Paragraph(
            "These people are not applicants, and no other figure in this audit includes them. "
            "Their rates show how the screen treats the people who were recruited, who may differ "
            "from those who apply. The rates are observed, not pooled, and give no finding."
        )
    ]
    for name, account in results.model(COHORT_ACCOUNTS).cohorts.items():
        cohort, own = config.cohorts[name], rates[rates["cohort"] == name]
        people = formats.plural(account.people, "person", "people")
        about = f"{people} {_KINDS[cohort.kind]}, from {account.file}. {cohort.description or ''}"
        blocks += [Heading(formats.view_title([name])), Paragraph(about.strip())]
        shown = own[own["view"].isin(["", finest]) & (own["stage"] != OVERALL)]
        blocks += _tables(shown, results.model(TAXONOMY))
        if not cohort.label:
            blocks.append(Paragraph("It has no qualification labels, so no false-negative rate."))
        if account.notes:
            blocks.append(Bullets(account.notes))
    return [Section("Cohorts, analysed apart", blocks)]


def _tables(rates: pd.DataFrame, phrases: Phrases) -> Iterator[Table]:
    for (stage, metric), cells in rates.groupby(["stage", "metric"], sort=False):
        held = cells[(cells["denominator"] > 0) | (cells["view"] == "")]
        shown = held.nlargest(_ROWS_SHOWN, "denominator").sort_index()
        is_selection = metric == "selection"
        rows = [
            [
                row_name(row, phrases) + (" (sparse)" if row["sparse"] else ""),
                formats.k_of_n(row["numerator"], row["denominator"]),
                formats.estimate(row["rate"], row["low"], row["high"]),
                *([formats.ratio(row["impact_ratio"])] if is_selection else []),
            ]
            for row in records(shown)
        ]
        columns = ["Cell", "Selected" if is_selection else "Qualified and rejected"]
        columns += ["Rate (95% interval)", *(["Impact ratio"] if is_selection else [])]
        highest = shown["highest_cell"].dropna()
        note = f"Ratios are against {highest.iloc[0]}, within this cohort. " if len(highest) else ""
        note += f"The {len(shown)} largest of {len(held)} rows. " if len(shown) < len(held) else ""
        caption = f"{formats.metric_title(metric)} at {formats.stage_words(stage)}"
        yield Table(caption, columns, rows, note=note + "cohort_rates.csv has every view and cell.")
