"""The recorded actions, and how each of their tests came out."""

import datetime
from collections.abc import Iterator
from typing import Final

from audit.analyses.actions.artifacts import ActionResult, ActionStatus, TargetCheck
from audit.analyses.findings.artifacts import Findings, Observed
from audit.cells import Taxonomy
from audit.documents import formats as f
from audit.documents.blocks import Block, Paragraph, Table
from audit.documents.naming import among, when, where, who

NOT_SET: Final = "Not set"
_MEASURED: Final = (
    "Gaps and ratios are measured within jobs, so they need not follow from the two rates."
)


def due_words(due: datetime.date, done: datetime.date | None, overdue: bool | None) -> str:
    if done:
        return f"due {f.date_words(due)}, reported done on {f.date_words(done)}"
    return f"{'overdue since' if overdue else 'due'} {f.date_words(due)}"


def plan_blocks(status: ActionStatus, findings: Findings, taxonomy: Taxonomy) -> Iterator[Block]:
    numbers = {found.id: number for number, found in enumerate(findings.findings, 1)}
    if waiting := [numbers[name] for name in status.unanswered]:
        yield Paragraph(
            f"No action is recorded for {f.numbered('finding', waiting)}. actions_draft.yaml, "
            "beside this appendix, has a draft entry for each."
        )
    elif not status.actions:
        yield Paragraph("No action is recorded.")
    if status.actions:
        undated = "Whether any is overdue is not judged, as the audit has no date."
        yield Table(
            "Actions",
            ["Action", "Answers", "Owner and date", "Test"],
            [_action(action, numbers) for action in status.actions],
            note="" if status.as_of else undated,
        )
    if checks := [(action, check) for action in status.actions for check in action.checks]:
        yield Table(
            "Tests of the actions, each against the comparison that its own target names",
            ["Action and cell", "Target", "Cell’s rate", "Comparison", "Measured (95%)", "Result"],
            [_check(action, check, taxonomy) for action, check in checks],
            label_columns=2,
            marked=tuple(at for at, (_, check) in enumerate(checks) if check.result == "not met"),
            note=" ".join([_MEASURED, *dict.fromkeys(one.note for _, one in checks if one.note)]),
        )


def _action(action: ActionResult, numbers: dict[str, int]) -> list[str]:
    names = {name: f"{name} (not a finding in this audit)" for name in action.findings}
    names |= {name: f"{name} (about no cell of this audit)" for name in action.unknown_findings}
    names |= {name: f"Finding {numbers[name]}" for name in action.findings if name in numbers}
    return [
        f"{action.number}. {action.action}",
        ", ".join(dict.fromkeys(names.values())) or "No finding",
        f"{action.owner}, {due_words(action.due, action.done, action.overdue)}",
        f.capital(action.result or "none set"),
    ]


def _check(action: ActionResult, check: TargetCheck, taxonomy: Taxonomy) -> list[str]:
    other = who(check.against, taxonomy)
    side = "above" if check.metric == "false_negative" else "below"
    hundredths = f"{100 * check.limit:g}"
    wording: dict[str, tuple[str, f.Format]] = {
        "gap_under": (f"less than {hundredths} points {side} {other}", _points),
        "ratio_at_least": (f"at least {check.limit:g} times {other}", f.ratio),
        "rate_under": (f"under {hundredths}%", f.percent),
        "rate_at_least": (f"at least {hundredths}%", f.percent),
    }
    target, show = wording[check.target]
    dates = f"since {f.date_words(action.done)}" if action.done else when(check.since, check.until)
    place = where(check.unit), among(check.among)
    about = " ".join(filter(None, [who(check.cell, taxonomy), *place, dates]))
    more = f": about {f.count(check.more_needed)} more needed" if check.more_needed else ""
    return [
        f"{action.number}. {f.capital(about)}",
        f"{f.stage_title(check.stage)}: {f.metric_words(check.metric)} {target}",
        _rate(check.observed),
        _rate(check.compared),
        f.estimate(check.value, check.low, check.high, show),
        f.capital(check.result) + more,
    ]


def _points(gap: float) -> str:
    return f.points(gap, unit=False)


def _rate(seen: Observed | None) -> str:
    return f.counted_rate(seen.rate, seen.numerator, seen.denominator) if seen else f.UNDEFINED
