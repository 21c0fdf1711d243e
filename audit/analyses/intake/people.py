"""Say who each row is: the application's id, the person, and how many it stands for."""

from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa

from audit.analyses.intake.duplicates import check_ids
from audit.analyses.intake.export import Export
from audit.analyses.intake.roles import Roles, headers_to_try, is_personal
from audit.cells import is_unknown
from audit.errors import ROWS_A_PART, AuditError
from audit.reading import limits
from audit.reading.ids import find_placeholders, number_ids, read_ids
from audit.reading.problems import place, rows_hold
from audit.reading.values import distinct, match_key, parse_numbers
from audit.vocabulary import is_refusal, is_unanswered

# A few people change an answer between applications. This many show that the ids are not people.
_MOST_CHANGED: Final = 0.3
_FEWEST_CHANGED: Final = 20
_FEWEST_SHARING: Final = 8
_MOST_SHARED: Final = 10


def application_ids(export: Export) -> pd.api.extensions.ExtensionArray:
    """Where there is no id, give the row numbers, after the file's name if there are several."""
    config, rows = export.config, export.rows
    if config.id is None:
        part, line = np.divmod(rows.index.to_numpy(), ROWS_A_PART)
        files = pd.array(["", *(f"{file.title}:" for file in export.account.files)], dtype="str")
        lines = pd.array(pa.array(line).cast(pa.large_string()), dtype="str")
        return files.take(part) + lines if part.any() else lines
    ids = read_ids(rows[config.id].astype("str"), export.name)
    if config.source and ids.duplicated().any():
        if (
            export.account.joins
            and ids.groupby(rows[config.source]).nunique().sum() > ids.nunique()
        ):
            raise AuditError(
                f"{place(export.name, ids)}: different sources use the same ids, so "
                f"{export.account.joins[0].file} cannot be joined. Make the ids distinct."
            )
        ids = (rows[config.source].astype("str") + "/" + ids).rename(config.id)
    check_ids(ids, export.name)
    return ids.array


def blank_placeholders(export: Export) -> None:
    """Rows that share an id such as Anonymized are not one person, nor repeats of one another."""
    config = export.config
    files = [config.demographics, *(group.employment for group in config.group_rules.values())]
    names = [config.person_column, *headers_to_try(config)[0], *(f.matches for f in files if f)]
    if config.duplicates or config.status_history:
        names.append(config.id)
    names += [key for key in config.duplicates.by if is_personal(key)] if config.duplicates else []
    asked = (column for group in config.group_rules.values() for column in group.source_columns)
    answers = export.rows.filter(items=dict.fromkeys(asked))
    for name in dict.fromkeys(name for name in names if name in export.rows):
        if found := find_placeholders(ids := export.rows[name], answers):
            stands_in = ids.isin(found)
            export.every_row = export.rows = export.rows.assign(**{str(name): ids.mask(stands_in)})
            export.note(
                f"{rows_hold(export.name, ids[stands_in])}, which identifies nobody, and is read "
                "as a blank."
            )


def person_ids(export: Export, roles: Roles) -> pd.Series | None:
    """Give None where each application is a person of its own."""
    if roles.person in (None, export.config.id):
        return None
    return read_ids(export.rows[roles.person], export.name).astype("str")


def number_people(export: Export, ids: pd.Series | None) -> np.ndarray:
    if ids is None:
        return np.arange(len(export.rows), dtype=np.int32)
    numbers = number_ids(ids)
    if source := export.config.source:
        owners = export.rows[source].cat.codes.to_numpy(np.int64)
        numbers = np.unique(owners * len(ids) + numbers, return_inverse=True)[1].astype(np.int32)
    return numbers


def refuse_false_persons(
    export: Export, header: str, persons: np.ndarray, answers: pd.DataFrame
) -> None:
    """A Candidate Number may start again in each job, and an address may be an agency's."""
    for _, column in answers.select_dtypes("category").items():
        codes, values = distinct(column)
        keys = [None if _is_no_answer(value) else match_key(value) for value in values]
        answer = pd.factorize(np.array(keys, dtype=object))[0][codes]
        who, answer = persons[answer >= 0], answer[answer >= 0]
        one_of_each = np.zeros(len(persons), dtype=answer.dtype)
        one_of_each[who] = answer
        changed, repeats = (one_of_each[who] != answer).sum(), len(who) - len(np.unique(who))
        if changed > max(_MOST_CHANGED * repeats, _FEWEST_CHANGED):
            raise AuditError(
                f'{export.name}: by its header, "{header}" says who applied, but rows that share '
                f"it give different group answers {changed:,} times. Name the right column in "
                "person, or write person: none."
            )


def refuse_shared_ids(
    export: Export, ids: pd.Series, persons: np.ndarray, answers: pd.DataFrame
) -> None:
    """One id on far more rows than usual, with all sorts of answers, is an agency's or a dummy."""
    sizes = np.bincount(persons)
    usual = np.sort(sizes[sizes > 1])[-_MOST_SHARED] if (sizes > 1).sum() > _MOST_SHARED else 1
    for person in np.flatnonzero(sizes >= max(_FEWEST_SHARING, 3 * usual)):
        own = persons == person
        for _, column in answers[own].select_dtypes("category").items():
            given = pd.Series([match_key(v) for v in column.dropna() if not _is_no_answer(v)])
            changed = len(given) - max(given.value_counts(), default=0)
            if changed >= max(3, 0.2 * len(given)):
                raise AuditError(
                    f"{rows_hold(export.name, ids[own])}, and give different group answers, so "
                    "they are not one person. Leave that id blank on those rows, and each will "
                    "count as a person."
                )


def _is_no_answer(value: str) -> bool:
    return is_unanswered(value) or is_refusal(value) or is_unknown(value)


def read_sizes(export: Export) -> np.ndarray:
    if (name := export.config.count) is None:
        return np.ones(len(export.rows), dtype=np.int64)
    if not (sizes := read_counts(export, name)).any():
        raise AuditError(
            f"{place(export.name, export.rows[name])}: every count is 0. Check the column."
        )
    return sizes


def read_counts(export: Export, name: str) -> np.ndarray:
    column = export.rows[name].astype("str")
    # People come whole, so 1,234 and 1.234 can only be thousands. Only 1.000 is left open.
    grouped = column.str.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+")
    if grouped.any() and not column[grouped].str.fullmatch(r"\d+\.000").all():
        column = column.mask(grouped, column.str.replace("[.,]", "", regex=True))
    remedy = "Write the number of people, with 0 for none, or delete the row."
    sizes = parse_numbers(column, export.name, export.config.decimal_mark, remedy=remedy)
    wrong = (sizes % 1 != 0) | ~sizes.between(0, limits.PEOPLE_IN_A_ROW)
    if wrong.any():
        raise AuditError(
            f"{rows_hold(export.name, export.rows[name][wrong])}, where a count needs a whole "
            f"number from 0 to {limits.PEOPLE_IN_A_ROW:,}. {remedy}"
        )
    return np.asarray(sizes, dtype=np.int64)
