"""The model of places: how common each kind of place is, in one series.

`series.py` describes it. Each place's kind and ratio, and the gap that all share, are summed out
of the likelihood. So the sampler moves over a few weights, however many places there are.
"""

from collections.abc import Mapping

import numpy as np
import pymc as pm
import pytensor.tensor as pt


def build_model(inputs: Mapping[str, np.ndarray]) -> pm.Model:
    with pm.Model() as model:
        given = {name: pm.Data(name, values) for name, values in inputs.items()}
        kinds, gaps = given["shape"][0], given["shape"][1]
        z = pm.Normal("z", shape=given["sizes"].sum())
        log_weight = given["log_median"] + (given["loadings"].reshape((kinds, -1)) * z).sum(axis=1)
        weight = pm.Deterministic("kept", pt.exp(log_weight) / pt.exp(log_weight).sum())

        # The likelihood is by kind, shared gap and place. Places with like counts come once.
        mixed = (given["likelihood"].reshape((kinds, -1)) * weight[:, None]).sum(axis=0)
        by_gap = (pt.log(mixed).reshape((gaps, -1)) * given["places"]).sum(axis=1)
        pm.Potential("evidence", pt.logsumexp(by_gap + given["shared_log_prior"]))
    return model
