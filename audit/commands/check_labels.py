"""The part of `check` that reads the reviews, the rubric and the actions file."""

import pandas as pd

from audit.analyses.intake.population import Population
from audit.analyses.labels.joining import Joined, Records, Reviews, join_labels
from audit.analyses.labels.rubric import read_rubric
from audit.analyses.labels.steps.adjudicate import resolve
from audit.config.model import AuditConfig
from audit.reading.problems import Problems


def check_labels(
    config: AuditConfig, population: Population, cells: pd.DataFrame
) -> tuple[pd.DataFrame | None, list[str]]:
    """Raise every problem found, or give any labels, with lines on what they will support."""
    problems, labels, lines = Problems(), None, []
    with problems.gathered():
        if config.rubric_file:
            read_rubric(config.rubric_file)
    with problems.gathered():
        if config.labelled_stage:
            joined, notes = join_reviews(config, population, cells)
            labels, lines = joined.labels, [*_describe(joined), *notes]
    problems.raise_any()
    return labels, lines


def join_reviews(
    config: AuditConfig, population: Population, cells: pd.DataFrame
) -> tuple[Joined, list[str]]:
    """Also say who reviewed, and what was passed over in their files."""
    assert config.output
    records = as_records(config, population, cells)
    if not config.review_paths:
        return join_labels(config, records, None), []
    cases, votes, summary = resolve(config, config.output)
    # A name that was mistyped once would otherwise pass for another reviewer, unseen.
    read = (f"{name} ({n:,})" for name, n in votes["reviewer"].value_counts().head(30).items())
    notes = [f"Verdicts by reviewer: {', '.join(read) or 'none'}.", *summary.notes]
    return join_labels(config, records, Reviews(cases, votes)), notes


def as_records(config: AuditConfig, population: Population, cells: pd.DataFrame) -> Records:
    shown = population.extra.filter(items=config.packet_columns)
    known = population.outcomes, population.scores, population.label_answers
    return Records(population.people, cells, *known, shown)


def _describe(joined: Joined) -> list[str]:
    summary = joined.summary
    lines = [
        f"{summary.labelled:,} of {summary.decided:,} decisions at {summary.stage} have a label."
    ]
    if summary.unresolved:
        lines.append(f"Disagreements with no ruling: {summary.unresolved:,}.")
    if summary.unmatched:
        lines.append(
            f"Reviewed ids that are not among the audited applicants: {summary.unmatched:,} "
            f"(first: {summary.unmatched_places[0]})."
        )
    if summary.withheld:
        lines.append(f"False-negative rates will be withheld. {summary.withheld}")
    return lines
