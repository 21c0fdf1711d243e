"""Findings in words, with exact figures. For the terminal and the appendix, never the brief."""

from collections.abc import Sequence
from typing import Final

from audit.analyses.findings.artifacts import Answer, Disparity, Findings, TotalsGap
from audit.cells import OVERALL
from audit.documents import formats as f
from audit.documents.naming import title, when, who
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.results import Comparison, Observed

NO_FINDING_IS_NOT_NO_DISPARITY: Final = (
    "No finding does not mean no disparity: a small group can be harmed without leaving enough "
    "evidence to show it."
)
_DID: Final = {
    "selection": "passed",
    "advancement": "moved on, counting those with no decision,",
    "false_negative": "of the qualified were rejected",
}


def overview(results: Findings) -> str:
    found = f.plural(len(results.findings), "finding") if results.findings else "no finding"
    clear, open_ = results.verdicts.get("no_large_gap", 0), results.verdicts.get("cannot_tell", 0)
    if not results.comparisons:
        return "The audit could not compare any group with another, so it has no finding."
    return (
        f"The audit has {'at least ' * results.cut_short}{found}. Of "
        f"{f.plural(results.comparisons, 'rate')} examined, it rules out a large gap in "
        f"{f.count(clear) if clear else 'none'} and cannot tell for "
        f"{f.count(open_) if open_ else 'none'}."
    )


def statement(found: Disparity, rate: Comparison | None = None) -> str:
    """Say what was observed, as in "at the screen stage, 52.4% (43 of 82) passed, against ..."."""
    rate = rate or found
    there = " and ".join(["there"] * bool(found.unit) + ["then"] * bool(when(found)))
    others = f"others {there} whose groups are known" if there else who(None)
    if found.compared_cell:
        others = f"{who(found.compared_cell)} {there}".strip()
    place = "over" if rate.stage == OVERALL else "at"
    return (
        f"{place} {f.stage_words(rate.stage)}, {counted(rate.observed)} {_DID[rate.metric]}"
        f"{',' * (rate.metric != 'advancement')} against {counted(rate.compared)} for "
        f"{others}."
    )


def evidence(found: Disparity) -> str:
    among = "the qualified" if found.metric == "false_negative" else "they"
    verb = "moved on" if found.metric == "advancement" else "passed"
    opening = f"Within the same jobs, {among}" if found.within_strata else f.capital(among)
    sentence = (
        f"{opening} {verb} at {f.ratio(found.ratio)} times the others’ rate (95% interval "
        f"{f.interval(found.ratio_low, found.ratio_high, f.ratio)}): "
        f"{f.number(abs(found.z), 1)} standard deviations, and a shortfall of "
        f"{shortfall(found)}. Allowing for everything examined, "
        f"{f.p_value(found.p_adjusted, named=True)}."
    )
    return sentence + _hidden(found)


def shortfall(rate: Comparison) -> str:
    are_people = rate.people >= rate.observed.denominator or rate.stage == OVERALL
    nouns = ("person", "people") if are_people else ("application",)
    return f.plural(round(rate.shortfall), *nouns)


def beyond_parts(found: Disparity) -> str:
    """Say whether an intersection's harm is its own, or that of its labels compounding."""
    low, high = found.beyond_parts_low, found.beyond_parts_high
    if low is None or high is None:
        return "Too few people hold its labels apart to tell whether the harm is specific to it."
    figure = (
        f"They passed at {f.ratio(found.beyond_parts)} times the rate that their labels, taken one "
        f"at a time, would predict (95% interval {f.interval(low, high, f.ratio)})."
    )
    if high < 1:
        return f"The harm is specific to this group. {figure}"
    if low > found.ratio:
        return (
            f"The gaps of its separate labels, compounding, account for some or all of it. {figure}"
        )
    return (
        f"The data cannot tell a harm specific to this group from its labels compounding. {figure}"
    )


def answered(answer: Answer, findings: Sequence[Disparity]) -> str:
    """Give a question's answer at one stage, in a sentence or two."""
    asked, rate = answer.asked, answer.figures
    at = f"{'over' if asked.stage == OVERALL else 'at'} {f.stage_words(asked.stage)}"
    if not rate:
        return f"{title(asked)} had nobody to be compared with {at}, so the audit cannot tell."
    others = who(asked.compared_cell) if asked.compared_cell else "others in the same jobs"
    among = " among the qualified" * (rate.metric == "false_negative")
    ids = [found.id for found in findings]
    see = f" (finding {ids.index(answer.finding) + 1})" if answer.finding in ids else ""
    verdict = {
        "behind": f"were behind {at}{see}",
        "no_large_gap": f"had no large gap {at}",
        "cannot_tell": f"may or may not have been behind {at}",
    }[answer.verdict]
    return (
        f"{title(asked)} {verdict}. They passed at {f.ratio(rate.ratio)} times the rate of "
        f"{others}{among} (95% interval {f.interval(rate.ratio_low, rate.ratio_high, f.ratio)})."
    )


def _hidden(found: Disparity) -> str:
    gap = found.observed.rate - found.compared.rate
    is_ahead = gap <= 0 if found.metric == "false_negative" else gap >= 0
    return " The totals hide this, because the two applied to different jobs." * is_ahead


def masking(found: Disparity) -> str:
    labels = f.listing(f"“{who(dict([pair]))}”" for pair in found.cell.items())
    return (
        f"Checked one at a time, {labels} each pass four-fifths at {f.stage_words(found.stage)}. "
        "Those checks mask the harm to people who are in all of these groups."
    )


def in_the_totals(gap: TotalsGap) -> str:
    """Say how much of a gap in the totals is left within jobs."""
    among = " among the qualified" * (gap.metric == "false_negative")
    verb = "moved on from" if gap.metric == "advancement" else "passed"
    scope = "Within the same requisitions" if gap.through else "In the totals"
    opening = (
        f"{scope}, {who(gap.cell)} {verb} {f.stage_words(gap.stage)}{among} at "
        f"{f.ratio(gap.ratio)} times the rate of "
        f"{who(gap.compared_cell) if gap.compared_cell else 'others'}"
    )
    if gap.through:
        column, alike = f.listing(gap.through), f.ratio(gap.within_ratio)
        return (
            f"{opening}. That gap runs through {column}"
            + f": among applicants with the same {column}, the ratio is {alike}"
            * (gap.within_ratio is not None)
            + f". It is not cleared, because the use of {column} may itself be the cause."
        )
    if gap.within_ratio is None:
        return f"{opening}. They never competed for the same jobs, so the audit cannot tell why."
    within = f.estimate(gap.within_ratio, gap.within_ratio_low, gap.within_ratio_high, f.ratio)
    if not gap.explained:
        ending = _left_open(gap)
    elif gap.within_ratio**2 > gap.ratio:
        ending = "most of the gap comes from where people applied"
    else:
        ending = "the gap there is not large"
    return f"{opening}, and within jobs at {within}: {ending}."


def _left_open(gap: TotalsGap) -> str:
    """Say why the interval within jobs gives neither a finding nor a clearance."""
    of_labels = gap.metric == "false_negative"
    if gap.within_ratio_high is not None and gap.within_ratio_high < 1:
        cause = "chance or reviewers’ errors" if of_labels else "chance"
        return f"no finding, because among so many rates {cause} could explain it"
    if gap.within_ratio_low is not None and gap.within_ratio_low > FOUR_FIFTHS:
        return "not cleared, because that one comparison cannot rule out a large gap"
    return "too uncertain to show a large gap there, or to rule one out"


def headlines(results: Findings, most: int = 3) -> list[str]:
    """Give the few lines that end a run."""
    lines = [overview(results)]
    lines += [f"  {one.id}  {title(one)}: {statement(one)}" for one in results.findings[:most]]
    if (rest := len(results.findings) - most) > 0:
        lines.append(f"  The appendix has the other {f.count(rest)}.")
    lines += [f"  {in_the_totals(gap)}" for gap in results.between_strata[:1]]
    return lines if results.findings else [*lines, NO_FINDING_IS_NOT_NO_DISPARITY]


def counted(observed: Observed) -> str:
    return f.counted_rate(observed.rate, observed.numerator, observed.denominator)
