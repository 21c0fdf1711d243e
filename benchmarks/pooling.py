"""Error, coverage and width of pooled estimates: `python -m benchmarks.pooling [--trials N]`."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import betaincinv, expit

from audit.analyses.pooling.cell_inputs import CellProblem, cell_problem, with_small_cells
from audit.analyses.pooling.intervals import guard, summarise
from audit.analyses.pooling.layout import lay_out
from audit.analyses.pooling.pooled_table import pool_rows
from audit.analyses.pooling.priors import Priors
from audit.analyses.pooling.sample import Sample, take_sample
from audit.analyses.pooling.sampler import draw, fit_model
from audit.analyses.pooling.views import Columns, Draws, describe
from audit.cells import SPARSE_BELOW, Taxonomy
from audit.config.pooling import Pooling
from audit.stats.counts import occupied_cells
from audit.stats.proportions import exact_interval
from benchmarks.pooling_scenarios import Scenario, Trial, scenarios

DEFAULT = Pooling()
_OFF = 1e-4
BASELINES = {
    "exchangeable": Priors(label=_OFF, pair=_OFF, cell=0.5, tail=0),
    "main effects": Priors(label=DEFAULT.label_spread, pair=_OFF, cell=DEFAULT.cell_spread, tail=0),
}

type Scores = Iterator[tuple[str, np.ndarray]]


def one_chain(problem: CellProblem, seed: int) -> np.ndarray:
    """Draw the cells' rates at a sixth of the cost of a whole fit, and with no gates."""
    fit = draw(problem, seed, chains=1, draws=400, tune=100)
    return expit(with_small_cells(problem, fit.draws.astype(float), fit.spread[-1], seed))


def quickly_pooled(
    counts: pd.DataFrame,
    taxonomy: Taxonomy,
    raw: pd.DataFrame,
    stage: str,
    metric: str,
    seed: int,
    apart: Sequence[dict[str, str]] = (),
) -> pd.DataFrame:
    """Give one measure's raw rows with their pooled columns, from one chain."""
    cells = occupied_cells(counts, taxonomy)
    sample = take_sample(counts, cells, stage, metric)
    layout = lay_out(cells).setting_apart(apart, taxonomy)
    rates = one_chain(cell_problem(layout, sample, Priors.of(DEFAULT)), seed)
    rows = raw[(raw["stage"] == stage) & (raw["metric"] == metric)]
    fitted = {(stage, metric): Draws(rates, sample.represented)}
    return rows.join(pool_rows(rows, taxonomy, cells, fitted))


def run(scenario: Scenario, trials: int) -> dict[str, dict[str, float]]:
    """Give each method's mean scores. A withheld fit is counted, and is not scored."""
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def note(method: str, scored: Scores) -> None:
        for name, values in scored:
            scores[method][name].extend(values)

    layout = lay_out(scenario.cells)
    for number in range(trials):
        trial = scenario.trial(number)
        held, events, size = trial.trials > 0, trial.events * 1.0, trial.trials * 1.0
        sample = Sample(events, size, size * 0, size * 0, size)
        k, n = events[held], size[held]
        for method, (low, high) in {
            "raw": exact_interval(k, n),
            "raw, Jeffreys": [betaincinv(k + 0.5, n - k + 0.5, q) for q in (0.025, 0.975)],
        }.items():
            columns = {"pooled": k / n, "pooled_low": low, "pooled_high": high}
            note(method, _score_rates(columns, scenario, trial))
        for method, priors in BASELINES.items():
            rates = one_chain(cell_problem(layout, sample, priors), number + 1)[held]
            note(method, _score_rates(summarise("pooled", rates), scenario, trial))

        fit = fit_model(cell_problem(layout, sample, Priors.of(DEFAULT)), DEFAULT.draws, number + 1)
        scores["pooled"]["repeated"].append(len(fit.attempts) > 1)
        scores["pooled"]["withheld"].append(not fit.passed)
        if fit.passed:
            rates = expit(fit.draws[held].astype(float))
            note("not widened", _score_rates(summarise("pooled", rates), scenario, trial))
            note("pooled", _score_product(rates, scenario, trial))
    return {
        method: {name: float(np.mean(values)) for name, values in scored.items() if values}
        for method, scored in scores.items()
    }


def _score_rates(columns: Columns, scenario: Scenario, trial: Trial) -> Scores:
    held = trial.trials > 0
    truth, sparse = trial.truth[held], (scenario.scored & (trial.trials < SPARSE_BELOW))[held]
    yield "error", np.abs(columns["pooled"] - truth)[sparse]
    yield "width", (columns["pooled_high"] - columns["pooled_low"])[sparse]
    yield "coverage", _covers(columns, "pooled", truth)[sparse]
    yield "harmed rate", _covers(columns, "pooled", truth)[_harmed(scenario, trial)]


def _score_product(rates: np.ndarray, scenario: Scenario, trial: Trial) -> Scores:
    """Score false-negative rates against the largest cell, and selection against the highest."""
    held, harmed = trial.trials > 0, _harmed(scenario, trial)
    size, truth = trial.trials[held], trial.truth[held]
    rate, rows = trial.events[held] / size, np.arange(held.sum())
    reference, highest = size.argmax(), np.where(size >= SPARSE_BELOW, rate, 2).argmin()
    everyone = size @ rates / size.sum()
    given = {"is_reference": rows == reference, "is_highest": rows < 0}
    overall = np.array([size @ rate / size.sum()])
    guarded = guard(rates, rate, size)
    columns = describe(guarded, given | {"rate": rate, "overall_rate": overall}, everyone)
    yield from _score_rates(columns, scenario, trial)
    yield "conflict", columns["conflict"]
    if not harmed.any():
        return
    difference, ratio = truth - truth[reference], truth / truth[reference]
    yield "harmed difference", _covers(columns, "pooled_reference_difference", difference)[harmed]
    yield "harmed ratio", _covers(columns, "pooled_reference_ratio", ratio)[harmed]

    given |= {"rate": 1 - rate, "overall_rate": 1 - overall, "is_highest": rows == highest}
    columns = describe(guard(1 - rates, 1 - rate, size), given, 1 - everyone)
    impact = (1 - truth) / (1 - truth[highest])
    yield "harmed impact ratio", _covers(columns, "pooled_impact_ratio", impact)[harmed]


def _harmed(scenario: Scenario, trial: Trial) -> np.ndarray:
    return np.isin(np.flatnonzero(trial.trials > 0), scenario.harmed)


def _covers(columns: Columns, name: str, truth: np.ndarray) -> np.ndarray:
    return (columns[f"{name}_low"] <= truth) & (truth <= columns[f"{name}_high"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", default="", help="run the scenarios whose names hold this")
    options = parser.parse_args()
    print("Error, width and coverage are of sparse cells. Error and width are over raw's.")
    for scenario in scenarios():
        if options.only not in scenario.name:
            continue
        results = run(scenario, options.trials)
        print(f"\n{scenario.name}, {options.trials} trials")
        for method, means in results.items():
            figures = [
                f"{name} {value / results['raw'][name]:.3f}"
                if name in ("error", "width")
                else f"{name} {value:.1%}"
                for name, value in means.items()
            ]
            print(f"  {method:14}", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
