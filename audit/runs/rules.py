"""Every rule of the workflow, each after those that it reads from, and which go first."""

from collections.abc import Collection
from functools import cache
from graphlib import TopologicalSorter
from typing import Final

from audit.config.model import AuditConfig
from audit.engine.declarations import Rule, Table, rules_in
from audit.errors import AuditError
from audit.registry import ANALYSES

REPORTS: Final = tuple(
    f"audit.reports.{name}" for name in ("appendix", "memo", "brief", "workbook")
)
PACKAGES: Final = (*ANALYSES, *REPORTS)

_DECLARED: Final = {rule.name: rule for package in PACKAGES for rule in rules_in(package)}
ARTIFACTS: Final = {made.name: made for rule in _DECLARED.values() for made in rule.makes}
MAKERS: Final = {made.name: rule.name for rule in _DECLARED.values() for made in rule.makes}


def rules_before(rule: Rule) -> list[str]:
    """Name the rules whose artifacts a rule reads."""
    return list(dict.fromkeys(MAKERS[read.name] for read in rule.reads))


_GRAPH: Final = {name: rules_before(rule) for name, rule in _DECLARED.items()}
RULES: Final = {name: _DECLARED[name] for name in TopologicalSorter(_GRAPH).static_order()}

# A group's column stands beside these, in a table or in the records that a table is counted from.
RESERVED_NAMES: Final = frozenset(
    name
    for table in ARTIFACTS.values()
    if isinstance(table, Table) and (table.by_group or table.name in ("people", "labels"))
    for name in table.fixed_names
)


def refuse_reserved_names(config: AuditConfig, file_name: str) -> None:
    for name in config.column_names:
        if name in RESERVED_NAMES and name not in config.groups:
            raise AuditError(
                f'{file_name}: "{name}" is a column of the result tables. Under by or strata, '
                f'write it as "{name.title()}", which finds the same header.'
            )
        if name in RESERVED_NAMES:
            raise AuditError(
                f'{file_name}, groups: "{name}" is a column of the result tables. '
                f'Call the group "{name}_group".'
            )


def priority(name: str) -> int:
    """Put the rules that start first above all others, and then those with most steps to follow."""
    return len(RULES) * RULES[name].starts_first + _steps_after(name)


def likely_order(targets: Collection[str]) -> list[str]:
    """List the targets and all that they need, about as Snakemake will start them."""
    order: dict[str, None] = {}

    def add(names: Collection[str]) -> None:
        for name in sorted(names, key=lambda name: (-priority(name), name)):
            if name not in order:
                add(rules_before(RULES[name]))
                order[name] = None

    add(targets)
    return list(order)


@cache
def _steps_after(name: str) -> int:
    return max((1 + _steps_after(reader) for reader in _readers()[name]), default=0)


@cache
def _readers() -> dict[str, list[str]]:
    readers: dict[str, list[str]] = {name: [] for name in RULES}
    for name, rule in RULES.items():
        for before in rules_before(rule):
            readers[before].append(name)
    return readers
