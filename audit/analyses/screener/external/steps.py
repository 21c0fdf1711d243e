"""Read the returned scores. The workflow never calls the system itself."""

from itertools import chain

import pandas as pd

from audit.analyses.intake.artifacts import FEATURES, OUTCOMES, PEOPLE
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.external.key import read_key
from audit.analyses.screener.external.returned import read_scores, require_all, tabulate
from audit.analyses.screener.model.applications import DecidedApplications, decided_applications
from audit.config.model import AuditConfig
from audit.engine.job import Job


def read_probes(job: Job) -> None:
    assert job.config.screener
    decided = decided_applications(job.config, *map(job.table, (PEOPLE, OUTCOMES, FEATURES)))
    job.write_table(PROBE_SCORES, returned_scores(job.config, decided))


def returned_scores(config: AuditConfig, decided: DecidedApplications) -> pd.DataFrame:
    settings = config.screener
    assert settings
    assert settings.key
    assert settings.scores
    key = read_key(settings.key)
    key.require_match(settings, decided)
    scores = read_scores(settings.scores, chain(*key.files().values()), config)
    require_all(key, scores, settings.scores.name)
    return tabulate(key, scores, settings, decided.ids)
