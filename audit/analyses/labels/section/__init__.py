"""The qualification labels: where they came from, how far to trust them, and what they support."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.findings.artifacts import Disparity
from audit.analyses.labels.artifacts import LABEL_SUMMARY, LabelSummary
from audit.analyses.labels.section import agreement, errors, origin
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section
from audit.documents.contributions import Note, Remark
from audit.documents.formats import k_of_n, plural
from audit.engine.results import Results

_WHAT: Final = "False-negative rates"
_FEW_QUALIFIED: Final = 100


def about(finding: Disparity, results: Results) -> list[Note]:
    rates = [rate for rate in (finding, *finding.evidence) if rate.metric == "false_negative"]
    if "false_negative" in finding.metrics:
        return list(errors.notes(finding, _summary(results), results))
    if rates and rates[0].ratio_high < 1:
        return [errors.aside(finding, _summary(results), results)]
    return []


def sections(results: Results) -> list[Section | NotMeasured]:
    settings = results.config.qualification
    if not (settings and results.has(LABEL_SUMMARY)):
        why = (
            "No qualification labels were supplied, so the audit cannot say who was wrongly "
            "rejected. Draw a blinded review with “hiring-audit packet” and name the returned "
            "sheets in qualification.reviews, or name a column of labels in qualification.column."
        )
        return [NotMeasured(_WHAT, why)]
    summary = _summary(results)
    blocks = [
        *origin.provenance(summary, settings),
        *origin.sampling(summary, results),
        *agreement.blocks(results),
        *errors.blocks(summary, results),
        *origin.rubric(summary, settings),
    ]
    omitted = [NotMeasured(_WHAT, f"Withheld. {summary.withheld}")] if summary.withheld else []
    if summary.source == "column":
        why = "The labels came as one column. It takes two reviewers’ verdicts on the same cases."
        omitted.append(NotMeasured("Agreement between reviewers", why))
    return [Section("Qualification labels", blocks), *omitted]


def method(results: Results) -> list[Block]:
    if not (results.has(LABEL_SUMMARY) and (summary := _summary(results)).usable):
        return []
    text = "Someone with no label is never counted as unqualified. "
    if summary.assisted:
        text += (
            "A model predicts each label from the outcome, score, cell and job, and the reviewed "
            "correct it, weighted by their chance of review. "
        )
    if summary.allowance.basis == "measured":
        text += "Reviewers’ error rates come from a latent-class model of their disagreements. "
    text += (
        "A false-negative finding must hold both as observed and after taking out the most "
        "mistaken labels that are plausible. A bias that every reviewer shares cannot be seen."
    )
    return [Paragraph(text, lead="Labels.")]


def remarks(results: Results) -> list[Remark]:
    if not results.has(LABEL_SUMMARY):
        return []
    summary = _summary(results)
    return [*_reach(summary), *agreement.remarks(results), *errors.remarks(summary, results)]


def _summary(results: Results) -> LabelSummary:
    return results.model(LABEL_SUMMARY)


def _reach(summary: LabelSummary) -> Iterator[Remark]:
    if summary.withheld:
        yield Remark(
            "untold",
            "Who was wrongly rejected: the labels are not a usable sample of the applicants, so "
            "false-negative rates are withheld.",
            2,
        )
        return
    if (qualified := summary.selected.qualified + summary.rejected.qualified) < _FEW_QUALIFIED:
        yield Remark(
            "untold",
            f"With {k_of_n(summary.labelled, summary.decided)} decisions labelled, and "
            f"{plural(qualified, 'applicant')} found qualified, few gaps in wrongful rejection "
            "could show.",
        )
    if summary.provenance == "unknown":
        yield Remark(
            "data",
            "Nobody has attested that the qualification labels were made without sight of the "
            "outcomes, so they may flatter the screen.",
        )
