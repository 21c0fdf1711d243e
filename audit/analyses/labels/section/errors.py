"""What reviewers' errors and biases could do to the false-negative rates."""

from collections.abc import Iterator
from typing import Any, Final

from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.labels.artifacts import CORRECTED_RATES, REVIEWERS, Allowance, LabelSummary
from audit.analyses.labels.explaining import ExplainingErrors, explain
from audit.analyses.rates.artifacts import COUNTS
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, Paragraph, Table
from audit.documents.contributions import Note, Remark
from audit.documents.naming import title
from audit.engine.results import Results
from audit.stats.rate_rows import records

type Row = dict[str, Any]

_MOST_ROWS: Final = 4


def notes(finding: Disparity, summary: LabelSummary, results: Results) -> Iterator[Note]:
    found = _explain(finding, summary, results)
    text = f"The false-negative gap {_needed(found)}."
    if summary.allowance.rate:
        text += (
            f" At the {f.percent(summary.allowance.rate)} allowed for, the two rates are "
            f"{f.percent(found.corrected)} and {f.percent(found.others_corrected)}."
        )
    yield Note("evidence", text)
    # A bias against one label shows as harm to the other labels of its group.
    for row in [row for row in _doubted(results) if row["view"] in finding.cell][:1]:
        yield Note("evidence", f"{_shared_bias(row)} That could make this gap.", caveat=True)
    for row in [row for row in _harsher(results) if row["view"] in finding.cell][:1]:
        text = f"One reviewer was harsher than the rest on {_whom(row)}, which could make this gap."
        yield Note("evidence", text, caveat=True)


def aside(finding: Disparity, summary: LabelSummary, results: Results) -> Note:
    """Speak of a false-negative gap that a reader will see beside a finding on another rate."""
    needed = _needed(_explain(finding, summary, results))
    text = f"Their higher false-negative rate is not established. The gap {needed}."
    return Note("evidence", blocks=[Paragraph(text)])


def blocks(summary: LabelSummary, results: Results) -> Iterator[Block]:
    for row in _harsher(results)[:_MOST_ROWS]:
        yield Callout(
            f"Where reviewers differed on {_whom(row)}, “{row['reviewer']}” said not qualified in "
            f"{f.k_of_n(row['said_no'], row['disputes'])} cases, more often than for other "
            f"applicants ({f.p_value(row['p_adjusted'], named=True)}). Either that reviewer is "
            "harsher on them, or the others are more lenient.",
            lead="Reviewers treat one group differently.",
            tone="caution",
        )
    if not summary.usable:
        return
    everyone = records(results.table(CORRECTED_RATES))[0]
    text = _allowance(summary.allowance)
    if summary.allowance.rate and f.is_defined(everyone["rate"]):
        text += (
            f" The overall false-negative rate is {f.percent(everyone['rate'])} as labelled, and "
            f"{f.estimate(*f.with_ends(everyone, 'corrected'))} corrected; "
            "tables/corrected_rates.csv has every cell."
        )
    yield Paragraph(f"{text} A bias that all reviewers share cannot be seen.", lead="Errors.")
    if doubts := results.model(FINDINGS).label_doubts:
        yield Table(
            "False-negative gaps that reviewers’ errors could explain",
            ["Who", "As labelled", "Others", "Corrected", "Others", "Error that closes it"],
            [_doubt_row(gap, summary, results) for gap in doubts[:_MOST_ROWS]],
            note="These are not findings, and not cleared. Second reviews would tell.",
        )
    for row in _doubted(results)[:_MOST_ROWS]:
        yield Callout(
            f"{_shared_bias(row)} Or the screen favours them: labels cannot tell which.",
            lead="The labels and the screen disagree about a group.",
            tone="caution",
        )


def remarks(summary: LabelSummary, results: Results) -> Iterator[Remark]:
    if harsher := _harsher(results):
        yield Remark("data", f"One reviewer was harsher than the rest on {_whom(harsher[0])}.")
    if not summary.usable:
        return
    if doubts := results.model(FINDINGS).label_doubts:
        others = f" and {len(doubts) - 1} more" * (len(doubts) > 1)
        yield Remark(
            "untold",
            "The labels suggest that qualified "
            f"{title(doubts[0], results.model(TAXONOMY))}{others} were rejected more "
            "often than others, but reviewers’ errors could explain that.",
            2,
        )
    if doubted := _doubted(results):
        yield Remark("data", _shared_bias(doubted[0]))
    else:
        yield Remark("untold", "A bias that all the reviewers share cannot be seen.", 0)


def _explain(gap: Disparity, summary: LabelSummary, results: Results) -> ExplainingErrors:
    taxonomy = results.model(TAXONOMY)
    return explain(gap, summary.stage, results.table(COUNTS), taxonomy)


def _needed(found: ExplainingErrors) -> str:
    if found.on_both_sides is not None:
        share = f"vanish if {f.percent(found.on_both_sides, 0)} of the unqualified"
    elif found.on_their_side is not None:
        share = f"vanish if {f.percent(found.on_their_side, 0)} of this group’s unqualified alone"
    else:
        share = "remain even if 40% of the unqualified"
    return f"would {share} had been labelled qualified"


def _allowance(allowance: Allowance) -> str:
    most = f"{f.percent(allowance.rate)} of the unqualified"
    if allowance.basis == "stated":
        return f"The config states that at most {most} were labelled qualified."
    if allowance.basis == "assumed":
        return (
            f"Too few cases have two verdicts to measure error, so up to {most} are taken to have "
            "been labelled qualified. False-negative findings must survive that."
        )
    apart = f", with a rate of their own for {f.listing(allowance.measured_apart)}"
    return (
        f"To judge by the disagreements, from {f.percent(allowance.least)} to {most} were labelled "
        f"qualified{apart * bool(allowance.measured_apart)}. False-negative findings must survive "
        "the higher figure."
    )


def _doubt_row(gap: Disparity, summary: LabelSummary, results: Results) -> list[str]:
    found = _explain(gap, summary, results)
    observed = [
        f.counted_rate(side.rate, side.numerator, side.denominator)
        for side in (gap.observed, gap.compared)
    ]
    corrected = map(f.percent, (found.corrected, found.others_corrected))
    closing = "over 40%" if found.on_both_sides is None else f.percent(found.on_both_sides)
    name = f.capital(title(gap, results.model(TAXONOMY)))
    return [name, *observed, *corrected, closing]


def _harsher(results: Results) -> list[Row]:
    reviewers = results.table(REVIEWERS)
    return records(reviewers[reviewers["harsher"]].sort_values("p_adjusted"))


def _doubted(results: Results) -> list[Row]:
    rates = results.table(CORRECTED_RATES)
    return records(rates[rates["labels_in_doubt"]])


def _whom(row: Row) -> str:
    return f"applicants with {f.group_words(row['view'])} “{row[row['view']]}”"


def _shared_bias(row: Row) -> str:
    return (
        f"Reviewers found {f.percent(row['qualified_share'], 0)} of {_whom(row)} qualified, "
        f"against {f.percent(row['others_qualified_share'], 0)} of others, yet they passed about "
        "as often. All reviewers may be harsher on them."
    )
