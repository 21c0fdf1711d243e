"""The restricted results that a release is made from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from audit.analyses.actions.artifacts import ActionStatus
from audit.analyses.disclosure.release import (
    About,
    Cell,
    Labels,
    LeftOut,
    Metric,
    PublicCoverage,
)
from audit.analyses.intake.artifacts import Scope
from audit.analyses.ll144.artifacts import Ll144Summary
from audit.cells import Taxonomy, fold, is_unknown
from audit.config.model import AuditConfig
from audit.stats.counts import Counted
from audit.stats.search.engine import Search
from audit.stats.search.results import Description, Disparity
from audit.vocabulary import COMBINED_BY, is_standard


@dataclass(frozen=True)
class Ablation:
    proxies: dict[str, list[str]]
    surrogate: bool
    rates: dict[str, tuple[Metric, float]]
    """A rate without the proxies, for each finding that the screener analysis traces to them."""


@dataclass(frozen=True)
class Earlier:
    """The records behind a release that readers may already have."""

    counts: pd.DataFrame
    taxonomy: Taxonomy
    smallest: int = 11
    told: tuple[Description, ...] = ()
    """Its findings, with their units whether or not it named them."""

    has_ll144: bool = False


@dataclass(frozen=True)
class Sources:
    about: About
    counts: pd.DataFrame
    taxonomy: Taxonomy
    repeats: pd.DataFrame | None = None
    breakdown: Counted | None = None
    findings: list[Disparity] | None = None
    """Those of the exact counts, if they have been searched already."""

    smallest: int = 11
    counts_people: bool = True
    scope: PublicCoverage = field(default_factory=PublicCoverage)
    left_out: LeftOut = field(default_factory=LeftOut)
    labelled_stage: str | None = None
    labels: Labels | None = None
    actions: ActionStatus | None = None
    review_rule: str = ""
    ablation: Ablation | None = None
    ll144: Ll144Summary | None = None
    """The summary, if it is to be published."""

    unnamed: frozenset[tuple[str, str]] = frozenset()
    """Each group and label that would put a name to people whom that summary exposes."""

    own_words: frozenset[tuple[str, str]] = frozenset()
    """Each group and label that could be one person's, as it is not known who the people are."""

    publishable: frozenset[str] = frozenset()
    """What the auditor has listed, folded."""

    earlier: tuple[Earlier, ...] = ()
    """Oldest first."""

    @cached_property
    def exact_findings(self) -> list[Disparity]:
        if self.findings is None:
            search = Search(self.counts, self.taxonomy, 0, self.repeats, self.breakdown)
            return search.with_answers()
        return self.findings

    def may_name(self, *cells: Cell | None) -> bool:
        labels = {label for cell in cells if cell for label in cell.items()}
        return labels.isdisjoint(self.unnamed) and labels.isdisjoint(self.own_words)

    def is_listed(self, column: str, value: str) -> bool:
        names = column, column.removesuffix(" (unit)"), value
        return not self.publishable.isdisjoint(map(fold, names))

    def placed(self, found: Description) -> dict[str, Any]:
        """Give the fields of a public description, with only the units that may be named."""
        units = {name: value for name, value in found.unit.items() if self.is_listed(name, value)}
        fields = found.model_dump(include={"stage", "cell", "since", "until"})
        return fields | {"units": units, "in_unnamed_unit": units != found.unit}


def knows_people(config: AuditConfig, scope: Scope) -> bool:
    """Whether a column says who applied, or how many people a row stands for."""
    return bool(scope.person_column or config.count)


def own_words(config: AuditConfig, taxonomy: Taxonomy) -> frozenset[tuple[str, str]]:
    """Give each group and label that neither a standard form nor the config has worded."""
    listed = set(map(fold, config.disclosure.publishable))
    return frozenset(
        (group, label)
        for group, rule in config.group_rules.items()
        if group in taxonomy.levels and not rule.is_numeric
        if listed.isdisjoint(map(fold, [group, *rule.answer_columns]))
        for worded in [listed | set(map(fold, [*rule.rename.values(), *rule.checkboxes]))]
        for label in [*taxonomy.levels[group], *taxonomy.shown(group)]
        # A rare combination of standard answers can single someone out as their own words would.
        if not (is_standard(label) and COMBINED_BY not in label)
        if not is_unknown(label) and fold(label) not in worded
    )
