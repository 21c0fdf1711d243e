"""The part of `packet` that says what the reviews will buy."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.labels.packet.planning import WavePlan
from audit.analyses.labels.packet.waves import GUESS
from audit.cells import SPARSE_BELOW
from audit.documents.formats import UNDEFINED, count, is_defined, percent, plural

_MOST_ROWS: Final = 16


def describe_outlook(plan: WavePlan, budget: int | None, reviews_each: int) -> str:
    so_far, later = int((~plan.undrawn).sum()), bool(plan.before.any())
    plans = {"now": plan.before} if later else {}
    plans["this draw"] = plan.chance
    if budget and so_far < min(budget, len(plan.chance)):
        plans[f"all {budget:,}"] = plan.chance_after(budget - so_far)
    plans["everyone"] = plan.chance * 0 + 1
    cells = plan.outlook.forecast(plans)
    cells = cells[cells["people"] >= min(SPARSE_BELOW, cells["people"].max())]
    cells = cells.sort_values("people", ascending=False, kind="stable")
    lines = [
        f"This draw takes {count(len(plan.drawn))} of {plural(len(plan.chance), 'application')}, "
        f"for {plural(len(plan.drawn) * reviews_each, 'verdict')}.",
        *(
            f"A question names {name}, so it takes {count(own[plan.drawn].sum())} of their "
            f"{count(own.sum())}."
            for name, own in plan.outlook.applicants.asked.items()
        ),
        "",
        "The margin of each false-negative rate, in points, with these reviewed:",
        _table(cells, list(plans), later),
        "",
    ]
    return "\n".join([*lines, *(_settled(cells) if later else _assumptions())])


def _table(cells: pd.DataFrame, plans: list[str], later: bool) -> str:
    if later:
        cells = cells.sort_values("now verdict", key=lambda v: v == "no large gap", kind="stable")
    shown = cells.head(_MOST_ROWS)
    columns = {"people": shown["people"].map(count)}
    if later:
        columns |= {"rate": shown["rate"].map(lambda rate: percent(rate, 0))}
        columns |= {"so far": shown["now verdict"]}
    for name in plans:
        columns[name] = shown[f"{name} margin"].map(_margin)
    table = str(pd.DataFrame(columns).set_axis(shown["cell"].to_numpy()).to_string())
    return table + f"\n...and {len(cells) - len(shown):,} more." * (len(cells) > len(shown))


def _margin(margin: float) -> str:
    return f"±{100 * margin:.0f}" if is_defined(margin) else UNDEFINED


def _assumptions() -> Iterator[str]:
    yield (
        f"This supposes that {percent(GUESS[0], 0)} of those who passed and "
        f"{percent(GUESS[1], 0)} of the rejected are qualified. A score that predicts the labels "
        "will narrow the margins."
    )


def _settled(cells: pd.DataFrame) -> Iterator[str]:
    still_open = cells[cells["now verdict"] == "open"]
    yield f"Open: {len(still_open):,} of {plural(len(cells), 'cell')}. If the rates so far hold:"
    by_wave = still_open["this draw verdict"] != "open"
    ever = still_open["everyone verdict"] != "open"
    outcomes = {
        "this draw would settle": by_wave,
        "more reviews than that would settle": ever & ~by_wave,
        "too few people applied, or the gap is too near the line, to settle": ~ever & ~by_wave,
    }
    for words, among in outcomes.items():
        names = still_open.loc[among, "cell"].tolist()
        first = f" ({'; '.join(names[:3] + ['...'] * (len(names) > 3))})" if names else ""
        yield f"- {words} {len(names):,}{first}."
    yield (
        "The margin now is half the width of the audit's own interval, and the others are "
        "forecasts. These verdicts ignore jobs and reviewers' errors, and only guide the reviews: "
        "findings come from `hiring-audit run`."
    )
