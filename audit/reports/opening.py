"""What the memo and the appendix's summary both say of the audit as a whole."""

from collections.abc import Sequence
from typing import Final

from audit.analyses.findings.artifacts import Findings
from audit.analyses.findings.sentences import NO_FINDING_IS_NOT_NO_DISPARITY, overview
from audit.documents.blocks import Block, Facts, Paragraph
from audit.documents.contributions import Remark, Topic
from audit.documents.formats import count, stage_title
from audit.reports.chapters import Chapter
from audit.reports.gathering import Contributions

_MOST_NAMED: Final = 3
_NO_INTENT: Final = "Counts cannot show intent, and a small group can be harmed without a finding."
_RESULTS: Final[dict[Topic, str]] = {
    "also": "Also seen",
    "ruled_out": "Ruled out",
    "untold": "Could not be told",
    "data": "Problems with the data",
}


def opening(found: Findings, chapters: Sequence[Chapter], told: Contributions) -> list[Block]:
    scope = Paragraph(" ".join(said_on("scope", told.remarks)), lead="Scope.")
    if answers := said_on("answer", told.remarks):
        return [Paragraph(" ".join(answers[1:]), lead=answers[0]), scope, *told.pictures]
    leads: dict[Topic, str] = {"question": "Declared questions.", "look_into": "To look into."}
    said = {lead: " ".join(said_on(topic, told.remarks)) for topic, lead in leads.items()}
    more = [Paragraph(text, lead) for lead, text in said.items() if text]
    first = Paragraph(NO_FINDING_IS_NOT_NO_DISPARITY, overview(found))
    if chapters:
        first = Paragraph(overview(found), lead=_answer(chapters))
    return [first, *more, scope, *told.pictures]


def _answer(chapters: Sequence[Chapter]) -> str:
    named = [f"{one.title} ({stage_title(one.finding.stage).lower()})" for one in chapters]
    if len(named) > _MOST_NAMED + 1:
        named[_MOST_NAMED:] = [f"and {count(len(named) - _MOST_NAMED)} more"]
    return f"Behind by more than chance explains: {'; '.join(named)}."


def other_results(remarks: Sequence[Remark]) -> Facts:
    said = {topic: said_on(topic, remarks) for topic in _RESULTS}
    if not said_on("answer", remarks):
        said["untold"].append(_NO_INTENT)
    return Facts([(_RESULTS[topic], " ".join(lines)) for topic, lines in said.items() if lines])


def said_on(topic: Topic, remarks: Sequence[Remark]) -> list[str]:
    """Give a topic's sentences, the weightiest first and each once."""
    ordered = sorted(remarks, key=lambda remark: -remark.weight)
    return list(dict.fromkeys(remark.text for remark in ordered if remark.topic == topic))
