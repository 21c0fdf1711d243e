"""Search for a screen that does as well as the one in use, with less disparity."""

from collections.abc import Callable
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from audit.analyses.screener.ablation.agreement import UNEXPLAINED
from audit.analyses.screener.ablation.cell_rates import ScreenedPeople
from audit.analyses.screener.alternatives.candidates import (
    FOLDS,
    CandidateScreen,
    TrainingRecords,
    new_fits,
    other_thresholds,
    refits,
)
from audit.analyses.screener.alternatives.tradeoff import ComparedCells, Judge
from audit.analyses.screener.artifacts import WHOLE_REFIT, AlternativesSummary, ScreenerSummary
from audit.analyses.screener.model.record import recorded_results
from audit.analyses.screener.model.sampling import sample
from audit.cells import SPARSE_BELOW, Taxonomy, cell_name, is_unknown, view_groups
from audit.config.intake.settings import Stage
from audit.config.screener import ALL, BASELINE, Screener
from audit.stats.paired import ALPHA, MATERIAL
from audit.stats.rate_rows import records
from audit.stats.reference import can_be_reference

MOST_RECORDS: Final = 20_000
_FEWEST_RECORDS: Final = 200
# The worst of many cells is noisy, so "no worse" allows this much.
_LEEWAY: Final = 0.02


def search(
    features: pd.DataFrame,
    screened: pd.DataFrame,
    screened_people: ScreenedPeople,
    ablation: pd.DataFrame,
    screener: ScreenerSummary,
    settings: Screener,
    stage: Stage,
    seed: int,
    any_size_reference: bool = False,
) -> tuple[AlternativesSummary, pd.DataFrame, pd.DataFrame]:
    """Give the summary, a row for each candidate, and each one's held-out decisions."""
    if not screener.reads_text:
        features = features.drop(columns=settings.text or [])
    rows, pool, finest = _gather_pool(features, screened, screened_people, stage)
    decisions = pd.DataFrame({"place": rows, "at_random": pool.at_random})
    if len(rows) < _FEWEST_RECORDS or not pool.can_learn(pool.passed, pool.at_random):
        reason = f"it takes {_FEWEST_RECORDS} decisions, with about 15 of each kind"
        return AlternativesSummary(not_run=reason), lay_out([]), decisions

    candidates, left_out = [CandidateScreen("Screen in use", "current", pool.passed)], []
    if ranking := _ranking(screened.iloc[rows], screener, stage):
        candidates += other_thresholds(pool, *ranking)
    else:
        left_out.append("other thresholds, as no score is recorded and no model gives everyone one")
    removals = {f"the {name} proxy": columns for name, columns in settings.proxies.items()}
    if len(removals) > 1:
        removals["any proxy"] = settings.scenarios[ALL]
    # A refit learns from the record as a surrogate does, and would repeat its wrong attribution.
    if screener.withheld or _misses_a_gap(ablation):
        left_out += ["refits of the screen, as no model reproduces the record"] * bool(removals)
    else:
        candidates += refits(pool, removals, seed)
    candidates += new_fits(pool, settings.scenarios.get(ALL, []), settings.also_try, seed)

    baseline = ablation[(ablation["scenario"] == BASELINE) & (ablation["view"] != "")]
    counted = {"selection": pool.at_random, "fnr": pool.qualified & (pool.label_weight > 0)}
    selection, errors = (
        _cells_to_compare(
            baseline,
            metric,
            np.bincount(pool.cell, among),
            finest,
            screened_people.taxonomy,
            any_size_reference,
        )
        for metric, among in counted.items()
    )
    judged = errors if errors.disparate.any() else selection
    summary = AlternativesSummary(
        decided=len(screened),
        compared_on=int(pool.at_random.sum()),
        labelled=int((pool.label_weight > 0).sum()),
        disparity_in="false_negative" if judged is errors else "selection",
        disparate_cells=[judged.names[index] for index in np.flatnonzero(judged.disparate)],
        left_out=left_out,
    )
    judge = Judge(pool, selection, errors, seed)
    decisions = decisions.assign(**{str(n): each.passes for n, each in enumerate(candidates)})
    return summary, compare_candidates(candidates, judge, settings.accuracy_margin), decisions


def _misses_a_gap(ablation: pd.DataFrame) -> bool:
    """Whether the model fails to reproduce the largest clear gap, in people."""
    places = ablation.groupby("scenario", sort=False).cumcount()
    unexplained = ablation["status"].str.endswith(UNEXPLAINED).groupby(places).any()
    baseline = ablation[ablation["scenario"] == BASELINE].reset_index(drop=True)
    clear = baseline[baseline.filter(like="_effect").notna().any(axis=1)]
    shortfall = (-clear["selection_gap_before"] * clear["applicants"]).dropna()
    return bool(len(shortfall) and unexplained[shortfall.idxmax()])


def _gather_pool(
    features: pd.DataFrame, screened: pd.DataFrame, screened_people: ScreenedPeople, stage: Stage
) -> tuple[np.ndarray, TrainingRecords, pd.DataFrame]:
    """Sample anyone, and apart from that the labelled, who may be few in a large export."""
    keys, results = screened["key"].to_numpy(), recorded_results(screened)
    jobs = screened["pool"].to_numpy()
    qualified, weight = np.zeros(len(keys), dtype=bool), np.zeros(len(keys))
    if (labels := screened_people.labels) is not None:
        qualified = (labels["label"] == "qualified").to_numpy()
        weight = np.where(labels["label"].isin(["qualified", "unqualified"]), labels["weight"], 0)
    at_random, labelled = np.zeros((2, len(keys)), dtype=bool)
    at_random[sample(keys, MOST_RECORDS)] = True
    labelled[sample(keys, MOST_RECORDS, weight > 0)] = True
    rows = sample(keys, len(keys), at_random | labelled)
    cells = screened_people.cells.iloc[rows].astype("str")
    grouped = cells.groupby(list(cells.columns))
    pool = TrainingRecords(
        features=features.iloc[rows],
        passed=screened_people.passed[rows],
        results=results[rows],
        folds=keys[rows] % FOLDS,
        person=screened_people.person[rows],
        block=screened_people.block[rows],
        quotas=jobs[rows] if _has_quotas(jobs[rows], stage) else None,
        cell=grouped.ngroup().to_numpy(),
        at_random=at_random[rows],
        qualified=qualified[rows],
        label_weight=(weight * labelled)[rows],
    )
    return rows, pool, grouped.size().index.to_frame(index=False)


def _has_quotas(jobs: np.ndarray, stage: Stage) -> bool:
    """A new fit cannot tell how hard each job is, so it fills as many places in each as the record
    did. In small jobs that would settle most decisions, and one cutoff is kept if there was one."""
    return bool(jobs.any()) and (
        stage.cutoff is None or bool(np.median(np.bincount(jobs)[jobs]) >= SPARSE_BELOW)
    )


def _ranking(
    screened: pd.DataFrame, screener: ScreenerSummary, stage: Stage
) -> tuple[np.ndarray, Callable[[float, float], str]] | None:
    """Give the score to cut, higher being better, and a way to name a cutoff on it."""
    if screener.target == "score" and stage.cutoff is not None:
        words = "at least" if stage.higher_passes else "at most"
        return screened["score"].to_numpy(), lambda cut, _: f"Score {words} {stage.sign * cut:g}"
    leads = screened["lead" if screener.target == "score" else "margin"].to_numpy()
    if np.isnan(leads).any() or (screener.withheld and screener.target != "score"):
        return None
    return leads, lambda _, rate: f"Threshold that selects {rate:.1%}"


def _cells_to_compare(
    baseline: pd.DataFrame,
    metric: str,
    sizes: np.ndarray,
    finest: pd.DataFrame,
    taxonomy: Taxonomy,
    any_size_reference: bool,
) -> ComparedCells:
    """Keep known cells that are not sparse, those that can lead, and any shown to fare worse."""
    known = ~baseline[list(taxonomy.groups)].map(is_unknown).astype(bool).any(axis=1)
    disparate = baseline[f"{metric}_effect"].notna()
    decided, views = baseline[f"{metric}_denominator"].fillna(0), pd.factorize(baseline["view"])[0]
    leads = can_be_reference(decided, known, any_size_reference, views) & (metric == "selection")
    wanted = disparate | leads | (known & (decided >= SPARSE_BELOW))
    inside = {
        (group, label): finest[group].isin(levels).to_numpy()
        for group in taxonomy.groups
        for label, levels in taxonomy.shown(group).items()
    }
    cells = [
        [(group, row[group]) for group in view_groups(row["view"])]
        for row in records(baseline[wanted])
    ]
    members = np.array([np.all([inside[part] for part in cell], axis=0) for cell in cells])
    members = members.reshape(len(cells), len(finest)).astype(float)
    people, shown = members @ sizes, disparate[wanted].to_numpy()
    large = known[wanted].to_numpy() & (people >= SPARSE_BELOW)
    leads = leads[wanted.to_numpy()]
    kept = np.flatnonzero(large | ((shown | leads) & (people > 0)))
    return ComparedCells(
        names=[cell_name(label for _, label in cells[index]) for index in kept],
        views=baseline.loc[wanted, "view"].to_numpy()[kept],
        people=people[kept],
        members=sparse.csr_array(members[kept]),
        disparate=shown[kept],
        can_lead=leads[kept],
    )


def compare_candidates(
    candidates: list[CandidateScreen], judge: Judge, margin: float
) -> pd.DataFrame:
    """Set each candidate against the first, which is the screen in use."""
    measured = [judge.measure(candidate.passes) for candidate in candidates]
    current, rows = measured[0][0], []
    sure_of_each = -ndtri(ALPHA / max(1, len(candidates) - 1))
    disparities = {c.name: m["disparity"] for c, (m, _) in zip(candidates, measured, strict=True)}

    def falls(before: np.ndarray, after: np.ndarray) -> bool:
        needed = max(sure_of_each * (after - before)[1:].std(), MATERIAL * current["disparity"][0])
        return bool(before[0] - after[0] > needed)

    for candidate, (measures, counts) in zip(candidates, measured, strict=True):
        change = {name: values - current[name] for name, values in measures.items()}
        row = {"candidate": candidate.name, "family": candidate.family, **counts}
        changes = {f"{name}_change": change[name] for name in ("accuracy", "disparity")}
        for name, values in (measures | changes).items():
            low, high = np.quantile(values[1:], [ALPHA / 2, 1 - ALPHA / 2])
            row = {name: values[0], f"{name}_low": low, f"{name}_high": high} | row
        accuracy, disparity = change["accuracy"], change["disparity"]
        if candidate is not candidates[0]:
            worsens = change["worst_impact_ratio"][0] < -_LEEWAY
            worsens |= change["worst_fnr_gap"][0] > _LEEWAY
            less = falls(current["disparity"], measures["disparity"]) and not worsens
            if candidate.family == "refit" and candidate.name != WHOLE_REFIT:
                # Otherwise a harmless feature's removal is credited with the refit's own gain.
                less &= falls(disparities[WHOLE_REFIT], measures["disparity"])
            as_good = bool(accuracy[0] + ndtri(ALPHA) * accuracy[1:].std() >= -margin)
            row |= {"as_accurate": None if np.isnan(accuracy[0]) else as_good}
            row |= {"less_disparity": None if np.isnan(disparity[0]) else less}
            row |= {"worsens": bool(worsens), "named": as_good and less}
        rows.append(row | {"status": "no labels" if np.isnan(accuracy[0]) else "ok"})
    return lay_out(rows)


def lay_out(rows: list[dict[str, object]]) -> pd.DataFrame:
    def with_interval(*names: str) -> dict[str, str]:
        return {f"{name}{end}": "float64" for name in names for end in ("", "_low", "_high")}

    columns = {"candidate": "str", "family": "str"}
    columns |= dict.fromkeys(["applicants", "selected", "changed", "labelled", "correct"], "Int64")
    columns |= with_interval("selection_rate", "accuracy", "accuracy_change")
    for name, measure in (("impact", "worst_impact_ratio"), ("fnr", "worst_fnr_gap")):
        columns |= with_interval(measure) | {f"worst_{name}_cell": "str"}
        columns |= {f"worst_{name}_{part}": "Int64" for part in ("numerator", "denominator")}
    columns |= {"disparity": "float64"} | with_interval("disparity_change")
    columns |= dict.fromkeys(["as_accurate", "less_disparity", "worsens", "named"], "boolean")
    return pd.DataFrame(rows, columns=[*columns, "status"]).astype(columns | {"status": "str"})
