"""Collect what the analyses have to say, by finding and on the whole audit."""

from collections.abc import Iterable
from importlib import import_module
from inspect import getmembers, isfunction, signature
from types import ModuleType
from typing import Any, Final, Self

from pydantic import BaseModel

from audit.analyses.findings.artifacts import FINDINGS
from audit.documents.blocks import Block, Figure, NotMeasured, Section
from audit.documents.contributions import Note, Remark
from audit.engine.declarations import Model, Zone, artifacts_of
from audit.engine.results import Results
from audit.errors import suggest
from audit.registry import CONSEQUENCES, NEEDING_NO_GROUPS, section_module

# The documents' opening asks for `pictures` itself, and a run's closing message for `to_know`.
_HOOKS: Final = ("about", "sections", "method", "remarks", "pictures", "to_know")


class Contributions(BaseModel, frozen=True):
    notes: list[tuple[str, Note]] = []
    """Each with the id of the finding that it was written about."""

    checks: list[Section] = []
    not_measured: list[NotMeasured] = []
    methods: list[Block] = []
    remarks: list[Remark] = []
    pictures: list[Figure] = []
    """What opens the memo and the appendix: one chart, if there is anything to draw."""

    of_the_export: list[str] = []
    """Lines for the run's closing message, whose process would be slow to load any table."""

    def __add__(self, other: Self) -> Self:
        return self.model_copy(update={name: own + getattr(other, name) for name, own in self})

    def about(self, finding_id: str) -> list[Note]:
        return [note for subject, note in self.notes if subject == finding_id]


ANALYSIS_SECTIONS = Model("analysis_sections.json", Zone.RESTRICTED, kind=Contributions)


def gather(sources: Iterable[str | ModuleType], results: Results) -> Contributions:
    """Hear from each source, which is an analysis's package or a module of the same shape."""
    return sum((_heard(source, results) for source in sources), Contributions())


def with_consequences(results: Results) -> Contributions:
    """Add what depends on the actions file to what `compose_analyses` wrote."""
    return results.model(ANALYSIS_SECTIONS) + gather(CONSEQUENCES, results)


def _heard(source: str | ModuleType, results: Results) -> Contributions:
    module = import_module(section_module(source)) if isinstance(source, str) else source
    _refuse_other_hooks(module)

    def ask(function: str, *subject: object) -> list[Any]:
        return getattr(module, function)(*subject, results) if hasattr(module, function) else []

    findings, sections = results.model(FINDINGS).findings, ask("sections")
    given = Contributions(
        notes=[(finding.id, note) for finding in findings for note in ask("about", finding)],
        checks=[part for part in sections if isinstance(part, Section)],
        not_measured=[part for part in sections if isinstance(part, NotMeasured)],
        methods=ask("method"),
        remarks=ask("remarks"),
    )
    made = artifacts_of([source]) if isinstance(source, str) else []
    if given == Contributions() and any(map(results.has, made)):
        raise RuntimeError(f"{source} ran, but wrote no section and gave no reason")
    if results.config.has_only_swaps and isinstance(source, str):
        return given if source in NEEDING_NO_GROUPS else Contributions(remarks=given.remarks)
    return given


def _refuse_other_hooks(module: ModuleType) -> None:
    """Nothing would call a misspelt hook, and what it says would be missing from the documents."""
    for name, function in getmembers(module, isfunction):
        is_own = function.__module__ == module.__name__ and not name.startswith("_")
        if is_own and "results" in signature(function).parameters and name not in _HOOKS:
            raise TypeError(
                f"{module.__name__}.{name} is none of {', '.join(_HOOKS)}.{suggest(name, _HOOKS)} "
                "Start a helper's name with an underscore."
            )
