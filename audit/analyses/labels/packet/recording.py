"""Write a wave into the packet's key."""

import numpy as np
import pandas as pd

from audit.analyses.labels.artifacts import Blinding
from audit.analyses.labels.key import PacketKey, Wave, content_digest, population_digest
from audit.analyses.labels.packet.planning import WavePlan


def record_wave(
    key: PacketKey | None,
    plan: WavePlan,
    shown: pd.DataFrame,
    blinding: Blinding | None = None,
    **settings: object,
) -> PacketKey:
    """Add the drawn cases, whose tokens index `shown`. `settings` are the key's other fields."""
    applicants = plan.outlook.applicants
    ids = applicants.people["id"]
    order = ids.argsort().to_numpy()

    def listed(chance: np.ndarray) -> list[float]:
        values, at = np.unique(chance[order], return_inverse=True)
        return list(np.array([float(f"{value:.6g}") for value in values])[at].tolist())

    waves = list(key.waves) if key else []
    if key and len(key.ids) < key.population:
        waves = [Wave(tokens=key.tokens, chances=listed(plan.before))]
    tokens = dict(sorted(zip(shown.index, ids.iloc[plan.drawn], strict=True)))
    digests = dict(zip(shown.index, shown.map(content_digest).to_numpy().tolist(), strict=True))
    everyone = ids.iloc[order].tolist()
    drawn = {
        "shown": list(shown.columns),
        "for_questions": bool(applicants.asked or (key and key.for_questions)),
        "population": len(ids),
        "population_sha256": population_digest(everyone),
        "ids": everyone,
        # Numbered by first appearance, which says nothing about the cells.
        "batches": pd.factorize(applicants.cell_number[order])[0].tolist(),
        "waves": [*waves, Wave(tokens=tokens, chances=listed(plan.chance), blinding=blinding)],
        "contents": dict(sorted((digests | (key.contents if key else {})).items())),
    }
    return PacketKey.model_validate(dict(key or {}) | settings | drawn)
