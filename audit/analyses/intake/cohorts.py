"""Count a cohort as an audit of its own, so that nothing of it reaches the applicants' figures."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from audit.analyses.intake.artifacts import Reconciliation
from audit.analyses.intake.endings import UNLISTED
from audit.analyses.intake.population import Population, read_population
from audit.analyses.intake.rules import READING
from audit.analyses.intake.sources import refuse_misspelt
from audit.analyses.intake.taxonomy import map_taxonomy
from audit.cells import Taxonomy, is_unknown
from audit.config.intake.population import Cohort, CohortLabel
from audit.config.model import AuditConfig
from audit.config.settings import restore_settings, take_settings
from audit.errors import AuditError
from audit.reading.grid import Request
from audit.reading.problems import by_value
from audit.reading.tables import read_parts
from audit.reading.values import NO_VALUE, code_listed, match_key
from audit.stats.counts import LABELS, count_cells


@dataclass(frozen=True)
class CountedCohort:
    counts: pd.DataFrame
    taxonomy: Taxonomy
    labelled_stage: str | None
    account: Reconciliation


def count_cohort(config: AuditConfig, name: str) -> CountedCohort:
    cohort = config.cohorts[name]
    try:
        own = restore_settings(_settings(config, cohort))
        found = read_population(own)
        cells, taxonomy, _ = map_taxonomy(
            found.answers, found.people["people"], own.group_rules, config.all_views, {}
        )
        labels = _labels(found, cohort.label) if cohort.label else None
    except AuditError as error:
        raise AuditError(*(f"Cohort {name}: {problem}" for problem in error.problems)) from error
    # A cohort need not include the reference group, as the applicants must.
    reference = {
        group: label
        for group, wanted in config.reference.items()
        for label in taxonomy.shown(group)
        if match_key(label) == match_key(wanted) and not is_unknown(label)
    }
    stage = (cohort.label.stage or next(iter(own.stages))) if cohort.label else None
    counts = count_cells(found.people, cells, found.outcomes, labels, stage)
    taxonomy = taxonomy.model_copy(update={"reference": reference})
    return CountedCohort(counts, taxonomy, stage, found.reconciliation)


def _settings(config: AuditConfig, cohort: Cohort) -> dict[str, Any]:
    settings = take_settings(config, READING.split())
    settings |= {
        "group_rules": config.group_rules | cohort.groups,
        "groups_optional": config.has_only_swaps,
        "only": config.only | cohort.where,
        "cohort_rows": {},
        "person": "none",
        "by": [],
        "breakdown": [],
        "reasons": [],
        "controls": [],
        "strata": config.strata if _needs_strata(config) else ["none"],
        "feature_columns": [],
        "label_columns": [cohort.label.column] if cohort.label else [],
    }
    if cohort.file:
        shared = list(filter(None, [config.id, config.count]))
        request = Request([], shared, cohort.sheet, config.encoding, is_report=True)
        held = read_parts(cohort.file, request)[0][0].table.columns
        if config.count and config.count not in held:
            remedy = f'add a column "{config.count}" with 1 in every row'
            refuse_misspelt(cohort.file, [config.count], request, remedy)
        settings |= {"applicants": cohort.file, "sheet": cohort.sheet, "only": cohort.where}
        settings |= {"demographics": cohort.demographics, "period": None, "duplicates": None}
        settings["count"] = config.count if config.count in held else None
        joins = [cohort.demographics, config.status_history]
        joins += [group.employment for group in settings["group_rules"].values()]
        joins += [stage.file for stage in config.stages.values()]
        joins += config.progress.files.values() if config.progress else []
        settings["id"] = config.id if config.id in held or any(joins) else None
    if cohort.stages:
        met = {name: stage for name, stage in config.stages.items() if name in cohort.stages}
        later = list(config.stages.values())[list(config.stages).index(list(met)[-1]) + 1 :]
        settings["stages"] = met
        for key in ("progress", "status_history"):
            if settings[key] and any(stage.reached for stage in met.values()):
                beyond = [word for stage in later for word in stage.reached]
                beyond += settings[key].get("beyond", [])
                has_counts = settings[key].get("layout") == "counts"
                settings[key]["beyond"] = beyond[:1] if has_counts else beyond
            else:
                settings[key] = None
    return settings


def _needs_strata(config: AuditConfig) -> bool:
    return any((s.top or s.cutoff_by_job) and not s.per for s in config.stages.values())


def _labels(found: Population, label: CohortLabel) -> pd.DataFrame:
    column = found.label_answers[label.column].set_axis(found.people["line"].to_numpy())
    lists = {LABELS.index("unreviewed"): NO_VALUE, 0: label.qualified, 1: label.unqualified}
    codes = code_listed(column, lists, UNLISTED)
    file_name = found.reconciliation.file
    if (codes == UNLISTED).any():
        ending = ", which its label does not list. Add it to qualified or unqualified."
        raise AuditError(*by_value(file_name, column[codes == UNLISTED], ending))
    labels = pd.Categorical.from_codes(codes, list(LABELS))
    return pd.DataFrame({"label": labels, "weight": 1.0})
