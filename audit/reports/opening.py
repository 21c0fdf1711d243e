"""What the memo and the appendix's summary both say of the audit as a whole."""

from collections.abc import Sequence
from typing import Final

from audit.analyses.findings.artifacts import Findings
from audit.analyses.findings.sentences import (
    NO_FINDING_IS_NOT_NO_DISPARITY,
    cost,
    in_short,
    overview,
)
from audit.documents.blocks import Block, Bullets, Facts, Paragraph
from audit.documents.contributions import Remark, Topic
from audit.documents.formats import numbered
from audit.reports.chapters import Chapter

_NO_INTENT: Final = "Counts of who passed cannot show what anyone intended."
_HOW_SURE: Final = (
    "A finding is a gap too large to be put down to chance. If an employer treated all groups "
    "alike, an audit like this would wrongly report a finding at most 1 time in 20."
)
_RESULTS: Final[dict[Topic, str]] = {
    "ruled_out": "Ruled out",
    "untold": "Not known",
    "also": "Also seen",
    "data": "The records",
}


def answer(
    found: Findings, chapters: Sequence[Chapter], remarks: Sequence[Remark], most: int
) -> list[Block]:
    """Say who applied, who was behind and why, and what has changed. `most` findings are told."""
    scope = Paragraph(" ".join(said_on("scope", remarks)))
    if answers := said_on("answer", remarks):
        return [Paragraph(" ".join(answers[1:]), lead=answers[0]), scope]
    if not chapters:
        first = Paragraph(NO_FINDING_IS_NOT_NO_DISPARITY, overview(found))
        return [scope, first, *_paragraphs(remarks, "look_into", "change")]
    blocks: list[Block] = [scope]
    for chapter in chapters[:most]:
        notes = sorted(chapter.notes, key=lambda note: -note.support)
        causes = [note.gist for note in notes if note.aspect == "driver" and note.gist]
        text = " ".join([cost(chapter.finding), *(causes[:1] or ["The records do not show why."])])
        lead = f"Finding {chapter.number}. {in_short(chapter.finding, chapter.taxonomy)}"
        blocks.append(Paragraph(text, lead))
    if rest := [chapter.number for chapter in chapters[most:]]:
        blocks.append(
            Paragraph(f"{overview(found)} The table below has {numbered('finding', rest)}.")
        )
    return [*blocks, Paragraph(_HOW_SURE), *_paragraphs(remarks, "change")]


def decisions(remarks: Sequence[Remark]) -> Block:
    said = said_on("decision", remarks)
    return Bullets(said) if said else Paragraph("The audit calls for no decision.")


def open_questions(chapters: Sequence[Chapter], remarks: Sequence[Remark]) -> list[Block]:
    """With no finding, the groups to look into are part of the answer."""
    return _paragraphs(remarks, "question") + _paragraphs(remarks, "look_into") * bool(chapters)


def other_results(remarks: Sequence[Remark]) -> Facts:
    said = {topic: said_on(topic, remarks) for topic in _RESULTS}
    if not said_on("answer", remarks):
        said["untold"].append(_NO_INTENT)
    return Facts([(_RESULTS[topic], " ".join(lines)) for topic, lines in said.items() if lines])


def said_on(topic: Topic, remarks: Sequence[Remark]) -> list[str]:
    """Give a topic's sentences, the weightiest first and each once."""
    ordered = sorted(remarks, key=lambda remark: -remark.weight)
    return list(dict.fromkeys(remark.text for remark in ordered if remark.topic == topic))


def _paragraphs(remarks: Sequence[Remark], *topics: Topic) -> list[Block]:
    leads = {
        "change": "Since the last audit.",
        "question": "Declared in advance.",
        "look_into": "To look into.",
    }
    blocks: list[Block] = []
    for topic in topics:
        said = said_on(topic, remarks)
        # Things to look into come from different analyses, so each has a paragraph of its own.
        texts = said if topic == "look_into" else [" ".join(said)] * bool(said)
        blocks += [Paragraph(text, leads[topic] * (not at)) for at, text in enumerate(texts)]
    return blocks
