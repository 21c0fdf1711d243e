"""The memo: the answer and its picture, each finding, what else is known, and what to decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

from audit.analyses.findings.artifacts import Findings
from audit.config.model import AuditConfig
from audit.documents.blocks import Block, Bullets, Document, Facts, Paragraph, Section, Signature
from audit.documents.contributions import ASPECTS, Remark
from audit.documents.formats import plural
from audit.reports.chapters import Chapter, findings_table
from audit.reports.cover import NOT_AN_OPINION, cover
from audit.reports.gathering import Contributions
from audit.reports.opening import opening, other_results, said_on

_FOR_COUNSEL: Final = [aspect for aspect in ASPECTS if aspect != "evidence"]


@dataclass(frozen=True)
class Room:
    told: int
    """How many findings get their own paragraphs."""

    listed: int
    """How many appear at all. Those that are not told get a row of a table."""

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

    def within(self, room: Room) -> Document:
        remarks = [remark for remark in self.told.remarks if _is_printed(remark, room)]
        rest: list[Block] = [other_results(remarks)]
        if unsaid := len(self.told.remarks) - len(remarks):
            rest.append(Paragraph(f"The appendix’s summary has {plural(unsaid, 'more point')}."))
        signed = " ".join(filter(None, [NOT_AN_OPINION, self.config.independence]))
        parts = {
            "In brief": opening(
                self.found, self.chapters, self.told.model_copy(update={"remarks": remarks})
            ),
            "Findings": list(_findings(self.chapters, room)),
            "What else the audit shows": rest,
            "Decisions needed": [_decisions(remarks), Signature(signed, self.config.auditor or "")],
        }
        sections = [Section(title, blocks) for title, blocks in parts.items() if blocks]
        return replace(cover(self.config, "memo"), sections=sections, style="memo")


def _is_printed(remark: Remark, room: Room) -> bool:
    return remark.weight >= room.least_weight or remark.topic in ("answer", "scope")


def _findings(chapters: list[Chapter], room: Room) -> Iterator[Block]:
    for chapter in chapters[: room.told]:
        yield chapter.callout(f"{chapter.number}. {chapter.title}.")
        yield Facts(list(_gists(chapter, room.gists)))
    if others := chapters[room.told :]:
        yield findings_table("The other findings", others, room.listed - room.told)


def _gists(chapter: Chapter, most: int) -> Iterator[tuple[str, str]]:
    if chapter.caveats:
        yield "Caution", " ".join(chapter.caveats)
    for aspect in _FOR_COUNSEL:
        own = [note for note in chapter.notes if note.aspect == aspect and note.gist]
        if gists := [note.gist for note in own if not note.caveat]:
            yield ASPECTS[aspect], " ".join(gists[:most])
        elif aspect == "driver" and not own:
            yield ASPECTS[aspect], "This audit does not establish one."


def _decisions(remarks: Sequence[Remark]) -> Block:
    decisions = said_on("decision", remarks)
    return Bullets(decisions) if decisions else Paragraph("The audit raises none.")
