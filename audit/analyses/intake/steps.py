"""Read the export and the cohorts, and put each applicant in a cell."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from audit.analyses.intake.artifacts import (
    ANSWERS,
    BREAKDOWN,
    CELLS,
    CLASSES,
    COHORT_ACCOUNTS,
    COHORT_RATES,
    CONTROLS,
    FEATURES,
    LABEL_ANSWERS,
    LEFT_ANSWERS,
    LEFT_OUT,
    NAMES,
    OUTCOMES,
    PEOPLE,
    REASONS,
    RECODINGS,
    RECONCILIATION,
    SCOPE,
    SCORES,
    SHOWN,
    TAXONOMY,
    THRESHOLDS,
    CohortAccounts,
)
from audit.analyses.intake.cohorts import count_cohort
from audit.analyses.intake.explanations import refuse_groups_as_controls
from audit.analyses.intake.population import read_population
from audit.analyses.intake.questions import with_questions
from audit.analyses.intake.taxonomy import count_left_out
from audit.analyses.intake.taxonomy import map_taxonomy as map_answers
from audit.config.disclosure import NAME_HEADERS
from audit.engine.job import Job
from audit.stats.rates import estimate_rates


def ingest(job: Job) -> None:
    config = job.config
    needed = [*config.class_columns, *config.name_columns]
    population = read_population(config, needed, [*config.reviewed_columns, *NAME_HEADERS])
    tables = {
        PEOPLE: population.people,
        ANSWERS: population.answers,
        OUTCOMES: population.outcomes,
        SCORES: population.scores,
        THRESHOLDS: population.thresholds,
        FEATURES: population.features,
        LABEL_ANSWERS: population.label_answers,
    }
    tables[LEFT_ANSWERS] = population.left_answers
    tables[BREAKDOWN] = population.breakdown
    tables[REASONS], tables[CONTROLS] = population.reasons, population.controls
    tables[CLASSES] = population.extra[job.config.class_columns]
    tables[SHOWN] = population.extra.filter(items=job.config.reviewed_columns)
    tables[NAMES] = population.extra.filter(dict.fromkeys([*config.name_columns, *NAME_HEADERS]))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(job.write_table, tables, tables.values()))
    job.write_model(RECONCILIATION, population.reconciliation)
    job.write_model(SCOPE, population.scope)


def map_taxonomy(job: Job) -> None:
    sizes = job.table(PEOPLE, ["people"])["people"]
    cells, taxonomy, recodings = map_answers(
        job.table(ANSWERS),
        sizes,
        job.config.group_rules,
        job.config.all_views,
        job.config.reference,
    )
    refuse_groups_as_controls(job.table(CONTROLS), cells, sizes)
    job.write_table(CELLS, cells)
    left_out = count_left_out(job.table(LEFT_ANSWERS), job.config.group_rules, taxonomy)
    job.write_table(LEFT_OUT, left_out)
    placed = job.model(SCOPE).place(taxonomy)
    placed = placed.model_copy(update={"views_by_place": job.config.views_by_place})
    job.write_model(TAXONOMY, with_questions(placed, job.config.question_rules))
    job.write_model(RECODINGS, recodings)


def count_cohorts(job: Job) -> None:
    counted = {name: count_cohort(job.config, name) for name in job.config.cohorts}
    any_size = job.config.impact_reference == "highest"
    rates = {
        name: estimate_rates(cohort.counts, cohort.taxonomy, cohort.labelled_stage, any_size)
        for name, cohort in counted.items()
    }
    job.write_table(COHORT_RATES, pd.concat(rates, names=["cohort"]).reset_index(level=0))
    accounts = {name: cohort.account for name, cohort in counted.items()}
    job.write_model(COHORT_ACCOUNTS, CohortAccounts(cohorts=accounts))
