"""Take each cell's whole-funnel ratio apart into its stages, against one fixed reference."""

from typing import Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View
from audit.stats.counts import OUTCOMES, applications_in, over_all_jobs, tally
from audit.stats.proportions import divide
from audit.stats.rate_rows import cell_keys, cell_names, reference_position, selection_rates
from audit.stats.two_rates import ratio_interval

COMPOUNDING: Final = "compounding"
"""No stage is below four-fifths, and the whole funnel is."""

OFFSET: Final = "offset"
"""A stage is below four-fifths, and the whole funnel is not."""

_OBSERVED: Final = ["numerator", "denominator", "rate", "sparse"]
_COLUMNS: Final = (
    *("reference", "is_reference", *_OBSERVED, "reference_rate"),
    *("ratio", "ratio_low", "ratio_high", "running_ratio", "share_of_gap", "funnel_at_parity"),
    *("retention_ratio", "ratio_with_retention", "unconditional_ratio", "unconditional_error"),
    *("impact_ratio", "below_four_fifths", "pattern", "status"),
)


def trace_funnel(counts: pd.DataFrame, rates: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Give a row for each view, cell and stage, and one for the whole funnel.

    `ratio` is against the fixed reference. `impact_ratio` is against that stage's highest cell,
    so that a stage at which the reference itself falls behind is still seen.
    """
    views: dict[View, list[pd.DataFrame]] = {}
    for _, view, cells in selection_rates(rates):
        views.setdefault(view, []).append(cells)
    counts, parts = over_all_jobs(counts, taxonomy), []
    left = ["withdrew", "pending", "not_reached"]
    with_a_result = counts.groupby("stage")[list(OUTCOMES)].sum().drop(columns=left).sum(axis=1)
    complete = (with_a_result == applications_in(counts).sum()).all()
    for view, stages in views.items():
        results = tally(counts, taxonomy, view) if complete else None
        traced = _trace(stages, view, results).reindex(columns=_COLUMNS)
        keys = cell_keys(pd.concat(stages, ignore_index=True), taxonomy)
        by_cell = np.arange(len(keys)).reshape(len(stages), -1).T.ravel()
        parts.append(pd.concat([keys, traced], axis=1).iloc[by_cell])
    return pd.concat(parts, ignore_index=True).astype({"reference": "str", "pattern": "str"})


def _trace(stages: list[pd.DataFrame], view: View, results: pd.DataFrame | None) -> pd.DataFrame:
    """`stages` ends with the whole funnel. Arrays have a row a stage and a column a cell."""
    rows = pd.concat(stages, ignore_index=True)
    traced = rows[[*_OBSERVED, "impact_ratio", "below_four_fifths", "status"]]
    traced = traced.assign(pattern=_patterns(rows, len(stages)), is_reference=False)
    if (reference := reference_position(stages[-1])) is None:
        return traced

    def grid(column: str) -> np.ndarray:
        return np.asarray(rows[column], float).reshape(len(stages), -1)

    def relative(values: np.ndarray) -> np.ndarray:
        return divide(values, values[:, [reference]])

    rate, size = grid("rate"), grid("effective")
    ratio = relative(rate)
    is_reference = np.arange(rate.shape[1]) == reference
    low, high = ratio_interval(
        rate * size, size, (rate * size)[:, [reference]], size[:, [reference]]
    )
    entering = np.vstack([grid("applicants")[:1], grid("numerator")[:-2]])
    retention = relative(divide(grid("denominator")[:-1], entering))
    # A stage that none of the cell could enter loses none of it.
    whole_retention = np.where(entering > 0, retention, 1).prod(axis=0)
    whole_retention[entering[0] == 0] = np.nan
    others = [np.delete(ratio[:-1], stage, axis=0) for stage in range(len(stages) - 1)]
    columns = {
        "is_reference": is_reference,
        "reference_rate": rate[:, [reference]],
        "ratio": ratio,
        "ratio_low": np.where(is_reference, np.nan, low),
        "ratio_high": np.where(is_reference, np.nan, high),
        "running_ratio": np.vstack([_running(ratio[:-1]), ratio[-1]]),
        "share_of_gap": _by_stage(_shares(ratio[:-1], ratio[-1])),
        "funnel_at_parity": _by_stage(np.array([_running(rest)[-1] for rest in others])),
        "retention_ratio": np.vstack([retention, whole_retention]),
        "ratio_with_retention": _whole(ratio[-1] * whole_retention, len(stages)),
    }
    if results is not None:
        passed = results["selected"] + results["selected_after_exit"]
        failed = results["rejected"] + results["rejected_after_exit"]
        alone = relative(divide(passed, passed + failed).reshape(len(stages) - 1, -1))
        columns["unconditional_ratio"] = np.vstack([alone, alone.prod(axis=0)])
        columns["unconditional_error"] = _whole(alone.prod(axis=0) - ratio[-1], len(stages))
    flat = {name: np.broadcast_to(values, rate.shape).ravel() for name, values in columns.items()}
    return traced.assign(reference=cell_names(stages[-1], view)[reference], **flat)


def _running(ratios: np.ndarray) -> np.ndarray:
    """Multiply down the stages. A product that reaches zero stays there."""
    product = ratios.cumprod(axis=0)
    return np.where(np.logical_or.accumulate(product == 0), 0.0, product)


def _shares(ratios: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Split a gap by logarithms, since ratios multiply. A stage that ends the funnel has it all."""
    logs = np.log(np.where(ratios > 0, ratios, np.nan))
    shares = np.where(whole == 0, ratios == 0, divide(logs, logs.sum(axis=0)))
    return np.where(whole < 1, shares + 0.0, np.nan)


def _by_stage(values: np.ndarray) -> np.ndarray:
    return np.vstack([values, np.full(values.shape[1], np.nan)])


def _whole(values: np.ndarray, rows: int) -> np.ndarray:
    return np.vstack([np.full((rows - 1, len(values)), np.nan), values])


def _patterns(rows: pd.DataFrame, stages: int) -> np.ndarray:
    flags = rows["below_four_fifths"]
    below, passes = (
        np.asarray(flag.fillna(False), bool).reshape(stages, -1) for flag in (flags, ~flags)
    )
    pattern = np.full(below.shape, None)
    pattern[-1, passes[:-1].all(axis=0) & below[-1]] = COMPOUNDING
    pattern[-1, below[:-1].any(axis=0) & passes[-1]] = OFFSET
    return pattern.ravel()
