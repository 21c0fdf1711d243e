"""The findings, as the reports, the actions and the archive know them."""

from pydantic import BaseModel

from audit.engine.declarations import Model, Table, Zone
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


JUDGED_CELLS = Table(
    "judged_cells.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns="stage metric view",
    open_columns="what the search says of the cell, which the table of rates delivers",
)

RATES = Table(
    "rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage metric view applicants withdrew pending numerator denominator rate low high
        people effective weighted represented reviewed sparse can_be_reference is_highest
        highest_cell impact_ratio below_four_fifths is_reference reference_rate
        reference_difference
        reference_ratio overall_rate overall_difference overall_ratio status pooled pooled_low
        pooled_high pooled_impact_ratio pooled_impact_ratio_low pooled_impact_ratio_high
        pooled_reference_difference pooled_reference_difference_low
        pooled_reference_difference_high pooled_reference_ratio pooled_reference_ratio_low
        pooled_reference_ratio_high pooled_overall_difference pooled_overall_difference_low
        pooled_overall_difference_high pooled_overall_ratio pooled_overall_ratio_low
        pooled_overall_ratio_high excess excess_low excess_high pooled_shift
        probability_below_four_fifths expected_from_groups conflict pooled_tighter pooled_looser
        prior_sensitive pooled_status finding p_adjusted gap_size compared_with
        compared_numerator compared_denominator compared_rate compared_low compared_high
        detectable_rate more_needed more_applicants more_reviews basis finding_id
        verdict explained_by ratio ratio_low ratio_high z shortfall totals_ratio job_mix_ratio
        share_compared unanswered_low unanswered_high retention_ratio not_cleared_because
    """,
)

# The drivers analysis completes it, and delivers it as findings.csv.
LISTED_FINDINGS = Table(
    "listed_findings.parquet",
    Zone.RESTRICTED,
    by_group=True,
    open_columns="the columns under by",
    columns="""
        id stage since until metrics stages metric numerator denominator rate people compared_with
        compared_numerator compared_denominator compared_rate compared_people ratio ratio_low
        ratio_high z shortfall p_adjusted gap_size beyond_parts beyond_parts_low beyond_parts_high
        concentrated_in share_exposed declared sparse masked against_survivors alternatives
    """,
)

QUESTIONS = Table(
    "questions.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        question stage metric numerator denominator rate people compared_with compared_numerator
        compared_denominator compared_rate compared_people ratio ratio_low ratio_high z shortfall
        p_adjusted verdict finding detectable_ratio
    """,
)

FINDINGS = Model("findings.json", Zone.RESTRICTED, delivered=True, kind=Findings)
