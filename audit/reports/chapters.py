"""A finding with all that was said of it, in the one form that the memo and the appendix share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.findings.sentences import evidence, statement
from audit.analyses.intake.artifacts import TAXONOMY
from audit.cells import Taxonomy
from audit.documents import formats as f
from audit.documents.blocks import Callout, Table
from audit.documents.contributions import Note
from audit.documents.naming import title, who
from audit.engine.results import Results
from audit.reports.gathering import Contributions

_KEY: Final = (
    "Each ratio is of the rates of passing, among people who competed with each other. SD is "
    "standard deviations. The shortfall is how many more applications would have passed at an "
    "even rate."
)


@dataclass(frozen=True)
class Chapter:
    number: int
    finding: Disparity
    taxonomy: Taxonomy
    notes: list[Note]

    @property
    def title(self) -> str:
        return title(self.finding, self.taxonomy)

    @property
    def caveats(self) -> list[str]:
        return [note.gist for note in self.notes if note.caveat]

    def callout(self, lead: str) -> Callout:
        text = f"{f.capital(statement(self.finding, self.taxonomy))} {evidence(self.finding)}"
        return Callout(text, lead, "finding")


def chapters_of(results: Results, told: Contributions) -> list[Chapter]:
    taxonomy = results.model(TAXONOMY)
    return [
        Chapter(number, finding, taxonomy, told.about(finding.id))
        for number, finding in enumerate(results.model(FINDINGS).findings, 1)
    ]


def findings_table(caption: str, chapters: Sequence[Chapter], most: int) -> Table:
    shown, notes = chapters[:most], [_KEY]
    if any(chapter.caveats for chapter in shown):
        notes.append("† Its chapter in the appendix gives a reason for caution.")
    if unlisted := len(chapters) - len(shown):
        notes.append(f"The appendix has a chapter on each of {f.count(unlisted)} more.")
    columns = [
        "Finding and measure",
        "Their rate",
        "The others’ rate",
        "Ratio (95%)",
        "SD",
        "Shortfall",
    ]
    return Table(caption, columns, list(map(_row, shown)), note=" ".join(notes))


def _row(chapter: Chapter) -> list[str]:
    found = chapter.finding
    own, other = (
        f.counted_rate(seen.rate, seen.numerator, seen.denominator)
        for seen in (found.observed, found.compared)
    )
    measure = f"{f.stage_title(found.stage)}, {f.metric_words(found.metric)}"
    return [
        f"{chapter.number}. {f.capital(chapter.title)}{' †' * bool(chapter.caveats)}. {measure}",
        own,
        other + f" for {who(found.compared_cell, chapter.taxonomy)}" * bool(found.compared_cell),
        f.estimate(found.ratio, found.ratio_low, found.ratio_high, f.ratio),
        f.number(abs(found.z), 1),
        f.count(round(found.shortfall)),
    ]
