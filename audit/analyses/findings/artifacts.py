"""The findings, as the reports, the actions and the archive know them."""

from pydantic import BaseModel

from audit.stats.search.results import (
    Answer,
    Disparity,
    Metric,
    Observed,
    TotalsGap,
    Verdict,
    finding_id,
)

__all__ = [
    "Answer",
    "Disparity",
    "Findings",
    "Metric",
    "Observed",
    "TotalsGap",
    "Verdict",
    "finding_id",
]


class Findings(BaseModel, frozen=True):
    findings: list[Disparity]
    """One a cause, with evidence that allows for everything examined. Strongest first."""

    between_strata: list[TotalsGap] = []
    """Clear in the totals, and no finding within strata."""

    label_doubts: list[Disparity] = []
    """False-negative gaps that would be findings too, if the reviewers never erred."""

    answers: list[Answer] = []
    """What each declared question shows, at each stage that it was asked of."""

    comparisons: int
    """How many rates of cells were examined."""

    verdicts: dict[Verdict, int] = {}
    """How many of those have each verdict, of the cells whose labels are known."""

    candidates: int = 0
    """How many tests the allowance for false alarms was shared among."""

    cut_short: bool = False
    """Whether the search stopped at the most findings that it tells."""

    def answering(self, name: str) -> Disparity | None:
        """Give the finding that has an id, or else the one that explains the rate with that id."""
        exact = (found for found in self.findings if found.id == name)
        explaining = (found for found in self.findings if name in found.answers_to)
        return next(exact, None) or next(explaining, None)
