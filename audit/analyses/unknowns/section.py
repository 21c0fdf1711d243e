"""Who gave no answer, and how far they could move each ratio."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.unknowns.artifacts import RESPONSE, UNKNOWNS
from audit.cells import view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Note, Remark
from audit.documents.rate_rows import verdict_words
from audit.documents.shortlist import Record, holds, records, shown_of, staged_label
from audit.engine.results import Results
from audit.stats.four_fifths import estimate_is_below

_TITLE: Final = "Unknown demographics"
_ROWS: Final = 4
_JUDGED: Final = (
    "verdict",
    "explained_by",
    "finding",
    "gap_size",
    "ratio",
    "unanswered_low",
    "unanswered_high",
)
_NOTABLE_SHARE: Final = 0.1


def about(finding: Disparity, results: Results) -> list[Note]:
    rates = results.table(RATES).query("stage == @finding.stage and metric == @finding.metric")
    rows = rates[(rates["finding_id"] == finding.id) & (rates["unanswered_high"] > 0)]
    for row in records(rows, 1):
        moved = finding.ratio * row["unanswered_high"] / row["ratio"] if row["ratio"] else 0
        if moved > finding.ratio + 0.02:
            text = (
                "People who gave no answer fared differently from those who did. Depending on "
                f"who they are, this finding’s ratio could be as high as {f.ratio(moved)}."
            )
            could_overturn = moved >= 1 or estimate_is_below(finding.ratio) > estimate_is_below(
                moved
            )
            return [Note("evidence", text, caveat=bool(could_overturn))]
    return []


def remarks(results: Results) -> list[Remark]:
    if results.config.has_only_swaps:
        return []
    return [*_unanswered(results), *_by_outcome(_uneven(results))]


def _unanswered(results: Results) -> list[Remark]:
    response, first = results.table(RESPONSE), results.config.stage_names[0]
    rows = response[response["stratum"].isna() & (response["stage"] == first)].set_index("question")
    answered = rows["selected_answered"] + rows["rejected_answered"]
    shares = (1 - answered / (rows["selected"] + rows["rejected"])).nlargest(3)
    if (shares := shares[shares >= _NOTABLE_SHARE]).empty:
        return []
    named = f.listing(
        f"{f.percent(share, 0)} {'of applications have no answer ' * (not at)}on "
        + f.group_words(group)
        for at, (group, share) in enumerate(shares.items())
    )
    text = f"In these records, {named}. Only those who answered are compared."
    return [Remark("data", text, 2 if shares.max() >= 2 * _NOTABLE_SHARE else 0)]


def _by_outcome(uneven: pd.DataFrame) -> list[Remark]:
    if uneven.empty:
        return []
    [row] = records(uneven, 1)
    text = (
        f"At {f.stage_words(row['stage'])}, {f.percent(row['rejected_response'], 0)} of the "
        f"rejected answered the question on {f.group_words(row['question'])}, against "
        f"{f.percent(row['selected_response'], 0)} of those who passed. That can hide a gap or "
        "make one."
    )
    return [Remark("data", text, 2)]


def _uneven(results: Results) -> pd.DataFrame:
    response = results.table(RESPONSE)
    return response[holds(response["differs"])].sort_values("z", key=abs, ascending=False)


def sections(results: Results) -> list[Section | NotMeasured]:
    unknowns = results.table(UNKNOWNS)
    bounded = unknowns[unknowns["worst_ratio"].notna()]
    if bounded.empty:
        why = "No view has an impact ratio between two known groups, so there is none to bound."
        return [NotMeasured("Bounds for unknown demographics", why)]
    bounded = bounded[bounded["status"] != "no unknowns"]
    if bounded.empty:
        text = "Every decision in these ratios is for someone of known group, so none can move."
        return [Section(_TITLE, [Paragraph(text)])]
    text = f"{_response(results)} {_summary(bounded)}"
    return [Section(_TITLE, [Paragraph(text), _table(bounded, results)])]


def method(results: Results) -> list[Block]:
    if results.table(RESPONSE).empty:
        return []
    text = (
        "Nobody’s group is guessed, and Missing and Declined are never a finding. Where those who "
        "gave no answer fared differently within jobs, the surplus is given to each side in turn, "
        "and a cell is cleared only if it passes either way. The extremes give every such "
        "rejection to one side and every such selection to the other. They are not estimates."
    )
    return [Paragraph(text, lead="Unknown demographics.")]


def _response(results: Results) -> str:
    uneven = _uneven(results)
    if uneven.empty:
        return "Within jobs, answering shows no clear link with the outcome (response.csv)."
    named = f.listing(
        f"{f.group_words(row['question'])} at {f.stage_words(row['stage'])} "
        f"({f.k_of_n(row['rejected_answered'], row['rejected'])} rejected answered, and "
        f"{f.k_of_n(row['selected_answered'], row['selected'])} who passed)"
        for row in records(uneven, 2)
    )
    return f"Answering depends on the outcome for {named}. response.csv has each question and job."


def _summary(bounded: pd.DataFrame) -> str:
    below, could_change = holds(bounded["below_four_fifths"]), holds(bounded["could_change"])
    sentences = []
    if below.any():
        firm = f.k_of_n((below & ~could_change).sum(), below.sum())
        sentences.append(f"Impact ratios below four-fifths that stay so in the best case: {firm}.")
    if not below.all():
        firm = f.k_of_n((~below & ~could_change).sum(), (~below).sum())
        sentences.append(f"Those at or above it that stay so in the worst case: {firm}.")
    return " ".join(sentences)


def _table(bounded: pd.DataFrame, results: Results) -> Table:
    keys = ["stage", "view", *results.config.group_names]
    judged = results.table(RATES).query("metric == 'selection'")
    judged = judged[[*keys, *_JUDGED]]
    ranked = bounded.merge(judged, "left", keys)
    ranked["_depth"] = ranked["view"].map(view_groups).map(len)
    ranked["_still"] = ~(ranked["unanswered_high"] > ranked["unanswered_low"])
    rows = records(ranked.sort_values(["sparse", "_still", "_depth", "impact_ratio"]), _ROWS)
    findings = results.model(FINDINGS).findings
    taxonomy = results.model(TAXONOMY)
    stages = len(results.config.stage_names)
    return Table(
        "What the unanswered could do",
        ["Cell", "Verdict", "Within jobs", "Impact ratio (extremes)", "To cross four-fifths"],
        [
            [
                *(staged_label(row, stages, taxonomy), verdict_words(row, findings), _within(row)),
                f.estimate(row["impact_ratio"], row["worst_ratio"], row["best_ratio"], f.ratio),
                _takes(row),
            ]
            for row in rows
        ],
        note="Neither range is a confidence interval. The last column is the fewest unknowns who "
        "would have to belong to one cell. "
        + shown_of(len(rows), len(bounded), "lowest", "unknowns.csv"),
    )


def _within(row: Record) -> str:
    if row["_still"]:
        return f.ratio(row["ratio"])
    return f.estimate(row["ratio"], row["unanswered_low"], row["unanswered_high"], f.ratio)


def _takes(row: Record) -> str:
    own, other = ("selected", "rejected") if row["below_four_fifths"] else ("rejected", "selected")
    if f.is_defined(row["needed_in_cell"]):
        return f"{f.count(row['needed_in_cell'])} {own} in this cell"
    if f.is_defined(row["needed_in_highest"]):
        return f"{f.count(row['needed_in_highest'])} {other} in {row['highest_other']}"
    return "unknowns in other cells" if row["could_change"] else "cannot cross"
