"""Steps that measure adverse impact beyond the rates themselves."""

from audit.catalog.base import Artifact, Step, Zone
from audit.catalog.rendering import RENDERING_LIBRARIES

_RATES = ("raw_rates", "taxonomy")
_SCORED_RECORDS = ("people", "cells", "scores")


def _tables(*names: str) -> tuple[Artifact, ...]:
    return tuple(Artifact(f"{name}.parquet", Zone.RESTRICTED, delivered=True) for name in names)


STEPS = (
    Step(
        "funnel",
        reads=("counts", *_RATES),
        makes=_tables("funnel"),
        when=lambda config: len(config.stage_names) > 1,
        requires="more than one stage",
    ),
    Step("evidence", reads=_RATES, makes=_tables("evidence")),
    Step(
        "strata",
        reads=("counts", *_RATES),
        settings=("impact_reference",),
        makes=_tables("strata", "stratum_results"),
        when=lambda config: config.strata,
        requires="a strata column",
    ),
    Step("unknowns", reads=_RATES, makes=_tables("unknowns")),
    Step(
        "error_rates",
        reads=("counts", "taxonomy"),
        settings=("labelled_stage",),
        makes=_tables("error_rates", "error_gaps"),
        when=lambda config: config.labelled_stage,
        requires="a qualification section",
    ),
    Step(
        "calibration",
        reads=(*_SCORED_RECORDS, "outcomes", "labels", "taxonomy"),
        settings=("labelled_stage",),
        makes=_tables("calibration"),
        when=lambda config: config.labelled_stage and config.stages[config.labelled_stage].score,
        requires="a qualification section for a stage that has a score",
    ),
    Step(
        "ll144",
        reads=("counts", "taxonomy", *_SCORED_RECORDS),
        settings=(
            *("ll144", "ll144_stage", "ll144_scoring"),
            *("name", "simulated", "date", "auditor", "employer"),
        ),
        makes=(
            *_tables("ll144", "ll144_categories"),
            Artifact("ll144_summary.json", Zone.RESTRICTED),
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
    ),
    Step(
        "render_ll144",
        reads=("ll144_summary",),
        settings=("paper",),
        libraries=RENDERING_LIBRARIES,
        makes=(
            Artifact("ll144_summary.html", Zone.RESTRICTED, delivered=True),
            Artifact("ll144_summary.pdf", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
    ),
    Step(
        "simulation",
        reads=("counts", "taxonomy"),
        settings=("simulation", "simulated_stage", "seed"),
        libraries=("highspy",),
        makes=_tables("simulation", "simulation_pool", "simulation_groups"),
        when=lambda config: config.simulation,
        requires="a simulation section",
    ),
)
