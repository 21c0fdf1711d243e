"""Read the audited applications, and split them into groups, outcomes and features."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Reconciliation, Scope
from audit.analyses.intake.decisions import read_decisions
from audit.analyses.intake.demographics import collect_answers
from audit.analyses.intake.duplicates import resolve_duplicates
from audit.analyses.intake.explanations import read_controls, read_reasons
from audit.analyses.intake.export import Export, read_export
from audit.analyses.intake.left_out import read_left_out
from audit.analyses.intake.people import (
    application_ids,
    blank_placeholders,
    number_people,
    person_ids,
    read_sizes,
    refuse_false_persons,
    refuse_shared_ids,
)
from audit.analyses.intake.places import read_breakdown, read_periods, read_strata, read_units
from audit.analyses.intake.progress import unfold_counts
from audit.analyses.intake.roles import Roles, headers_to_try, reasons_to_try, settle_roles
from audit.analyses.intake.selection import refuse_no_rows, select_rows
from audit.analyses.intake.sources import name_parts
from audit.analyses.intake.stages import Competition, StageResults, read_stages
from audit.analyses.intake.summaries import leave_out_sums, refuse_labels_given_once, refuse_totals
from audit.cells import Every
from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows
from audit.progress import report
from audit.reading.problems import Problems

_ROWS_SAMPLED: Final = 100_000
_MOST_REPEATED: Final = 0.25


@dataclass(frozen=True)
class Population:
    """Frames that hold the same records in the same order, one row an application."""

    people: pd.DataFrame
    answers: pd.DataFrame
    outcomes: pd.DataFrame
    scores: pd.DataFrame
    thresholds: pd.DataFrame
    features: pd.DataFrame
    label_answers: pd.DataFrame
    breakdown: pd.DataFrame
    reasons: pd.DataFrame
    controls: pd.DataFrame
    extra: pd.DataFrame
    left_answers: pd.DataFrame
    """The rows that were left out although they are within the audit's jobs and dates."""

    reconciliation: Reconciliation
    scope: Scope


def read_population(
    config: AuditConfig, extra_columns: Sequence[str] = (), if_present: Sequence[str] = ()
) -> Population:
    """Read the export and the files joined to it. The columns asked for are text in `extra`."""
    report("reading the export")
    export = read_export(config, extra_columns, if_present)
    account = export.account
    report("checking the rows")
    try:
        found = _split(export, [*extra_columns, *(c for c in if_present if c in export.rows)])
    except AuditError as error:
        raise AuditError(*(name_parts(problem, account) for problem in error.problems)) from error
    account.notes = [name_parts(note, account) for note in account.notes]
    return found


def _split(export: Export, extra_columns: Sequence[str]) -> Population:
    config, problems = export.config, Problems()
    blank_placeholders(export)
    select_rows(export)
    roles = settle_roles(export.rows, export.name, config)
    groups = (group.column for group in config.group_rules.values() if not group.is_numeric)
    # A job that is given once looks like one that nobody shares, and would not be taken.
    jobs = roles.strata or headers_to_try(config)[1]
    refuse_labels_given_once(export, [*jobs, *config.by, *config.breakdown, *filter(None, groups)])
    decisions = _narrow_to_applications(export, roles, problems)
    person_id = None
    with problems.gathered():
        person_id = person_ids(export, roles)
    # Numbering millions of people takes as long as all of the rest.
    with ThreadPoolExecutor(1) as pool:
        numbering = pool.submit(number_people, export, person_id)
        with problems.gathered():
            answers = collect_answers(export)
        with problems.gathered():
            ids = application_ids(export)
        with problems.gathered():
            competition = _competition(export, roles)
            results = read_stages(export, decisions, competition)
            units = read_units(export, roles.strata, competition.strata)
        with problems.gathered():
            periods, every = read_periods(export)
        with problems.gathered():
            breakdown = read_breakdown(export)
    problems.raise_any()
    rows, persons = export.rows, numbering.result()
    if person_id is not None and roles.is_person_by_header:
        refuse_false_persons(export, str(person_id.name), persons, answers)
    if person_id is not None:
        refuse_shared_ids(export, person_id, persons, answers)
    columns = {"id": ids, "line": rows.index, "person_id": person_id, "person": persons}
    columns |= {"stratum": competition.strata, "people": competition.sizes, "period": periods}
    columns["applied"] = export.dates(config.period.column)["first"] if config.period else pd.NaT
    held = {name: column for name, column in (columns | units).items() if column is not None}
    people = pd.DataFrame(held, rows.index, copy=False)
    export.account.rows_analysed, export.account.people = len(rows), int(competition.sizes.sum())
    note_cautions(export, results)
    note_repeats(export, persons, competition.strata)

    def text(names: Iterable[str]) -> pd.DataFrame:
        return rows[list(dict.fromkeys(names))].astype("str").reset_index(drop=True)

    found = Population(
        people=people.reset_index(drop=True),
        answers=answers.reset_index(drop=True),
        outcomes=results.outcomes.reset_index(drop=True),
        scores=results.scores.reset_index(drop=True),
        thresholds=results.thresholds.reset_index(drop=True),
        features=text(config.feature_columns),
        label_answers=rows[config.label_columns].reset_index(drop=True),
        breakdown=pd.DataFrame(breakdown, pd.RangeIndex(len(rows))),
        reasons=read_reasons(export, results.outcomes),
        controls=read_controls(export, results.outcomes, competition.sizes),
        extra=text(extra_columns),
        left_answers=read_left_out(export, roles.strata, people, every),
        reconciliation=export.account,
        scope=_scope(export, roles, people, list(units), every),
    )
    has_counts = config.progress and config.progress.layout == "counts"
    return _unfolded(found, export) if has_counts else found


def _unfolded(found: Population, export: Export) -> Population:
    row, sizes, outcomes = unfold_counts(export)
    names = ("people", "answers", "scores", "thresholds", "features", "label_answers", "extra")
    frames = {
        name: getattr(found, name).take(row).reset_index(drop=True)
        for name in (*names, "breakdown", "reasons", "controls")
    }
    people = frames["people"]
    people["id"] += "/" + people.groupby(row).cumcount().astype("str")
    people["people"], people["person"] = sizes, np.arange(len(row), dtype=np.int32)
    return replace(found, outcomes=outcomes, **frames)


def _narrow_to_applications(export: Export, roles: Roles, problems: Problems) -> pd.DataFrame:
    """Leave out those who never applied, and repeats. Give the decisions of the rest."""
    if export.config.progress and export.config.progress.layout == "counts":
        leave_out_sums(export)
    config, sizes = export.config, read_sizes(export)
    if config.count:
        refuse_totals(export, sizes)
    recorded = read_decisions(export, sizes, problems)
    export.account.dispositions = recorded.dispositions
    if any(listed.not_applicants for listed in config.all_decisions):
        reason = "Never an applicant, by its status or reason"
        export.exclude(recorded.never_applied, reason, told=recorded.never_applied)
        refuse_no_rows(export)

    def decisions() -> pd.DataFrame:
        is_whole = len(recorded.results) == len(export.rows)
        return recorded.results if is_whole else recorded.results.loc[export.rows.index]

    def results() -> StageResults:
        problems.raise_any()
        return read_stages(export, decisions(), _competition(export, roles))

    if config.duplicates:
        resolve_duplicates(export, config.duplicates, lambda: results().outcomes)
    return decisions()


def _competition(export: Export, roles: Roles) -> Competition:
    return Competition(read_strata(export, roles.strata), read_sizes(export))


def _scope(
    export: Export, roles: Roles, people: pd.DataFrame, units: list[str], every: Every | None
) -> Scope:
    account, period = export.account, export.config.period
    return Scope(
        files=[file.title for file in account.files if not file.is_joined],
        applications=account.people,
        persons=people["person"].max() + 1 if roles.person else account.people,
        person_column=roles.person,
        strata_columns=roles.strata,
        strata=len(people["stratum"].cat.categories),
        units={name: list(people[name].cat.categories) for name in units},
        periods=list(people["period"].cat.categories) if period else [],
        every=every,
        only=export.config.only,
        period_from=period.first if period else None,
        period_to=period.last if period else None,
        first_day=people["applied"].min().date() if period else None,
        last_day=people["applied"].max().date() if period else None,
        left_out=[out for out in account.exclusions if out.rows],
        guessed=roles.guessed,
    )


def note_cautions(export: Export, results: StageResults) -> None:
    _note_unread(export)
    _note_unread_reasons(export)
    _note_results_after_exit(export, results.outcomes)
    _note_idle_thresholds(export, results.scores)


def _note_unread(export: Export) -> None:
    for line in export.account.unread:
        export.note(line)


def _note_unread_reasons(export: Export) -> None:
    unread = [name for name in reasons_to_try(export.config) if name in export.rows]
    if name := next((name for name in unread if export.rows[name].count()), None):
        export.account.unread_reasons = name
        export.note(
            f'The column "{name}" decides nothing, so any cancelled requisition or no-show that is '
            "filed as a rejection counts as one. Name it in reason, and list its values."
        )


def note_repeats(export: Export, persons: np.ndarray, strata: pd.Series) -> None:
    """An export with a row for each step, read as applications, counts everyone several times."""
    sample = slice(_ROWS_SAMPLED)
    pairs = pd.DataFrame({"person": persons[sample], "job": strata.array.codes[sample]})
    if strata.name and (share := pairs.duplicated().mean()) > _MOST_REPEATED:
        export.note(
            f"About {share:.0%} of the rows repeat an earlier row’s person and job, and each "
            "counts as an application. If they are steps or copies of one, set status_history or "
            "duplicates."
        )


def _note_results_after_exit(export: Export, outcomes: pd.DataFrame) -> None:
    for stage, outcome in outcomes.items():
        late = (outcome == "selected_after_exit") | (outcome == "rejected_after_exit")
        if late.any():
            export.note(
                f"At {stage}, a result is recorded on {name_rows(outcomes.index[late])} for people "
                "who had not passed an earlier stage. They are outside that stage's rates."
            )


def _note_idle_thresholds(export: Export, scores: pd.DataFrame) -> None:
    for name in scores.columns:
        cut, low, high = export.config.stages[name].cutoff, scores[name].min(), scores[name].max()
        if cut is not None and (cut < low or cut > high):
            export.note(
                f"At {name}, the threshold is {cut:g} and the scores run from {low:g} to {high:g}, "
                "so everyone has the same result."
            )
