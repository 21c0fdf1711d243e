"""What an analysis's section gives to the memo and the appendix.

A section module defines any of four functions, and an analysis that ran must give something:

    about(finding, results) -> list[Note]              what it can say of one finding
    sections(results) -> list[Section | NotMeasured]   its check on the whole audit
    method(results) -> list[Block]                     how it was done, and its limit
    remarks(results) -> list[Remark]                   lines for the memo and the summary
"""

from dataclasses import field
from typing import Final, Literal

from pydantic.dataclasses import dataclass

from audit.documents.blocks import Block

type Aspect = Literal[
    "who", "evidence", "where", "driver", "adjusted", "cost", "alternative", "action", "public"
]
type Topic = Literal[
    "answer",
    "scope",
    "change",
    "decision",
    "question",
    "look_into",
    "ruled_out",
    "untold",
    "also",
    "data",
]

ASPECTS: Final[dict[Aspect, str]] = {
    "who": "Who",
    "evidence": "Evidence",
    "where": "Where and when",
    "driver": "Likely cause",
    "adjusted": "Other factors",
    "cost": "Cost in hires",
    "alternative": "Best alternative",
    "action": "Action",
    "public": "Public brief",
}


@dataclass(frozen=True)
class Note:
    """What one analysis says about one finding."""

    aspect: Aspect
    gist: str = ""
    """A sentence or two for counsel. The appendix prints it, and then the blocks."""

    blocks: list[Block] = field(default_factory=list)
    caveat: bool = False
    """Whether the gist could overturn the finding, so that the memo must not go without it."""

    support: float = 0
    """For a driver, how much of the finding it accounts for. The memo tells the best-supported."""


@dataclass(frozen=True)
class Remark:
    """A whole sentence or two about the audit, which must make sense without a heading."""

    topic: Topic
    """An `answer` opens an audit that has no groups to compare, and the weightiest is its headline.
    A `change` is since the previous audit."""

    text: str
    weight: Literal[0, 1, 2] = 1
    """A memo that is short of room leaves 0, and then 1, to the appendix. It always prints 2."""
