"""The part of `check` that tries the screener's features, its model and its returned scores."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from audit.analyses.intake.population import Population
from audit.analyses.screener.external.steps import returned_scores
from audit.analyses.screener.model.applications import (
    Applications,
    decided_applications,
    neutral_record,
    typed,
)
from audit.config.model import AuditConfig
from audit.documents.formats import plural

_ROWS_SCORED: Final = 1000


def check_screener(config: AuditConfig, population: Population) -> Iterator[str]:
    if not (settings := config.screener):
        return
    decided = decided_applications(
        config, population.people, population.outcomes, population.features
    )
    if isinstance(settings.model, Path):
        _try_model(config, settings.model, decided)
        return
    neutral_record(settings, typed(config, decided.raw, {}))
    if settings.key and settings.key.exists():
        sent = plural(len(returned_scores(config, decided)), "application")
        yield f"Every probe of {sent} has its score."
    elif settings.key:
        yield "There are no probes yet. Run `hiring-audit probes` before the audit."


def _try_model(config: AuditConfig, file: Path, decided: Applications) -> None:
    # Only an audit with a model has to wait for scikit-learn.
    from audit.analyses.screener.model.employer import open_model
    from audit.analyses.screener.swaps.scoring import refuse_unknown_values

    settings, stage = config.screener, config.screened_stage
    assert settings
    assert stage
    model = open_model(file, settings, stage, decided.raw)
    features = typed(config, decided.raw, model.kinds())
    refuse_unknown_values(model, features, settings)
    if len(tried := features.head(_ROWS_SCORED)):
        model.margin(model.encode(tried), tried.index.to_numpy())
