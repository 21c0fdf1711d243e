from concurrent.futures import ThreadPoolExecutor

from audit.analyses.intake.artifacts import (
    ANSWERS,
    BREAKDOWN,
    CLASSES,
    CONTROLS,
    FEATURES,
    LABEL_ANSWERS,
    LEFT_ANSWERS,
    NAMES,
    OUTCOMES,
    PEOPLE,
    REASONS,
    RECONCILIATION,
    SCOPE,
    SCORES,
    SHOWN,
    THRESHOLDS,
)
from audit.analyses.intake.population import read_population
from audit.config.disclosure import NAME_HEADERS
from audit.engine.job import Job


def run(job: Job) -> None:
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
