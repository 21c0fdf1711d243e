"""The parts of a run that are compared, from a kept run or from one under way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Final, NamedTuple

import pandas as pd
from pydantic import BaseModel, ValidationError

from audit.analyses.actions.artifacts import ACTION_STATUS, ActionStatus
from audit.analyses.findings.artifacts import FINDINGS, RATES
from audit.analyses.history.artifacts import CountedRate
from audit.analyses.intake.artifacts import TAXONOMY as TAXONOMY_MODEL
from audit.analyses.rates.artifacts import DELIVERED_COUNTS
from audit.analyses.units.artifacts import UNITS
from audit.cells import Every, fold, view_groups
from audit.config.loading import load_config
from audit.engine.archives.corrections import read_counted
from audit.engine.archives.kept import KeptRun
from audit.engine.archives.manifest import InputFile
from audit.engine.archives.provenance import input_files, resolved_settings
from audit.engine.files import digest
from audit.engine.layout import CONFIG, COUNTS, TAXONOMY
from audit.engine.results import Results
from audit.engine.spreadsheets import read_csv
from audit.errors import AuditError
from audit.stats.counts import MEASURES
from audit.stats.rate_rows import records
from audit.stats.search.results import Concentration
from audit.stats.within.ledger import Ledger

_UNITS: Final = "restricted/tables/units.csv"

type RateKey = tuple[str, str, frozenset[tuple[str, str]]]


class RunRate(NamedTuple):
    cell: dict[str, str]
    counted: CountedRate
    effective: float
    """How many independent people the rate is worth."""

    verdict: str = ""


class Listed(BaseModel, frozen=True):
    """What every release has kept of a finding."""

    id: str
    stage: str
    metric: str
    cell: dict[str, str]
    observed: CountedRate
    unit: dict[str, str] = {}
    since: str | None = None
    until: str | None = None
    compared_cell: dict[str, str] | None = None
    ratio: float | None = None
    answers_to: list[str] = []
    concentrated: list[Concentration] = []


class Listing(BaseModel, frozen=True):
    findings: list[Listed]


class RunPlaces(BaseModel, frozen=True):
    """The units, periods and phrases of a run's taxonomy. The first release had none of them."""

    called: dict[str, dict[str, str]] = {}
    units: dict[str, list[str]] = {}
    periods: list[str] = []
    every: Every | None = None


@dataclass(frozen=True)
class Snapshot:
    inputs: Mapping[str, InputFile]
    settings: Mapping[str, Any]
    libraries: Mapping[str, str]
    rates: Mapping[RateKey, RunRate]
    findings: Listing
    actions: ActionStatus
    places: RunPlaces
    units_file: Path | None
    counted: Callable[[], tuple[Path, Path]] | None = None
    """Gives the files of the counts and of their taxonomy."""

    @cached_property
    def ledger(self) -> Ledger | None:
        """None for a run whose release did not count who competed with whom as this one does."""
        if not self.counted:
            return None
        counts, taxonomy = read_counted(*self.counted())
        return Ledger(counts, taxonomy) if {"attempt", *MEASURES} <= {*counts} else None

    def rate_where(self, finding: Listed) -> RunRate | None:
        """Give the rate of a finding's cell in the finding's unit, over the whole of this run."""
        if not finding.unit:
            return self.rates.get(rate_key(finding.stage, finding.metric, finding.cell))
        if not (self.units_file and finding.unit.keys() <= self.places.units.keys()):
            return None
        rows = self._units
        for name in self.places.units:
            rows = rows[rows[name].map(fold) == fold(finding.unit.get(name, ""))]
        return _rates_in(rows, self.units_file).get(
            rate_key(finding.stage, finding.metric, finding.cell)
        )

    def lies_within(self, since: str | None) -> bool:
        """Whether no application of this run is from before that day."""
        return not since or min(self.places.periods, default="") >= since

    @cached_property
    def _units(self) -> pd.DataFrame:
        assert self.units_file
        return read_csv(self.units_file).fillna("")


def snapshot_of_kept(run: KeptRun) -> Snapshot:
    return Snapshot(
        inputs=run.manifest.inputs,
        settings=_settings_as_read_today(run),
        libraries=run.manifest.libraries,
        rates=_read_rates(run.file("restricted/tables/rates.csv")),
        findings=_read_model(run.file("restricted/findings.json"), Listing),
        actions=_read_model(run.file("restricted/action_status.json"), ActionStatus),
        places=_read_model(run.file(TAXONOMY), RunPlaces),
        units_file=run.file(_UNITS) if _UNITS in run.manifest.outputs else None,
        counted=lambda: (run.file(COUNTS), run.file(TAXONOMY)),
    )


def snapshot_of_results(results: Results) -> Snapshot:
    files = input_files(results.config)
    return Snapshot(
        inputs={key: InputFile(name=p.name, sha256=digest(p)) for key, p in files.items()},
        settings=resolved_settings(results.config),
        libraries=dict(results.libraries),
        # The delivered copy, so that both sides have been through the same rounding.
        rates=_read_rates(results.file(RATES).with_suffix(".csv")),
        findings=Listing.model_validate_json(results.file(FINDINGS).read_bytes()),
        actions=results.model(ACTION_STATUS),
        places=RunPlaces.model_validate_json(results.file(TAXONOMY_MODEL).read_bytes()),
        units_file=results.file(UNITS).with_suffix(".csv"),
        counted=lambda: (
            results.file(DELIVERED_COUNTS).with_name(DELIVERED_COUNTS.delivered_as),
            results.file(TAXONOMY_MODEL),
        ),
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


def _read_rates(path: Path) -> dict[RateKey, RunRate]:
    try:
        table = read_csv(path).fillna("")
    except ValueError as error:
        raise _not_rates(path) from error
    return _rates_in(table, path)


def _rates_in(table: pd.DataFrame, path: Path) -> dict[RateKey, RunRate]:
    rates = {}
    try:
        for row in records(table):
            cell = {group: row[group] for group in view_groups(row["view"])}
            counted = CountedRate(**{name: row[name] or None for name in CountedRate.model_fields})
            rate = RunRate(cell, counted, float(row.get("effective") or 0), row.get("verdict", ""))
            rates[rate_key(row["stage"], row["metric"], cell)] = rate
    except (KeyError, ValueError) as error:
        raise _not_rates(path) from error
    return rates


def _not_rates(path: Path) -> AuditError:
    return AuditError(f"{path} is not a table of rates that hiring-audit wrote.")


def _read_model[Model: BaseModel](path: Path, kind: type[Model]) -> Model:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise AuditError(f"{path} is not a file that hiring-audit wrote.") from error
