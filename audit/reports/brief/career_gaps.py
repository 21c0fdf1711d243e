"""People with a career gap beside people without one."""

from typing import Final, NamedTuple

from audit.analyses.disclosure.release import CareerGap, Cell, Metric, Percent, Release
from audit.documents.blocks import Block, Figure, Paragraph, Section
from audit.documents.charts.intervals import Row, interval_chart
from audit.documents.formats import at_stage, capital
from audit.documents.naming import who
from audit.reports.brief.charts import AXES, RANGE_NOTE, band_mark
from audit.reports.brief.words import outcome, percent_words, whom

MOST_ROWS: Final = 6


class Pair(NamedTuple):
    cell: Cell
    bands: tuple[Percent, Percent]
    """With a gap, and without."""

    is_behind: bool


def career_gap_sections(release: Release) -> list[Section]:
    metric: Metric = "false_negative" if release.labels and release.labels.usable else "selection"
    if not (gap := release.about.career_gap) or not (pairs := _pairs(release, gap, metric)):
        return []
    text = f"A career gap here means over {gap.months:g} months out of work. " if gap.months else ""
    for with_gap, without in (pair.bands for pair in pairs if not pair.cell):
        people = whom({gap.group: gap.gap}, metric, release)
        text += (
            f"{capital(at_stage(release.stage))}, {percent_words(with_gap)} of {people} "
            f"{outcome(metric)}. With no gap, it was {percent_words(without)}. "
        )
    text += "Our ranges are wide, so a real difference may not show in them."
    blocks: list[Block] = [Paragraph(text)]
    if widest := max(len(pair.cell) for pair in pairs):
        blocks.append(_chart(release, metric, [p for p in pairs if len(p.cell) == widest]))
    return [Section("Career gaps", blocks)]


def _pairs(release: Release, gap: CareerGap, metric: Metric) -> list[Pair]:
    """Find the cells that have a band both with a gap and without."""
    return [
        Pair(cell, (row.rate.percent, other.rate.percent), row.verdict == "behind")
        for row in release.rows(release.stage, metric)
        if row.cell.get(gap.group) == gap.gap
        if (other := release.row(release.stage, metric, row.cell | {gap.group: gap.no_gap}))
        for cell in [{group: label for group, label in row.cell.items() if group != gap.group}]
    ]


def _chart(release: Release, metric: Metric, pairs: list[Pair]) -> Block:
    rows = [
        Row(
            capital(who(pair.cell, release)),
            list(map(band_mark, pair.bands)),
            " / ".join(percent_words(band, "–") for band in pair.bands),
            pair.is_behind,
        )
        for pair in sorted(pairs, key=lambda pair: not pair.is_behind)[:MOST_ROWS]
    ]
    shaded = " In a shaded row, those with a gap are behind." * any(row.stressed for row in rows)
    more = " Only some groups fit here." * (len(pairs) > len(rows))
    alt = (f"{row.label}: {row.note}." for row in rows)
    return Figure(
        caption=f"With a career gap (upper bar) and without (lower bar), "
        f"{at_stage(release.stage)}. {RANGE_NOTE}{shaded}{more}",
        svg=interval_chart(
            rows,
            axis=AXES[metric],
            series=["Career gap", "No gap"],
            limits=(0, 1),
            notes="Gap / no gap",
        ),
        alt=" ".join([f"{AXES[metric]}, with a gap and then without.", *alt]),
    )
