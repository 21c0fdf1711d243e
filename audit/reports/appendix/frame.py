"""The whole appendix: a summary, each finding, the checks, and then methods and provenance."""

from collections.abc import Sequence
from dataclasses import replace

from audit.analyses.findings.artifacts import FINDINGS
from audit.documents.blocks import Document, Facts, NotMeasured, Paragraph, Section
from audit.engine.results import Results
from audit.reports.appendix.by_finding import finding_section
from audit.reports.appendix.change_log import change_log
from audit.reports.appendix.full_tables import full_tables
from audit.reports.appendix.limits import limits
from audit.reports.appendix.provenance import provenance
from audit.reports.appendix.summary import summary
from audit.reports.appendix.terms import TERMS
from audit.reports.chapters import chapters_of
from audit.reports.cover import cover
from audit.reports.gathering import Contributions


def assemble_appendix(results: Results, told: Contributions) -> Document:
    found = results.model(FINDINGS)
    chapters = chapters_of(results, told)
    checks = [*told.checks, *_not_measured(told.not_measured)]
    closing = [limits(results), TERMS, change_log(results), provenance(results)]
    sections = [
        summary(found, chapters, told),
        *map(finding_section, chapters),
        Section("Checks on the whole audit", []),
        *(replace(section, level=2) for section in checks),
        Section("Methods and provenance", told.methods),
        *(replace(section, level=2) for section in closing),
    ]
    return replace(
        cover(results.config, "technical appendix"),
        sections=sections,
        style="technical",
        full_tables=full_tables(results),
    )


def _not_measured(omitted: Sequence[NotMeasured]) -> list[Section]:
    opening = Paragraph("The audit says nothing, for or against, on these.")
    pairs = list(dict.fromkeys((entry.what, entry.why) for entry in omitted))
    return [Section("What was not measured", [opening, Facts(pairs)])] if pairs else []
