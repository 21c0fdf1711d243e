"""Try a config against its data, report every problem, and show the cell sizes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Final

import pandas as pd

from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import AuditData
from audit.analyses.disclosure.steps.check_typed_ids import check_public_texts
from audit.analyses.findings.artifacts import Findings
from audit.analyses.intake.artifacts import Reconciliation, Scope
from audit.analyses.intake.cohorts import count_cohort
from audit.analyses.intake.drafting.columns import GUESS
from audit.analyses.intake.explanations import refuse_groups_as_controls
from audit.analyses.intake.population import Population, read_population
from audit.analyses.intake.questions import with_questions
from audit.analyses.intake.section.terminal import left_out_lines, unknown_label_lines
from audit.analyses.intake.skips import Skip, count_skips
from audit.analyses.intake.taxonomy import count_left_out, map_taxonomy
from audit.analyses.interviews.themes import load_themes
from audit.analyses.labels.steps.adjudicate import resolve
from audit.analyses.ll144.checking import check_ll144
from audit.analyses.screener.external.steps import returned_scores
from audit.analyses.screener.model.applications import (
    DecidedApplications,
    decided_applications,
    neutral_record,
    typed,
)
from audit.analyses.simulation.applicants import affected_labels
from audit.cells import SPARSE_BELOW, Taxonomy, View, cell_name, view_name
from audit.commands.check_labels import check_labels
from audit.config.disclosure import NAME_HEADERS
from audit.config.loading import load_config, load_yaml
from audit.config.model import AuditConfig
from audit.config.settings import EVERY_SETTING, named_files, take_settings
from audit.documents.formats import at_stage, capital, count, k_of_n, percent, plural
from audit.documents.naming import where, who
from audit.errors import AuditError
from audit.reading.problems import Problems
from audit.runs.rules import refuse_reserved_names
from audit.stats.counts import OUTCOMES, count_applications, count_breakdown, count_cells, tally
from audit.stats.rate_rows import records
from audit.stats.search.engine import Search
from audit.stats.search.limits import refuse_if_too_large

_CELLS_SHOWN: Final = 60
_ROWS_SCORED: Final = 1000


def run(config: Path) -> None:
    audit, problems = load_config(config), Problems()
    refuse_reserved_names(audit, config.name)
    files = dict.fromkeys(named_files(take_settings(audit, EVERY_SETTING)))
    problems.found += [
        f"{path} does not exist. Correct the path, which starts from the config file's folder."
        for path in files
        if not path.exists() and path not in audit.probe_files
    ]
    if not problems.found:
        for line in _check(audit, problems):
            print(line)
    if guesses := config.read_bytes().count(GUESS.encode()):
        print(f"{config.name} still has {plural(guesses, 'line')} marked GUESS. Confirm each.\n")
    if found := problems.found:
        raise AuditError(f"{plural(len(found), 'problem')}:", *(f"- {one}" for one in found))
    print("No problems found.")


def _check(config: AuditConfig, problems: Problems) -> Iterator[str]:
    """Give the lines to print, carrying on past each problem as far as the rest can be checked."""
    population = cells = None
    with problems.gathered():
        needed = [*config.class_columns, *config.name_columns]
        population = read_population(config, needed, [*config.reviewed_columns, *NAME_HEADERS])
        yield from _account(population.reconciliation)
        yield from _scope(population.scope)
        people = population.people
        cells, taxonomy, _ = map_taxonomy(
            population.answers,
            people["people"],
            config.group_rules,
            config.all_views,
            config.reference,
        )
        taxonomy = population.scope.place(taxonomy)
        if len(left := count_left_out(population.left_answers, config.group_rules, taxonomy)):
            yield from [*left_out_lines(population.reconciliation, left, taxonomy), ""]
        counts = count_cells(people, cells, population.outcomes)
        yield from _stage_totals(counts, taxonomy)
        yield from _skips(count_skips(counts, taxonomy))
        if config.has_only_swaps:
            yield "The config names no groups, so the audit will compare no real applicants.\n"
        else:
            first = counts[counts["stage"] == config.stage_names[0]]
            yield from _cell_sizes(first, taxonomy, config.views_by_place)
            for line in unknown_label_lines(taxonomy, config.group_rules, every_group=True):
                yield f"{line}\n"
    if population and cells is not None:
        with problems.gathered():
            refuse_groups_as_controls(population.controls, cells, population.people["people"])
        labels = None
        with problems.gathered():
            labels, lines = check_labels(config, population, cells)
            yield from lines
        with problems.gathered():
            audited = _as_audited(config, population, cells, taxonomy, labels)
            with problems.gathered():
                yield from _questions(config, audited)
            _check_what_is_typed(config, population, cells, labels, audited)
        with problems.gathered():
            if config.interviews:
                load_themes(config.interviews, taxonomy)
        with problems.gathered():
            if config.simulation:
                affected_labels(counts, taxonomy, config.simulation.affected)
        with problems.gathered():
            yield from check_ll144(config, population.people, cells, taxonomy, population.extra)
    else:
        _check_without_applicants(config, problems)
    if population:
        with problems.gathered():
            yield from check_screener(config, population)
    for name in config.cohorts:
        with problems.gathered():
            size = count_cohort(config, name).account.people
            yield f"Cohort {name}: {plural(size, 'person', 'people')}, analysed apart."


def _check_without_applicants(config: AuditConfig, problems: Problems) -> None:
    with problems.gathered():
        if config.review_paths and config.output:
            resolve(config, config.output)
    with problems.gathered():
        if config.actions:
            load_yaml(config.actions, ActionPlan)


def _as_audited(
    config: AuditConfig,
    population: Population,
    cells: pd.DataFrame,
    taxonomy: Taxonomy,
    labels: pd.DataFrame | None,
) -> AuditData:
    """Count as a run does, by job, unit and period."""
    stage = None if labels is None else config.labelled_stage
    counts, repeats = count_applications(
        population.people, cells, population.outcomes, labels, stage, taxonomy.unit_names
    )
    return AuditData(counts, taxonomy, repeats)


def _check_what_is_typed(
    config: AuditConfig,
    population: Population,
    cells: pd.DataFrame,
    labels: pd.DataFrame | None,
    audited: AuditData,
) -> None:
    """Try the actions and the text for the public. Only an id that no rate has needs the search."""
    plan = load_yaml(config.actions, ActionPlan) if config.actions else ActionPlan()
    file = config.actions.name if config.actions else ""
    unsearched = Findings(findings=[], comparisons=0)
    evidence = audited
    if apart := [name for name in config.breakdown if name in plan.columns]:
        given = population.people, cells, population.outcomes
        breakdown = population.breakdown[apart]
        evidence = AuditData.split_at([], audited.taxonomy, *given, breakdown=breakdown)
    evaluation = Evaluation(unsearched, evidence, config.stage_names, config.date, file)
    status = evaluation.status(plan)
    if any(action.unknown_findings for action in status.actions):
        found = _search(config, population, cells, labels, audited)
        status = replace(evaluation, findings=found).status(plan)
    if config.has_files_for_others:
        names = population.extra.filter(dict.fromkeys([*config.name_columns, *NAME_HEADERS]))
        tables = audited.counts, population.people, names, population.breakdown
        check_public_texts(config, status, audited.taxonomy, population.scope, *tables)


def _search(
    config: AuditConfig,
    population: Population,
    cells: pd.DataFrame,
    labels: pd.DataFrame | None,
    audited: AuditData,
) -> Findings:
    taxonomy, breakdown = with_questions(audited.taxonomy, config.question_rules), None
    if config.breakdown:
        given = population.breakdown, population.people, cells, population.outcomes, labels
        breakdown = count_breakdown(*given, config.labelled_stage, taxonomy.unit_names)
    search = Search(audited.counts, taxonomy, repeats=audited.repeats, breakdown=breakdown)
    return Findings(findings=search.findings, between_strata=search.between_strata, comparisons=0)


def _questions(config: AuditConfig, audited: AuditData) -> Iterator[str]:
    """Refuse what the search would, and say what each question could show, but not its answer."""
    taxonomy = with_questions(audited.taxonomy, config.question_rules)
    refuse_if_too_large(audited.counts, taxonomy)
    if not taxonomy.questions:
        return
    detectable = Search(audited.counts, taxonomy, repeats=audited.repeats).detectable
    for number, (asked, ratios) in enumerate(zip(taxonomy.questions, detectable, strict=True), 1):
        people = f"{who(asked.cell, taxonomy)} {where(asked.where)}".strip()
        yield f"Question {number}: {people}, against {who(asked.against, taxonomy)}."
        for name, highest in ratios.items():
            if highest:
                yield (
                    f"  {capital(at_stage(name))}, a gap would be found 4 times in 5 if they truly "
                    f"pass at most {percent(highest, 0)} as often."
                )
            else:
                yield f"  {capital(at_stage(name))}, they are too few for any gap to be found."
        if not ratios:
            yield "  It cannot be answered: they share no job with others in which results differ."
    yield ""


def _stage_totals(counts: pd.DataFrame, taxonomy: Taxonomy) -> Iterator[str]:
    yield f"{'Stage':<24}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES[:4])
    for row in records(tally(counts, taxonomy, ())):
        yield f"{row['stage']:<24}" + "".join(f"{count(row[o]):>11}" for o in OUTCOMES[:4])
    yield ""


def _account(account: Reconciliation) -> Iterator[str]:
    yield f"{account.file}: {plural(account.rows_read, 'row')} read"
    left_out = (out for out in account.exclusions if out.rows)
    yield from (f"{count(out.rows):>10}  left out: {out.reason}" for out in left_out)
    yield f"{count(account.rows_analysed):>10}  analysed ({plural(account.people, 'application')})"
    for join in account.joins:
        yield f"{join.file}: {plural(join.rows, 'row')} read"
        yield f"{count(join.matched):>10}  applications matched"
        yield f"{count(join.applications_without_row):>10}  have no row. {join.consequence}"
        yield f"{count(join.ids_without_application):>10}  of its ids are not in the export"
    yield from _files(account)
    yield from account.notes
    yield ""
    yield from _dispositions(account)


def _files(account: Reconciliation) -> Iterator[str]:
    for file in account.files:
        how = f"as {file.encoding}" if file.encoding else f'from the sheet "{file.sheet}"'
        how = f" {how}" if file.encoding or (file.sheet and file.title == file.file) else ""
        advice = " If an accent looks wrong, set encoding." * (file.encoding == "cp1252")
        yield f"{file.title} was read{how}: {plural(file.rows, 'row')}.{advice}"


def _dispositions(account: Reconciliation) -> Iterator[str]:
    for column, same in groupby(account.dispositions, lambda one: one.column):
        yield f"{column}: what each status and reason counts as"
        for meaning, alike in groupby(same, lambda one: one.counted_as):
            own = list(alike)
            for one in own[:_CELLS_SHOWN]:
                yield f"{count(one.applications):>10}  {meaning:<17} {one.wording}"
            if rest := own[_CELLS_SHOWN:]:
                total = sum(one.applications for one in rest)
                yield f"{count(total):>10}  {meaning:<17} {count(len(rest))} more"
        yield ""


def _skips(skips: list[Skip]) -> Iterator[str]:
    for (stage, group), same in groupby(skips, lambda skip: (skip.stage, skip.group)):
        shares = (f"{skip.label} {k_of_n(skip.skipped, skip.arrived)}" for skip in same)
        yield f"Skipped {stage}, by {group}: {'; '.join(shares)}."
    yield from [""] * bool(skips)


def _scope(scope: Scope) -> Iterator[str]:
    if scope.person_column:
        yield f"{plural(scope.persons, 'person', 'people')}, going by {scope.person_column}."
    else:
        yield "No column says who applied, so each application counts as a person (set person)."
    if scope.strata_columns:
        within = " and ".join(scope.strata_columns)
        yield f"People are compared within {within}: {plural(scope.strata, 'stratum', 'strata')}."
    else:
        yield "No column says who competes with whom, so all are compared as one job (set strata)."
    for name, values in scope.units.items():
        yield f"Reported by {name}: {plural(len(values), 'unit')}."
    if scope.every:
        periods = plural(len(scope.periods), scope.every)
        yield f"From {scope.first_day} to {scope.last_day}: {periods}."
    if scope.guessed:
        yield from scope.guessed
        yield "If that is wrong, set person or strata in the config, to a column or to none."
    yield ""


def _cell_sizes(counts: pd.DataFrame, taxonomy: Taxonomy, main: list[View] | None) -> Iterator[str]:
    """With `main`, only those views have their cells listed."""
    for view in taxonomy.views:
        cells = tally(counts, taxonomy, view)
        held = cells[cells["applicants"] > 0]
        sparse = int((held["applicants"] < SPARSE_BELOW).sum())
        yield (
            f"{view_name(view)}: {plural(len(cells), 'cell')}, {count(sparse)} sparse "
            f"(under {SPARSE_BELOW}), {count(len(cells) - len(held))} empty"
        )
        if main and view not in main:
            continue
        for cell in records(held.nlargest(_CELLS_SHOWN, "applicants").sort_index()):
            mark = "  (sparse)" if cell["applicants"] < SPARSE_BELOW else ""
            yield f"{count(cell['applicants']):>10}  {cell_name(cell[g] for g in view)}{mark}"
        if len(held) > _CELLS_SHOWN:
            rest = held["applicants"].nsmallest(len(held) - _CELLS_SHOWN)
            yield f"{'':>10}  and {count(len(rest))} more, each of {count(rest.max())} or fewer"
        yield ""
    if main:
        yield "\nThe run's rates.csv gives the size of every cell.\n"


def check_screener(config: AuditConfig, population: Population) -> Iterator[str]:
    if not (settings := config.screener):
        return
    decided = decided_applications(
        config, population.people, population.outcomes, population.features
    )
    if isinstance(settings.model, Path):
        _try_model(config, settings.model, decided)
        return
    neutral_record(settings, typed(config, decided.raw, {}))
    if settings.key and settings.key.exists():
        sent = plural(len(returned_scores(config, decided)), "application")
        yield f"Every probe of {sent} has its score."
    elif settings.key:
        yield "There are no probes yet. Run `hiring-audit probes` before the audit."


def _try_model(config: AuditConfig, file: Path, decided: DecidedApplications) -> None:
    # Only an audit with a model has to wait for scikit-learn.
    from audit.analyses.screener.model.employer import open_model
    from audit.analyses.screener.swaps.scoring import refuse_unknown_values

    settings, stage = config.screener, config.screened_stage
    assert settings
    assert stage
    model = open_model(file, settings, stage, decided.raw)
    features = typed(config, decided.raw, model.kinds())
    refuse_unknown_values(model, features, settings)
    if len(tried := features.head(_ROWS_SCORED)):
        model.margin(model.encode(tried), tried.index.to_numpy())
