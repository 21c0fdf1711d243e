"""The observed rates: each group alone, two groups crossed, and the main view's counts."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES, Findings
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import RAW_RATES
from audit.analyses.rates.section.cell_tables import groups_alone, main_view
from audit.analyses.rates.section.crossed import crossed
from audit.analyses.rates.section.parts import about
from audit.analyses.rates.section.side_by_side import side_by_side
from audit.cells import SPARSE_BELOW, Taxonomy, View, view_name
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section
from audit.documents.formats import count, is_defined, stage_words
from audit.documents.rate_rows import counts, observed, rows_of, verdict_words
from audit.engine.results import Results
from audit.stats.membership import are_known
from audit.stats.rate_rows import records

__all__ = ["about", "method", "sections"]

_DEFINITIONS: Final = {
    "selection": "The selection rate is the share of applications with a decision that passed. "
    "Those withdrawn or pending are not rejections, and are left out.",
    "advancement": "The advancement rate counts the pending too, as not having moved on.",
    "false_negative": "The false-negative rate is the share of those labelled qualified who were "
    "rejected. Nobody without a label is taken as unqualified, and labels do not measure "
    "performance in the job.",
}


def sections(results: Results) -> list[Section | NotMeasured]:
    stage = results.config.labelled_stage or results.config.stage_names[0]
    rates, taxonomy = _rates_at(stage, results), results.model(TAXONOMY)
    blocks: list[Block] = [Paragraph(_everyone(rates, stage))]
    if rates["rate"].notna().any():
        blocks += groups_alone(rates, taxonomy, stage)
        if view := _main_view(taxonomy, results.model(FINDINGS)):
            rates = rates[(rates["view"] == view_name(view)) & are_known(rates, view)]
            blocks += crossed(rates, taxonomy, stage, view) if len(view) == 2 else []
            shown = rates, taxonomy, stage, view
            blocks += side_by_side(*shown) or main_view(*shown)
    return [Section("Observed rates", blocks)]


def method(results: Results) -> list[Block]:
    used = set(results.table(RAW_RATES, ["metric"])["metric"])
    text = " ".join(words for metric, words in _DEFINITIONS.items() if metric in used)
    intervals = (
        "Intervals are Clopper-Pearson’s, widened for repeat applications and for sampling. A "
        f"cell with under {SPARSE_BELOW} decisions and a tenth of its view is not the highest "
        "for an impact ratio unless the config says so."
    )
    return [Paragraph(f"{text} {intervals}", lead="Rates.")]


def _main_view(taxonomy: Taxonomy, found: Findings) -> View | None:
    """Give the widest crossing that a question or a finding is about, or else a pair of groups."""
    about = [set(one.cell) for one in taxonomy.questions] + [set(x.cell) for x in found.findings]
    crossings = [view for view in taxonomy.views if len(view) > 1]
    if named := [view for view in crossings if set(view) in about]:
        return max(named, key=len)
    wanted = {group for one in found.findings for group in one.cell}
    return min(crossings, key=lambda view: (len(view), -len(wanted & set(view))), default=None)


def _rates_at(stage: str, results: Results) -> pd.DataFrame:
    """These rates are the whole audit's, so a local finding marks none of them."""
    rates = results.table(RATES).query("stage == @stage")
    findings = results.model(FINDINGS).findings
    local = rates["finding_id"].isin([found.id for found in findings if found.is_local])
    return rates.assign(
        verdict_words=[
            verdict_words(row, findings)
            for row in records(rates[["verdict", "explained_by", "gap_size"]])
        ],
        behind=(rates["verdict"] == "behind") & ~local,
    )


def _everyone(rates: pd.DataFrame, stage: str) -> str:
    selected = [row for row in rows_of(rates, stage, "selection", "") if is_defined(row["rate"])]
    if not selected:
        return f"Nobody has a decision at {stage_words(stage)}."
    [row] = selected
    text = f"At {stage_words(stage)}, {counts(row)} applications passed: {observed(row)}."
    if row["withdrew"] or row["pending"]:
        text += f" That leaves out {count(row['withdrew'])} that were withdrawn"
        text += f" and {count(row['pending'])} that are pending."
    for row in rows_of(rates, stage, "false_negative", ""):
        if is_defined(row["rate"]):
            text += f" Of those labelled qualified, {counts(row)} were rejected: {observed(row)}"
            text += ", weighted for sampling." if row["weighted"] else "."
    return f"{text} The table rates.csv has every cell at every stage."
