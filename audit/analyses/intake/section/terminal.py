"""What `check` and a run's last lines say of rows left out, and of labels that are not known."""

from collections.abc import Iterator, Mapping
from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import Reconciliation
from audit.cells import Taxonomy, is_unknown
from audit.config.intake.groups import Group
from audit.documents.formats import count, plural
from audit.reading.problems import quote_all
from audit.vocabulary import (
    COMBINED_BY,
    has_no_category,
    is_standard,
    race_category,
    sex_category,
    yes_or_no,
)

_LABELS_NAMED: Final = 8


def left_out_lines(
    account: Reconciliation, left_out: pd.DataFrame, taxonomy: Taxonomy
) -> Iterator[str]:
    for out in (out for out in account.exclusions if out.rows):
        yield f"Left out, {plural(out.rows, 'row')}: {out.reason}."
        own = left_out[left_out["reason"] == out.reason]
        for group in taxonomy.groups if len(own) else ():
            sizes = own.groupby(group)["left_out"].sum().sort_values(ascending=False, kind="stable")
            named = [f"{label} {count(size)}" for label, size in sizes[:_LABELS_NAMED].items()]
            named += [f"others {count(sizes[_LABELS_NAMED:].sum())}"] * (len(sizes) > len(named))
            yield f"  By {group}: {'; '.join(named)}."


def unknown_label_lines(
    taxonomy: Taxonomy, groups: Mapping[str, Group], every_group: bool
) -> Iterator[str]:
    """A refusal in words that no list holds would be compared as a group, so it has to be seen.

    Without `every_group`, only those of race or sex are looked at, and a few labels named.
    """
    for name, group in groups.items():
        named = {*group.rename.values(), *group.checkboxes}
        labels = dict.fromkeys(p for one in taxonomy.levels[name] for p in one.split(COMBINED_BY))
        is_usual = any(race_category(label) or sex_category(label) for label in labels)
        strange = [label for label in labels if not (label in named or _is_known(label))]
        if strange and not group.is_numeric and (every_group or is_usual):
            listed = quote_all(strange, len(strange) if every_group else _LABELS_NAMED)
            yield (
                f"In {name}, these labels are not known categories, and each is compared as a "
                f"group of its own: {listed}. If one is a refusal or no answer, list it under "
                f"declined or missing in groups.{name}."
            )


def _is_known(label: str) -> bool:
    tests = (is_unknown, is_standard, race_category, sex_category, has_no_category)
    return any(test(label) for test in tests) or yes_or_no(label) is not None
