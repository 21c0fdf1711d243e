"""Work out what changed between two runs."""

import json
from collections.abc import Iterator, Mapping

from audit.analyses.actions.artifacts import ActionStatus
from audit.analyses.history.artifacts import (
    ActionChange,
    Changes,
    CountedRate,
    Difference,
    FindingChange,
    RateChange,
)
from audit.analyses.history.fates import fate_of
from audit.analyses.history.snapshots import Listed, RateKey, RunRate, Snapshot
from audit.cells import fold
from audit.engine.archives.provenance import flatten
from audit.stats.two_rates import score_z


def compare(before: Snapshot, after: Snapshot) -> Changes:
    return Changes(
        inputs=_differences(_inputs(before), _inputs(after)),
        settings=_differences(_settings(before), _settings(after)),
        libraries=[
            d for d in _differences(before.libraries, after.libraries) if d.before and d.after
        ],
        rates_compared=len(before.rates.keys() & after.rates.keys()),
        rates=_rates(before, after),
        findings=list(_findings(before, after)),
        actions=_actions(before.actions, after.actions),
    )


def _differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    return [
        Difference(key=key, before=before.get(key), after=after.get(key))
        for key in {**before, **after}
        if before.get(key) != after.get(key) and key != "previous"
    ]


def _inputs(run: Snapshot) -> dict[str, str]:
    return {key: f"{file.name} ({file.sha256[:12]})" for key, file in run.inputs.items()}


def _settings(run: Snapshot) -> dict[str, str]:
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in flatten(dict(run.settings))
        if key not in run.inputs and value not in (None, [], {})
    }


def _rates(before: Snapshot, after: Snapshot) -> list[RateChange]:
    ranked = []
    for key, rate in {**before.rates, **after.rates}.items():
        if (old := _counted(before, key)) != (new := _counted(after, key)):
            z = _z(before.rates[key], after.rates[key]) if old and new else None
            change = RateChange(
                stage=key[0], metric=key[1], cell=rate.cell, before=old, after=new, z=z
            )
            ranked.append(((z is None, bool(rate.cell), -abs(z or 0), -rate.effective), change))
    return [change for _, change in sorted(ranked, key=lambda pair: pair[0])]


def _z(before: RunRate, after: RunRate) -> float | None:
    """Test a shift with Yates's correction, under which 1 of 1 becoming 0 of 1 is nothing."""
    old, new, n, m = before.counted.rate, after.counted.rate, before.effective, after.effective
    if old is None or new is None or not (n and m):
        return None
    beyond_a_step = abs(new - old) - (1 / n + 1 / m) / 2
    if beyond_a_step <= 0:
        return 0
    return round(float(score_z(new * m, m, old * n, n)) * beyond_a_step / abs(new - old), 2)


def _counted(run: Snapshot, key: RateKey) -> CountedRate | None:
    return run.rates[key].counted if key in run.rates else None


def _findings(before: Snapshot, after: Snapshot) -> Iterator[FindingChange]:
    earlier = {finding.id: finding for finding in before.findings.findings}
    later = {finding.id: finding for finding in after.findings.findings}
    fates = {name: fate_of(finding, before, after) for name, finding in earlier.items()}

    def status(finding: Listed) -> str:
        if finding.id in later:
            is_old = earlier.keys() & {finding.id, *finding.answers_to}
            return ("ended" if finding.until else "still a finding") if is_old else "new"
        if now_told := [one for one in later.values() if finding.id in one.answers_to]:
            return "ended" if all(one.until for one in now_told) else "still a finding"
        now = after.rate_where(finding)
        if now is None or now.counted.rate is None:
            return "no longer measured"
        if (fate := fates[finding.id]) and fate.ratio is not None:
            return "no longer a finding" if fate.verdict == "fixed" else "cannot tell"
        # Applications from before a gap began would dilute it.
        is_cleared = now.verdict == "no_large_gap" and after.lies_within(finding.since)
        return "no longer a finding" if is_cleared else "cannot tell"

    def counted(finding: Listed, run: Snapshot, own: Mapping[str, Listed]) -> CountedRate | None:
        if finding.id in own:
            return own[finding.id].observed
        rate = run.rate_where(finding) if run.lies_within(finding.since) else None
        return rate.counted if rate else None

    for finding in (*later.values(), *(f for f in earlier.values() if f.id not in later)):
        yield FindingChange.model_validate(
            finding.model_dump(include={"id", "stage", "metric", "cell", "unit", "since", "until"})
            | {"before": counted(finding, before, earlier), "after": counted(finding, after, later)}
            | {"status": status(finding), "fate": fates.get(finding.id)}
            | {"was_found": finding.id in earlier}
        )


def _actions(before: ActionStatus, after: ActionStatus) -> list[ActionChange]:
    """Match actions by their words, as their numbers are only places in a list."""
    waiting = list(before.actions)
    changes = []
    for action in after.actions:
        earlier = next((old for old in waiting if fold(old.action) == fold(action.action)), None)
        if earlier:
            waiting.remove(earlier)
        changes.append(
            ActionChange(
                action=action.action,
                before=(earlier.result or "no test") if earlier else "not listed",
                after=action.result or "no test",
            )
        )
    return changes + [
        ActionChange(action=old.action, before=old.result or "no test", after="not listed")
        for old in waiting
    ]
