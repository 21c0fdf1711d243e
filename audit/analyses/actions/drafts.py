"""Draft an entry of the actions file for each finding that has none."""

import json
from collections.abc import Sequence
from typing import Final

from audit.analyses.findings.artifacts import Disparity
from audit.cells import cell_name
from audit.stats.within.divisions import JOBS

_OPENING: Final = """\
# One entry for each finding that has no action. Each run writes this file again, so copy it to
# actions.yaml beside your config, and add "actions: actions.yaml" to the config.
# Fill in action, owner and due (as 2027-03-31). One action may list several findings.
# The brief prints public and owner, so give a role there. It never prints action.
# Each test is a suggestion.
"""


def draft_actions(unanswered: Sequence[Disparity]) -> str:
    """Leave blank what only the auditor can decide, so that an unedited draft is refused."""
    if not unanswered:
        return "# No finding is without an action.\nactions: []\n"
    entries = [
        f"  # {_one_line(found)}\n"
        "  - action:\n"
        "    public:\n"
        f"    findings: [{found.id}]\n"
        "    owner:\n"
        "    due:\n"
        f"    test: {{{_test(found)}}}\n"
        for found in unanswered
    ]
    return f"{_OPENING}actions:\n" + "\n".join(entries)


def _test(found: Disparity) -> str:
    """A concentrated gap hardly shows in the total. Jobs close, so they are not named."""
    if found.worst and JOBS not in found.worst:
        where = json.dumps(found.worst, ensure_ascii=False)
        return f"ratio_at_least: 0.8, against: others, where: {where}"
    return f"{_target(found)}, against: {_against(found)}"


def _target(found: Disparity) -> str:
    """Suggest a test that the cell does not pass already."""
    own, other = found.observed.rate, found.compared.rate
    if found.metric != "false_negative" and found.gap_size == "large":
        return "ratio_at_least: 0.8"
    half_the_gap = float(f"{50 * abs(own - other):.1g}")
    return f"gap_under: {min(5, half_the_gap) or 1:g} points"


def _against(found: Disparity) -> str:
    return json.dumps(found.compared_cell, ensure_ascii=False) if found.compared_cell else "others"


def _one_line(found: Disparity) -> str:
    metric = found.metric.replace("_", "-")
    text = (
        f"{cell_name([*found.cell.values(), *found.unit.values()])}, {found.stage}: {metric} rate "
        f"{found.observed.rate:.1%} against {found.compared.rate:.1%}"
    )
    return "".join(letter if letter.isprintable() else " " for letter in text)
