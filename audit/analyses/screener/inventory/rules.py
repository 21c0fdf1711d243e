"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import CELLS, TAXONOMY
from audit.analyses.screener.inventory.artifacts import PROXY_CELLS, PROXY_INVENTORY
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.analyses.screener.text.artifacts import TEXT_CELLS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "proxy_inventory",
        "Rank the features by how well they predict each cell and how much they move decisions.",
        reads=(SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY, CELLS, TAXONOMY, TEXT_CELLS),
        settings="group_facts",
        makes=(PROXY_INVENTORY, PROXY_CELLS),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=2000,
    ),
)
