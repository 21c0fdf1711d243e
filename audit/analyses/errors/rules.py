"""What each rule of this folder reads and makes."""

from audit.analyses.errors.artifacts import ERROR_GAPS, ERROR_RATES
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "error_rates",
        "Work out error rates, predictive values and the gaps between cells.",
        reads=(COUNTS, TAXONOMY, PEOPLE, CELLS, OUTCOMES, LABELS),
        settings="labelled_stage",
        makes=(ERROR_RATES, ERROR_GAPS),
        when=lambda config: config.labelled_stage,
        requires="a qualification section",
        memory_mb=2000,
    ),
)
