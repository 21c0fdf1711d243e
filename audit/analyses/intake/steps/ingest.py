from concurrent.futures import ThreadPoolExecutor

from audit.analyses.intake.population import read_population
from audit.config.disclosure import NAME_HEADERS
from audit.engine.job import Job


def run(job: Job) -> None:
    config = job.config
    needed = [*config.class_columns, *config.name_columns]
    population = read_population(config, needed, [*config.reviewed_columns, *NAME_HEADERS])
    names = ("people", "answers", "outcomes", "scores", "thresholds", "features", "label_answers")
    tables = {name: getattr(population, name) for name in names}
    tables["left_answers"] = population.left_answers
    tables["breakdown"] = population.breakdown
    tables["reasons"], tables["controls"] = population.reasons, population.controls
    tables["classes"] = population.extra[job.config.class_columns]
    tables["shown"] = population.extra.filter(items=job.config.reviewed_columns)
    tables["names"] = population.extra.filter(dict.fromkeys([*config.name_columns, *NAME_HEADERS]))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(job.write_table, tables, tables.values()))
    job.write_model("reconciliation", population.reconciliation)
    job.write_model("scope", population.scope)
