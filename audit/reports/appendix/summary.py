"""The appendix's opening page: every finding in a row, and all that the memo had no room for."""

from typing import Final

from audit.analyses.findings.artifacts import Findings
from audit.documents.blocks import Heading, Paragraph, Section
from audit.reports.chapters import Chapter, findings_table
from audit.reports.cover import NOT_AN_OPINION
from audit.reports.gathering import Contributions
from audit.reports.opening import answer, decisions, open_questions, other_results

_MOST_TOLD: Final = 5
_MOST_ROWS: Final = 30


def summary(found: Findings, chapters: list[Chapter], told: Contributions) -> Section:
    blocks = answer(found, chapters, told.remarks, _MOST_TOLD)
    if chapters:
        caption = "The findings, in order of evidence and size"
        blocks.append(findings_table(caption, chapters, _MOST_ROWS))
    blocks += [*told.pictures, *open_questions(chapters, told.remarks)]
    blocks += [other_results(told.remarks), Heading("What to decide"), decisions(told.remarks)]
    return Section("Summary", [*blocks, Paragraph(NOT_AN_OPINION)])
