"""From the counts to the pooled table and its diagnostics."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import Findings
from audit.analyses.pooling.artifacts import Diagnostics
from audit.analyses.pooling.layout import lay_out
from audit.analyses.pooling.pooled_table import FAILED, assemble, pool_rows
from audit.analyses.pooling.sample import take_sample
from audit.cells import OVERALL, Taxonomy
from audit.config.pooling import Pooling
from audit.stats.counts import occupied_cells
from audit.stats.search.results import Description

MOST_CELLS: Final = 10_000
_TOO_FEW: Final = "not pooled: fewer than two cells have data"


def asked_or_found(found: Findings) -> list[Description]:
    """List the cells that may stand apart. One that is behind in one place or time is not one."""
    asked = [one.asked for one in found.answers if not one.asked.is_local]
    return asked + [
        Description(stage=stage, cell=one.cell)
        for one in found.findings
        if not one.is_local
        for stage in (one.stage, *one.stages)
    ]


def pool_rates(
    counts: pd.DataFrame,
    taxonomy: Taxonomy,
    raw: pd.DataFrame,
    settings: Pooling,
    seed: int,
    folder: Path,
    threads: int = 1,
    apart: Sequence[Description] = (),
) -> tuple[pd.DataFrame, Diagnostics]:
    """Pool every rate in `raw`, and save the posteriors in the folder.

    The people in `apart` get a wide prior at their stage, or at each for the whole funnel.
    """
    cells = occupied_cells(counts, taxonomy)
    fitted = (raw["stage"] != OVERALL) & (raw["metric"] != "advancement")
    subjects = raw.loc[fitted, ["stage", "metric"]].drop_duplicates().to_numpy()
    samples = {
        (stage, metric): take_sample(counts, cells, stage, metric) for stage, metric in subjects
    }
    unfitted = {key: _TOO_FEW for key, sample in samples.items() if (sample.trials > 0).sum() < 2}

    skipped = _TOO_FEW if len(unfitted) == len(samples) else None
    unfitted |= {(stage, "advancement"): "not pooled: advancement" for stage in set(raw["stage"])}
    if len(cells) > MOST_CELLS:
        skipped = f"not pooled: more than {MOST_CELLS:,} cells have data"
    if not settings.enabled:
        skipped = "not pooled: switched off"
    if skipped:
        nothing = pool_rows(raw, taxonomy, cells, {})
        table = assemble(raw, taxonomy, nothing, dict.fromkeys(samples, skipped))
        return table, Diagnostics(cells=len(cells), skipped=skipped)

    # Importing the sampler takes a second, so it waits until there is something to fit.
    from audit.analyses.pooling.fitting import fit_samples

    layout = lay_out(cells, settings.pairs)
    layouts = {
        stage: layout.setting_apart(
            (x.cell for x in apart if x.stage in (stage, OVERALL)), taxonomy
        )
        for stage, _ in samples
    }
    samples = {key: sample for key, sample in samples.items() if key not in unfitted}
    fitted, reports = fit_samples(layouts, samples, settings, seed, folder, threads)
    unfitted |= {key: FAILED for key in samples if key not in fitted}
    table = assemble(raw, taxonomy, pool_rows(raw, taxonomy, cells, fitted), unfitted)
    return table, Diagnostics(cells=len(cells), fits=reports)
