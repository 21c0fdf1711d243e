"""Read the audited applications, and split them into groups, outcomes and features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.config.model import AuditConfig
from audit.intake.demographics import collect_answers
from audit.intake.export import Export
from audit.intake.reconciliation import Reconciliation
from audit.intake.stages import read_stages
from audit.intake.tables import read_table
from audit.intake.values import parse_numbers


@dataclass(frozen=True)
class Population:
    """Frames that hold the same records in the same order, one row an application."""

    people: pd.DataFrame
    answers: pd.DataFrame
    outcomes: pd.DataFrame
    scores: pd.DataFrame
    features: pd.DataFrame
    label_answers: pd.DataFrame
    extra: pd.DataFrame
    reconciliation: Reconciliation


def read_population(config: AuditConfig, extra_columns: Sequence[str] = ()) -> Population:
    sources = [column for group in config.group_rules.values() for column in group.source_columns]
    decisions = [stage.column for stage in config.stages.values() if stage.column]
    named = [config.id, config.count, config.strata, *(s.score for s in config.stages.values())]
    named += [*decisions, *config.only, *config.feature_columns, *config.label_columns]
    named += [*extra_columns, *([] if config.demographics else sources)]
    table = read_table(
        config.applicants, list(filter(None, named)), sources, categories=[*sources, *decisions]
    )
    export = Export(table, table, Reconciliation(file=config.applicants.name, rows_read=len(table)))
    if config.only:
        export.exclude(~export.marked(config.only), "Outside the population filter")
    rows = export.rows
    outcomes, scores = read_stages(rows, export.name, config.stages, config.decimal_mark, {})
    people = pd.DataFrame(
        {
            "id": rows[config.id] if config.id else rows.index.astype("str"),
            "line": rows.index,
            "stratum": rows[config.strata].fillna("") if config.strata else "",
            "people": parse_numbers(rows[config.count], export.name) if config.count else 1,
        },
        index=rows.index,
    ).astype({"stratum": "category", "people": np.int64})
    export.account.rows_analysed, export.account.people = len(rows), int(people["people"].sum())
    frames = [people, collect_answers(export, config), outcomes, scores]
    for columns in (config.feature_columns, config.label_columns, extra_columns):
        frames.append(rows[list(dict.fromkeys(columns))].astype("str"))
    return Population(*(frame.reset_index(drop=True) for frame in frames), export.account)
