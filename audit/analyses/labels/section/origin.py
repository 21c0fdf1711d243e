"""Where the labels came from, who has one, and the rubric that they follow."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.labels.artifacts import LABEL_COVERAGE, Coverage, Draw, LabelSummary
from audit.analyses.labels.key import text_digest
from audit.analyses.labels.rubric import read_rubric
from audit.config.labels import Qualification
from audit.documents.blocks import Block, Callout, Paragraph, Table, Verbatim
from audit.documents.formats import count, k_of_n, listing, number, percent, plural, stage_words
from audit.engine.results import Results

_EASILY_TOLD: Final = 0.8
_WEIGHTING: Final = {
    "packet": "Applications were drawn with different chances, as the packet’s key records",
    "cell": "The share reviewed differs between cells by more than chance",
    "outcome": "The config states that the chance of review depended on the outcome",
}


def provenance(summary: LabelSummary, settings: Qualification) -> Iterator[Block]:
    if summary.draw:
        yield Paragraph(
            "Reviewers worked from sheets that this software drew, with random tokens in place of "
            f"ids and only these columns: {listing(summary.draw.shown)}. Verdicts and rulings were "
            "resolved before anything linked them to an outcome or a group."
            + " Some or all of the text was not searched for names."
            * (not summary.draw.names_removed),
            lead="Origin: a blinded packet.",
        )
        yield _blinding(summary.draw)
        return
    source = f"the export’s column “{settings.column}”" if settings.column else "files of verdicts"
    if settings.attestation:
        yield Paragraph(
            f"The labels come from {source}, made outside this software, which cannot check that "
            f"they were blind. The attestation reads: “{settings.attestation}”",
            lead="Origin: attested.",
        )
    else:
        yield Callout(
            f"The labels come from {source}, and nobody has attested how they were made. Whoever "
            "knows an outcome tends to agree with it, which would make the screen look more "
            "accurate than it is. Record an attestation in qualification.attestation, or draw a "
            "blinded packet.",
            lead="Origin: unknown.",
            tone="caution",
        )


def _blinding(draw: Draw) -> Block:
    lead = "How blind the sheets were."
    measured = [wave for wave in draw.blinding if wave]
    unmeasured = (
        "were drawn by an earlier release, which masked less and did not measure what was left, so "
        "their text may show who wrote it or how it was decided."
    )
    if not measured:
        return Paragraph(f"The sheets {unmeasured}", lead=lead)
    highest: dict[str, float] = {}
    for wave in measured:
        for secret, auc in [("the outcome", wave.outcome), *wave.groups.items()]:
            if auc is not None:
                highest[secret] = max(auc, highest.get(secret, 0))
    figures = listing(f"{number(auc, 2)} for {secret}" for secret, auc in highest.items())
    text = "Personal details were masked. " + (
        "From the words that remained, a model told applicants apart with a score (AUC) of "
        f"{figures}{', in the least blind wave' * (len(measured) > 1)}. Guessing scores 0.5, and "
        "certainty 1. Qualifications alone tell something of the outcome."
        if highest
        else "There were too few applications to measure what the remaining words tell."
    )
    if len(measured) < len(draw.blinding):
        text += f" The first sheets {unmeasured}"
    if told := [secret for secret, auc in highest.items() if auc >= _EASILY_TOLD]:
        text += f" Reviewers could often have guessed {listing(told)}, which may sway a verdict."
        return Callout(text, lead=lead, tone="caution")
    return Paragraph(text, lead=lead)


def rubric(summary: LabelSummary, settings: Qualification) -> Iterator[Block]:
    if not settings.rubric:
        yield Paragraph("No rubric was supplied, so the audit cannot say what “qualified” means.")
        return
    if not (text := read_rubric(settings.rubric)):
        yield Paragraph(
            f"The rubric is {settings.rubric.name}, which holds no plain text to print."
        )
        return
    if summary.draw and summary.draw.rubric_sha256 != text_digest(text):
        yield Callout(
            "The reviewers’ sheets carry the text that they worked from, which is not this one.",
            lead="The rubric has changed since the packet was drawn.",
            tone="caution",
        )
    yield Paragraph("This is what “qualified” means here:", lead="Rubric.")
    yield Verbatim(text)


def sampling(summary: LabelSummary, results: Results) -> Iterator[Block]:
    if summary.withheld:
        yield Callout(summary.withheld, lead="False-negative rates are withheld.", tone="caution")
    if draw := summary.draw:
        yield Paragraph(_describe_draw(draw))
        if not draw.same_population:
            yield Callout(
                "Anyone added since had no chance of review, and the rates that need labels do "
                "not describe them.",
                lead="The applicants have changed since the packet was drawn.",
                tone="caution",
            )
    yield Table(
        f"Labels by outcome at {stage_words(summary.stage)}",
        [
            "Outcome",
            "Decisions",
            "Qualified",
            "Not qualified",
            "Unresolved",
            "Not reviewed",
            "Labelled",
        ],
        [_row("Passed", summary.selected), _row("Rejected", summary.rejected)],
        note="Each cell’s counts and weight are in tables/label_coverage.csv.",
    )
    weights = [_weights(summary, results)] if summary.usable else []
    if text := " ".join([*weights, *_gaps(summary)]).strip():
        yield Paragraph(text)


def _describe_draw(draw: Draw) -> str:
    first = f"up to {count(draw.per_cell)}" if draw.per_cell else "about as many"
    text = (
        f"The packet holds {k_of_n(draw.drawn, draw.population)} applications, drawn at random "
        f"(seed {draw.seed}): {first} from each cell, without regard to outcome"
    )
    if later := sum(draw.waves[1:]):
        text += (
            f", and then {count(later)} in {plural(len(draw.waves) - 1, 'further wave')} where a "
            "label would tell most"
        )
    favoured = " More were drawn from the groups that the declared questions name."
    return f"{text}.{favoured * draw.for_questions}"


def _row(outcome: str, of: Coverage) -> list[str]:
    counts = (of.people, of.qualified, of.unqualified, of.unresolved, of.unreviewed)
    return [outcome, *map(count, counts), percent(of.labelled / of.people if of.people else None)]


def _weights(summary: LabelSummary, results: Results) -> str:
    if summary.labelled + summary.unresolved == summary.decided and not summary.weighted:
        return ""
    checked = "There is no other sign that having a label depends on the outcome."
    if summary.weighting == "outcome":
        checked = "The shares reviewed agree with the stated fractions."
    weights = results.table(LABEL_COVERAGE)["weight"]
    text = "Every label has the same weight."
    if summary.weighting != "none":
        text = (
            f"{_WEIGHTING[summary.weighting]}, so a label stands for {number(weights.min(), 1)} to "
            f"{number(weights.max(), 1)} applications, on average by cell."
        )
    estimated = " Rates are estimates, and not quotients of the counts beside them."
    return f"{text}{estimated * summary.weighted} {checked}"


def _gaps(summary: LabelSummary) -> Iterator[str]:
    if summary.unrepresented and summary.labelled:
        yield (
            f"Cells in which nobody has a label hold {plural(summary.unrepresented, 'decision')}, "
            "which no false-negative rate describes."
        )
    if summary.undecided:
        yield (
            f"{plural(summary.undecided, 'reviewed application')} had no decision at this stage, "
            "and so no part in these rates."
        )
    if summary.unmatched:
        yield (
            f"{plural(summary.unmatched, 'reviewed case')} matched nobody in the audited "
            f"population (first: {'; '.join(summary.unmatched_places)}): either excluded from the "
            "audit, or mistyped."
        )
