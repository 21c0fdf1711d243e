"""Which rules go first, so that the last ones are not left waiting with cores to spare."""

from collections.abc import Collection
from functools import cache

from audit.runs.rules import RULES, rules_before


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
