"""What the verdicts add up to. No sentence here clears the employer, or speaks for everyone."""

import math
from typing import Final

from audit.analyses.disclosure.release import Obstacle, PublicRow, Release
from audit.cells import is_unknown
from audit.documents.blocks import Block, Callout, Paragraph
from audit.documents.formats import at_stage, capital, count, listing, plural
from audit.documents.naming import who
from audit.reports.brief.words import counted

MOST_NAMED: Final = 3
# Of groups with more labels than this, chance alone puts dozens under four-fifths.
MOST_LABELS: Final = 3
# A finding needs about three standard deviations, and a gap must be 0.84 more to show it four
# times in five.
_DEVIATIONS: Final = 3.84
_OBSTACLES: Final[dict[Obstacle, str]] = {
    "left": "Their applications were withdrawn or left out more often than those of others. If "
    "those were really rejections, the gap could be large.",
    "never_met": "They never applied for the same job as the group that we measure them against.",
    "through_a_column": "They fared like others who applied in the same way, but may have fared "
    "worse than the rest who applied for the same job.",
    "in_some_units": "Their totals are close to those of others, but they may have fared worse in "
    "some parts of the hiring.",
    "unanswered": "Those who gave no answer about their group fared differently from the rest, "
    "and that could hide a gap.",
}


def without_findings(release: Release) -> Block:
    rows = _known_rows(release)
    if len(rows) < 2:
        text = (
            f"This brief has no two groups of {release.smallest} {counted(release)} or more to "
            "compare. That does not mean that all groups fared alike."
        )
        return Callout(text, "Too few people to tell.", "caution")
    open_rows = [row for row in rows if row.verdict != "no_large_gap"]
    lead = "We rule out a large gap for some groups, but cannot speak for all."
    if is_thin := 2 * len(open_rows) >= len(rows):
        is_blocked = any(row.obstacle for row in open_rows)
        lead = "The records do not settle it." if is_blocked else "Too few people to tell."
    text = "This brief has no finding, which does not show that groups fared alike."
    return Callout(f"{text} {yardstick(release)}", lead, "caution" if is_thin else "note")


def yardstick(release: Release) -> str:
    """Count the verdicts, and say what an audit of this size could have found."""
    rows = _known_rows(release)
    cleared = sum(row.verdict == "no_large_gap" for row in rows)
    unsure = [row for row in rows if row.verdict == "cannot_tell"]
    text = f"We compared {plural(len(rows), 'group')} {at_stage(release.stage)}."
    if cleared:
        text += f" We can rule out a large gap for {count(cleared)} of them"
        text += (
            " as a whole, though a finding may be about a part of one." if release.findings else "."
        )
    else:
        text += " We cannot rule out a large gap for any of them."
    if behind := len(rows) - cleared - len(unsure):
        text += f" We found that {count(behind)} of them {'was' if behind == 1 else 'were'} behind."
    if unsure and (cleared or behind):
        text += f" The records do not settle it for the other {count(len(unsure))}."
    if too_few := [row for row in unsure if not row.obstacle]:
        text += f" {_could_find(release, too_few)}"
    return text.strip()


def worth_a_look(release: Release) -> list[Block]:
    """Name the groups under four-fifths that the evidence leaves open, the widest first."""
    sentences, most_labels = [], _most_labels(release)
    for stage in release.stages:
        named = [finding.cell for finding in release.findings if finding.stage == stage]
        cells: list[dict[str, str]] = []
        for row in sorted(release.rows(stage, "selection"), key=lambda row: len(row.cell)):
            is_new = not any(cell.items() <= row.cell.items() for cell in (*named, *cells))
            is_open = row.verdict == "cannot_tell" and not row.obstacle and _is_known(row)
            if row.side == "under" and is_open and is_new and len(row.cell) <= most_labels:
                cells.append(row.cell)
        names = [who(cell, release) for cell in cells[:MOST_NAMED]]
        names += ["others in the annex"] * (len(cells) > MOST_NAMED)
        sentences += [
            f"{capital(at_stage(stage))}, {listing(names)} passed less than four-fifths as often "
            "as the top group."
        ] * bool(names)
    text = (
        f"{' '.join(sentences)} This is not a finding. Chance{_or_jobs(release)} could explain it."
    )
    return [Paragraph(text, "Worth a second look.")] if sentences else []


def not_cleared(release: Release) -> list[Block]:
    """Say why a group is left open whose own figures look fine, naming the widest such groups."""
    sentences = []
    for obstacle, why in _OBSTACLES.items():
        left = _left_open(release, obstacle)
        told = left[:MOST_NAMED]
        for stage in dict.fromkeys(stage for stage, _ in told):
            rows = [row for at, row in told if at == stage]
            names = [who(row.cell, release) for row in rows]
            names += ["some other groups"] * (len(left) > MOST_NAMED and stage == told[-1][0])
            we = f"{capital(at_stage(stage))}, we" if len(release.stages) > 1 else "We"
            sentences.append(f"{we} cannot rule out a large gap for {listing(names)}.")
        sentences += [why] * bool(told)
        if under := [who(row.cell, release) for _, row in told if row.side == "under"]:
            sentences.append(
                f"In total, {listing(under)} passed less than four-fifths as often as the top "
                "group."
            )
    lead = "The figures may not tell the whole story."
    return [Callout(" ".join(sentences), lead, "caution")] if sentences else []


def _most_labels(release: Release) -> int:
    """Chance singles out many narrow groups, so beside a finding those are left to the tables."""
    return 2 if release.findings else MOST_LABELS


def _left_open(release: Release, obstacle: Obstacle) -> list[tuple[str, PublicRow]]:
    """Give the widest groups with an obstacle that no finding covers, each at its first stage."""
    rows = [(stage, row) for stage in release.stages for row in release.rows(stage, "selection")]
    rows = [each for each in rows if len(each[1].cell) <= _most_labels(release)]
    left: list[tuple[str, PublicRow]] = []
    for stage, row in sorted(rows, key=lambda each: len(each[1].cell)):
        told = [one.cell for one in release.findings if one.stage == stage]
        told += [earlier.cell for _, earlier in left]
        if row.obstacle == obstacle and not any(cell.items() <= row.cell.items() for cell in told):
            left.append((stage, row))
    return left


def _could_find(release: Release, unsure: list[PublicRow]) -> str:
    """Work from the published bands alone, so that this says nothing new about anyone."""
    if not (everyone := release.row(release.stage, "selection", {})):
        return ""
    sizes = sorted(row.rate.people.at_least for row in unsure)
    people = sizes[len(sizes) // 2]
    rate = (everyone.rate.percent.at_least + everyone.rate.percent.under) / 200
    others = max(everyone.rate.people.at_least - people, people)
    spread = math.sqrt((1 - rate) / rate * (1 / people + 1 / others))
    tenths = round(10 * (1 - _DEVIATIONS * spread))
    group = f"In a group of {count(people)} {counted(release)}, this audit"
    if tenths < 1:
        return f"{group} could miss even the largest gap."
    share = f"about {min(tenths, 9)}0% as often as others"
    return f"{group} would likely find a gap only if they passed under {share}."


def _known_rows(release: Release) -> list[PublicRow]:
    return [row for row in release.rows(release.stage, "selection") if row.cell and _is_known(row)]


def _is_known(row: PublicRow) -> bool:
    return not any(map(is_unknown, row.cell.values()))


def _or_jobs(release: Release) -> str:
    return ", or the jobs that people applied for," if release.coverage.within_jobs else ""
