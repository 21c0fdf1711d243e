"""Original beside ablated results: what changes when the screener loses its proxies."""

from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.screener.ablation.artifacts import ABLATION
from audit.analyses.screener.artifacts import ScreenerSummary
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.scenario_rows import everyone_table, scenario_title
from audit.cells import SPARSE_BELOW
from audit.config.screener import ALL
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, NotMeasured, Paragraph, Section
from audit.documents.charts.intervals import Mark, Row, interval_chart
from audit.documents.contributions import Remark
from audit.documents.naming import Phrases, others_named, row_name, row_who
from audit.documents.shortlist import Record
from audit.engine.results import Results
from audit.stats.rate_rows import records

_WHAT: Final = "Results without the proxies"
_CHARTED: Final = 4
_METRICS: Final = {"fnr": "false-negative rate", "selection": "selection rate"}
_REMOVALS: Final = {
    "average": "Each score is averaged over the values that the pool has for the removed inputs.",
    "neutral": "Everyone is given the same value for each removed input:",
    "refit": "A surrogate is fitted again without the removed inputs, so others can take over.",
}
_LINKS: Final = {
    ("surrogate", "score"): "Each recorded score moves as far as the surrogate’s does.",
    ("surrogate", "decision"): "A decision is reversed where the surrogate makes that likelier "
    "than not, which understates small effects.",
}


def sections(results: Results) -> list[Section | NotMeasured]:
    if not (settings := results.config.screener):
        return []
    summary = results.model(SCREENER_SUMMARY)
    if not settings.proxies:
        why = "No proxy is declared. List the suspect features under screener.proxies."
        return [NotMeasured(_WHAT, why)]
    if summary.withheld:
        return [NotMeasured(_WHAT, f"The model cannot support them: {summary.withheld}.")]
    table = _scenarios(results)
    named = f.listing(f"{name} ({', '.join(each)})" for name, each in summary.proxies.items())
    text = (
        f"The same {f.plural(summary.rescored, 'application')} were decided again, by the same "
        f"rule for passing, without {named}. This is a sensitivity test of a model, not proof of "
        "cause. Each reversed decision is in records/changed_records.csv."
    )
    if summary.rescored < summary.decided:
        text += (
            f" They are a sample, and the counts below are scaled to {f.count(summary.decided)}."
        )
    taxonomy = results.model(TAXONOMY)
    blocks = [Paragraph(text), *_chart(table, taxonomy), everyone_table(table)]
    return [Section("Removing the proxies", blocks)]


def method(results: Results) -> list[Block]:
    if not (summary := _rescored(results)) or not (settings := results.config.screener):
        return []
    how = _REMOVALS[settings.removal]
    if settings.removal == "neutral":
        removed = [each for each in summary.features if each.name in settings.scenarios[ALL]]
        values = (f"{each.name} {each.neutral or 'blank'}" for each in removed)
        how += f" {f.listing(values)}."
    link = _LINKS.get((summary.source, summary.target), "The rule for passing stays as it was.")
    return [Paragraph(f"{how} {link}", lead="Removing an input.")]


def remarks(results: Results) -> list[Remark]:
    """Warn of a removal that would harm another group, as removal is the obvious remedy."""
    if not _rescored(results):
        return []
    table, taxonomy = _scenarios(results), results.model(TAXONOMY)
    worse = table[table["selection_effect"].isin(["widens", "appears"])]
    return [
        Remark(
            "also",
            f"{scenario_title(row['scenario'])}, the model selects {row_who(row, taxonomy)} less "
            f"often than {others_named(row['selection_compared_with'], row['view'], taxonomy)} in "
            "the same jobs: the gap goes from "
            f"{f.points(row['selection_gap_before'], unit=False)} to "
            f"{f.points(row['selection_gap_after'])}.",
        )
        for row in records(worse.sort_values("selection_gap_after"), 1)
    ]


def _rescored(results: Results) -> ScreenerSummary | None:
    if not results.has(ABLATION):
        return None
    summary = results.model(SCREENER_SUMMARY)
    return summary if summary.proxies and not summary.withheld else None


def _scenarios(results: Results) -> pd.DataFrame:
    table = results.table(ABLATION)
    has_one_proxy = table["scenario"].nunique() == 3
    return table[table["scenario"] != ALL] if has_one_proxy else table


def _chart(table: pd.DataFrame, phrases: Phrases) -> list[Block]:
    # False negatives lead, unless they are unknown or only selection shows a gap.
    only_selection = table["selection_effect"].notna().any() and table["fnr_effect"].isna().all()
    metric = "selection" if only_selection or table["fnr_before"].isna().all() else "fnr"
    last = table[table["scenario"] == table["scenario"].iloc[-1]]
    cells = last.assign(
        clear=last[f"{metric}_effect"].notna(),
        harm=last[f"{metric}_gap_before"] * (-1 if metric == "selection" else 1),
    ).dropna(subset=["harm", f"{metric}_after"])
    cells = cells[cells["clear"] | (cells[f"{metric}_denominator"] >= SPARSE_BELOW)]
    if not (shown := records(cells.sort_values(["clear", "harm"], ascending=False), _CHARTED)):
        return []
    name = f.capital(_METRICS[metric])
    svg = interval_chart(
        [_row(cell, metric, phrases) for cell in shown],
        axis=name,
        series=["As recorded", "Without the proxies (modelled)"],
        reference=(last[f"{metric}_before"].iloc[0], "Everyone, as recorded"),
        notes="Rejected" if metric == "fnr" else "Selected",
    )
    changes = "; ".join(
        f"{row_who(c, phrases)}, {f.percent(c[f'{metric}_before'])} to "
        + f.percent(c[f"{metric}_after"])
        for c in shown
    )
    caption = f"{name} in the worst-off cells, over all jobs, with 95% intervals."
    return [Figure(caption, svg, f"{name} before and after removing the proxies: {changes}.")]


def _row(cell: Record, metric: str, phrases: Phrases) -> Row:
    moments, size = (f"{metric}_before", f"{metric}_after"), cell[f"{metric}_denominator"]
    before, after = (f.count(cell[f"{moment}_numerator"]) for moment in moments)
    marks = [Mark(*f.with_ends(cell, moment), hollow=size < SPARSE_BELOW) for moment in moments]
    return Row(row_name(cell, phrases), marks, note=f"{before} → {after} of {f.count(size)}")
