"""What the screener says of one finding: its likely driver, and the best alternative."""

from collections.abc import Iterable, Iterator
from typing import Final

from audit.analyses.findings.artifacts import Disparity
from audit.analyses.screener.alternatives.artifacts import ALTERNATIVES, ALTERNATIVES_SUMMARY
from audit.analyses.screener.artifacts import (
    Alternative,
    Drivers,
    Passing,
    ScreenerSummary,
    ScreenerTrace,
)
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.scenario_rows import scenario_title
from audit.analyses.screener.tracing.artifacts import SCREENER_TRACES
from audit.config.screener import ALL, BASELINE, MASKED
from audit.documents import formats as f
from audit.documents.blocks import Block, Paragraph, Table
from audit.documents.contributions import Note
from audit.engine.results import Results

_SCENARIOS_SHOWN: Final = 3
_SURROGATE_WEIGHT: Final = 0.8
_MODELS: Final = {
    "surrogate": "a model that imitates the screen",
    "employer": "the employer’s model",
    "external": "the vendor’s system",
}


def about(finding: Disparity, results: Results) -> list[Note]:
    if not results.has(SCREENER_TRACES):
        return []
    trace = results.model(SCREENER_TRACES).by_finding.get(finding.id)
    return list(_notes(finding, trace, results)) if trace else []


def method(results: Results) -> list[Block]:
    if not results.has(SCREENER_TRACES):
        return []
    text = (
        "A finding’s people are set against their competitors in the same jobs, allowing for "
        "repeat applicants. A removal or another screen narrows the gap if it takes a tenth off, "
        "in points and in odds, and beyond chance for the number tried. This shows how a model "
        "responds, and is not proof of cause."
    )
    return [Paragraph(text, lead="Drivers and alternatives.")]


def _notes(finding: Disparity, trace: ScreenerTrace, results: Results) -> Iterator[Note]:
    summary = results.model(SCREENER_SUMMARY)
    gap = (
        "within-job " * finding.within_strata + "gap" + " among the qualified" * trace.of_qualified
    )
    if finding.stage != summary.stage:
        gap += f" at {f.stage_words(summary.stage)}"
    if trace.drivers and (gist := _driver(trace.drivers, summary, gap)):
        table = _table(trace.drivers, trace.of_qualified)
        yield Note("driver", gist, table, support=_support(trace.drivers, summary))
    if trace.reads:
        text = f"{f.listing(trace.reads)} is itself among the screen’s inputs."
        yield Note("driver", text, support=0.15)
    if trace.alternative:
        yield Note("alternative", _alternative(trace.alternative, gap))
    elif _is_withheld(trace, summary):
        text = "The model does not reproduce their results well enough to judge other screens."
        yield Note("alternative", text)
    elif trace.drivers and not results.model(ALTERNATIVES_SUMMARY).not_run:
        tried = f.plural(len(results.table(ALTERNATIVES)) - 1, "other screen")
        yield Note("alternative", f"None of {tried} is shown to narrow it at no other cost.")


def _is_withheld(trace: ScreenerTrace, summary: ScreenerSummary) -> bool:
    """Whether finding no better screen may say more of the model than of the screen."""
    drivers = trace.drivers
    return bool(summary.withheld or (drivers and (drivers.withheld or drivers.unexplained)))


def _support(drivers: Drivers, summary: ScreenerSummary) -> float:
    """Give the share of the gap that the best removal closes. A surrogate's counts for less."""
    after = [each.after.gap for each in drivers.removals.values() if each.narrows]
    if drivers.unexplained or not after:
        return 0
    share = min(1 - max(after) / drivers.recorded.gap, 1)
    return share * (_SURROGATE_WEIGHT if summary.source == "surrogate" else 1)


def _driver(drivers: Drivers, summary: ScreenerSummary, gap: str) -> str:
    model, removals = _MODELS[summary.source], drivers.removals
    if drivers.unexplained:
        whole, part, low, high = drivers.unexplained
        return (
            f"No input is blamed or cleared: {model} leaves {f.estimate(part, low, high, _points)} "
            f"points unexplained, where the gap in selection is {_points(whole)}."
        )
    narrowing = [name for name, each in removals.items() if each.narrows]
    if drivers.withheld and not narrowing:
        return f"No input is blamed or cleared, as {drivers.withheld}."
    if not narrowing:
        tried = _inputs(removals, summary, "or")
        return tried and f"In {model}, removing {tried} is not shown to narrow the {gap}."
    # All the proxies are named together only if that blames none that may be innocent.
    together = ALL in narrowing and {*summary.proxies} <= {*narrowing}
    best = ALL if together else max(narrowing, key=lambda n: (n != ALL, removals[n].after.gap))
    removed = _inputs([best], summary) + " together" * (best == ALL)
    before, after = (
        f.points(-each.gap, signed=False, unit=False)
        for each in (drivers.recorded, removals[best].after)
    )
    text = (
        f"In {model}, removing {removed} takes the {gap} from {before} to {after} percentage points"
    )
    named = (ALL, *summary.proxies) if together else (ALL, best)
    if others := [name for name in narrowing if name not in named]:
        text += f". Removing {_inputs(others, summary, 'or')} also narrows it"
    return f"{text}. This is not proof of cause."


def _inputs(scenarios: Iterable[str], summary: ScreenerSummary, last: str = "and") -> str:
    columns = summary.proxies | {MASKED: ["telling words in the résumé"]}
    columns[ALL] = [column for each in summary.proxies.values() for column in each]
    return f.listing(dict.fromkeys(c for name in scenarios for c in columns[name]), last)


def _table(drivers: Drivers, of_qualified: bool) -> list[Block]:
    if not any(each.narrows for each in drivers.removals.values()):
        return []
    ranked = sorted(drivers.removals.items(), key=lambda item: -item[1].after.gap)
    rows = [[scenario_title(BASELINE), *_figures(drivers.recorded), ""]] + [
        [scenario_title(name), *_figures(each.after), "yes" if each.narrows else "not shown"]
        for name, each in ranked[:_SCENARIOS_SHOWN]
    ]
    who = "The qualified who pass" if of_qualified else "Who pass"
    caption = "Their gap to others in the same jobs, as recorded and then as modelled"
    return [Table(caption, ["Scenario", who, "Gap in points (95% interval)", "Narrows"], rows)]


def _figures(passing: Passing) -> list[str]:
    low, high = passing.interval or (None, None)
    return [
        f.counted_rate(passing.rate, passing.numerator, passing.denominator),
        f.estimate(passing.gap, low, high, _points),
    ]


def _alternative(found: Alternative, gap: str) -> str:
    cost = "Its accuracy is unknown, for want of labels"
    if found.accuracy_change is not None:
        cost = f"Accuracy changes by {f.points(found.accuracy_change)}"
    return (
        f"On held-out applications, “{found.candidate}” takes the {gap} from "
        f"{_points(found.recorded.gap)} to {f.points(found.after.gap)}. {cost}. It is a lead to "
        "validate."
    )


def _points(difference: float) -> str:
    return f.points(difference, unit=False)
