"""What each rule of this folder reads and makes."""

from audit.analyses.pooling import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "pool_cells",
        "Estimate small cells' rates and units' ratios by partial pooling, and check the models.",
        reads="counts taxonomy raw_rates place_gaps ranked_gaps",
        settings="pooling seed",
        makes=(
            tables.POOLED_RATES,
            tables.POOLED_PLACES,
            tables.POOLED_RANKS,
            Artifact("diagnostics.json", Zone.RESTRICTED, delivered=True),
            Artifact("posteriors", Zone.RESTRICTED, delivered=True),
        ),
        imports_late=lambda config: ["audit.analyses.pooling.fitting"] * config.pooling.enabled,
        threads=4,
        memory_mb=4000,
        starts_first=True,
    ),
)
