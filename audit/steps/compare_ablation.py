"""Count each cell's decisions before and after every scenario."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.cells import Taxonomy
from audit.proxies.ablation import Audience, gather
from audit.proxies.comparison import agreement_by_cell, compare_scenarios
from audit.stats.rates import estimate_rates
from audit.store.job import Job


def run(job: Job) -> None:
    settings = job.config.screener
    assert settings
    audience = read_audience(job)
    margin = job.table("screened", ["margin"])["margin"].to_numpy()
    agreement = agreement_by_cell(audience, margin, settings.min_agreement)
    job.write_table("screener_agreement", agreement)
    after = job.table("rescored")
    job.write_table("ablation", compare(job, audience, after, [*settings.scenarios], agreement))


def read_audience(job: Job) -> Audience:
    labels = job.table("labels") if job.config.screener_has_labels else None
    taxonomy = job.model("taxonomy", Taxonomy)
    return gather(job.table("screened"), job.table("cells"), labels, taxonomy)


def compare(
    job: Job,
    audience: Audience,
    after: pd.DataFrame,
    scenarios: Sequence[str],
    agreement: pd.DataFrame,
) -> pd.DataFrame:
    def impact_ratios(counts: pd.DataFrame) -> np.ndarray:
        any_size = job.config.impact_reference == "highest"
        rates = estimate_rates(counts, audience.taxonomy, any_size_reference=any_size)
        return np.asarray(rates["impact_ratio"], dtype=float)

    poor = agreement["poor"].to_numpy(dtype=bool, na_value=False)
    return compare_scenarios(audience, after, scenarios, poor, impact_ratios)
