"""What each rule of this folder reads and makes."""

from audit.analyses.drivers.artifacts import (
    DRIVERS,
    EXPLANATIONS,
    FINDINGS_TABLE,
    REJECTED_IN_FINDINGS,
)
from audit.analyses.findings.artifacts import FINDINGS, LISTED_FINDINGS
from audit.analyses.intake.artifacts import (
    BREAKDOWN,
    CELLS,
    CONTROLS,
    OUTCOMES,
    PEOPLE,
    REASONS,
    SCORES,
    TAXONOMY,
)
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "find_drivers",
        "Split each finding by reason, control and breakdown column, and carry it on to hires.",
        reads=(
            FINDINGS,
            LISTED_FINDINGS,
            COUNTS,
            REPEATS,
            TAXONOMY,
            PEOPLE,
            CELLS,
            OUTCOMES,
            LABELS,
            SCORES,
            REASONS,
            CONTROLS,
            BREAKDOWN,
        ),
        settings="stages",
        makes=(
            FINDINGS_TABLE,
            DRIVERS,
            REJECTED_IN_FINDINGS,
            EXPLANATIONS,
        ),
        memory_mb=4000,
    ),
)
