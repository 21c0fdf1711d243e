"""What pooling made of the cells: how far it moved them, and which exceed their groups."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.cells import view_groups
from audit.pooling.diagnostics import Diagnostics
from audit.render.blocks import (
    Block,
    Callout,
    Figure,
    Heading,
    NotMeasured,
    Paragraph,
    Section,
    Table,
)
from audit.render.charts.shrinkage import shrinkage_chart
from audit.render.formats import (
    UNDEFINED,
    cell_label,
    count,
    estimate,
    is_defined,
    listing,
    metric_words,
    percent,
    plural,
    points,
    ratio,
    stage_words,
    view_words,
)
from audit.render.rate_rows import RateRow, counts, measure_title, observed
from audit.store.results import Results

_MOST_ROWS: Final = 12
_MOST_MARKS: Final = 600


def sections(results: Results) -> list[Section | NotMeasured]:
    diagnostics = results.model("diagnostics", Diagnostics)
    if diagnostics.skipped:
        remedy = "" if results.config.pooling.enabled else " Remove `pooling` from the config."
        why = f"The rates were {diagnostics.skipped}. Findings do not depend on pooling.{remedy}"
        return [NotMeasured("Pooled estimates for small cells", why)]
    blocks: list[Block] = [
        Paragraph(
            "A small cell's own rate is mostly noise. Pooling estimates it from its own counts "
            "together with the cells that share its labels. That lowers the error on average, but "
            "it pulls a cell that really is different back toward the rest. So findings rest on "
            "counts alone, and a pooled interval is widened toward the cell's own data as far as "
            "the two disagree. Pooled figures are model output, never observations."
        )
    ]
    failed = [fit for fit in diagnostics.fits if fit.prior == "default" and not fit.passed]
    if failed:
        names = listing(f"the {metric_words(f.metric)} at {stage_words(f.stage)}" for f in failed)
        text = (
            f"The sampler failed its checks in every attempt for {names}, so no pooled figure that "
            "rests on it is given. Observed rates and findings stand. Raising pooling.draws may help."
        )
        blocks.append(Callout(text, lead="Pooled figures withheld.", tone="caution"))
    rates = results.table("rates")
    rates = rates[(rates["view"] != "") & rates["pooled"].notna()]
    if len(rates):
        blocks += [*_moved(rates), *_compared(rates), *_excess(rates)]
    return [Section("Pooled estimates", blocks)]


def place(row: RateRow) -> str:
    return f"{cell_label(row)}. {measure_title(row['stage'], row['metric'])}"


def left_out(shown: int, total: int) -> str:
    return f" This table has {shown} of {count(total)}; rates.csv has them all." * (shown < total)


def _moved(rates: pd.DataFrame) -> Iterator[Block]:
    """Show the finest view of the measure that holds the strongest evidence."""
    first = rates.sort_values(["finding", "p_adjusted"], ascending=[False, True], kind="stable")
    stage, metric = (first if rates["finding"].any() else rates).iloc[0][["stage", "metric"]]
    measure = rates[(rates["stage"] == stage) & (rates["metric"] == metric)]
    view = max(measure["view"].unique(), key=lambda name: len(view_groups(name)))
    cells = measure[measure["view"] == view]
    cells = cells.assign(pooled_move=cells["pooled_shift"].abs())
    about = f"the {metric_words(metric)} at {stage_words(stage)}, by {view_words(view)}"
    moves = [
        f"{points(part['pooled_move'].median(), signed=False)} for {words}"
        for words, part in (
            ("a sparse cell", cells[cells["sparse"]]),
            ("a cell of 30 or more", cells[~cells["sparse"]]),
        )
        if len(part)
    ]
    summary = f"For {about}, the median move is {listing(moves)}."
    yield Heading("How far pooling moved the cells")
    yield Paragraph(
        f"{summary} The model conflicts with {plural(int(cells['conflict'].sum()), 'cell')} of "
        f"{count(len(cells))}: its estimate is over one standard error from the cell's own rate. "
        "Chance alone does that to about one cell in five. A conflict is a caution about the "
        "model, not evidence of harm."
    )
    ranked = cells.sort_values(["finding", "conflict", "denominator"], ascending=False, kind="stable")
    drawn = ranked.head(_MOST_MARKS).to_dict("records")
    yield Figure(
        f"Observed and pooled: {about}. Larger marks hold more people."
        + f" It shows {len(drawn)} of {count(len(cells))} cells." * (len(drawn) < len(cells)),
        shrinkage_chart(drawn, metric_words(metric)),
        alt=f"A scatter plot of observed against pooled rates. {summary}",
    )
    order = ["finding", "conflict", "pooled_move"]
    rows = cells.sort_values(order, ascending=False, kind="stable").head(8).to_dict("records")
    yield Table(
        "Findings, then the cells that pooling moved most",
        ["Cell", "Counts", "Observed (95%)", "Pooled (95%)", "Moved, points", "Notes"],
        [
            [
                *(cell_label(row), counts(row), observed(row), _with_interval(row, "pooled")),
                points(row["pooled_shift"], unit=False),
                ", ".join(flag for flag in ("finding", "conflict", "sparse") if row[flag]),
            ]
            for row in rows
        ],
        marked=tuple(at for at, row in enumerate(rows) if row["finding"]),
        note="rates.csv gives every cell's move as pooled_shift.",
    )


def _compared(rates: pd.DataFrame) -> Iterator[Block]:
    notable = rates[rates["finding"] | (rates["probability_below_four_fifths"] >= 0.8)]
    if notable.empty:
        return
    ranked = notable.sort_values(["finding", "p_adjusted"], ascending=[False, True], kind="stable")
    rows = ranked.head(_MOST_ROWS).to_dict("records")
    yield Heading("Pooled differences and ratios")
    yield Table(
        "Findings, and cells that the model puts below four-fifths with a probability of 80% or more",
        [
            *("Cell and measure", "Against everyone, points (95%)", "Pooled impact ratio (95%)"),
            *("Probability below four-fifths", "Finding"),
        ],
        [
            [
                place(row),
                _in_points(row, "pooled_overall_difference"),
                estimate(*_ends(row, "pooled_impact_ratio"), show=ratio),
                _probability(row),
                "yes" if row["finding"] else "no",
            ]
            for row in rows
        ],
        note="Impact ratios are for selection, against the cell with the highest observed rate. "
        "The probability is withheld where the model conflicts with either cell. These figures do "
        "not allow for the number of cells examined." + left_out(len(rows), len(notable)),
    )


def _excess(rates: pd.DataFrame) -> Iterator[Block]:
    crossed = rates[rates["excess"].notna()]
    if crossed.empty:
        return
    selection = crossed["metric"] == "selection"
    beyond = (-crossed["excess_high"]).where(selection, crossed["excess_low"])
    notable = crossed.assign(pooled_beyond=beyond)[crossed["finding"] | (beyond > 0)]
    ranked = notable.sort_values(["finding", "pooled_beyond"], ascending=False, kind="stable")
    rows = ranked.head(_MOST_ROWS).to_dict("records")
    yield Heading("Beyond what the separate groups predict")
    text = (
        "Checks of one group at a time can only predict a cell's rate from each of its labels "
        "alone. The excess is how far the pooled rate lies from that prediction. "
    )
    if rows and rows[0]["finding"] and rows[0]["pooled_beyond"] > 0:
        top = rows[0]
        text += (
            f"For {cell_label(top)}, the labels predict a {metric_words(top['metric'])} of "
            f"{percent(top['expected_from_groups'])} at {stage_words(top['stage'])}, and the pooled "
            f"estimate is {percent(top['pooled'])}. The gap belongs to the combination."
        )
    elif not (beyond > 0).any():
        text += "No cell is clearly worse off than predicted, though a small one may be unseen."
    yield Paragraph(text.strip())
    if rows:
        yield Table(
            "Findings among intersections, and cells clearly worse off than their labels predict",
            ["Cell and measure", "Predicted", "Pooled", "Excess, points (95%)", "Finding"],
            [
                [
                    *(place(row), percent(row["expected_from_groups"]), percent(row["pooled"])),
                    *(_in_points(row, "excess"), "yes" if row["finding"] else "no"),
                ]
                for row in rows
            ],
            note="The prediction adds the labels' effects in log odds. A harmed cell lowers its own "
            "labels' standing, so the excess errs on the small side."
            + left_out(len(rows), len(notable)),
        )


def _ends(row: RateRow, name: str) -> tuple[float, float, float]:
    return row[name], row[f"{name}_low"], row[f"{name}_high"]


def _with_interval(row: RateRow, name: str) -> str:
    return estimate(*_ends(row, name))


def _in_points(row: RateRow, name: str) -> str:
    return estimate(*_ends(row, name), show=lambda gap: points(gap, unit=False))


def _probability(row: RateRow) -> str:
    chance = row["probability_below_four_fifths"]
    if not is_defined(chance):
        return "withheld" if is_defined(row["pooled_impact_ratio"]) else UNDEFINED
    # A share of a few thousand draws is never certainty.
    return percent(min(max(chance, 0.001), 0.999), 0)
