"""The parts of a run that are compared, from a kept run or from one under way."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from audit.analyses.actions.artifacts import ActionStatus
from audit.analyses.history.artifacts import Counted
from audit.cells import fold, view_groups
from audit.config.loading import load_config
from audit.engine.archives.kept import KeptRun
from audit.engine.archives.manifest import InputFile
from audit.engine.archives.provenance import input_files, resolved_settings
from audit.engine.files import digest
from audit.engine.layout import CONFIG
from audit.engine.results import Results
from audit.engine.spreadsheets import read_csv
from audit.errors import AuditError

type RateKey = tuple[str, str, frozenset[tuple[str, str]]]


class Rate(NamedTuple):
    cell: dict[str, str]
    counted: Counted
    effective: float
    """How many independent people the rate is worth."""

    verdict: str = ""


class Listed(BaseModel, frozen=True):
    """What every release has kept of a finding."""

    id: str
    stage: str
    metric: str
    cell: dict[str, str]
    answers_to: list[str] = []


class Listing(BaseModel, frozen=True):
    findings: list[Listed]


@dataclass(frozen=True)
class Snapshot:
    inputs: Mapping[str, InputFile]
    settings: Mapping[str, Any]
    libraries: Mapping[str, str]
    rates: Mapping[RateKey, Rate]
    findings: Listing
    actions: ActionStatus


def snapshot_of_kept(run: KeptRun) -> Snapshot:
    return Snapshot(
        inputs=run.manifest.inputs,
        settings=_settings_as_read_today(run),
        libraries=run.manifest.libraries,
        rates=_read_rates(run.file("restricted/tables/rates.csv")),
        findings=_read_model(run.file("restricted/findings.json"), Listing),
        actions=_read_model(run.file("restricted/action_status.json"), ActionStatus),
    )


def snapshot_of_results(results: Results) -> Snapshot:
    files = input_files(results.config)
    return Snapshot(
        inputs={key: InputFile(name=p.name, sha256=digest(p)) for key, p in files.items()},
        settings=resolved_settings(results.config),
        libraries=dict(results.libraries),
        # The delivered copy, so that both sides have been through the same rounding.
        rates=_read_rates(results.inputs["rates"].with_suffix(".csv")),
        findings=results.model("findings", Listing),
        actions=results.model("action_status", ActionStatus),
    )


def rate_key(stage: str, metric: str, cell: Mapping[str, str]) -> RateKey:
    return stage, metric, frozenset((group, fold(label)) for group, label in cell.items())


def _settings_as_read_today(run: KeptRun) -> Mapping[str, Any]:
    """Read a run's own config again: its manifest has the defaults and forms of its release."""
    written = run.file(CONFIG)
    try:
        return resolved_settings(load_config(written))
    except (AuditError, RuntimeError):
        # It needs an upgrade step, or names a home folder of another machine. It must still open.
        return run.manifest.config


def _read_rates(path: Path) -> dict[RateKey, Rate]:
    rates = {}
    try:
        for row in read_csv(path).fillna("").to_dict("records"):
            cell = {group: row[group] for group in view_groups(row["view"])}
            counted = Counted(**{name: row[name] or None for name in Counted.model_fields})
            rate = Rate(cell, counted, float(row["effective"] or 0), row.get("verdict", ""))
            rates[rate_key(row["stage"], row["metric"], cell)] = rate
    except (KeyError, ValueError) as error:
        raise AuditError(f"{path} is not a table of rates that hiring-audit wrote.") from error
    return rates


def _read_model[Model: BaseModel](path: Path, kind: type[Model]) -> Model:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise AuditError(f"{path} is not a file that hiring-audit wrote.") from error
