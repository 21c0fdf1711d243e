"""Work out each applicant's outcome at each stage."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.endings import (
    BLANK,
    NOT_REACHED,
    PENDING,
    REJECTED_LATE,
    SELECTED,
    SELECTED_LATE,
    SKIPPED,
    UNLISTED,
    WITHDREW,
    code_decisions,
)
from audit.analyses.intake.export import Export
from audit.analyses.intake.joining import stage_rows
from audit.config.intake.stages import Stage
from audit.errors import ROWS_A_PART, AuditError, name_rows
from audit.reading.problems import Problems, by_value, place, rows_hold
from audit.reading.values import (
    NO_VALUE,
    are_codes,
    are_off_scale,
    holds,
    match_key,
    parse_numbers,
    translate,
)
from audit.stats.counts import OUTCOMES

# What each recorded result becomes for someone who had left. Negative codes count from the end.
_AFTER_EXIT: Final = np.array([SELECTED_LATE, REJECTED_LATE, *[NOT_REACHED] * 9], dtype=np.int8)
# A spreadsheet's numbers for the days from 2000 to 2050.
_DAYS: Final = (36_526, 54_789)
_FEWEST_SCORES: Final = 20


@dataclass(frozen=True)
class Competition:
    """Who competes with whom, and how many people each row stands for."""

    strata: pd.Series
    sizes: np.ndarray


def find_thresholds(
    export: Export, name: str, scores: pd.Series, competition: Competition
) -> np.ndarray:
    """`scores` are those of the people competing at the stage. NaN is no threshold."""
    stage = export.config.stages[name]
    if not (stage.top or stage.cutoff_by_job):
        return np.full(len(scores), np.nan if stage.cutoff is None else stage.cutoff)
    jobs = export.rows[stage.per] if stage.per else competition.strata
    if stage.top:
        return _last_to_pass(stage, scores, jobs, competition.sizes)
    if not jobs.name:
        raise AuditError(f"stages.{name} has a cut-off for each job. Add per, the job's column.")
    listed = {match_key(job): cutoff for job, cutoff in stage.cutoff_by_job.items()}
    found = translate(jobs, lambda job: listed.get(match_key(job), np.nan), float)
    if (unlisted := np.isnan(found) & scores.notna().to_numpy()).any():
        key = "at_least" if stage.higher_passes else "at_most"
        ending = f", which has no cut-off in stages.{name}. Add it to {key}."
        raise AuditError(*by_value(export.name, jobs[unlisted], ending))
    return found


def _last_to_pass(
    stage: Stage, scores: pd.Series, jobs: pd.Series, sizes: np.ndarray
) -> np.ndarray:
    job = pd.factorize(translate(jobs, match_key, object))[0]
    table = pd.DataFrame({"job": job, "score": scores.to_numpy(), "size": sizes})
    ranked = table.dropna().sort_values("score", ascending=not stage.higher_passes)
    ahead = ranked.groupby("job")["size"].cumsum() - ranked["size"]
    last = ranked[ahead < stage.top].groupby("job")["score"].last()
    return np.asarray(last.reindex(job))


@dataclass(frozen=True)
class StageResults:
    outcomes: pd.DataFrame
    scores: pd.DataFrame
    thresholds: pd.DataFrame


def read_stages(export: Export, decisions: pd.DataFrame, competition: Competition) -> StageResults:
    rows, problems = export.rows, Problems()
    outcomes: dict[str, pd.Categorical] = {}
    scores: dict[str, pd.Series] = {}
    thresholds: dict[str, np.ndarray] = {}
    still_in = np.ones(len(rows), dtype=bool)
    for name, stage in export.config.stages.items():
        recorded = np.full(len(rows), UNLISTED, dtype=np.int8)
        recorded = decisions[name].to_numpy() if name in decisions else recorded
        with problems.gathered():
            if stage.score:
                score, worded = _scores(export, name, competition.strata)
                competing = still_in & ~np.isin(recorded, (WITHDREW, PENDING, SKIPPED))
                needed = find_thresholds(export, name, score.where(competing), competition)
                scores[name], thresholds[name] = score, needed
                if name not in decisions:
                    passes = score >= needed if stage.higher_passes else score <= needed
                    recorded = np.where(score.isna(), worded, (~passes).astype(np.int8))
        if (blank := still_in & (recorded == BLANK)).any():
            problems.found.append(_blank_message(export, name, blank, not outcomes))
        codes = np.where(still_in, recorded, _AFTER_EXIT[recorded])
        still_in = (codes == SELECTED) | (codes == SKIPPED)
        outcomes[name] = pd.Categorical.from_codes(codes.clip(BLANK), list(OUTCOMES))
    problems.raise_any()
    return StageResults(*(pd.DataFrame(own, rows.index) for own in (outcomes, scores, thresholds)))


def _scores(export: Export, name: str, jobs: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """Read the scores, and the result that a listed word in place of one stands for."""
    stage = export.config.stages[name]
    table, file_name, at = stage_rows(export, name)
    column = table[stage.score] if at is None else table[stage.score].astype("str")
    recorded = np.full(len(column), BLANK, dtype=np.int8)
    words = [*stage.not_reached, *(word for words in stage.meanings.values() for word in words)]
    if stage.column or stage.reached:
        # There the lists describe the decision column, whose 1 and 0 are not scores to set aside.
        words = [word for word in words if not match_key(word).lstrip("-").isdigit()]
        decisions = table[stage.column] if stage.column else column[:0]
        words += [word for word in stage.not_reached if not holds(decisions, [word]).any()]
    words += NO_VALUE if "" in words else ()
    if words:
        # Scores can all differ, so only the fields that might be listed are looked up.
        listed = ~column.str.fullmatch(r"\d*[.,]?\d+").to_numpy(dtype=bool, na_value=False)
        listed |= column.isin(words).to_numpy()
        listed[listed] = holds(column[listed], words)
        recorded[listed] = code_decisions(column[listed].astype("str"), stage, stage.not_reached)
        column = column.mask(listed)
    lists = (
        "not_reached" if stage.column or stage.reached else "withdrew, pending, failed or skipped"
    )
    remedy = f"Correct it or, if it stands for no score, list it under {lists} in stages.{name}."
    scores = parse_numbers(column, file_name, export.config.decimal_mark, remedy=remedy)
    cut = max(stage.cutoff_by_job.values(), default=stage.cutoff or 0)
    if cut > 1 >= scores.max() and column.astype("str").str.endswith("%").any():
        raise AuditError(
            f"{place(file_name, column)} holds percentages, which are read as fractions. "
            f"Write the threshold as {cut / 100:g}."
        )
    job = jobs.array.codes if at is None else np.zeros(len(scores), dtype=int)
    _refuse_off_scale(column, scores, job, file_name, name, stage, remedy)
    if at is None:
        return scores, recorded
    return scores.iloc[at].set_axis(export.rows.index), recorded[at]


def _refuse_off_scale(
    column: pd.Series,
    scores: pd.Series,
    jobs: np.ndarray,
    file_name: str,
    name: str,
    stage: Stage,
    remedy: str,
) -> None:
    """A code for no score, or a score on another scale, would pass or fail someone unseen."""
    if stage.scale:
        if (wrong := scores.notna() & ~scores.between(*stage.scale)).any():
            raise AuditError(f"{rows_hold(file_name, column[wrong])}, outside the scale. {remedy}")
        return
    if scores.min() == scores.max() or not scores.count():
        return
    low, high, cut = scores.min(), scores.max(), stage.cutoff
    if_true = f"add scale: [{low:.10g}, {high:.10g}] to stages.{name}."
    wrong, why = are_codes(scores), "which looks like a code for no score"
    # Jobs that each have their own threshold may each have their own scale.
    if not (wrong.any() or stage.top or stage.cutoff_by_job):
        wrong, why = are_off_scale(scores), "on another scale than the other scores"
        for parts in (jobs, scores.index.to_numpy(np.int64) // ROWS_A_PART) if high > 1 else ():
            wrong = wrong if wrong.any() or not parts.any() else _on_a_smaller_scale(scores, parts)
    is_day = scores.between(*_DAYS)
    if is_day.any() and max(scores.mask(is_day).fillna(0).max(), cut or 0) < 1000:
        wrong, why = is_day, "which is how a spreadsheet stores a score that it took for a date"
        remedy = "Export the file again, and do not open it in a spreadsheet before the audit."
    if wrong.any():
        raise AuditError(
            f"{rows_hold(file_name, column[wrong])}, {why}. {remedy} If the scores are right, "
            f"{if_true}"
        )
    if cut and (cut > 5 * high > 0 or (0 < cut < 1 and high > 10 and scores.median() > 5)):
        raise AuditError(
            f"{place(file_name, column)}: the scores run from {low:g} to {high:g}, and the "
            f"threshold is {cut:g}. Write it on the scale of the scores. If it is right, {if_true}"
        )


def _on_a_smaller_scale(scores: pd.Series, parts: np.ndarray) -> pd.Series:
    """Mark a job's or a file's scores if they are out of 5, say, and another's are out of 100."""
    each = scores.groupby(parts).agg(["max", "count"])
    highest = each.loc[each["count"] >= _FEWEST_SCORES, "max"]
    small = highest.index[highest.between(0.5, 10) & (8 * highest <= highest.max())]
    return scores.notna() & np.isin(parts, small)


def _blank_message(export: Export, name: str, blank: np.ndarray, is_first: bool) -> str:
    stage, progress = export.config.stages[name], export.config.progress
    tracked = (progress and progress.column) or export.rows.columns[0]
    source = export.rows[tracked if stage.reached or stage.file else stage.column or stage.score]
    source, where = source[blank], f" in {stage.file.file.name}" if stage.file else ""
    why = "everyone meets the first stage" if is_first else "they passed the stage before"
    lists = "reached" if stage.reached else "pending, withdrew, failed or skipped"
    earlier = "If they left at an earlier stage, add that stage above this one. " * is_first
    return (
        f"{place(export.name, source)}: {name_rows(source.index)} "
        f"{'has' if len(source) == 1 else 'have'} no result{where}, although {why}. {earlier}"
        f'Fill in the result, or say what a blank means by adding "" to {lists} in '
        f"stages.{name}. Delete any row that is a total or a footnote."
    )
