"""Read the scores that came back, and refuse any set that is not exactly what was sent."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import ORIGINAL, REPEAT, arm_column, scenario_column
from audit.analyses.screener.external.key import ProbeKey, Tokens, probed_scenarios
from audit.config.model import AuditConfig
from audit.config.screener import Screener
from audit.errors import AuditError, name_rows
from audit.reading.containers import files_in
from audit.reading.grid import Request
from audit.reading.tables import read_content
from audit.reading.values import are_codes, are_off_scale, parse_numbers, refuse_doubtful_points

TOKEN, SCORE = "token", "score"


def read_scores(place: Path, sent: Iterable[str], config: AuditConfig) -> pd.Series:
    """Give the scores in a file, folder or zip, by token. Some that were sent may have none."""
    known = pd.Index(list(sent))
    # Every token must have its score in the end, so nothing that is passed over here can be lost.
    tables = {
        name: _read_file(content, name, known, config)
        for name, content in (files_in(place) if place.exists() else ())
        if content is not None
    }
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
    assert config.screener
    _refuse_strays(table, config.screener.scale)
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


def _refuse_strays(table: pd.DataFrame, scale: tuple[float, float] | None) -> None:
    """A code for an error, or a batch on another scale, would pass for the effect of a change."""
    scores = table[SCORE]
    doubts = {
        "looks like a code for no score": are_codes(scores),
        "is on another scale than the others": are_off_scale(scores),
    }
    for doubt, wrong in (
        {"is outside screener.scale": ~scores.between(*scale)} if scale else doubts
    ).items():
        if wrong.any():
            raise AuditError(
                f"{_first_file(table[wrong])} with a score, such as {scores[wrong].iloc[0]:g}, "
                f"that {doubt}. Have those rows scored again or, if the scores are right, set "
                f"screener.scale to [{scores.min()}, {scores.max()}] or wider."
            )


def _read_file(content: bytes, name: str, known: pd.Index, config: AuditConfig) -> pd.DataFrame:
    (part,) = read_content(content, name, Request([TOKEN, SCORE], encoding=config.encoding))
    tokens = part.table[TOKEN].fillna("").str.lower()
    # Repeated headers, totals and footers have nothing like a token.
    is_probe = tokens.isin(known) | tokens.str.contains("[0-9a-f]{8}")
    written = part.table[SCORE][is_probe | (not is_probe.any())]
    remedy = "Have that row scored again."
    # The vendor need not write numbers as the export does, so the mark only settles a doubt.
    try:
        if part.origin.delimiter != ",":
            refuse_doubtful_points(written, name)
        scores = parse_numbers(written, name, remedy=remedy)
    except AuditError:
        if not config.decimal_mark:
            raise
        scores = parse_numbers(written, name, config.decimal_mark, remedy=remedy)
    if scores.isna().any():
        raise AuditError(
            f"{name}: {name_rows(scores.index[scores.isna()])} with no score. {remedy}"
        )
    return pd.DataFrame({TOKEN: tokens[scores.index], SCORE: scores})
