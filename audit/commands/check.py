"""Try a config against its data, report every problem, and show the cell sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Final

import pandas as pd
from pydantic import BaseModel

from audit.actions.plan import ActionPlan
from audit.catalog.steps import ARTIFACTS, STEPS
from audit.cells import SPARSE_BELOW, Taxonomy, cell_name, view_name
from audit.config.loading import load_config, load_yaml
from audit.config.settings import EVERY_SETTING, named_files, take_settings
from audit.counting.table import OUTCOMES, tally
from audit.errors import AuditError
from audit.intake.drafting.columns import GUESS
from audit.intake.problems import Problems
from audit.intake.reconciliation import CohortAccounts, Reconciliation
from audit.intake.values import parse_numbers
from audit.labels.summary import LabelSummary
from audit.proxies.features import type_features
from audit.render.formats import count, plural
from audit.store.job import Job

# The steps that read the auditor's files and fit no model.
_QUICK_STEPS: Final = (
    *("ingest", "map_taxonomy", "count_cohorts"),
    *("adjudicate", "join_labels", "count_cells"),
)
_CELLS_SHOWN: Final = 60


@dataclass(frozen=True)
class _Rehearsal(Job):
    """Runs the workflow's own steps in memory, so that a check leaves no data on disk."""

    made: dict[str, Any] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return name in self.made

    def table(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        return self.made[name][columns] if columns else self.made[name].copy(deep=False)

    def model[Model: BaseModel](self, name: str, kind: type[Model]) -> Model:
        return kind.model_validate(self.made[name])

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        self.made[name] = table.reset_index(drop=True)

    def write_model(self, name: str, model: BaseModel) -> None:
        self.made[name] = model


def run(config: Path) -> None:
    settings = load_config(config)
    assert settings.output
    job = _Rehearsal(settings, {}, ARTIFACTS, settings.output / "work" / "check" / "unwritten")
    problems = _rehearse(job)
    print("\n".join(_describe(job)))
    if guesses := config.read_bytes().count(GUESS.encode()):
        print(f"{config.name} still has {plural(guesses, 'line')} marked GUESS. Confirm each.\n")
    if problems:
        raise AuditError(f"{plural(len(problems), 'problem')}:", *(f"- {p}" for p in problems))
    print("No problems found.")


def _rehearse(job: _Rehearsal) -> list[str]:
    files = dict.fromkeys(named_files(take_settings(job.config, EVERY_SETTING)))
    absent = [path for path in files if not path.exists()]
    problems, unmade = Problems(), set()
    problems.found += [
        f"{path} does not exist. Correct the path, which starts from the config file's folder."
        for path in absent
    ]
    for step in (STEPS[name] for name in _QUICK_STEPS if STEPS[name].when(job.config)):
        needed = named_files(take_settings(job.config, step.settings))
        if unmade.isdisjoint(set(step.reads) - {"labels"}) and set(absent).isdisjoint(needed):
            with problems.gathered():
                import_module(f"audit.steps.{step.name}").run(job)
        unmade |= {artifact.name for artifact in step.makes if not job.has(artifact.name)}
    if job.config.screener and job.has("features"):
        with problems.gathered():
            _try_features(job)
    if job.config.actions and job.config.actions not in absent:
        with problems.gathered():
            load_yaml(job.config.actions, ActionPlan)
    return problems.found


def _try_features(job: _Rehearsal) -> None:
    config, screener = job.config, job.config.screener
    assert screener
    decided = job.table("outcomes")[screener.stage].isin(OUTCOMES[:2]).to_numpy()
    raw = job.table("features").set_axis(job.table("people")["line"])[decided]
    parse = partial(parse_numbers, file_name=config.export_name, decimal_mark=config.decimal_mark)
    type_features(raw[screener.features], screener.types, parse)


def _describe(job: _Rehearsal) -> Iterator[str]:
    if job.has("reconciliation"):
        yield from _account(job.model("reconciliation", Reconciliation))
    if job.has("counts"):
        counts, taxonomy = job.table("counts"), job.model("taxonomy", Taxonomy)
        yield f"{'Stage':<24}" + "".join(f"{outcome:>10}" for outcome in OUTCOMES[:4])
        for row in tally(counts, taxonomy, ()).to_dict("records"):
            yield f"{row['stage']:<24}" + "".join(f"{count(row[o]):>10}" for o in OUTCOMES[:4])
        yield ""
        yield from _cell_sizes(counts[counts["stage"] == job.config.stage_names[0]], taxonomy)
    if job.has("label_summary") and (reason := job.model("label_summary", LabelSummary).withheld):
        yield f"False-negative rates will be withheld. {reason}\n"
    if job.has("cohort_accounts"):
        for name, account in job.model("cohort_accounts", CohortAccounts).cohorts.items():
            yield f"Cohort {name}: {plural(account.people, 'person', 'people')}, analysed apart.\n"


def _account(account: Reconciliation) -> Iterator[str]:
    yield f"{account.file}: {plural(account.rows_read, 'row')} read"
    yield from (f"{count(out.rows):>10}  left out: {out.reason}" for out in account.exclusions)
    yield f"{count(account.rows_analysed):>10}  analysed ({plural(account.people, 'application')})"
    for join in account.joins:
        yield f"{join.file}: {plural(join.rows, 'row')} read"
        yield f"{count(join.matched):>10}  applications matched"
        yield f"{count(join.applications_without_row):>10}  have no row. {join.consequence}"
        yield f"{count(join.ids_without_application):>10}  of its ids are not in the export"
    yield from account.notes
    yield ""


def _cell_sizes(counts: pd.DataFrame, taxonomy: Taxonomy) -> Iterator[str]:
    for view in taxonomy.views:
        cells = tally(counts, taxonomy, view)
        held = cells[cells["applicants"] > 0]
        sparse = int((held["applicants"] < SPARSE_BELOW).sum())
        yield (
            f"{view_name(view)}: {plural(len(cells), 'cell')}, {count(sparse)} sparse "
            f"(under {SPARSE_BELOW}), {count(len(cells) - len(held))} empty"
        )
        for cell in held.nlargest(_CELLS_SHOWN, "applicants").sort_index().to_dict("records"):
            mark = "  (sparse)" if cell["applicants"] < SPARSE_BELOW else ""
            yield f"{count(cell['applicants']):>10}  {cell_name(cell[g] for g in view)}{mark}"
        if len(held) > _CELLS_SHOWN:
            rest = held["applicants"].nsmallest(len(held) - _CELLS_SHOWN)
            yield f"{'':>10}  and {count(len(rest))} more, each of {count(rest.max())} or fewer"
        yield ""
