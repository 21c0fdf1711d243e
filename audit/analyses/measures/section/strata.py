"""The gap in the totals, beside the gap among people who competed for the same job."""

from typing import Final

from audit.analyses.findings.artifacts import FINDINGS, RATES
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.documents import formats as f
from audit.documents.blocks import NotMeasured, Paragraph, Section
from audit.documents.rate_rows import place, verdict_words, within_jobs
from audit.documents.shortlist import Column, top_rows
from audit.engine.results import Results

_ROWS: Final = 5
_NOTABLE: Final = 0.05


def sections(results: Results) -> list[Section | NotMeasured]:
    rates, scope = results.table(RATES), results.model(SCOPE)
    if not (scope.strata > 1 or scope.units):
        why = (
            "Everyone is compared as if for one job. If there are several, name the column that "
            "holds the requisition or job under strata: totals can create a disparity or hide one."
        )
        return [NotMeasured("Comparisons within jobs", why)]
    text = (
        "Totals mislead when groups apply to different jobs, so findings compare competitors. "
        "That cannot show whether people were steered to a job."
    )
    alone = rates[rates["view"].isin(results.config.group_names) & (rates["metric"] == "selection")]
    shown = rates[(rates["basis"] == "between strata") | rates.index.isin(alone.index)]
    shown = shown[shown["p_adjusted"].notna() & (shown["compared_with"] == "everyone else")]
    findings = results.model(FINDINGS).findings
    if shown.empty and not findings:
        text += " Here no job had two groups and both outcomes, so nothing could be compared."
    moved = ~shown["sparse"] & ((shown["job_mix_ratio"] - 1).abs() >= _NOTABLE)
    if len(shown) and not (moved | (shown["basis"] == "between strata")).any():
        text += " Here the mix of jobs changes no large group’s ratio by as much as a twentieth."
    shown = shown[moved | (shown["basis"] == "between strata")]
    shown = shown.assign(_plain=shown["basis"] != "between strata")
    taxonomy = results.model(TAXONOMY)
    columns: dict[str, Column] = {
        "Group and measure": lambda row: place(row, taxonomy),
        "Totals": lambda row: f.ratio(row["totals_ratio"]),
        "From job mix": lambda row: f.ratio(row["job_mix_ratio"]),
        "Within jobs (95%)": within_jobs,
        "Verdict": lambda row: verdict_words(row, findings),
    }
    table = top_rows(
        "Ratios to everyone else: in the totals, and among competitors",
        shown.sort_values(["_plain", "job_mix_ratio"]),
        columns,
        most=_ROWS,
        order="that job mix lowers most",
        file="rates.csv",
        note="The first ratio is the product of the next two.",
    )
    return [Section("Within each job", [Paragraph(text), *table])]
