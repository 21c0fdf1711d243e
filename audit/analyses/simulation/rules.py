"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS
from audit.analyses.simulation.artifacts import SIMULATION, SIMULATION_GROUPS, SIMULATION_POOL
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "simulation",
        "Compare selection policies under a hypothetical bias.",
        reads=(COUNTS, TAXONOMY),
        settings="simulation simulated_stage seed",
        makes=(SIMULATION, SIMULATION_POOL, SIMULATION_GROUPS),
        when=lambda config: config.simulation,
        requires="a simulation section",
    ),
)
