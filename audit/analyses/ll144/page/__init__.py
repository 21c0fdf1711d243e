"""The summary of results that Local Law 144 asks an employer to post."""

from collections.abc import Iterator
from typing import Final, Literal

from audit.analyses.ll144.artifacts import Ll144Result, Ll144Summary, Ll144Table
from audit.analyses.ll144.page.words import (
    category_name,
    counted_title,
    impact,
    left_out,
    made_by,
    rate_title,
    result_title,
)
from audit.documents.blocks import (
    Block,
    Bullets,
    Callout,
    Document,
    Facts,
    Paragraph,
    Section,
    Table,
)
from audit.documents.formats import count, listing, percent, plural, stage_words

NOT_SUPPLIED: Final = "Not supplied"
_CAPTIONS: Final = {
    "sex": "sex categories",
    "race": "race and ethnicity categories",
    "intersectional": "intersectional categories",
}
_OTHER_EMPLOYERS: Final = {
    "contributed": "provided the auditor with historical data from its own use of the tool",
    "never_used": "has never used the tool",
}


def summary_document(
    summary: Ll144Summary, paper: Literal["letter", "a4"] = "letter", restricted: bool = False
) -> Document:
    notices = [
        "Simulated data: no real applicant or employer is described here."
    ] * summary.simulated
    if restricted:
        notices.append(
            "Restricted copy: these tables show exact counts, however small, and can identify "
            "applicants. To post them, set ll144.publish and use the copy in the public folder."
        )
    return Document(
        title="Summary of bias audit results",
        subtitle=f"{summary.title} · New York City Local Law 144",
        notices=notices,
        sections=[
            Section("About this audit", list(_about(summary))),
            *(Section(result_title(one), list(_result(one, summary))) for one in summary.results),
            Section("How to read this summary", list(_reading_notes())),
        ],
        employer=summary.employer,
        auditor=summary.auditor,
        date=summary.date,
        paper=paper,
        marking="Restricted" if restricted else "",
    )


def missing_facts(summary: Ll144Summary) -> dict[str, str]:
    """Give what the rule requires of the summary and the config lacks, by its key."""
    required: dict[str, tuple[str, object]] = {
        "date": ("the date of the audit", summary.date),
        "ll144.data_source": ("the source of the data", summary.data_source),
        "ll144.first_used": ("when use of the tool began", summary.first_used),
    }
    if summary.simulated:
        required["ll144.test_data"] = ("an explanation of the test data", summary.test_data)
    return {key: words for key, (words, value) in required.items() if value is None}


def _about(summary: Ll144Summary) -> Iterator[Block]:
    first = summary.results[0]
    crossed = first.tables[-1]
    facts = {
        "Date of the bias audit": summary.date and summary.date.isoformat(),
        "Tool": summary.tool or f"The tool used at {stage_words(summary.stage)}",
        "Use of the tool began": summary.first_used and summary.first_used.isoformat(),
        "Source of the data": summary.data_source,
        "Applications assessed": count(first.assessed),
        "Unknown sex, race or ethnicity": plural(crossed.unknown, "application")
        + made_by(crossed.unknown_people),
        "Answered outside the categories": plural(crossed.outside, "application")
        + made_by(crossed.outside_people),
    }
    yield Facts([(name, text or NOT_SUPPLIED) for name, text in facts.items()])
    if missing := missing_facts(summary):
        text = f"The rule also requires {listing(missing.values())}."
        yield Callout(text, lead="This summary is incomplete.", tone="caution")
    if summary.scope:
        yield Paragraph("The results describe only the following.", lead="Scope.")
        yield Bullets(summary.scope)
    if summary.test_data:
        yield Paragraph(summary.test_data.why, lead="Why test data were used, not historical data.")
        yield Paragraph(summary.test_data.how, lead="How they were generated and obtained.")
    if summary.other_employers:
        yield Paragraph(
            "The audit uses historical data of other employers or employment agencies. "
            f"{summary.employer or 'The employer'} relies on it as one that "
            f"{_OTHER_EMPLOYERS[summary.other_employers]}.",
            lead="Several employers’ data.",
        )
    if summary.justification:
        yield Paragraph(summary.justification, lead="Why some ratios are excluded.")


def _result(result: Ll144Result, summary: Ll144Summary) -> Iterator[Block]:
    yield Paragraph(_definition(result, summary.stage))
    yield from (_table(table, result) for table in result.tables)


def _table(table: Ll144Table, result: Ll144Result) -> Table:
    return Table(
        f"{result_title(result)}: {_CAPTIONS[table.name]}",
        ["Category", "Applicants", counted_title(result), rate_title(result), "Impact ratio"],
        [
            [
                *(category_name(row), count(row.applicants), count(row.selected)),
                *(percent(row.rate), impact(row)),
            ]
            for row in table.rows
        ],
        note=f"Left out of this table: {left_out(table)}.",
    )


def _definition(result: Ll144Result, stage: str) -> str:
    assessed = plural(result.assessed, "application")
    if result.measure == "selection":
        return (
            f"The share selected, of the {assessed} that got a decision at {stage_words(stage)}. "
            "Those withdrawn or pending are not counted."
        )
    if result.measure == "classification":
        return (
            f"The share that the tool put in this class, of the {assessed} that it classified. "
            "Where a class is one to be avoided, a low ratio is no disadvantage."
        )
    if (median := result.median) is None:
        return "Nobody has a score, so there is no median and no rate."
    side = "below" if median.lower_is_better else "above"
    return (
        f"The share that scored strictly {side} the median of all {assessed} with a score, which "
        f"is {median.score:.10g}. {'Lower scores are better here. ' * median.lower_is_better}"
        f"{count(median.tied)} scored exactly the median; a tie does not "
        f"count as {side} it. A scoring rate does not say who was selected."
    )


def _reading_notes() -> Iterator[Paragraph]:
    yield Paragraph(
        "A category’s rate divided by the highest rate in its table. The rule sets no pass mark. A "
        "ratio that rests on few people can differ widely from 1 by chance. A dash means that "
        "there is nothing to divide by.",
        lead="Impact ratio.",
    )
    yield Paragraph(
        "These are the EEO-1 categories. Hispanic or Latino takes precedence over race, several "
        "races count as Two or More Races, and White covers origins in the Middle East and North "
        "Africa. People who are non-binary, or whose answer has no category, are counted apart "
        "from those who gave no answer.",
        lead="Categories.",
    )
    yield Paragraph(
        "The rule requires an independent auditor, and does not allow inferred demographics. "
        "Software can check neither, so producing this summary does not make an audit valid.",
        lead="Validity.",
    )
