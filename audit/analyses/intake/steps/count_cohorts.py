import pandas as pd

from audit.analyses.intake.artifacts import COHORT_ACCOUNTS, COHORT_RATES, CohortAccounts
from audit.analyses.intake.cohorts import count_cohort
from audit.engine.job import Job
from audit.stats.rates import estimate_rates


def run(job: Job) -> None:
    counted = {name: count_cohort(job.config, name) for name in job.config.cohorts}
    any_size = job.config.impact_reference == "highest"
    rates = {
        name: estimate_rates(cohort.counts, cohort.taxonomy, cohort.labelled_stage, any_size)
        for name, cohort in counted.items()
    }
    job.write_table(COHORT_RATES, pd.concat(rates, names=["cohort"]).reset_index(level=0))
    accounts = {name: cohort.account for name, cohort in counted.items()}
    job.write_model(COHORT_ACCOUNTS, CohortAccounts(cohorts=accounts))
