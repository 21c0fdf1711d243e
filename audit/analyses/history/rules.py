"""What each rule of this folder reads and makes."""

from audit.config.settings import EVERY_SETTING
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "open_previous",
        "Check the previous archive, and take out every release that readers may hold.",
        settings="previous",
        makes=(Artifact("earlier_releases", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
        memory_mb=500,
    ),
    Rule(
        "compare_previous",
        "Say what has changed since the previous archive.",
        reads="rates units counts taxonomy findings action_status",
        settings=" ".join(EVERY_SETTING),
        makes=(Artifact("changes.json", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
        describes_run=True,
    ),
)
