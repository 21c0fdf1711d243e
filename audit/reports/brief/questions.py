"""The questions that the auditor set in advance, and their answers."""

from itertools import groupby
from typing import Final

from audit.analyses.disclosure.release import PublicAnswer, Release
from audit.documents.blocks import Block, Bullets, Paragraph, Section
from audit.documents.formats import at_stage, count, listing, numbered, plural
from audit.reports.brief.words import counted, placed_whom, whom

_ANSWERS: Final = {
    "behind": "They were behind {}.",
    "cannot_tell": "We cannot tell {}.",
    "no_large_gap": "We can rule out a large gap {}.",
}


def question_sections(release: Release) -> list[Section]:
    if not release.questions:
        return []
    lines = [
        _answered(list(answers), release)
        for _, answers in groupby(release.answers, lambda answer: answer.question)
    ]
    text = (
        f"The auditor states that {plural(release.questions, 'question')} "
        f"{'was' if release.questions == 1 else 'were'} set before anyone saw the results."
    )
    if left_out := release.questions - len(lines):
        which = count(left_out) + " of them" if lines else "it" if left_out == 1 else "them"
        text += (
            f" We cannot answer {which} in public. We answer only for groups that we can safely "
            f"name, with at least {release.smallest} {counted(release)} on each side."
        )
    blocks: list[Block] = [Paragraph(text), *[Bullets(lines)] * bool(lines)]
    return [Section("Questions set in advance", blocks)]


def _answered(answers: list[PublicAnswer], release: Release) -> str:
    first = answers[0]
    others = whom(first.against, "selection", release)
    sentences = [f"Did {placed_whom(first, 'selection', release)} fare worse than {others}?"]
    for verdict, words in _ANSWERS.items():
        if stages := [at_stage(one.stage) for one in answers if one.verdict == verdict]:
            sentences.append(words.format(listing(stages)))
    if findings := sorted({one.finding for one in answers if one.finding}):
        sentences.append(f"See {numbered('finding', findings)}.")
    return " ".join(sentences)
