"""The model of cells: a cell's log odds are a baseline plus label, pair and cell effects.

Every effect is normal around zero. Written that way the posterior is hard to sample, with funnels
where cells are small and ridges where they are large. So the sampler moves in other coordinates:
each effect's distance from where a normal approximation expects it, in that approximation's
standard deviations. The change of variables is exact, so a poor approximation costs only speed.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor import sparse

type Tensor = Any


def build_model(inputs: Mapping[str, np.ndarray]) -> pm.Model:
    """Build the model. Every size comes from the data, so one compilation serves any audit."""
    with pm.Model() as model:
        given = {name: pm.Data(name, values) for name, values in inputs.items()}
        baseline_sd, spread_log_sd, least_sd, tail = (given["prior"][at] for at in range(4))
        sizes = given["sizes"]
        z_spread, z_tail, z_pair, z_label, z_baseline, z_cell = pt.split(
            pm.Flat("z", shape=sizes.sum()), sizes, n_splits=6
        )
        spread = pm.Deterministic("spread", pt.exp(given["log_median"] + spread_log_sd * z_spread))
        log_prior = -0.5 * ((z_spread**2).sum() + (z_tail**2).sum())

        pair_sd = _hypot(given["pair_has_spread"] * spread[given["pair_term"]], given["pair_apart"])
        pair, log_density = _effect("pair", z_pair, pair_sd, given["pair_precision"], 0)
        log_prior += log_density

        # Labels and the baseline make room for whatever the effects before them added on average.
        added = (given["pair_share"] * pair).sum()
        pull = given["label_score"] + given["label_precision"] * added
        pull -= _times(given, "overlap", pair)
        label_sd = _hypot(spread[given["label_term"]], given["label_apart"])
        label, log_density = _labels(z_label, label_sd, given, pull)
        log_prior += log_density

        added += (given["label_share"] * label).sum()
        level, level_sd = given["level"][0], given["level"][1]
        baseline = pm.Deterministic("baseline", level + level_sd * z_baseline[0] - added)
        shared = baseline + _times(given, "design", pt.concatenate([pair, label]))
        log_prior -= 0.5 * (baseline / baseline_sd) ** 2

        own_sd = _hypot(least_sd, spread[-1] * pt.exp(tail * z_tail))
        at = given["own_cell"]
        pull = given["own_score"] - given["own_information"] * shared[at]
        own, log_density = _effect("own", z_cell, own_sd, given["own_information"], pull)
        pm.Potential("prior_density", log_prior + log_density)

        # The binomial, written out so that counts may be fractional.
        log_odds = shared[at].inc(own)
        either = pt.log(given["other_odds"] + pt.exp(log_odds))
        pm.Potential("likelihood", (given["events"] * log_odds - given["trials"] * either).sum())
        pm.Deterministic("kept", pt.concatenate([spread, pair, label, baseline[None], own]))
    return model


def _times(given: Mapping[str, Tensor], name: str, vector: Tensor) -> Tensor:
    """Multiply by a sparse matrix, which is given as its three arrays."""
    values, columns, starts = (given[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    shape = pt.stack([starts.shape[0] - 1, vector.shape[0]])
    matrix = sparse.CSR(values, *(each.astype("int32") for each in (columns, starts, shape)))
    return sparse.structured_dot(matrix, vector[:, None])[:, 0]


def _hypot(one: Tensor, other: Tensor) -> Tensor:
    return pt.sqrt(one**2 + other**2)


def _labels(
    z: Tensor, sd: Tensor, given: Mapping[str, Tensor], pull: Tensor
) -> tuple[Tensor, Tensor]:
    """Do as `_effect` does, for labels.

    The data fix how a group's labels differ. Their mean passes for the baseline, so each group has
    one direction that is stretched to its prior.
    """
    group, precision, share = given["label_term"], given["label_precision"], given["label_share"]

    def in_group(values: Tensor) -> Tensor:
        return pt.zeros_like(z)[group].inc(values)[group]

    left = 1 / (1 + sd**2 * precision)
    # Two roots, as one would have no gradient for a label that nobody at the stage holds.
    free, direction = in_group(share * left), sd * pt.sqrt(left) * pt.sqrt(precision * share)
    centre = pt.sqrt(left) * sd * pull
    along = in_group(direction * z) / (free + pt.sqrt(free)) + in_group(direction * centre) / free
    standard = pt.sqrt(left) * (z + centre + direction * along)
    # A group's shares add up to 1, so its stretch is counted once.
    log_density = 0.5 * (pt.log(left) - share * pt.log(free) - standard**2).sum()
    return pm.Deterministic("label", sd * standard), log_density


def _effect(
    name: str, z: Tensor, sd: Tensor, precision: Tensor, pull: Tensor
) -> tuple[Tensor, Tensor]:
    """Give effects that are Normal(0, sd) a priori, and their log density with its Jacobian."""
    left = 1 / (1 + sd**2 * precision)
    standard = pt.sqrt(left) * z + left * sd * pull
    return pm.Deterministic(name, sd * standard), 0.5 * (pt.log(left) - standard**2).sum()
