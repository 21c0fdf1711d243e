from concurrent.futures import ThreadPoolExecutor

from audit.analyses.intake.population import read_population
from audit.engine.job import Job


def run(job: Job) -> None:
    population = read_population(job.config, job.config.class_columns, job.config.reviewed_columns)
    names = ("people", "answers", "outcomes", "scores", "thresholds", "features", "label_answers")
    tables = {name: getattr(population, name) for name in names}
    tables["left_answers"] = population.left_answers
    tables["classes"] = population.extra[job.config.class_columns]
    tables["shown"] = population.extra.filter(items=job.config.reviewed_columns)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(job.write_table, tables, tables.values()))
    job.write_model("reconciliation", population.reconciliation)
    job.write_model("scope", population.scope)
