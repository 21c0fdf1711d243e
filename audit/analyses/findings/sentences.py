"""Findings in words, with exact figures. For the terminal and the appendix, never the brief."""

from typing import Final

from audit.analyses.findings.artifacts import Disparity, Findings, TotalsGap
from audit.cells import OVERALL, Taxonomy, cell_name, fold
from audit.documents import formats as f
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.results import Comparison, Description, Observed
from audit.vocabulary import eeo1_race, eeo1_sex

NO_FINDING_IS_NOT_NO_DISPARITY: Final = (
    "No finding does not mean no disparity: a small group can be harmed without leaving enough "
    "evidence to show it."
)
_DID: Final = {
    "selection": "passed",
    "advancement": "moved on, counting those with no decision,",
    "false_negative": "of the qualified were rejected",
}


def who(cell: dict[str, str] | None) -> str:
    if not cell:
        return "everyone else whose groups are known"
    return cell_name(_named(group, label) for group, label in cell.items())


def _named(group: str, label: str) -> str:
    """Add the group to a label, such as Yes, M or Missing, that does not say what it answers."""
    is_sex = len(label) > 1 and eeo1_sex(label)
    is_clear = is_sex or eeo1_race(label) or fold(label) in ("gap", "no gap", "non-binary")
    return label if is_clear else f"{label} ({f.group_words(group)})"


def title(found: Description, taxonomy: Taxonomy | None = None) -> str:
    """Say who, where and since when, as in "Woman, in Leeds, since Q1 2026"."""
    parts = [who(found.cell)]
    if found.unit:
        parts.append(f"in {f.unit_name(found.unit)}")
    if found.since:
        parts.append(f"since {taxonomy.period_name(found.since) if taxonomy else found.since}")
    return ", ".join(parts)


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
    there = " and ".join(["there"] * bool(found.unit) + ["then"] * bool(found.since))
    others = f"others {there} whose groups are known" if there else who(found.compared_cell)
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
        f"{f.plural(round(found.shortfall), 'person', 'people')}. Allowing for everything "
        f"examined, {f.p_value(found.p_adjusted, named=True)}."
    )
    return sentence + _hidden(found)


def _hidden(found: Disparity) -> str:
    gap = found.observed.rate - found.compared.rate
    is_ahead = gap <= 0 if found.metric == "false_negative" else gap >= 0
    return " The totals hide this, because the two applied to different jobs." * is_ahead


def masking(found: Disparity) -> str:
    labels = f.listing(f"“{_named(*pair)}”" for pair in found.cell.items())
    return (
        f"Checked one at a time, {labels} each pass four-fifths at {f.stage_words(found.stage)}. "
        "Those checks mask the harm to people who are in all of these groups."
    )


def in_the_totals(gap: TotalsGap) -> str:
    """Say how much of a gap in the totals is left within jobs."""
    among = " among the qualified" * (gap.metric == "false_negative")
    verb = "moved on from" if gap.metric == "advancement" else "passed"
    once = ", counting each person once" * (gap.people < gap.observed.denominator)
    opening = (
        f"In the totals{once}, {who(gap.cell)} {verb} {f.stage_words(gap.stage)}{among} at "
        f"{f.ratio(gap.ratio)} times the rate of "
        f"{who(gap.compared_cell) if gap.compared_cell else 'others'}"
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
