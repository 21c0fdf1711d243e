"""This analysis's part of the appendix."""

from audit.analyses.intake.section import cohorts, population, taxonomy
from audit.analyses.intake.section.remarks import remarks
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section
from audit.engine.results import Results

__all__ = ["method", "remarks", "sections"]


def sections(results: Results) -> list[Section | NotMeasured]:
    return [*taxonomy.sections(results), *population.sections(results), *cohorts.sections(results)]


def method(results: Results) -> list[Block]:
    if results.config.has_only_swaps:
        return []
    text = (
        "A blank answer is Missing and a refusal is Declined. Both stay in every table, and "
        "neither is ever the reference. No attribute is inferred, and no label is merged for "
        "being small. People who withdrew or are pending are outside a stage’s selection rate, "
        "and are never counted as rejected."
    )
    if results.config.progress and results.config.progress.layout == "furthest":
        text += " The export gives only the furthest stage, so every earlier one counts as passed."
    return [Paragraph(text, lead="Reading the export.")]
