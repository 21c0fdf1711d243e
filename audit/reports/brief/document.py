"""The whole brief, and its closing notes on how to read it."""

from audit.analyses.disclosure.release import Release
from audit.documents.blocks import Bullets, Document, Section
from audit.reports.brief.annex import annex_sections, full_sections
from audit.reports.brief.career_gaps import career_gap_sections
from audit.reports.brief.changes import change_sections
from audit.reports.brief.coverage import on_labels, qualified
from audit.reports.brief.found import found_sections
from audit.reports.brief.questions import question_sections

SIMULATED = "Simulated data: no real applicant or employer is described here."
_SIZES = {
    True: "Sizes count people. Rates count applications, and one person can make several.",
    False: "Sizes and rates count applications. One person can make several, and the records do "
    "not say who did.",
}


def compose_brief(release: Release, in_full: bool = False) -> Document:
    about = release.about
    return Document(
        title=about.name,
        subtitle="Hiring audit: public brief",
        notices=[SIMULATED] if about.simulated else [],
        sections=[
            *found_sections(release),
            *question_sections(release),
            *career_gap_sections(release),
            *change_sections(release),
            *[Section("About this brief", [Bullets(_notes(release))])] * (not about.has_only_swaps),
            *annex_sections(release),
            *(full_sections(release) if in_full else []),
        ],
        employer=about.employer,
        auditor=about.auditor,
        date=about.date,
        paper=about.paper,
    )


def _notes(release: Release) -> list[str]:
    ranges = (
        "We give ranges so that no one can work out what happened to any one person. A range is "
        "wider where it must leave room for the results of small groups, which we set aside."
    )
    statutory = "The Local Law 144 summary that comes with this brief gives exact counts."
    others = "“Other applicants” leaves out people whose group is not known."
    is_explained = bool(release.findings and qualified(release))
    return [
        *[on_labels(release.labels)] * (not is_explained),
        *[others] * any(finding.against is None for finding in release.findings),
        _SIZES[release.counts_people],
        ranges,
        *[statutory] * bool(release.ll144),
        "This brief reports patterns in the records. It is not a legal ruling.",
    ]
