"""Whom the brief speaks for and whom it does not, and what "qualified" rests on."""

from typing import Final

from audit.analyses.disclosure.release import Labels, LeftOut, PublicCoverage, Release
from audit.documents.blocks import Block, Callout, Paragraph
from audit.documents.formats import at_stage, capital, group_words, listing, view_words
from audit.reports.brief.words import counted, percent_words, size_words

MOST_UNITS: Final = 6


def scope(release: Release) -> Block:
    covered = release.coverage
    size = f"{size_words(covered.applications)} " if covered.applications else "the "
    stages = listing(map(group_words, release.stages))
    sentences = [
        f"We looked at {size}applications{_dates(covered)}, at the {stages} "
        f"{'stages' if len(release.stages) > 1 else 'stage'}, by {view_words(release.groups)}.",
        *(_units(name, labels) for name, labels in covered.units.items() if labels),
        *_left_out(release.left_out),
        "The brief says nothing about other hiring by this employer.",
    ]
    return Paragraph(" ".join(sentences), "What this covers.")


def small_groups(release: Release) -> Block:
    """Worded the same whether or not the audit has any."""
    text = (
        f"To keep people private, this brief does not speak for any group "
        f"{'of' if release.counts_people else 'with'} fewer than "
        f"{release.smallest} {counted(release)}. Any such group was examined in the audit’s "
        "restricted appendix. It may have been harmed, even if nothing here says so."
    )
    return Paragraph(text, "Small groups.")


def gaps_in_the_records(release: Release) -> list[Block]:
    sentences = [
        f"{capital(at_stage(stage))}, {percent_words(share)} of applications have no decision."
        for stage, share in release.coverage.undecided.items()
    ] + [
        f"The question on {group_words(group)} has no answer in {percent_words(share)} of "
        "applications."
        for group, share in release.coverage.unknown.items()
    ]
    text = " ".join([*sentences, "This could hide a gap, or change its size."])
    return [Callout(text, "The records are not complete.", "caution")] if sentences else []


def qualified(release: Release) -> list[Block]:
    """Explain the word where the first finding uses it."""
    is_used = any(one.metric == "false_negative" for one in release.findings[0].measures)
    return [Paragraph(on_labels(release.labels), "Who is qualified?")] if is_used else []


def on_labels(labels: Labels | None) -> str:
    if not labels:
        return (
            "This audit has no record of who was qualified. So it compares how often groups "
            "passed, and cannot say who was wrongly rejected."
        )
    if not labels.usable:
        return (
            "We cannot say who was wrongly rejected. The record of who was qualified leaves out "
            "too many people, in a way that could skew the result."
        )
    source = {
        "reviews": "Reviewers judged who met the job’s needs.",
        "column": "We took who was qualified from the employer’s own records.",
        "unknown": "The audit was given a record of who was qualified.",
    }[labels.source]
    blinding = {
        "packet": "They could not see the result, or the applicant’s name or group.",
        "attested": "The auditor states that this was judged without seeing the result.",
        "unknown": "We do not know if those who judged it could see the result.",
    }[labels.blinding]
    sample = " Only a sample was judged, so these rates are estimates." * labels.weighted
    allowed = "We allowed for that, but" if labels.errors_allowed_for else "We"
    return (
        f"{source} {blinding}{sample} Such judgments can be wrong. {allowed} cannot see a bias "
        "that they all share."
    )


def _dates(covered: PublicCoverage) -> str:
    first, last = (day and f"{day:%B %Y}" for day in (covered.first, covered.last))
    if first and first == last:
        return f" from {first}"
    return (f" from {first}" if first else "") + (f" up to {last}" if last else "")


def _units(name: str, labels: list[str]) -> str:
    more = ["others"] * (len(labels) > MOST_UNITS)
    return f"By {name.lower()}, they include {listing([*labels[:MOST_UNITS], *more])}."


def _left_out(left_out: LeftOut) -> list[str]:
    kept = [
        f"{column} is {listing(values, 'or')}" for column, values in left_out.only.items() if values
    ]
    unnamed = [column for column, values in left_out.only.items() if not values]
    others = [
        *["any from other dates"] * left_out.other_dates,
        *["any repeats of the same application"] * left_out.duplicates,
        *["people who were recruited to test the process"] * left_out.cohorts,
    ]
    sentences = [f"We kept only those whose {listing(kept)}."] * bool(kept)
    sentences += [f"We kept only some, chosen by {listing(unnamed)}."] * bool(unnamed)
    return sentences + [f"We left out {listing(others)}."] * bool(others)
