"""How the stages add up, and where in the funnel each gap opens."""

from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.measures.artifacts import FUNNEL
from audit.analyses.measures.funnel import COMPOUNDING, OFFSET
from audit.cells import OVERALL, View, view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.naming import Phrases, others_named, row_name
from audit.documents.shortlist import Record, holds, shown_of
from audit.engine.results import Results
from audit.stats.membership import are_known
from audit.stats.rate_rows import records
from audit.stats.reference import is_sizeable

_ROWS: Final = 4
_INTRODUCTION: Final = (
    "Small gaps multiply: three stages at 0.90 leave a group at 0.73. People who withdrew or are "
    "pending are not rejections; their effect is shown apart, as retention."
)


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(FUNNEL):
        why = "The audit has one stage. Listing later stages would show whether gaps compound."
        return [NotMeasured("The whole funnel", why)]
    funnel, stages = results.table(FUNNEL), len(results.config.stage_names)
    taxonomy = results.model(TAXONOMY)
    whole = funnel[(funnel["stage"] == OVERALL) & funnel["rate"].notna()]
    whole = whole.assign(_row=whole.index, _depth=whole["view"].map(view_groups).map(len))

    def with_stages(rows: pd.DataFrame, most: int) -> list[Record]:
        return [
            row | {"_stages": records(funnel.iloc[row["_row"] - stages : row["_row"]])}
            for row in records(rows, most)
        ]

    compared = whole[whole["ratio"].notna()]
    blocks: list[Block] = [Paragraph(_INTRODUCTION)]
    if compared.empty:
        none = "No known group has anyone who passed every stage, so there is no ratio to trace."
        return [Section("The whole funnel", [*blocks, Paragraph(none)])]
    ranked = compared[are_known(compared, taxonomy.groups)]
    sizeable = is_sizeable(ranked["denominator"], pd.factorize(ranked["view"])[0])
    # Ratios to a small group that happened to do best are left to the table's file.
    solid = ranked.loc[sizeable & holds(ranked["is_reference"]), "view"]
    ranked = ranked[ranked["view"].isin(solid)].sort_values(["sparse", "_depth", "ratio_high"])
    lowest = funnel["ratio_high"].rolling(stages + 1, min_periods=1).min()
    ranked = ranked[lowest[ranked.index] < 1]
    # The finer the view, the likelier it is that one stage's top cell is there by luck.
    told = ranked[~ranked["sparse"] & (ranked["_depth"] <= 2)]
    told = told[~told["view"].isin(_led_by_a_small_cell(funnel, taxonomy.groups))]
    patterns = [
        describe(row, taxonomy)
        for name, describe in ((COMPOUNDING, _compounds), (OFFSET, _is_offset))
        for row in with_stages(told[told["pattern"] == name], 1)
    ]
    if patterns:
        caution = (
            "These are impact ratios over all jobs, each against whichever cell is highest, so "
            "they need not multiply. Chance, or where people applied, can make such a pattern."
        )
        blocks.append(Paragraph(" ".join([*patterns, caution])))
    if len(others := ranked[~holds(ranked["is_reference"])]):
        blocks.append(_table(with_stages(others, _ROWS), len(others), taxonomy))
    else:
        blocks.append(Paragraph("The table funnel.csv takes each group’s ratio apart by stage."))
    return [Section("The whole funnel", blocks)]


def _led_by_a_small_cell(funnel: pd.DataFrame, groups: View) -> set[str]:
    """Name the views in which, at some stage, the impact ratios are against a few people."""
    known = funnel[are_known(funnel, groups)]
    table = known.groupby(["view", "stage"]).ngroup().to_numpy()
    top = known.assign(is_solid=is_sizeable(known["denominator"], table))
    is_solid = top[top["impact_ratio"] == 1].groupby(["view", "stage"])["is_solid"].any()
    return {view for view, _ in is_solid.index[~is_solid]}


def _compounds(row: Record, phrases: Phrases) -> str:
    ratios = f.listing(f.ratio(stage["impact_ratio"]) for stage in row["_stages"])
    return (
        f"{row_name(row, phrases)} are at {ratios} stage by stage, and at "
        f"{f.ratio(row['impact_ratio'])} over the whole funnel."
    )


def _is_offset(row: Record, phrases: Phrases) -> str:
    low = min(
        (stage for stage in row["_stages"] if f.is_defined(stage["impact_ratio"])),
        key=lambda stage: stage["impact_ratio"],
    )
    return (
        f"{row_name(row, phrases)} are at {f.ratio(low['impact_ratio'])} at "
        f"{f.stage_words(low['stage'])} ({f.k_of_n(low['numerator'], low['denominator'])} "
        f"selected), though at {f.ratio(row['impact_ratio'])} over the whole funnel."
    )


def _table(rows: list[Record], total: int, phrases: Phrases) -> Table:
    return Table(
        "Each stage’s ratio to one fixed reference, over all jobs together",
        ["Group", "Against", "Passed all", "Stage ratios", "Whole funnel (95%)", "Retention"],
        [
            [
                row_name(row, phrases) + " (sparse)" * row["sparse"],
                others_named(row["reference"], row["view"], phrases),
                f.k_of_n(row["numerator"], row["denominator"]),
                " × ".join(f.ratio(stage["ratio"]) for stage in row["_stages"]),
                f.estimate(*f.with_ends(row, "ratio"), f.ratio),
                f.ratio(row["retention_ratio"]),
            ]
            for row in rows
        ],
        label_columns=2,
        note=shown_of(len(rows), total, "widest groups that are clearly behind", "funnel.csv"),
    )
