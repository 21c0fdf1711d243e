"""Work out which rate a test is about, even after its finding has gone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from typing import Final, get_args

import pandas as pd

from audit.analyses.actions.artifacts import Subject
from audit.analyses.actions.plan import Verification
from audit.analyses.findings.artifacts import Findings, Metric, finding_id
from audit.cells import OVERALL, Taxonomy, fold
from audit.errors import AuditError, suggest

_MOST_TRIED: Final = 500_000


def find_subjects(
    ids: Iterable[str], findings: Findings, taxonomy: Taxonomy, stages: Sequence[str]
) -> dict[str, Subject]:
    """Give the rate behind each id. An id is a hash of its rate, so every rate can be tried."""
    subjects = {
        found.id: Subject(finding=found.id, **found.model_dump(include=set(Subject.model_fields)))
        for found in (*findings.findings, *findings.between_strata)
    }
    missing = set(ids) - set(subjects)
    for stage, metric, cell, unit in _every_rate(taxonomy, stages):
        if not missing:
            break
        about = {"stage": stage, "metric": metric, "cell": cell, "unit": unit}
        for name in missing & {finding_id(stage, metric, cell, unit, later) for later in (0, 1)}:
            subjects[name] = Subject.model_validate(about | {"finding": name})
            missing.remove(name)
    return subjects


def subjects_of(
    test: Verification, listed: list[Subject], taxonomy: Taxonomy, stages: Sequence[str], place: str
) -> list[Subject]:
    """Give the test's own cell or else each finding's, with the stage and metric it asks for."""
    if test.stage and test.stage not in (*stages, OVERALL):
        raise AuditError(
            f'{place}: there is no stage "{test.stage}". '
            f"Write one of {', '.join(stages)} or {OVERALL}."
        )
    if test.cell and test.stage and test.metric:
        cell = as_tabulated(test.cell, taxonomy, place)
        listed = [Subject(finding=None, stage=test.stage, metric=test.metric, cell=cell)]
    asked = test.model_dump(include={"stage", "metric"}, exclude_none=True)
    subjects = [subject.model_copy(update=asked) for subject in listed]
    if any(s.stage == OVERALL and s.metric != "selection" for s in subjects):
        raise AuditError(f"{place}: the whole funnel has only a selection rate. Name a stage.")
    return subjects


def as_tabulated(cell: Mapping[str, str], taxonomy: Taxonomy, place: str) -> dict[str, str]:
    """Spell a cell as the tables do. A label that nobody holds stays, unless it looks mistyped."""
    spelled = {}
    for group, label in cell.items():
        if group not in taxonomy.levels:
            raise AuditError(
                f'{place}: there is no group "{group}". Write one of {", ".join(taxonomy.groups)}.'
            )
        labels = {fold(shown): shown for shown in taxonomy.shown(group)}
        if fold(label) not in labels and (advice := suggest(label, labels.values())):
            raise AuditError(f'{place}: nobody in this audit has the {group} "{label}".{advice}')
        spelled[group] = labels.get(fold(label), label)
    return spelled


def as_exported(
    where: Mapping[str, list[str]], columns: Mapping[str, "pd.Series[str]"], place: str
) -> dict[str, list[str]]:
    """Spell a test's places as the export does. A mistyped one would go untested, unseen."""
    spelled = {}
    for name, values in where.items():
        if name not in columns:
            raise AuditError(
                f'{place}: where names "{name}", which is not a column under by or breakdown. '
                "Write it as the config does, or add it there."
            )
        known = {fold(value): value for value in columns[name].unique()}
        if absent := [value for value in values if fold(value) not in known]:
            raise AuditError(
                f'{place}: nobody in this audit has the {name} "{absent[0]}".'
                f"{suggest(absent[0], known.values())} If it is no longer used, remove it from "
                "the list under where."
            )
        spelled[name] = [known[fold(value)] for value in values]
    return spelled


def _every_rate(
    taxonomy: Taxonomy, stages: Sequence[str]
) -> Iterator[tuple[str, Metric, dict[str, str], dict[str, str]]]:
    """Give the rates of the whole audit first. Those of units stop where they would take long."""
    cells = [
        dict(zip(view, labels, strict=True))
        for view in taxonomy.views
        for labels in product(*(taxonomy.shown(group) for group in view))
    ]
    measures = list(product((*stages, OVERALL), get_args(Metric.__value__)))
    yield from ((stage, metric, cell, {}) for cell in cells for stage, metric in measures)
    units = [
        dict(zip(names, values, strict=True))
        for size in (1, 2)
        for names in combinations(taxonomy.units, size)
        for values in product(*(taxonomy.units[name] for name in names))
    ]
    local = ((s, metric, cell, unit) for cell in cells for unit in units for s, metric in measures)
    yield from islice(local, _MOST_TRIED)
