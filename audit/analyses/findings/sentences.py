"""Findings in words, with exact figures. For the terminal and the appendix, never the brief."""

from collections.abc import Sequence
from typing import Final

from audit.analyses.findings.artifacts import Answer, Disparity, Findings, TotalsGap
from audit.cells import OVERALL
from audit.documents import formats as f
from audit.documents.naming import Phrases, subject, values_of, when, who
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.results import Comparison, Observed

NO_FINDING_IS_NOT_NO_DISPARITY: Final = (
    "That does not prove the hiring fair, because a small group can be harmed without leaving "
    "enough evidence to show it."
)
_DID: Final = {
    "selection": "passed",
    "advancement": "moved on, counting those with no decision,",
    "false_negative": "of the qualified were rejected",
}
_FRACTIONS: Final = {
    **{1 / 10: "a tenth", 1 / 5: "a fifth", 1 / 4: "a quarter", 1 / 3: "a third"},
    **{2 / 5: "two-fifths", 1 / 2: "half", 3 / 5: "three-fifths"},
    **{2 / 3: "two-thirds", 3 / 4: "three-quarters"},
}
# A ratio well under four-fifths is told as a fraction, if it is within this share of one.
_NEAR: Final = 0.11
_NOTABLE: Final = 0.05


def overview(results: Findings) -> str:
    if not results.comparisons:
        return "The audit could not compare any group with another, so it has no finding."
    if not results.findings:
        return (
            "The audit has no finding: among comparable applicants, no gap was too large to be "
            "put down to chance."
        )
    found = f.plural(len(results.findings), "finding")
    return f"The audit has {'at least ' * results.cut_short}{found}."


def in_short(found: Disparity, phrases: Phrases) -> str:
    """Say who was behind, where, when and by how much, in one sentence."""
    qualified = "qualified " * (found.metric == "false_negative")
    others = qualified + who(found.compared_cell, phrases)
    if not found.compared_cell:
        others = f"other {qualified}applicants"
    others += " for the same jobs" if found.within_strata else ""
    own, goes_on = qualified + subject(found, phrases), bool(found.since and not found.until)
    did = _passed(found)
    if found.concentrated and found.gap_size != "large":
        some = found.concentrated[0]
        among = f"for some of the {f.count(some.units)} {values_of(some.column)}"
        text = f"{among}, {own} {'have ' * goes_on}{did} less often than {others}."
    elif found.observed.rate == (found.metric == "false_negative"):
        text = f"no {own} {'have ' * goes_on}{did}, though {others} {'have' if goes_on else 'did'}."
    else:
        text = f"{own} {'have ' * goes_on}{did} {_how_often(found.ratio)} {others}."
    return f.capital(", ".join(filter(None, [when(found.since, found.until), text])))


def _passed(found: Disparity) -> str:
    if found.stage == OVERALL:
        return "got through all stages"
    verb = "moved on from" if found.metric == "advancement" else "passed"
    return f"{verb} {f.stage_words(found.stage)}"


def _how_often(ratio: float) -> str:
    nearest = min(_FRACTIONS, key=lambda fraction: abs(fraction - ratio))
    is_near = abs(ratio - nearest) <= _NEAR * nearest and ratio < 0.78
    return (
        f"about {_FRACTIONS[nearest]} as often as"
        if is_near
        else f"{f.percent(ratio, 0)} as often as"
    )


def cost(found: Disparity) -> str:
    some = found.clearest
    more = f.count(max(round(some.worst_shortfall if some else found.shortfall), 1))
    are_people = found.people >= found.observed.denominator
    whose = "of them" if are_people else "of their applications"
    did = "moved on" if found.metric == "advancement" else "passed"
    if not some:
        return f"At an even rate, about {more} more {whose} would have {did}."
    # The total nets these losses against luck elsewhere.
    number = f.count(len(some.worst)) if some.worst[1:] else "one"
    which = f"{number} of the {values_of(some.column)}"
    passed = f"the group passed {_how_often(some.worst_ratio)} others"
    return (
        f"It is clearest for {which}, where {passed if some.worst_ratio else 'none passed'}. At an "
        f"even rate there, about {more} more {whose} would have {did}."
    )


def statement(found: Disparity, phrases: Phrases, rate: Comparison | None = None) -> str:
    """Say what was observed, as in "at the screen stage, 52.4% (43 of 82) passed, against ..."."""
    rate = rate or found
    scope = " there" * bool(found.unit) + " at the time" * bool(found.since or found.until)
    others = who(found.compared_cell, phrases) if found.compared_cell else "other applicants"
    return (
        f"{f.at_stage(rate.stage)}, {counted(rate.observed)} {_DID[rate.metric]}"
        f"{',' * (rate.metric != 'advancement')} against {counted(rate.compared)} for "
        f"{others}{scope}."
    )


def evidence(found: Disparity) -> str:
    among = "the qualified" if found.metric == "false_negative" else "they"
    verb = "moved on" if found.metric == "advancement" else "passed"
    opening = f"Within the same jobs, {among}" if found.within_strata else f.capital(among)
    audits = min(int(1 / max(found.p_adjusted, 1e-9)), 1000)
    size = (
        f"{_hidden(found)} The gap is {f.number(abs(found.z), 1)} standard deviations, and the "
        f"shortfall is {shortfall(found)}."
    )
    if found.concentrated:
        some, is_behind = values_of(found.concentrated[0].column), found.ratio_high < 1
        size = f"{size * is_behind} That total hides a {'wider ' * is_behind}gap for some {some}."
    seen = found.observed
    if found.stage == OVERALL and f.is_estimated(seen.rate, seen.numerator, seen.denominator):
        size += " The two rates are estimates, as some withdrew or were still waiting part-way."
    return (
        f"{opening} {verb} at {f.ratio(found.ratio)} times the others’ rate (95% interval "
        f"{f.interval(found.ratio_low, found.ratio_high, f.ratio)}).{size} Where nothing is wrong, "
        f"at most 1 audit in {f.count(audits)} turns up evidence this strong."
    )


def shortfall(rate: Comparison) -> str:
    are_people = rate.people >= rate.observed.denominator or rate.stage == OVERALL
    nouns = ("person", "people") if are_people else ("application",)
    return f.plural(round(rate.shortfall), *nouns)


def beyond_parts(found: Disparity) -> str:
    """Say whether an intersection's harm is its own, or that of its labels compounding."""
    low, high = found.beyond_parts_low, found.beyond_parts_high
    apart = f"the separate gaps by {f.view_words(list(found.cell))}"
    if low is None or high is None:
        return f"There are too few other applicants to tell whether {apart} account for it."
    figure = (
        f"They passed at {f.ratio(found.beyond_parts)} times the rate that those gaps would "
        f"predict (95% interval {f.interval(low, high, f.ratio)})."
    )
    if high < 1:
        return f"The harm is specific to this group, and goes beyond {apart}. {figure}"
    if low > found.ratio:
        return f"Some or all of the harm comes from {apart}, added together. {figure}"
    return f"It is not clear whether the harm goes beyond {apart}. {figure}"


def answered(answer: Answer, findings: Sequence[Disparity], phrases: Phrases) -> str:
    """Give a question's answer at one stage, in a sentence or two."""
    asked, rate = answer.asked, answer.figures
    at, own = f.at_stage(asked.stage), subject(asked, phrases)
    if not rate:
        return f"The audit cannot tell whether {own} were behind {at}: nobody competed with them."
    others = who(asked.compared_cell, phrases) if asked.compared_cell else "other applicants"
    they = "Those who were qualified" if rate.metric == "false_negative" else "They"
    ids = [found.id for found in findings]
    see = f" (finding {ids.index(answer.finding) + 1})" if answer.finding in ids else ""
    verdict = {
        "behind": f"{f.capital(own)} were behind {at}{see}",
        "no_large_gap": f"{f.capital(own)} had no large gap {at}",
        "cannot_tell": f"The audit cannot tell whether {own} were behind {at}",
    }[answer.verdict]
    return (
        f"{verdict}. {they} passed at {f.ratio(rate.ratio)} times the rate of {others} "
        f"(95% interval {f.interval(rate.ratio_low, rate.ratio_high, f.ratio)})."
    )


def _hidden(found: Disparity) -> str:
    """Explain a ratio that is far from the quotient of the two rates that stand beside it."""
    own, other = found.observed.rate, found.compared.rate
    if found.metric == "false_negative":
        own, other = 1 - own, 1 - other
    if not other or abs(own / other - found.ratio) < _NOTABLE:
        return ""
    size = "hide this" if own >= other else f"give {f.ratio(own / other)}"
    return f" The totals {size}, because the two differ in where or how often they applied."


def masking(found: Disparity) -> str:
    return (
        f"Separate checks by {f.view_words(list(found.cell))} would miss this harm, because each "
        "passes the four-fifths rule."
    )


def in_the_totals(gap: TotalsGap, phrases: Phrases) -> str:
    """Say how much of a gap in the totals is left within jobs."""
    qualified = "qualified " * (gap.metric == "false_negative")
    scope = "Within the same requisitions" if gap.through else "With all jobs added together"
    opening = (
        f"{scope}, {qualified}{who(gap.cell, phrases)} {_passed(gap)} at {f.ratio(gap.ratio)} "
        f"times the rate of {who(gap.compared_cell, phrases)}."
    )
    if gap.through:
        column, alike = f.listing(gap.through), f.ratio(gap.within_ratio)
        return (
            f"{opening} That gap runs through {column}"
            + f": among applicants with the same {column}, the ratio is {alike}"
            * (gap.within_ratio is not None)
            + f". It is not cleared, because the use of {column} may itself be the cause."
        )
    if gap.within_ratio is None:
        return f"{opening} They never competed for the same jobs, so the audit cannot tell why."
    span = f.interval(gap.within_ratio_low, gap.within_ratio_high, f.ratio)
    if not gap.explained:
        ending = _left_open(gap)
    elif gap.within_ratio**2 > gap.ratio:
        ending = "so most of the gap comes from where people applied"
    else:
        ending = "which is not a large gap"
    within = f"{f.ratio(gap.within_ratio)} (95% interval {span})"
    return f"{opening} Within the same jobs the ratio is {within}, {ending}."


def _left_open(gap: TotalsGap) -> str:
    """Say why the interval within jobs gives neither a finding nor a clearance."""
    of_labels = gap.metric == "false_negative"
    if gap.within_ratio_high is not None and gap.within_ratio_high < 1:
        cause = "chance or reviewers’ errors" if of_labels else "chance"
        return f"which {cause} could explain among so many comparisons"
    if gap.within_ratio_low is not None and gap.within_ratio_low > FOUR_FIFTHS:
        return "but that one comparison is not enough to clear them"
    return "which is too uncertain to show a large gap or to rule one out"


def headlines(results: Findings, phrases: Phrases, most: int = 3) -> list[str]:
    """Give the few lines that end a run."""
    lines = [overview(results)]
    lines += [
        f"  {one.id}  {in_short(one, phrases)} {f.capital(statement(one, phrases))}"
        for one in results.findings[:most]
    ]
    if (rest := len(results.findings) - most) > 0:
        lines.append(f"  The appendix has the other {f.count(rest)}.")
    if not results.findings:
        lines.append(NO_FINDING_IS_NOT_NO_DISPARITY)
    return lines + [f"  {in_the_totals(gap, phrases)}" for gap in results.between_strata[:1]]


def counted(observed: Observed) -> str:
    return f.counted_rate(observed.rate, observed.numerator, observed.denominator)
