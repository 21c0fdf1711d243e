"""Make the tables of Local Law 144, and gather what its summary page shows."""

from collections.abc import Iterator

import pandas as pd

from audit.analyses.intake.artifacts import (
    CELLS,
    CLASSES,
    OUTCOMES,
    PEOPLE,
    SCOPE,
    SCORES,
    TAXONOMY,
    Scope,
)
from audit.analyses.ll144.artifacts import LL144, LL144_CATEGORIES, LL144_SUMMARY, Ll144Summary
from audit.analyses.ll144.eeo1 import place_labels
from audit.analyses.ll144.measures import Measure, classification, scoring, selection
from audit.analyses.ll144.page.scope import scope_sentences
from audit.analyses.ll144.tabulation import list_placements, result_of, tabulate, with_people
from audit.config.measures import Ll144
from audit.engine.job import Job
from audit.errors import AuditError


def run(job: Job) -> None:
    config, settings, stage = job.config, job.config.ll144, job.config.ll144_stage
    assert settings
    taxonomy, scope = job.model(TAXONOMY), job.model(SCOPE)
    # Units that were only guessed from the strata would add rows that nobody asked for.
    units = list(taxonomy.units) if config.by else []
    if taken := set(units) & set(LL144.fixed_names):
        raise AuditError(
            f'by: "{min(taken)}" is also a column of ll144.csv. Rename it in the export and in by.'
        )
    people = job.table(PEOPLE, ["line", "person", "people", *units])
    cells = job.table(CELLS, list(settings.groups.values()))
    axes = place_labels(cells, people["people"], taxonomy, settings)
    measures = list(_measures(job, people, settings, scope))
    table = tabulate(people, cells, measures, axes, settings, units)
    table.insert(table.columns.get_loc("measure"), "stage", stage)
    job.write_table(LL144, table)
    assessed = people["people"] * measures[0].assessed
    job.write_table(LL144_CATEGORIES, list_placements(cells, assessed, axes, settings))

    whole = table[table[units].isna().all(axis=1)]
    by_measure = whole.groupby(["measure", "tool_class"], sort=False, dropna=False)
    places = pd.DataFrame({a: cells[g].map(axes[a].places) for a, g in settings.groups.items()})
    results = []
    for measure, (_, rows) in zip(measures, by_measure, strict=True):
        result = result_of(rows).model_copy(update={"median": measure.median})
        if scope.person_column:
            is_in = measure.assessed
            result = with_people(result, places[is_in], people["person"][is_in])
        results.append(result)
    summary = Ll144Summary(
        stage=stage,
        results=results,
        justification=settings.justification if whole["excluded"].any() else None,
        scope=list(
            scope_sentences(scope, settings.employers.column if settings.employers else None)
        ),
        test_data=settings.test_data and settings.test_data.model_dump(),
        other_employers=settings.other_employers,
        title=config.name,
        simulated=config.simulated,
        date=config.date,
        auditor=config.auditor,
        employer=config.employer,
        tool=settings.tool,
        data_source=settings.data_source,
        first_used=settings.first_used,
    )
    job.write_model(LL144_SUMMARY, summary)


def _measures(job: Job, people: pd.DataFrame, settings: Ll144, scope: Scope) -> Iterator[Measure]:
    name = job.config.ll144_stage
    stage = job.config.stages[name]
    if settings.rate != "scoring":
        yield selection(job.table(OUTCOMES, [name])[name])
    if settings.rate != "selection" and stage.score:
        scores = job.table(SCORES, [name])[name]
        yield scoring(scores, people["people"], lower_is_better=not stage.higher_passes)
    if settings.classes:
        column = job.table(CLASSES).iloc[:, 0].set_axis(people["line"])
        yield from classification(column, settings.classes, stage, ", ".join(scope.files))
