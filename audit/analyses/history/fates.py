"""Say what became of a finding: fixed, still there, or too early to tell."""

from datetime import date, timedelta
from typing import Final

import numpy as np

from audit.analyses.actions.artifacts import SinceDone
from audit.analyses.history.artifacts import Fate
from audit.analyses.history.snapshots import Listed, Snapshot
from audit.cells import OVERALL, Taxonomy
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.results import Description
from audit.stats.within.targets import measure

# With very many applicants, a ratio this near to 1 can be clearly under it.
_AS_GOOD_AS_EVEN: Final = 0.95


def fate_of(finding: Listed, before: Snapshot, after: Snapshot) -> Fate | None:
    """Judge by the applications since its action was done, or it ended, or the earlier run.

    Returns:
        None if the later run does not have its stage, groups or units.
    """
    ledger = after.ledger
    if not (
        ledger
        and finding.stage in (OVERALL, *ledger.stages)
        and finding.cell.keys() <= ledger.taxonomy.levels.keys()
        and finding.unit.keys() <= ledger.taxonomy.units.keys()
    ):
        return None
    since, tested = _since_action(finding, after)
    if not since and after.places.periods and (last := finding.until or _last_day(before)):
        since = str(date.fromisoformat(last) + timedelta(1))
    among = tested.among if tested else {}
    if tested:
        ratio, low, high = tested.ratio, tested.low, tested.high
    else:
        about = finding.model_dump(include={"stage", "cell", "unit", "compared_cell"})
        sides = Description(**about, since=since).sides(ledger.counts, ledger.taxonomy)
        found = measure(ledger, *sides, finding.stage, finding.metric, "ratio_at_least")
        ratio, low, high = found if np.isfinite(found).all() else (None, None, None)
    figures = {"ratio": ratio, "low": low, "high": high}
    fate = Fate(verdict="too early to tell", since=since, among=among, **figures)
    if _is_found_again(finding, after, since):
        return fate.model_copy(update={"verdict": "still there"})
    if ratio is None or low is None or high is None:
        return fate
    is_better = low > (FOUR_FIFTHS if among else _to_beat(finding))
    if is_better and (high >= 1 or ratio >= _AS_GOOD_AS_EVEN):
        return fate.model_copy(update={"verdict": "fixed"})
    return fate.model_copy(update={"verdict": "still there"}) if high < 1 else fate


def _to_beat(finding: Listed) -> float:
    """A moderate gap was above four-fifths already, and a concentrated one's total can be even."""
    ratio = finding.ratio or 0
    return max(FOUR_FIFTHS, ratio if finding.concentrated else min(ratio, _AS_GOOD_AS_EVEN))


def _since_action(finding: Listed, after: Snapshot) -> tuple[str | None, SinceDone | None]:
    """Give the day on which its last action was done, and the figures that its test had."""
    done = [
        (action.done.isoformat(), one)
        for action in after.actions.actions
        for one in action.since_done
        if action.done and after.places.periods
        if one.finding in (finding.id, *finding.answers_to)
    ]
    if not done:
        return None, None
    day, one = max(done, key=lambda pair: pair[0])
    is_the_same = one.finding == finding.id and not finding.compared_cell
    return day, one if is_the_same else None


def _last_day(run: Snapshot) -> str | None:
    if not run.places.periods:
        return None
    calendar = Taxonomy(levels={}, views=[], every=run.places.every)
    return calendar.last_day(max(run.places.periods))


def _is_found_again(finding: Listed, after: Snapshot, since: str | None) -> bool:
    """Whether the later run has it as a finding that is wholly of the applications judged."""
    first = min(after.places.periods, default="")
    about = finding.stage, finding.cell, finding.unit
    return any(
        not now.until and (now.since or first) >= (since or "")
        for now in after.findings.findings
        if finding.id in now.answers_to or (now.stage, now.cell, now.unit) == about
    )
