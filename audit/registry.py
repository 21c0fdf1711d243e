"""Every analysis, by its folder in `audit/analyses/`, in the order that the appendix tells them.

A line here gives the folder's rules to the workflow, its section to the appendix and its tables to
the workbook.
"""

from typing import Final

from audit.engine.declarations import has_file


def _packages(*folders: str) -> tuple[str, ...]:
    return tuple(f"audit.analyses.{folder}" for folder in folders)


MEASUREMENTS: Final = _packages(
    "intake",
    "labels",
    "findings",
    "drivers",
    "rates",
    "units",
    "pooling",
    "screener.external",
    "screener.model",
    "screener.ablation",
    "screener.swaps",
    "screener.inventory",
    "screener.text",
    "screener.alternatives",
    "screener.tracing",
    "measures",
    "cutoffs",
    "ll144",
    "simulation",
    "interviews",
)
# These depend on the actions file. They are written apart, so that editing it redraws no chart.
# Their tables stay out of the workbook for the same reason.
CONSEQUENCES: Final = _packages(
    "actions",
    "disclosure",
    "history",
)
ANALYSES: Final = (*MEASUREMENTS, *CONSEQUENCES)
# These have a check or a method to tell even in an audit of swaps alone, which reads no group.
NEEDING_NO_GROUPS: Final = _packages(
    "intake",
    "labels",
    "screener.external",
    "screener.model",
    "screener.ablation",
    "screener.swaps",
    "screener.text",
    "simulation",
    "actions",
    "history",
)


def section_module(package: str) -> str:
    """A small analysis says what it has to say beside its steps."""
    is_apart = has_file(package, "section.py") or has_file(package, "section/__init__.py")
    return f"{package}.{'section' if is_apart else 'steps'}"
