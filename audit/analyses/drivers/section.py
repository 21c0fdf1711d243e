"""What may account for a finding, what allowing for job-related factors leaves, and its cost."""

from collections.abc import Iterator, Sequence
from typing import Final

from audit.analyses.drivers.artifacts import (
    DRIVERS,
    EXPLANATIONS,
    LEAST_NAMED,
    Adjusted,
    Driver,
    Explanation,
)
from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.cells import OVERALL
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Note, Remark
from audit.engine.results import Results

_ROWS_SHOWN: Final = 4
_NEARLY_ALL: Final = 0.95
# A score says where a gap arises and not why, so anything that is named comes before it.
_SCORE_SUPPORT: Final = LEAST_NAMED / 2


def about(finding: Disparity, results: Results) -> list[Note]:
    if not results.has(EXPLANATIONS):
        return []
    explained = results.model(EXPLANATIONS).by_finding[finding.id]
    notes = list(_causes(explained))
    if explained.adjusted:
        controls = [one for one in explained.drivers if one.kind == "control"]
        notes.append(Note("adjusted", " ".join(_adjusted(explained.adjusted, controls))))
    last = results.config.stage_names[-1]
    if explained.went_on is not None and finding.stage not in (last, OVERALL):
        extra, shortfall = "those extra applicants", finding.shortfall
        if some := finding.clearest:
            shortfall = some.worst_shortfall
            extra = f"the {f.count(shortfall)} extra applicants where the gap is clearest"
        hires = shortfall * explained.went_on
        text = (
            f"If {extra} had then done as well as the others who passed, "
            f"{f'about {f.count(hires)}' if hires >= 0.5 else 'less than one'} of them would also "
            f"have passed {f.stage_words(last)}."
        )
        notes.append(Note("cost", text))
    return notes


def remarks(results: Results) -> list[Remark]:
    if not results.has(EXPLANATIONS):
        return []
    practices: dict[str, list[int]] = {}
    explained = results.model(EXPLANATIONS).by_finding
    for number, finding in enumerate(results.model(FINDINGS).findings, 1):
        named = [one for one in explained[finding.id].drivers if one.named]
        # Where one recruiter is the cause, the reasons that they happen to give are no practice.
        is_one_place = any(x.kind == "breakdown" and (x.share or 0) >= _NEARLY_ALL for x in named)
        for one in named:
            is_a_practice = one.kind == "control" or (one.kind == "reason" and not is_one_place)
            if is_a_practice and not finding.until:
                practice = f"the use of {one.column}"
                if one.kind == "reason":
                    practice = f"rejecting people {_for(one)}"
                practices.setdefault(practice, []).append(number)
    if not practices:
        return []
    told = (f"{practice} ({f.numbered('finding', at)})" for practice, at in practices.items())
    ending = "is job-related, or change it"
    ending = ending if len(practices) == 1 else "are job-related, or change them"
    return [Remark("decision", f"Show that {f.listing(told)} {ending}.", weight=2)]


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(EXPLANATIONS):
        return []
    explained = results.model(EXPLANATIONS).by_finding.values()
    if not explained:
        return [NotMeasured("What accounts for a finding", "There is no finding.")]
    kinds = {one.kind for explanation in explained for one in explanation.drivers}
    lacking = {
        "reason": NotMeasured(
            "Which reasons for rejection account for a finding",
            "No column gives them. If the export has one, name it under reasons.",
        ),
        "control": NotMeasured(
            "Whether job-related factors account for a finding",
            "The config lists none under controls, such as years of experience or a licence.",
        ),
    }
    return [why for kind, why in lacking.items() if kind not in kinds]


def method(results: Results) -> list[Block]:
    if not (results.has(EXPLANATIONS) and len(results.table(DRIVERS, ["kind"]))):
        return []
    text = (
        "A reason’s share is its surplus among the group’s rejections, within jobs. It is named if "
        "it holds a fifth of the shortfall and is clearly more common in their rejections than in "
        "others’. A recorded reason need not be the true one."
    )
    if results.config.controls:
        text += (
            " Adjusted ratios are from Poisson regression within jobs, with a curve for each "
            "number and a term for each category and for a blank. A factor that accounts for a "
            "finding is a practice to validate, and the finding stands."
        )
    return [Paragraph(text, lead="Likely causes.")]


def _causes(explained: Explanation) -> Iterator[Note]:
    named = sorted((one for one in explained.drivers if one.named), key=lambda d: -(d.share or 0))
    values = [one for one in named if one.kind == "breakdown" and one.value is not None]
    causes = [(one.share or 0, _cause(one)) for one in named if one not in values]
    for column in dict.fromkeys(one.column for one in values):
        causes.append(_where_it_arises([one for one in values if one.column == column]))
    for part, text in sorted(causes, key=lambda cause: -cause[0])[:_ROWS_SHOWN]:
        yield Note("driver", text, support=min(part, 1))
    if share := explained.score_share:
        text = f"Their scores account for {_part(share)} of the gap."
        yield Note("driver", text, support=_SCORE_SUPPORT)
    reasons = [one for one in explained.drivers if one.kind == "reason"]
    if reasons and not any(one.named for one in reasons):
        text = "No recorded reason for rejection clearly accounts for it."
        yield Note("driver", text)
    elif reasons:
        yield Note("driver", blocks=[_reasons_table(reasons)])


def _cause(one: Driver) -> str:
    part, own, others = _part(one.share or 0), f.percent(one.own, 0), f.percent(one.others, 0)
    if one.kind == "reason":
        # Some whom it shut out would have been rejected anyway, so this is a sum and no forecast.
        size = "enough to make up the whole" if (one.share or 0) >= 1 else f"{part} of the"
        return (
            f"Rejections {_for(one)} stand out: they are {own} of the group’s rejections, against "
            f"{others} of others’ in the same jobs. Those extra rejections are {size} gap."
        )
    if one.kind == "control":
        return (
            f"Differences in {one.column} account for {part} of the gap. The finding stands, and "
            "that is the practice to validate."
        )
    return (
        f"Differences in {one.column} account for {part} of the shortfall. Those with "
        f"“{one.example}” pass more often, and are {own} of the group against {others} of others."
    )


def _where_it_arises(values: Sequence[Driver]) -> tuple[float, str]:
    """Tell a column's values together. Each alone can be most of a total that luck has shrunk."""
    share, held = sum(x.share or 0 for x in values), sum(x.own or 0 for x in values)
    names = [f"“{one.value}”" for one in values[:_ROWS_SHOWN]]
    if rest := len(values) - len(names):
        names.append("one more" if rest == 1 else f"one of {f.count(rest)} more")
    return share, (
        f"{f.capital(_part(share))} of the shortfall arises where the {values[0].column} is "
        f"{f.listing(names, 'or')}, which {'have' if values[1:] else 'has'} {f.percent(held, 0)} "
        "of the group’s applications."
    )


def _for(reason: Driver) -> str:
    if reason.is_answer:
        return f"for answering “{reason.value}” to “{reason.column}”"
    return f"for “{reason.value}”"


def _part(share: float) -> str:
    return "all or nearly all" if share >= _NEARLY_ALL else f"about {f.percent(share, 0)}"


def _adjusted(adjusted: Adjusted, controls: Sequence[Driver]) -> Iterator[str]:
    names = f.listing(one.column for one in controls)
    if adjusted.ratio is None:
        why = "almost none have a competitor with similar values"
        why = why if adjusted.hardly_overlap else "too few passed"
        yield f"The ratio cannot be adjusted for {names}, as {why}."
    else:
        ends = f.interval(adjusted.low, adjusted.high, f.ratio)
        yield (
            f"Among competitors who are alike in {names}, they passed at {f.ratio(adjusted.ratio)} "
            f"times the others’ rate (95% interval {ends})."
        )
        if adjusted.hardly_overlap:
            yield "The two sides hardly overlap in this, so that figure rests on few people."
        if adjusted.unmeasured and adjusted.unmeasured[1] > 1:
            times = f.number(adjusted.unmeasured[0], 1)
            yield (
                "Something that the records lack could account for the rest if, for example, it "
                f"were {times} times as common among the others and also made a pass {times} times "
                "as likely. Anything weaker on both counts could not."
            )
    if proxies := [one.column for one in controls if one.close_proxy]:
        verb = "is a close proxy" if len(proxies) == 1 else "are close proxies"
        yield f"{f.listing(proxies)} {verb} for the group, so allowing for that can hide the harm."


def _reasons_table(reasons: Sequence[Driver]) -> Table:
    shown = sorted(reasons, key=lambda one: (not one.named, -(one.share or 0)))[:_ROWS_SHOWN]
    has_several = len({one.column for one in reasons}) > 1
    rows = [
        [
            f"{one.column}: " * has_several + one.title,
            f.count(one.rejections),
            *(f.percent(share, 0) for share in (one.own, one.others)),
            "all" if (one.share or 0) > 1 else f.percent(max(one.share or 0, 0), 0),
        ]
        for one in shown
    ]
    columns = ["Reason", "Their rejections", "Share of theirs", "Of others’", "Of the shortfall"]
    note = "Shares are within the same jobs. Every reason is in drivers.csv."
    return Table("The reasons behind most of the shortfall", columns, rows, note=note)
