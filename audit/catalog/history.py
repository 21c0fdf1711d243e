"""Steps that set this run beside the previous archive."""

from audit.catalog.base import Artifact, Step, Zone
from audit.config.settings import EVERY_SETTING

STEPS = (
    Step(
        "open_previous",
        settings=("previous",),
        makes=(Artifact("earlier_releases", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
    ),
    Step(
        "compare_previous",
        reads=("rates", "findings", "action_status"),
        settings=EVERY_SETTING,
        makes=(Artifact("changes.json", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
    ),
)
