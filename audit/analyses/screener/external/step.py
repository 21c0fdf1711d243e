"""Read the returned scores. The workflow never calls the system itself."""

from itertools import chain

import pandas as pd

from audit.analyses.screener.external.key import read_key
from audit.analyses.screener.external.returned import read_scores, require_all, tabulate
from audit.analyses.screener.model.applications import Applications, decided_applications
from audit.config.model import AuditConfig
from audit.engine.job import Job


def run(job: Job) -> None:
    assert job.config.screener
    decided = decided_applications(job.config, *map(job.table, ("people", "outcomes", "features")))
    job.write_table("probe_scores", read_probes(job.config, decided))


def read_probes(config: AuditConfig, decided: Applications) -> pd.DataFrame:
    settings = config.screener
    assert settings
    assert settings.key
    assert settings.scores
    key = read_key(settings.key)
    key.require_match(settings, decided)
    scores = read_scores(settings.scores, chain(*key.files().values()), config)
    require_all(key, scores, settings.scores.name)
    return tabulate(key, scores, settings, decided.ids)
