"""Collect the group answers, from the export and from the files joined to it."""

import numpy as np
import pandas as pd

from audit.analyses.intake.age import read_ages
from audit.analyses.intake.answers import read_answers, refuse_unfit_labels
from audit.analyses.intake.career_gap import longest_gaps
from audit.analyses.intake.export import Export, listed_words
from audit.analyses.intake.joining import read_joined, refuse_conflicts
from audit.analyses.intake.summaries import refuse_total_labels
from audit.config.intake.groups import JoinedFile
from audit.config.model import AuditConfig
from audit.errors import AuditError
from audit.reading.ids import locate
from audit.reading.problems import Problems


def collect_answers(export: Export) -> pd.DataFrame:
    """Give the answers of the export's remaining rows."""
    config = export.config
    joined, at, joined_name = pd.DataFrame(), np.empty(0, dtype=int), ""
    if file := config.demographics:
        (joined, at), joined_name = _join(export, config, file), file.file.name
    problems, answers = Problems(), {}
    for name, group in config.group_rules.items():
        if group.employment:
            with problems.gathered():
                answers[f"{name}+number"] = longest_gaps(export, group)
                answers[f"{name}+declined"] = np.zeros(len(export.rows), dtype=bool)
        for source in group.source_columns:
            is_joined = source in joined
            column = joined[source] if is_joined else _own_column(export, source)
            file_name = joined_name if is_joined else export.name
            with problems.gathered():
                if group.born:
                    answers |= read_ages(export, name, column, file_name, at if is_joined else None)
                    continue
                if not group.is_numeric:
                    refuse_total_labels(column, file_name, listed_words(config))
                    refuse_unfit_labels(column, file_name, name, group, bool(config.count))
                read = read_answers(
                    column, file_name, name, group, config.decimal_mark, export.note
                )
                for part, values in read.items():
                    answers[part] = _spread(values, at) if is_joined else values.array
    problems.raise_any()
    return pd.DataFrame(answers, index=export.rows.index)


def _own_column(export: Export, name: str) -> pd.Series:
    config = export.config
    for title in [] if config.has_only_swaps else export.lacking.get(name, []):
        if not config.groups_optional:
            raise AuditError(
                f'{title} has no column "{name}", which other parts of the export have. Correct '
                "its header or, if nobody there was asked, add the column empty."
            )
        export.note(f'{title} has no column "{name}", so everyone in it is Missing.')
    if name in export.rows:
        return export.rows[name]
    return pd.Series(index=export.rows.index, dtype="str", name=name).astype("category")


def _spread(column: pd.Series, at: np.ndarray) -> pd.api.extensions.ExtensionArray:
    blank = False if column.dtype == bool else None
    return column.array.take(at, allow_fill=True, fill_value=blank)


def _join(export: Export, config: AuditConfig, file: JoinedFile) -> tuple[pd.DataFrame, np.ndarray]:
    """Give the file's rows that belong to an audited application, and each application's row."""
    name = file.file.name
    sources = [column for group in config.group_rules.values() for column in group.source_columns]
    table, ids, at = read_joined(
        export,
        file,
        file.matches or config.id or "",
        [column for column in sources if column not in export.rows],
        "demographics",
        "They stay in, as Missing.",
        optional=sources,
    )
    if table.columns.empty:
        raise AuditError(f"{name} has none of the group columns. Check it, or remove demographics.")
    export.account.notes += [
        f'Both files have a column "{column}". It was read from {name}.'
        for column in table.columns
        if column in export.rows
    ]
    first = locate(ids, ids)
    is_first = first == np.arange(len(ids))
    if is_first.all():
        return table, at
    refuse_conflicts(table, ids, first, name)
    # A repeated row may spell an answer another way, and which comes first must not matter.
    order = np.lexsort([table[column].cat.codes for column in table.columns])
    chosen = np.full(len(ids) + 1, -1)
    chosen[first[order]] = order
    return table, chosen[at]
