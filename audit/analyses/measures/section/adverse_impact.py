"""The standard table of adverse impact, and the low rows in it that are no finding."""

from collections.abc import Sequence
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.measures.artifacts import ADVERSE_IMPACT
from audit.cells import OVERALL, Taxonomy, is_unknown, view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Remark
from audit.documents.naming import others_named, where, who
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.four_fifths import estimate_is_below
from audit.stats.rate_rows import records

_TITLE: Final = "The standard table of adverse impact"
_GROUP_ROWS: Final = 16
_LOW_ROWS: Final = 6
_MOST_NAMED: Final = 3


def sections(results: Results) -> list[Section | NotMeasured]:
    taxonomy, table = results.model(TAXONOMY), results.table(ADVERSE_IMPACT)
    tested = _ranked(table, taxonomy)
    if tested.empty:
        why = "No view has two cells with decisions and someone selected, so there is no ratio."
        return [NotMeasured(_TITLE, why)]
    text = (
        "These are the figures that most experts work out first. Each group is set against the "
        "reference, with all jobs added together and every application counted. They do not allow "
        "for how many groups there are, so chance alone puts a few beyond two standard deviations."
    )
    ids = [found.id for found in results.model(FINDINGS).findings]
    is_main = tested["is_whole"] & (tested["labels"] == tested["labels"].min())
    main, low = (
        tested[is_main],
        tested[
            ~is_main
            & (tested["look_into"] & _stands_out(tested, taxonomy) | tested["finding"].notna())
        ],
    )
    blocks: list[Block] = [Paragraph(text)]
    if len(main):
        shown = main.sort_values("z")[:_GROUP_ROWS].sort_index()
        note = shown_of(len(shown), len(main), "furthest behind", "adverse_impact.csv")
        blocks.append(_table("Each group against the reference", shown, taxonomy, ids, note))
    if len(low):
        unexplained = _distinct(low[low["look_into"]], taxonomy, _LOW_ROWS // 2)
        found = low.nsmallest(len(low), "z").dropna(subset="finding").drop_duplicates("finding")
        shown = pd.concat([found[: _LOW_ROWS - len(unexplained)], unexplained])
        caption = "Intersections and units under four-fifths and beyond two standard deviations"
        note = shown_of(len(shown), len(low), "that say most", "adverse_impact.csv")
        blocks.append(_table(caption, shown, taxonomy, ids, note))
    return [Section(_TITLE, blocks)]


def remarks(results: Results) -> list[Remark]:
    taxonomy = results.model(TAXONOMY)
    tested = _ranked(results.table(ADVERSE_IMPACT), taxonomy)
    flagged = tested[tested["look_into"]]
    for gap in results.model(FINDINGS).between_strata:
        if gap.through:
            # It has a sentence of its own.
            own = flagged[list(gap.cell)] == pd.Series(gap.cell)
            flagged = flagged[~(own.all(axis=1) & flagged["stage"].isin([gap.stage, OVERALL]))]
    low = flagged[_stands_out(tested, taxonomy)[flagged.index]]
    if low.empty:
        text = (
            f"The standard table of adverse impact makes {f.plural(len(tested), 'comparison')} of "
            "known groups. Apart from any findings, it shows a large gap in "
            f"{f.count(len(flagged))}, and only for small groups or single places. Among so many "
            "comparisons, chance alone gives some."
        )
        return [Remark("also", text, 0)] * bool(len(flagged))
    named = records(_distinct(low, taxonomy, _MOST_NAMED))
    ending = (
        f"With all jobs added together, {'these gaps are' if named[1:] else 'this gap is'} under "
        "four-fifths and beyond two standard deviations. That is short of a finding, which allows "
        "for the jobs and for how many groups were examined."
    )
    if len(low) > len(named):
        ending += " The table adverse_impact.csv marks more such gaps."
    said = [Remark("look_into", " ".join([*(_sentence(x, taxonomy) for x in named), ending]), 2)]
    for row in [row for row in named if not _what_weakens(row)][:1]:
        decision = (
            f"Decide whether to review the rejections of {_subject(row, taxonomy)} "
            f"{f.at_stage(row['stage'])}, or to plan the next audit around that group."
        )
        said.append(Remark("decision", decision))
    return said


def _stands_out(tested: pd.DataFrame, taxonomy: Taxonomy) -> pd.Series:
    """Flag the rows that any expert would work out, and others too far out to be one of many."""
    in_first_two = tested[list(taxonomy.groups[2:])].isna().all(axis=1)
    holds_up = (tested["p"] < 0.05) & ~(tested["within_jobs_z"] > -2)
    is_usual = tested["is_whole"] & ((tested["labels"] == 1) | in_first_two & holds_up)
    return is_usual | (tested["p"] * len(tested) < 0.2)


def _what_weakens(row: Record) -> str:
    """Say what is left of a gap when like is compared with like, if that is much less."""
    ratio, z = row["within_jobs_ratio"], -row["within_jobs_z"]
    if f.is_defined(ratio) and not estimate_is_below(ratio):
        return f" Within the same jobs the ratio is {f.ratio(ratio)}."
    if f.is_defined(z) and z < min(2, -row["z"] * 2 / 3):
        return (
            " Allowing for the jobs and for anyone who applied more than once, the gap is only "
            f"{f.number(z, 1)} standard deviations."
        )
    return ""


def _ranked(table: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Order the tested rows of known labels, with the widest, simplest and lowest first."""
    rows = table[table["p"].notna()]
    for group, labels in taxonomy.levels.items():
        rows = rows[~rows[group].isin(list(filter(is_unknown, labels)))]
    rows = rows.assign(
        is_whole=rows[list(taxonomy.units)].isna().all(axis=1),
        labels=rows[list(taxonomy.groups)].notna().sum(axis=1),
    )
    return rows.sort_values(["is_whole", "labels", "z"], ascending=[False, True, True])


def _distinct(ranked: pd.DataFrame, taxonomy: Taxonomy, most: int) -> pd.DataFrame:
    """Keep the first few rows, passing over those that are part of one already kept."""
    kept: list[int] = []
    rest = ranked
    while len(rest) and len(kept) < most:
        kept.append(rest.index[0])
        own = rest.iloc[0][[*taxonomy.groups, *taxonomy.units]].dropna()
        rest = rest[~(rest[own.index] == own).all(axis=1)]
    return ranked.loc[kept]


def _subject(row: Record, taxonomy: Taxonomy) -> str:
    unit = {name: row[name] for name in taxonomy.units if isinstance(row[name], str)}
    cell = {group: row[group] for group in view_groups(row["view"])}
    return f"{who(cell, taxonomy)} {where(unit)}".strip()


def _sentence(row: Record, taxonomy: Taxonomy) -> str:
    did = "were hired" if row["stage"] == OVERALL else f"passed {f.stage_words(row['stage'])}"
    text = (
        f"Of {_subject(row, taxonomy)}, {f.k_of_n(row['selected'], row['applicants'])} {did}, "
        f"against {f.k_of_n(row['reference_selected'], row['reference_applicants'])} for "
        f"{others_named(row['reference'], row['view'], taxonomy)}. That is a ratio of "
        f"{f.ratio(row['ratio'])}, and a gap of {f.number(-row['z'], 1)} standard deviations."
    )
    if not f.is_defined(row["within_jobs_ratio"]):
        return f"{text} The two never applied for the same job."
    return text + _what_weakens(row)


def _table(
    caption: str, shown: pd.DataFrame, taxonomy: Taxonomy, ids: Sequence[str], note: str
) -> Table:
    def cells(row: Record) -> list[str]:
        stage = "Application to hire" if row["stage"] == OVERALL else f.stage_title(row["stage"])
        theirs = f.k_of_n(row["reference_selected"], row["reference_applicants"])
        others = others_named(row["reference"], row["view"], taxonomy)
        told = "Look into" * row["look_into"]
        if row["finding"] in ids:
            told = f"Finding {ids.index(row['finding']) + 1}"
        return [
            *(f"{stage}: {_subject(row, taxonomy)}", f.k_of_n(row["selected"], row["applicants"])),
            *(f"{others}, {theirs}", f.ratio(row["ratio"]), f.number(row["z"], 1)),
            *(f.p_value(row["p"]), f.number(max(row["shortfall"], 0), 1), told),
        ]

    columns = [
        "Stage and group",
        "Selected",
        "Against",
        "Ratio",
        "SD",
        "Exact p",
        "Shortfall",
        "See",
    ]
    return Table(caption, columns, [cells(row) for row in records(shown)], note=note)
