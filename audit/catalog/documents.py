"""Steps that make the technical appendix and the workbook."""

from typing import Final

from audit.catalog import (
    actions,
    counting,
    disclosure,
    findings,
    intake,
    labels,
    measures,
    pooling,
    proxies,
)
from audit.catalog.base import Artifact, Step, Zone
from audit.catalog.rendering import RENDERING_LIBRARIES
from audit.config.settings import EVERY_SETTING

ANALYSIS_SETTINGS: Final = tuple(
    name for name in EVERY_SETTING if name not in ("actions", "change_log", "previous")
)
_ANALYSED: Final = (intake, labels, counting, pooling, measures, proxies, findings)
_RESULTS: Final = tuple(
    artifact.name
    for area in _ANALYSED
    for step in area.STEPS
    for artifact in step.makes
    if artifact.zone is Zone.RESTRICTED and artifact.file.endswith((".parquet", ".json"))
)
_TABLES: Final = tuple(
    artifact.name
    for area in (*_ANALYSED, actions, disclosure)
    for step in area.STEPS
    for artifact in step.makes
    if artifact.delivered and artifact.destination.parent.name == "tables"
)

STEPS = (
    Step(
        "compose_analyses",
        reads=_RESULTS,
        settings=ANALYSIS_SETTINGS,
        libraries=("manimgx-fonts", "manimgx-fonts-cjk", "matplotlib"),
        makes=(Artifact("analysis_sections.json", Zone.RESTRICTED),),
    ),
    Step(
        "render_appendix",
        reads_aggregates=True,
        settings=EVERY_SETTING,
        libraries=RENDERING_LIBRARIES,
        makes=(
            Artifact("appendix.html", Zone.RESTRICTED, delivered=True),
            Artifact("appendix.pdf", Zone.RESTRICTED, delivered=True),
        ),
    ),
    Step(
        "write_workbook",
        reads=_TABLES,
        settings=("name", "simulated"),
        libraries=("xlsxwriter",),
        makes=(Artifact("tables.xlsx", Zone.RESTRICTED, delivered=True),),
    ),
)
