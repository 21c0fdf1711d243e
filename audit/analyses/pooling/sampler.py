"""Sample either model with nutpie, and repeat a fit that fails its gates."""

from dataclasses import dataclass, field, replace
from typing import Any, Final, Self

import numpy as np
import nutpie
import pyarrow as pa
from arviz_stats.base import array_stats
from nutpie.compile_pymc import CompiledPyMCModel
from scipy import sparse

from audit.analyses.pooling.artifacts import (
    CHAINS,
    ESS_OUTER,
    ESS_USUAL,
    RHAT_OUTER,
    RHAT_USUAL,
    Attempt,
)
from audit.analyses.pooling.models.machine_code import Arguments, ModelName, functions_of

# Each attempt's target acceptance rate, and how many times longer than the first it runs.
ATTEMPTS: Final = ((0.8, 1), (0.95, 3), (0.99, 6))
TUNE: Final = 100
_MOST_GATED: Final = 300
# Cells times draws in a chain. This holds a repeated fit to a few gigabytes.
_MOST_VALUES: Final = 12_000_000


@dataclass(frozen=True)
class Problem:
    model: ModelName
    inputs: dict[str, np.ndarray]
    design: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    """A row a cell, and a column for each effect that the model keeps after its spreads."""

    job_mix: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """What each cell adds to its effects."""

    @property
    def spreads(self) -> int:
        return len(self.inputs["log_median"])

    @property
    def cells(self) -> int:
        return len(self.job_mix)


@dataclass(frozen=True)
class Fit:
    spread: np.ndarray
    """By term, chain and draw."""

    effects: np.ndarray
    """Each cell's log odds, by chain and draw."""

    statistics: dict[str, np.ndarray]
    attempts: list[Attempt]

    @property
    def passed(self) -> bool:
        return self.attempts[-1].passed

    @property
    def draws(self) -> np.ndarray:
        """The effects, with the chains end to end."""
        return self.effects.reshape(len(self.effects), -1)

    def thinned(self, draws: int) -> Self:
        """Keep about so many draws of each chain, at even steps."""
        kept = np.s_[..., :: self.effects.shape[-1] // draws]
        statistics = {name: values[kept] for name, values in self.statistics.items()}
        return type(self)(self.spread[kept], self.effects[kept], statistics, self.attempts)


def fit_model(problem: Problem, draws: int, seed: int, threads: int = 1) -> Fit:
    """Fit until the gates pass or the attempts run out."""
    attempts: list[Attempt] = []
    longest = max(1, _MOST_VALUES // ((problem.spreads + problem.cells) * draws))
    for target_accept, wanted in ATTEMPTS:
        longer = min(wanted, longest)
        fit = draw(
            problem,
            seed,
            draws=draws * longer,
            tune=TUNE * longer,
            target_accept=target_accept,
            cores=min(threads, CHAINS),
        )
        # Many cells share the same few effects, so those at even steps speak for the rest.
        gated = np.vstack([fit.spread, fit.effects[:: problem.cells // _MOST_GATED + 1]])
        attempts.append(check_gates(gated, int(fit.statistics["diverging"].sum()), target_accept))
        if attempts[-1].passed:
            break
    return replace(fit, attempts=attempts)


def draw(problem: Problem, seed: int, chains: int = CHAINS, **options: Any) -> Fit:
    """Run nutpie once, with no gates. Threads change nothing."""
    trace = nutpie.sample(
        _for_nutpie(problem),
        chains=chains,
        seed=seed,
        progress_bar=False,
        return_raw_trace=True,
        **options,
    )
    kept, statistics = (
        [pa.record_batch(chain).slice(options["tune"]) for chain in part]
        for part in trace.get_arrow_trace()
    )
    shape = chains, options["draws"]
    values = np.concatenate([chain["kept"].flatten().to_numpy() for chain in kept])
    spread, effects = np.split(values.reshape(chains * shape[1], -1).T, [problem.spreads])
    log_odds = (problem.design @ effects + problem.job_mix[:, None]).astype(np.float32)
    steps = {
        name: np.array([chain[name].to_numpy(zero_copy_only=False) for chain in statistics])
        for name in ("diverging", "energy", "n_steps")
    }
    return Fit(spread.reshape(-1, *shape).copy(), log_odds.reshape(-1, *shape), steps, [])


def _for_nutpie(problem: Problem) -> CompiledPyMCModel:
    density, expand = functions_of(problem.model, problem.inputs)
    arguments, size = Arguments(problem.inputs), int(problem.inputs["sizes"].sum())
    kept = problem.spreads + problem.design.shape[1]
    return CompiledPyMCModel(
        compiled_logp_func=density,
        compiled_expand_func=expand,
        initial_point_func=lambda seed: np.random.default_rng(seed).uniform(-1, 1, size),
        user_data=arguments.table,
        # This keeps the arrays that the table points to alive.
        shared_data={"arguments": arguments},
        n_expanded=kept,
        shape_info=(["kept"], [slice(kept)], [(kept,)]),
        _n_dim=size,
        **dict.fromkeys(("dims", "shared_var_keys", "logp_func", "expand_func")),
        **dict.fromkeys(("_shapes", "_coords")),
    )


def check_gates(draws: np.ndarray, divergences: int, target_accept: float) -> Attempt:
    """Judge draws by quantity, chain and draw."""
    with np.errstate(invalid="ignore", divide="ignore"):
        rhat, ess = array_stats.rhat(draws), array_stats.ess(draws)
        ess = np.minimum(ess, array_stats.ess(draws, method="tail", prob=(0.05, 0.95)))
    moved = bool(np.isfinite(rhat).all() and np.isfinite(ess).all())
    outer = moved and divergences == 0 and rhat.max() <= RHAT_OUTER and ess.min() >= ESS_OUTER
    missed = ((rhat > RHAT_USUAL) | (ess < ESS_USUAL)).sum()
    return Attempt(
        draws=draws.shape[-1],
        target_accept=target_accept,
        divergences=divergences,
        rhat=round(rhat.max(), 4) if moved else None,
        ess=round(ess.min()) if moved else None,
        passed=bool(outer and missed <= np.ceil(len(draws) / 100)),
    )
