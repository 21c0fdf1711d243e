"""Save a fit as a NetCDF file that ArviZ opens."""

import re
from pathlib import Path
from typing import Final

import numpy as np
import xarray as xr

from audit.analyses.pooling.layout import Layout
from audit.analyses.pooling.sample import Sample
from audit.analyses.pooling.sampler import Fit
from audit.cells import cell_name, view_name

# NetCDF's own packing and compression, which every reader undoes.
_THOUSANDTHS: Final = {"dtype": "int16", "scale_factor": 0.001, "_FillValue": -32768}
_COMPRESSED: Final = {"zlib": True, "shuffle": True, "complevel": 1}
_WIDEST: Final = 32


def file_name(number: int, stage: str, metric: str) -> str:
    """Name the file. The number tells apart stages that differ only in what a name can't hold."""
    return f"{number}-{re.sub(r'[^a-z0-9]+', '_', stage.lower())[:40]}-{metric}.nc"


def term_names(layout: Layout) -> list[str]:
    return [*map(view_name, layout.main.terms + layout.pairs.terms), ""]


def save_posterior(path: Path, layout: Layout, sample: Sample, fit: Fit) -> None:
    """Write the model's own draws, before any widening. Equal fits give equal bytes."""
    _, chains, draws = fit.effects.shape
    steps = {"chain": np.arange(chains), "draw": np.arange(draws)}
    cells = {"cell": [cell_name(labels) for labels in layout.cells.to_numpy()]}
    terms = {"term": [name or "each cell" for name in term_names(layout)]}
    log_odds = np.moveaxis(fit.effects, 0, -1).clip(-_WIDEST, _WIDEST)
    posterior = {
        "log_odds": (("chain", "draw", "cell"), log_odds),
        "spread": (("chain", "draw", "term"), np.moveaxis(fit.spread, 0, -1)),
    }
    groups = {
        "posterior": xr.Dataset(posterior, steps | cells | terms),
        "sample_stats": xr.Dataset(
            {name: (("chain", "draw"), values) for name, values in fit.statistics.items()}, steps
        ),
        "observed_data": xr.Dataset({"events": ("cell", sample.events)}, cells),
        "constant_data": xr.Dataset(
            {name: ("cell", getattr(sample, name)) for name in ("trials", "offset", "job_mix")},
            cells,
        ),
    }
    xr.DataTree.from_dict(groups).to_netcdf(
        path, engine="h5netcdf", encoding={"/posterior": {"log_odds": _THOUSANDTHS | _COMPRESSED}}
    )
