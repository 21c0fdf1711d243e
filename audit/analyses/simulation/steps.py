"""Compare selection policies under a hypothetical bias, on a pool shaped like the audit's."""

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS
from audit.analyses.simulation.applicants import affected_labels, gather_pool
from audit.analyses.simulation.artifacts import SIMULATION, SIMULATION_GROUPS, SIMULATION_POOL
from audit.analyses.simulation.policies import compare_policies, describe_pool
from audit.engine.job import Job


def simulation(job: Job) -> None:
    settings, counts = job.config.simulation, job.table(COUNTS)
    assert settings
    counts = counts[counts["stage"] == job.config.simulated_stage]
    affected = affected_labels(counts, job.model(TAXONOMY), settings.affected)
    audited = gather_pool(counts, affected)
    pool = audited.scaled_down()
    job.write_table(SIMULATION, compare_policies(pool, settings, job.config.seed))
    job.write_table(SIMULATION_POOL, describe_pool(audited, pool, settings))
    labels = [(group, label) for group, levels in affected.items() for label in levels]
    job.write_table(SIMULATION_GROUPS, pd.DataFrame(labels, columns=["group", "label"]))
