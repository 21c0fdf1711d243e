"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import (
    DIAGNOSTICS,
    POOLED_PLACES,
    POOLED_RANKS,
    POOLED_RATES,
    POSTERIORS,
)
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.analyses.units.artifacts import PLACE_GAPS, RANKED_GAPS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "pool_cells",
        "Estimate small cells' rates and units' ratios by partial pooling, and check the models.",
        reads=(COUNTS, TAXONOMY, RAW_RATES, FINDINGS, PLACE_GAPS, RANKED_GAPS),
        settings="pooling seed",
        makes=(
            POOLED_RATES,
            POOLED_PLACES,
            POOLED_RANKS,
            DIAGNOSTICS,
            POSTERIORS,
        ),
        imports_late=lambda config: ["audit.analyses.pooling.fitting"] * config.pooling.enabled,
        threads=4,
        memory_mb=4000,
        starts_first=True,
    ),
)
