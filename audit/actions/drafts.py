"""Draft an entry of the actions file for each finding that has none."""

from collections.abc import Sequence
from typing import Final

from audit.cells import cell_name
from audit.findings.model import Disparity

_OPENING: Final = """\
# One entry for each finding that has no action. Each run writes this file again, so copy it to
# actions.yaml beside your config, and add "actions: actions.yaml" to the config.
# Fill in action, owner and due (as 2027-03-31). One action may list several findings.
"""
_TESTS: Final = {
    "false_negative": "{gap_under: 5}  # points above the reference's false-negative rate",
    "selection": "{ratio_at_least: 0.8}  # of the reference's selection rate",
}


def draft_actions(unanswered: Sequence[Disparity]) -> str:
    """Leave blank what only the auditor can decide, so that an unedited draft is refused."""
    if not unanswered:
        return "# No finding is without an action.\nactions: []\n"
    entries = [
        f"  # {_one_line(found)}\n"
        "  - action:\n"
        f"    findings: [{found.id}]\n"
        "    owner:\n"
        "    due:\n"
        f"    test: {_TESTS[found.metric]}\n"
        for found in unanswered
    ]
    return f"{_OPENING}actions:\n" + "\n".join(entries)


def _one_line(found: Disparity) -> str:
    metric = found.metric.replace("_", "-")
    text = (
        f"{cell_name(found.cell.values())}, {found.stage}: {metric} rate "
        f"{found.observed.rate:.1%} against {found.compared.rate:.1%}"
    )
    return "".join(letter if letter.isprintable() else " " for letter in text)
