"""Read the scores that came back, and refuse any set that is not exactly what was sent."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import ORIGINAL, REPEAT, arm_column, scenario_column
from audit.analyses.screener.external.key import ProbeKey, Tokens, probed_scenarios
from audit.config.screener import Screener
from audit.errors import AuditError, name_rows
from audit.reading.tables import read_table
from audit.reading.values import parse_numbers

TOKEN, SCORE = "token", "score"


def read_scores(files: Iterable[Path], sent: Iterable[str], decimal_mark: str | None) -> pd.Series:
    """Give the scores by token. They may be for only some of the tokens that were sent."""
    known = pd.Index(list(sent))
    tables = {file.name: _read_file(file, decimal_mark) for file in files}
    if not tables:
        return pd.Series(dtype=float)
    table = pd.concat(tables, names=["file", "line"])
    if (foreign := known.get_indexer(table[TOKEN]) < 0).any():
        raise AuditError(
            f"{_first_file(table[foreign])} with a token that was never sent. Remove what belongs "
            "to other probes, or point screener.key at their key."
        )
    if not (again := table[table[TOKEN].duplicated()]).empty:
        name, line = table.index[table[TOKEN] == again[TOKEN].iloc[0]][0]
        raise AuditError(
            f"{_first_file(again)} with a token that is scored twice. The first is also in "
            f"{name}: {name_rows([line])}. Keep one score for each."
        )
    return table.set_index(TOKEN)[SCORE]


def require_all(key: ProbeKey, scores: pd.Series, folder: str) -> None:
    sent = key.files()
    lacking = {name: (scores.index.get_indexer(tokens) < 0).sum() for name, tokens in sent.items()}
    if files := [name for name, absent in lacking.items() if absent]:
        begun = [name for name in files if lacking[name] < len(sent[name])]
        first = f"move away the scores for {begun[0]} and " if begun else ""
        more = f" and {len(files) - 3:,} more" if len(files) > 3 else ""
        raise AuditError(
            f"{folder} has no score for {sum(lacking.values()):,} of the "
            f"{sum(map(len, sent.values())):,} tokens: some or all of those in "
            f"{', '.join(files[:3])}{more} are missing. Have them scored, or {first}carry on "
            "with `hiring-audit probes --score-with`."
        )


def tabulate(key: ProbeKey, scores: pd.Series, settings: Screener, ids: pd.Series) -> pd.DataFrame:
    """Give a row for each application that was sent, and a column for each way it was scored."""

    def scored(tokens: Tokens) -> np.ndarray:
        return np.asarray(scores.reindex(tokens), dtype=float)

    columns = {ORIGINAL: scored(key.originals), REPEAT: scored(key.repeats)}
    for scenario in probed_scenarios(settings):
        ablation = key.ablation(settings, scenario)
        mean = np.array(ablation.shares) @ [scored(tokens) for tokens in ablation.tokens]
        if ablation.is_sample:
            # A few values can be kinder or harsher than the pool, whose average shifts nothing.
            mean -= np.average(mean - columns[ORIGINAL], weights=key.stands_for)
        columns[scenario_column(scenario)] = mean
    columns |= {arm_column(arm): scored(key.arm(settings, arm)) for arm in settings.arms}
    places = {"place": pd.Index(ids).get_indexer(key.ids), "weight": key.stands_for}
    return pd.DataFrame(places | {"masked": key.masked} | columns)


def _first_file(rows: pd.DataFrame) -> str:
    name = rows.index[0][0]
    return f"{name}: {name_rows(rows.loc[name].index)}"


def _read_file(file: Path, decimal_mark: str | None) -> pd.DataFrame:
    """The vendor need not write numbers as the export does, so the mark only settles a doubt."""
    try:
        return _read_with(file, None)
    except AuditError:
        if not decimal_mark:
            raise
        return _read_with(file, decimal_mark)


def _read_with(file: Path, decimal_mark: str | None) -> pd.DataFrame:
    table = read_table(file, [TOKEN, SCORE], numbers=[] if decimal_mark else [SCORE])
    remedy = "Have that row scored again."
    scores = parse_numbers(table[SCORE], file.name, decimal_mark, remedy=remedy)
    if scores.isna().any():
        raise AuditError(
            f"{file.name}: {name_rows(table.index[scores.isna()])} with no score. {remedy}"
        )
    return pd.DataFrame({TOKEN: table[TOKEN].fillna("").str.lower(), SCORE: scores})
