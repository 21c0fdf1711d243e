"""One finding in sentences: what was found, its figures, and what may be behind it."""

from typing import Final

from audit.analyses.disclosure.release import Finding, PublicMeasure, Ratio, Release, Retest
from audit.cells import OVERALL, SPARSE_BELOW
from audit.documents.formats import at_stage, group_words, listing, stage_words
from audit.documents.naming import who
from audit.reports.brief.words import (
    counted,
    dated,
    outcome,
    percent_words,
    placed_whom,
    size_words,
    whom,
)

_HOW_OFTEN: Final[dict[Ratio, str]] = {
    "half": "less than half as often as",
    "four-fifths": "less than four-fifths as often as",
    "one and a half": "more than one and a half times as often as",
    "twice": "more than twice as often as",
    "three times": "more than three times as often as",
}


def claim(finding: Finding, release: Release) -> str:
    measure, stage = finding.measures[0], finding.stage
    people = placed_whom(finding, measure.metric, release)
    others = whom(finding.against, measure.metric, release)
    did = f"{outcome(measure.metric)} {at_stage(stage)}"
    if measure.metric == "selection":
        did = "got through all stages" if stage == OVERALL else f"passed {stage_words(stage)}"
    jobs = " who applied for the same jobs" if release.coverage.within_jobs else ""
    # The total of a concentrated gap need not be behind at all.
    some = "in some parts of the hiring, " * (finding.concentrated and not measure.ratio)
    return dated(finding, f"{some}{people} {did} {_how_often(measure)} {others}{jobs}.")


def figures(finding: Finding, release: Release) -> str:
    first, *others = finding.measures
    size = size_words(first.rate.people)
    text = f"In this group of {size} {counted(release)}, {_rates(first, finding, release)}"
    for measure in others:
        if (measure.rate.percent, measure.others) == (first.rate.percent, first.others):
            continue
        among = {
            "selection": "Of all who got a decision, qualified or not",
            "false_negative": "Of those who were qualified",
            "advancement": "Counting those who never got a decision",
        }[measure.metric]
        text += f" {among}, {_rates(measure, finding, release)}"
    if first.metric == "advancement":
        text += " This counts those who never got a decision."
    if finding.concentrated:
        text += (
            " These are totals. The gap was wider in some jobs, places or teams than in the rest, "
            "and this brief does not say which."
        )
    if finding.until:
        text += " The gap appears to have ended after that time."
    if groups := [who(cell, release) for cell in finding.alternatives]:
        text += f" The records fit about as well if the gap is for {listing(groups, 'or')}."
    if finding.against_survivors:
        text += " Those others had got past a harsher earlier stage, which may explain this gap."
    if first.rate.people.under <= SPARSE_BELOW:
        text += " This rests on few people, so the size of the gap is less sure."
    return text


def masking(finding: Finding, release: Release) -> str | None:
    """Say so if the group is under four-fifths, and none of its labels alone is."""
    parts = [{group: label} for group, label in finding.cell.items()]
    own, *alone = (release.row(finding.stage, "selection", c) for c in (finding.cell, *parts))
    if not (own and own.side == "under" and all(r and r.side == "not_under" for r in alone)):
        return None
    return (
        "The usual check asks if a group passes at least four-fifths as often as the top group. "
        f"Taken one at a time, {listing(who(part, release) for part in parts)} "
        f"{'both' if len(parts) == 2 else 'all'} pass it. The gap shows among people who are in "
        "these groups at the same time."
    )


def retested(retest: Retest) -> str:
    kinds = listing(map(group_words, retest.proxies))
    columns = listing(dict.fromkeys(name for names in retest.proxies.values() for name in names))
    model = "a model built to mimic the screen" if retest.surrogate else "the employer’s own tool"
    is_of_qualified = retest.metric == "false_negative"
    would = "of its qualified people would be rejected" if is_of_qualified else "of it would pass"
    return (
        "Some details on an application can stand in for who a person is. We scored this "
        f"group again without their {kinds} details ({columns}), using {model}. In that test, "
        f"{percent_words(retest.after)} {would}. This is a what-if test. It does "
        "not prove the cause."
    )


def _how_often(measure: PublicMeasure) -> str:
    if measure.ratio:
        return _HOW_OFTEN[measure.ratio]
    return "more often than" if measure.metric == "false_negative" else "less often than"


def _rates(measure: PublicMeasure, finding: Finding, release: Release) -> str:
    text = f"{percent_words(measure.rate.percent)} {outcome(measure.metric)}."
    others = whom(finding.against, measure.metric, release)
    if measure.others == measure.rate.percent:
        return f"{text} The rate for {others} is in the same range, as our ranges are wide."
    return text + (
        f" For {others}, it was {percent_words(measure.others)}." if measure.others else ""
    )
