"""Read the returned scores. The workflow never calls the system itself."""

from itertools import chain
from pathlib import Path

import pandas as pd

from audit.analyses.screener.external.key import ProbeKey, read_key
from audit.analyses.screener.external.returned import read_scores, require_all, tabulate
from audit.analyses.screener.model.applications import Applications, decided_applications
from audit.config.screener import Screener
from audit.engine.files import LITTER
from audit.engine.job import Job


def run(job: Job) -> None:
    assert job.config.screener
    decided = decided_applications(job.config, *map(job.table, ("people", "outcomes", "features")))
    scores = read_probes(job.config.screener, decided, job.config.decimal_mark)
    job.write_table("probe_scores", scores)


def read_probes(
    settings: Screener, decided: Applications, decimal_mark: str | None
) -> pd.DataFrame:
    assert settings.key
    assert settings.scores
    key = read_key(settings.key)
    key.require_match(settings, decided)
    scores = scores_so_far(key, settings.scores, decimal_mark)
    require_all(key, scores, settings.scores.name)
    return tabulate(key, scores, settings, decided.ids)


def scores_so_far(key: ProbeKey, place: Path, decimal_mark: str | None) -> pd.Series:
    found = sorted(place.rglob("[!.]*")) if place.is_dir() else [place]
    files = [path for path in found if path.is_file() and not LITTER.fullmatch(path.name)]
    return read_scores(files, chain.from_iterable(key.files().values()), decimal_mark)
