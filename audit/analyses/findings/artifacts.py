"""The findings, as the reports, the actions and the archive know them."""

from pydantic import BaseModel

from audit.analyses.rates.artifacts import RAW_RATES
from audit.engine import meanings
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


_P_OF_SEARCH = {
    "p_adjusted": "The test of the gap, allowing for everything that the audit tried.",
}
_GAP_SIZE = {"gap_size": "`large` (past four-fifths), `moderate` or `slight`."}
_COMPARED = {
    **meanings.COUNTED,
    "rate people": "That as a share, and the people who made those applications.",
    "compared_with": "Whom they are set against.",
    "compared_numerator compared_denominator compared_rate compared_people": (
        "The same figures for those."
    ),
}

BETWEEN_STRATA = "between strata"
"""The `basis` of a gap that the totals show, and that is no finding."""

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
    row="a cell’s rate at a stage. Empty cells are included",
    columns={
        **RAW_RATES.meanings,
        "pooled pooled_low pooled_high": (
            "A model’s estimate of the rate, which borrows from like cells, with its 95% interval."
        ),
        "pooled_impact_ratio pooled_impact_ratio_low pooled_impact_ratio_high": (
            "That over the estimate for the cell with the highest observed rate. It can exceed 1."
        ),
        (
            "pooled_reference_difference pooled_reference_difference_low "
            "pooled_reference_difference_high"
        ): ("That less the estimate for the reference."),
        "pooled_reference_ratio pooled_reference_ratio_low pooled_reference_ratio_high": (
            "That over the estimate for the reference."
        ),
        "pooled_overall_difference pooled_overall_difference_low pooled_overall_difference_high": (
            "That less the estimate for everyone."
        ),
        "pooled_overall_ratio pooled_overall_ratio_low pooled_overall_ratio_high": (
            "That over the estimate for everyone."
        ),
        "excess excess_low excess_high": (
            "How far the cell lies from `expected_from_groups`, with its 95% interval."
        ),
        "pooled_shift": "`pooled` less `rate`.",
        "probability_below_four_fifths": (
            "The model’s probability of that. It does not allow for the number of cells."
        ),
        "expected_from_groups": "The rate that the other cells predict, if labels only add up.",
        "conflict": (
            "Whether the model and the counts disagree. It is a caution, and no evidence of harm."
        ),
        "pooled_tighter pooled_looser": (
            "About what the estimate would be with the model’s spreads halved, and doubled."
        ),
        "prior_sensitive": "Whether either of those changes what the estimate shows.",
        "pooled_status": "`ok`, `no data`, or why there is no estimate.",
        "finding": "Whether this is a finding’s own cell.",
        **_P_OF_SEARCH,
        **_GAP_SIZE,
        "compared_with": (
            "Whom the cell is set against: everyone else, unless only one cell shows the gap."
        ),
        "compared_numerator compared_denominator compared_rate compared_low compared_high": (
            "Their counts, their rate and its 95% interval."
        ),
        "detectable_rate": (
            "The true rate that would have been a finding 4 times in 5. Empty if none would."
        ),
        "more_needed": (
            "For a large observed gap, how many more in the denominator would find it 4 times in 5."
        ),
        "more_applicants more_reviews": (
            "The same, in applications that reach the stage and in labelled ones."
        ),
        "basis": (
            "`within strata`, `totals` in an audit of one job, or `between strata` for a gap in "
            "the totals alone."
        ),
        "finding_id": "The id of the finding whose own cell this is.",
        **meanings.VERDICT,
        **meanings.WITHIN_JOBS,
        "totals_ratio job_mix_ratio": (
            "The ratio to everyone else with jobs ignored, and the part of it that comes from "
            "where people applied."
        ),
        "share_compared": "The share of the cell that had competitors.",
        "unanswered_low unanswered_high": (
            "How low and how high missing answers could plausibly put `ratio`."
        ),
        "retention_ratio": (
            "The share who stayed for a decision, over that of others. Given only if it is under 1."
        ),
        "not_cleared_because": (
            "Why the cell is not cleared, though its intervals rule out a large gap."
        ),
    },
)

# The drivers analysis completes it, and delivers it as findings.csv.
LISTED_FINDINGS = Table(
    "listed_findings.parquet",
    Zone.RESTRICTED,
    by_group=True,
    open_columns="the columns under by",
    columns={
        "id": "The finding’s name, which holds from run to run.",
        **meanings.STAGE,
        "since until": (
            "Its first and last days. Empty if it was there from the start, or has not ended."
        ),
        "metrics stages": "Every metric and single stage at which it holds on its own.",
        "metric": "The rate that shows it best, to which the figures belong.",
        **_COMPARED,
        **meanings.WITHIN_JOBS,
        **_P_OF_SEARCH,
        **_GAP_SIZE,
        "beyond_parts beyond_parts_low beyond_parts_high": (
            "Its ratio over what its labels would give together, with a 95% interval. Under 1, "
            "the harm is specific to the group."
        ),
        "concentrated_in": (
            "The columns in some of whose values the gap is concentrated. `stratum` is the jobs."
        ),
        "share_exposed": (
            "A rough share of the group’s applications that went to the worse values of the first."
        ),
        "declared": "Whether it was one of the config’s `questions`.",
        **meanings.SPARSE,
        "masked": "Whether the gap is large while each of its groups alone passes four-fifths.",
        "against_survivors": (
            "Whether the others had passed a harsher stage, and may be stronger for it."
        ),
        "alternatives": "Up to three other descriptions that fit the data nearly as well.",
    },
)

QUESTIONS = Table(
    "questions.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a declared question at a stage",
    columns={
        "question": "Its number in the config.",
        **meanings.STAGE,
        **meanings.METRIC,
        **_COMPARED,
        **meanings.WITHIN_JOBS,
        **_P_OF_SEARCH,
        "verdict": "`behind`, `no_large_gap` or `cannot_tell`.",
        "finding": "The finding that it is, or lies within.",
        "detectable_ratio": "The highest true ratio that would have been behind 4 times in 5.",
    },
)

FINDINGS = Model("findings.json", Zone.RESTRICTED, delivered=True, kind=Findings)
