"""How far the reviewers agreed, and what became of their disagreements."""

from collections.abc import Iterator
from typing import Any, Final

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.labels.artifacts import (
    AGREEMENT,
    LABEL_SUMMARY,
    REVIEW_SUMMARY,
    REVIEWERS,
    LabelSummary,
    ReviewSummary,
)
from audit.cells import SPARSE_BELOW
from audit.documents.blocks import Block, Callout, Paragraph, Table
from audit.documents.contributions import Remark
from audit.documents.formats import (
    count,
    interval,
    is_defined,
    k_of_n,
    listing,
    number,
    percent,
    plural,
)
from audit.documents.naming import row_who
from audit.engine.results import Results
from audit.stats.rate_rows import records

# Krippendorff's floor for drawing even tentative conclusions.
_WEAK_BELOW: Final = 0.667
_MOST_ROWS: Final = 4


def blocks(results: Results) -> Iterator[Block]:
    if not results.has(AGREEMENT):
        return
    everyone = records(results.table(AGREEMENT))[0]
    review = results.model(REVIEW_SUMMARY)
    bounds = _unresolved_bounds(results.model(LABEL_SUMMARY))
    sentences = [*_account(review, everyone), *([bounds] if bounds else [])]
    yield Paragraph(" ".join(sentences), lead="Agreement.")
    if whom := _weak_for(results):
        yield Callout(
            f"Alpha is under {_WEAK_BELOW} {whom}, so false-negative rates depend on who reviewed. "
            "A clearer rubric is the usual remedy.",
            lead="Agreement is weak.",
            tone="caution",
        )
    if len(reviewers := results.table(REVIEWERS).query("view == ''")):
        yield Table(
            "Each reviewer’s errors, estimated from disagreements",
            ["Reviewer", "Shared cases", "Unqualified, called qualified", "Qualified, called not"],
            [
                [name, count(cases), percent(lenient), percent(harsh)]
                for name, cases, lenient, harsh in reviewers.nlargest(_MOST_ROWS, "cases")[
                    ["reviewer", "cases", "false_qualified", "false_unqualified"]
                ].to_numpy()
            ],
            note="Every reviewer and group is in tables/reviewers.csv and tables/agreement.csv.",
        )


def remarks(results: Results) -> Iterator[Remark]:
    if results.has(AGREEMENT) and (whom := _weak_for(results)):
        yield Remark("data", f"Reviewers often disagreed on who was qualified, {whom}.")


def _weak_for(results: Results) -> str:
    table = results.table(AGREEMENT)
    weak = table[(table["pairs"] >= SPARSE_BELOW) & (table["alpha"] < _WEAK_BELOW)]
    if weak.empty or (weak["view"] == "").any():
        return "overall" * len(weak[:1])
    taxonomy = results.model(TAXONOMY)
    names = [row_who(row, taxonomy) for row in records(weak.sort_values("alpha"))]
    return f"for {listing(names[:3] + ['others'] * (len(names) > 3))}"


def _agreed(everyone: dict[str, Any]) -> str:
    if not everyone["pairs"]:
        return "No case has two verdicts, so agreement cannot be measured."
    chance = "every verdict is the same, so alpha is undefined"
    if is_defined(everyone["alpha"]):
        chance = f"Krippendorff’s alpha, where 0 is chance, is {number(everyone['alpha'])}"
    return (
        f"They agreed on {k_of_n(everyone['agreed'], everyone['pairs'])} audited cases with two or "
        f"more ({percent(everyone['agreement'])}); {chance}."
    )


def _account(review: ReviewSummary, everyone: dict[str, Any]) -> Iterator[str]:
    yield (
        f"{plural(review.reviewers, 'reviewer')} gave {plural(review.verdicts, 'verdict')} on "
        f"{plural(review.cases, 'case')}."
    )
    yield _agreed(everyone)
    if review.disagreements:
        yield (
            f"They differed on {count(review.disagreements)}: {count(review.ruled)} settled by a "
            f"ruling and {count(review.unresolved)} unresolved."
        )
    if review.unresolved:
        yield "Unresolved cases have no label; records/disagreements.xlsx lists them for rulings."
    asides = {
        "Cases with a single verdict": review.single,
        "Cases where a ruling overturned an undisputed verdict": review.overruled,
        "Rulings on cases with no review, not used": review.stray_rulings,
        "Rows with no verdict": review.blank,
        "Repeated rows, counted once": review.repeated,
    }
    yield from (f"{what}: {count(amount)}." for what, amount in asides.items() if amount)
    yield from review.notes[:_MOST_ROWS]
    if len(review.notes) > _MOST_ROWS:
        yield "The command check lists what else was passed over."


def _unresolved_bounds(summary: LabelSummary) -> str | None:
    """Say how far rulings could move the overall rate, where it is a plain quotient."""
    passed, rejected = summary.selected, summary.rejected
    qualified = passed.qualified + rejected.qualified
    if summary.weighted or summary.withheld or not qualified:
        return None
    if not (passed.unresolved or rejected.unresolved):
        return None
    low = rejected.qualified / (qualified + passed.unresolved)
    high = (rejected.qualified + rejected.unresolved) / (qualified + rejected.unresolved)
    return (
        "However the unresolved cases were ruled, the overall false-negative rate, now "
        f"{percent(rejected.qualified / qualified)}, would stay within {interval(low, high)}."
    )
