"""The two-page memo: the answer, what to decide, the evidence, and what else is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final

from audit.analyses.findings.artifacts import Findings
from audit.config.model import AuditConfig
from audit.documents.blocks import Block, Document, Facts, Paragraph, Section, Signature
from audit.documents.contributions import ASPECTS, Remark
from audit.documents.formats import capital, plural
from audit.documents.pdf import page_count
from audit.reports.chapters import Chapter, findings_table
from audit.reports.cover import NOT_AN_OPINION, cover
from audit.reports.gathering import Contributions
from audit.reports.opening import answer, decisions, open_questions, other_results

PAGES: Final = 2
# The likely cause is in the answer.
_FOR_COUNSEL: Final = [aspect for aspect in ASPECTS if aspect not in ("evidence", "driver")]


@dataclass(frozen=True)
class Room:
    told: int
    """How many findings get a sentence in the answer."""

    detailed: int
    """How many of those get their evidence in words."""

    listed: int
    """How many appear at all. Those that are not detailed get a row of a table."""

    gists: int
    """The most analyses that speak to one aspect of a finding."""

    least_weight: int
    """The lightest remark that is printed."""


@dataclass(frozen=True)
class Memo:
    config: AuditConfig
    found: Findings
    chapters: list[Chapter]
    told: Contributions

    def fitted(self) -> Document:
        """Give the fullest memo that fits. Words that must be printed can still make it longer."""
        for room in _ever_less_room(len(self.chapters)):
            if page_count(document := self.within(room)) <= PAGES:
                break
        return document

    def within(self, room: Room) -> Document:
        remarks = [remark for remark in self.told.remarks if _is_printed(remark, room)]
        rest: list[Block] = [other_results(remarks)]
        if unsaid := len(self.told.remarks) - len(remarks):
            rest.append(Paragraph(f"The appendix’s summary has {plural(unsaid, 'more point')}."))
        signed = " ".join(filter(None, [NOT_AN_OPINION, self.config.independence]))
        parts = {
            "The answer": answer(self.found, self.chapters, remarks, room.told),
            "What to decide": [decisions(remarks)],
            "Questions and doubts": open_questions(self.chapters, remarks),
            "The evidence": [*self.told.pictures, *_findings(self.chapters, room)],
            "What else the audit shows": [*rest, Signature(signed, self.config.auditor or "")],
        }
        sections = [Section(title, blocks) for title, blocks in parts.items() if blocks]
        return replace(cover(self.config, "memo"), sections=sections, style="memo")


def _ever_less_room(findings: int) -> Iterator[Room]:
    told = min(findings, 5)
    yield (room := Room(told, told, listed=min(findings, 20), gists=3, least_weight=0))
    yield (room := replace(room, gists=2, least_weight=1))
    yield (room := replace(room, gists=1))
    while room.detailed > 1:
        yield (room := replace(room, detailed=room.detailed - 1))
    yield (room := replace(room, least_weight=2))
    yield (room := replace(room, detailed=0))
    while room.told > 3:
        yield (room := replace(room, told=room.told - 1))
    while room.listed > 4:
        yield (room := replace(room, listed=room.listed - 2))


def _is_printed(remark: Remark, room: Room) -> bool:
    return remark.weight >= room.least_weight or remark.topic in ("answer", "scope")


def _findings(chapters: list[Chapter], room: Room) -> Iterator[Block]:
    for chapter in chapters[: room.detailed]:
        yield chapter.callout(f"{chapter.number}. {capital(chapter.title)}.")
        if gists := list(_gists(chapter, room.gists)):
            yield Facts(gists)
    if others := chapters[room.detailed :]:
        caption = "The other findings" if room.detailed else "The findings"
        yield findings_table(caption, others, room.listed - room.detailed)


def _gists(chapter: Chapter, most: int) -> Iterator[tuple[str, str]]:
    if chapter.caveats:
        yield "Caution", " ".join(chapter.caveats)
    for aspect in _FOR_COUNSEL:
        own = [note for note in chapter.notes if note.aspect == aspect and not note.caveat]
        if gists := [note.gist for note in own if note.gist]:
            yield ASPECTS[aspect], " ".join(gists[:most])
