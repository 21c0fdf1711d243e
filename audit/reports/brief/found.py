"""The brief's opening: the findings in their order, and what could and could not be told."""

from typing import Final

from audit.analyses.disclosure.release import Finding, Release
from audit.documents.blocks import Block, Callout, Paragraph, Section, Table
from audit.documents.formats import capital, numbered
from audit.reports.brief.charts import finding_chart, overview_chart
from audit.reports.brief.claims import claim, figures, masking, retested
from audit.reports.brief.coverage import gaps_in_the_records, qualified, scope, small_groups
from audit.reports.brief.verdicts import not_cleared, without_findings, worth_a_look, yardstick
from audit.reports.brief.words import counted

MOST_IN_TEXT: Final = 4
"""How many findings are told in the text. The annex lists the rest."""

_SURE: Final = (
    "Chance is unlikely to explain a finding. Our test allows for how many groups we checked. "
    "A finding names the smallest group, place and time that we can safely name. The gap may "
    "lie in only a part of it."
)
_ONLY_SWAPS: Final = (
    "We ran paired tests. The screening tool scored the same applications twice, with one thing "
    "changed. The results are in the audit’s restricted memo, and not in this brief. We compared "
    "no groups of people, so this does not show that anyone was treated fairly. It is not a legal "
    "ruling."
)


def found_sections(release: Release) -> list[Section]:
    if release.about.has_only_swaps:
        lead = "We did not check how real applicants fared."
        return [Section("What we did", [Callout(_ONLY_SWAPS, lead, "caution")])]
    limits = [
        *gaps_in_the_records(release),
        *not_cleared(release),
        scope(release),
        small_groups(release),
    ]
    if release.is_reissue:
        text = (
            f"Where fewer than {release.smallest} {counted(release)} in a group have changed "
            "since, we use its earlier counts. This keeps their results private."
        )
        limits.insert(0, Paragraph(text, "This brief follows an earlier one."))
    if not release.findings:
        opening = [without_findings(release), *worth_a_look(release), *limits]
        return [Section("What we found", [*opening, *overview_chart(release)])]
    first, *others = release.findings
    opening = [
        Callout(f"{figures(first, release)} This is finding 1.", claim(first, release), "finding"),
        *limits,
        *finding_chart(release, first),
        *qualified(release),
        *_explanation(first, release),
        Paragraph(_SURE, "How sure are we?"),
    ]
    more: list[Block] = []
    for number, finding in enumerate(others[: MOST_IN_TEXT - 1], 2):
        text = f"{claim(finding, release)} {figures(finding, release)}"
        more += [Paragraph(text, f"Finding {number}."), *_explanation(finding, release)]
    if later := list(range(MOST_IN_TEXT + 1, len(release.findings) + 1)):
        more.append(Paragraph(f"The annex has {numbered('finding', later)}."))
    more += [*worth_a_look(release), Paragraph(yardstick(release), "Other groups.")]
    return [Section("What we found", opening), Section("What else we found", more)]


def findings_table(release: Release) -> list[Block]:
    rows = [
        [str(number), claim(finding, release), figures(finding, release), _answer(release, number)]
        for number, finding in enumerate(release.findings[MOST_IN_TEXT:], MOST_IN_TEXT + 1)
    ]
    return [Table("More findings", ["No.", "Finding", "Figures", "Action"], rows)] if rows else []


def _explanation(finding: Finding, release: Release) -> list[Block]:
    blocks: list[Block] = []
    if not finding.is_local and (masked := masking(finding, release)):
        blocks.append(Paragraph(masked, "A simple check would miss this."))
    if finding.retest:
        text = retested(finding.retest)
        blocks.append(Paragraph(text, "What may be behind it?"))
    return blocks


def _answer(release: Release, number: int) -> str:
    actions = release.accountability.actions if release.accountability else []
    numbers = [action.number for action in actions if number in action.findings]
    return capital(numbered("action", numbers)) if numbers else "None yet"
