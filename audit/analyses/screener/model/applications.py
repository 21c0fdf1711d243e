"""The applications that the screener decided, with what it read of them and what it recorded."""

from dataclasses import dataclass
from functools import partial
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import PEOPLE
from audit.analyses.screener.model.features import FeatureKind, kind_of, type_features
from audit.analyses.screener.model.removal import neutral_values
from audit.analyses.screener.model.sampling import content_ids, keep_together, record_keys
from audit.config.model import AuditConfig
from audit.config.screener import Screener
from audit.reading.values import match_key, parse_numbers, translate
from audit.stats import jobs
from audit.stats.codes import combine

JOB: Final = "(the job)"
"""An input that is added for fitted models, so that no feature is blamed for how jobs differ."""


@dataclass(frozen=True)
class DecidedApplications:
    ids: pd.Series
    raw: pd.DataFrame
    """The features as the export spells them. The index is each one's row in that file."""

    records: pd.DataFrame
    """`row` among all applications, a random `key`, `person`, `passed`, and three numbers: its
    `job`, its `block` of competitors, and the `pool` that shares its cut-off or its places."""


def decided_applications(
    config: AuditConfig,
    people: pd.DataFrame,
    outcomes: pd.DataFrame,
    features: pd.DataFrame,
    scores: pd.DataFrame | None = None,
) -> DecidedApplications:
    """`scores` only tells apart applications that have no id and are otherwise alike."""
    settings, stage = config.screener, config.screened_stage
    assert settings
    assert stage
    outcome = outcomes[settings.stage]
    rows = np.flatnonzero(outcome.isin(["selected", "rejected"]))
    units = [name for name in people if name not in PEOPLE.fixed_names]
    job, block = jobs.jobs_of_records(people, units), jobs.blocks_of_records(people, outcome, units)
    people, features = people.iloc[rows], features.iloc[rows]
    raw = features[settings.columns].set_axis(people["line"])
    pools = translate(features[stage.per] if stage.per else people["stratum"], match_key, object)
    pool = pd.factorize(pools, sort=True)[0]
    records = pd.DataFrame({"pool": pool, "passed": outcome.iloc[rows].eq("selected").array})
    ids = people["id"].reset_index(drop=True)
    contents = pd.concat([raw.reset_index(drop=True), records], axis=1, ignore_index=True)
    if scores is not None and stage.score:
        contents["score"] = scores[settings.stage].to_numpy()[rows]
    keys = record_keys(ids if config.id else content_ids(contents), config.seed)
    keys, person = keep_together(keys, people["person"].to_numpy())
    # Applicants who faced different cut-offs did not compete, whatever the strata say.
    records = records.assign(job=combine([pool, job[rows]]), block=combine([pool, block[rows]]))
    return DecidedApplications(ids, raw, records.assign(row=rows, key=keys, person=person))


def typed(config: AuditConfig, raw: pd.DataFrame, learnt: dict[str, FeatureKind]) -> pd.DataFrame:
    """Type the features. The config's types come first, and then those that a model learnt."""
    assert config.screener
    parse = partial(parse_numbers, file_name=config.export_name, decimal_mark=config.decimal_mark)
    return type_features(raw, learnt | config.screener.kinds, parse)


def typed_like(features: pd.DataFrame, written: pd.DataFrame, setting: str) -> pd.DataFrame:
    """Give values that come from the config the types of the features."""
    kinds = {name: kind_of(column) for name, column in features.items()}
    return type_features(written, kinds, partial(parse_numbers, file_name=setting))


def neutral_record(settings: Screener, features: pd.DataFrame) -> pd.DataFrame:
    given = pd.DataFrame([settings.neutral], index=[1], dtype="str")
    chosen = typed_like(features, given, "screener.neutral")
    return neutral_values(features, {name: column[0] for name, column in chosen.items()})


def with_jobs(features: pd.DataFrame, job: pd.Series) -> pd.DataFrame:
    if job.nunique() < 2:
        return features
    names = np.arange(job.max() + 1).astype(str)
    return features.assign(**{JOB: pd.Categorical.from_codes(job, pd.Index(names, dtype="str"))})
