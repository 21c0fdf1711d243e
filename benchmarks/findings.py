"""False alarms and power of the search, on simulated employers: `python -m benchmarks.findings`."""

import argparse
import time
import zlib
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy.special import expit

from audit.cells import Question, Taxonomy
from audit.stats.counts import count_cells
from audit.stats.search.engine import Search
from benchmarks.employer import BASE, FIVE_QUESTIONS, LOW_RATES, QUARTERS, Shape, holding, simulate
from benchmarks.pooling_scenarios import RACES, THREE_GROUPS

type Rng = np.random.Generator
type Trial = Callable[[Rng], dict[str, float | None]]
"""Gives shares or numbers to average. None leaves a trial out of one."""

WOMEN, SECOND = {"gender": "Women"}, {"race": "Race 2"}
BLACK: Final = {"race": "Black"}
BOTH: Final = BLACK | WOMEN
FOUNDING: Final = BOTH | {"career_gap": "Gap"}
HARMS: Final[dict[str, tuple[float, dict[str, str], dict[str, str], str | None]]] = {
    "women over 50, one family and site": (
        1.5,
        WOMEN | {"age": "50 and over"},
        {"family": "Family 1", "site": "Site 1"},
        None,
    ),
    "a race, one family, from the sixth quarter": (
        1.2,
        SECOND,
        {"family": "Family 2"},
        QUARTERS[5],
    ),
    "women, one family": (0.45, WOMEN, {"family": "Family 3"}, None),
    "women of one race": (0.4, SECOND | WOMEN, {}, None),
    "one race": (0.3, SECOND, {}, None),
}


def nothing_wrong(
    rng: Rng, reviewed: tuple[float, float] | None = None, asked: Any = (), **options: Any
) -> dict[str, bool]:
    """`reviewed` is the chance of a label for the selected, and for the rejected."""
    employer, labels = simulate(rng, **options), None
    if reviewed:
        passed = employer.applications["screen"] == "selected"
        labels = employer.labels(np.where(passed, *reviewed), rng)
    return {"any finding": bool(employer.search(labels, asked).findings)}


def described(found: Any) -> tuple[Any, ...]:
    return found.cell, found.unit, found.since, found.until


def planted(name: str, rng: Rng) -> dict[str, bool]:
    size, cell, unit, since = HARMS[name]

    def harm(rows: pd.DataFrame) -> pd.Series:
        held = [rows[column] == value for column, value in (cell | unit).items()]
        return size * (np.all(held, axis=0) & (rows["period"] >= (since or QUARTERS[0])))

    employer = simulate(rng, harm)
    found = employer.search().findings
    named = [*map(described, found)]
    offered = named + [described(x) for one in found for x in one.alternatives]
    truth = cell, unit, since, None
    return {"exact": named == [truth], "or an alternative": truth in offered, "any": bool(found)}


def audit(rows: pd.DataFrame, groups: list[str], units: tuple[str, ...] = ()) -> Search:
    """Search rows that have the groups and `screen`, and may have `stratum` and `people`."""
    rows = rows.assign(**{c: v for c, v in (("stratum", ""), ("people", 1)) if c not in rows})
    taxonomy = Taxonomy(
        levels={group: sorted(set(rows[group])) for group in groups},
        views=[view for size in (1, 2, 3) for view in combinations(groups, size)],
        reference={group: "0" for group in groups if (rows[group] == "0").any()},
        units={unit: sorted(set(rows[unit])) for unit in units},
    )
    return Search(count_cells(rows, rows[groups], rows[["screen"]], units=units), taxonomy)


def drawn(rng: Rng, people: int, **shares: tuple[float, ...]) -> pd.DataFrame:
    columns = {name: rng.choice(len(p), people, p=p).astype(str) for name, p in shares.items()}
    return pd.DataFrame(columns)


def decided(rng: Rng, rows: pd.DataFrame, chance: Any) -> pd.DataFrame:
    return rows.assign(screen=np.where(rng.random(len(rows)) < chance, "selected", "rejected"))


def one_job_of_ten(rng: Rng) -> dict[str, bool]:
    rows = drawn(rng, 5000, race=RACES, gender=(0.5, 0.5), job=(0.1,) * 10)
    chance = np.where((rows["gender"] == "1") & (rows["job"] == "0"), 0.2, 0.4)
    rows = decided(rng, rows.assign(stratum=rows["job"]), chance)
    found = audit(rows, ["race", "gender"], ("job",)).findings
    return {"found": any(one.cell.get("gender") == "1" for one in found)}


def undecided(rng: Rng) -> dict[str, bool]:
    rows = decided(rng, drawn(rng, 3000, race=(0.5, 0.2, 0.2, 0.1), gender=(0.5, 0.5)), 0.4)
    waiting = rng.random(len(rows)) < np.where(rows["race"] == "1", 0.35, 0.1)
    found = audit(rows.assign(screen=rows["screen"].mask(waiting, "pending")), ["race", "gender"])
    return {"found": any(one.cell.get("race") == "1" for one in found.findings)}


def single_job(rng: Rng, people: int, log_odds: float) -> dict[str, bool]:
    """Reject a fifth of 7 × 3 × 2 cells. Of 2,500 people, about 23 are in the harmed one."""
    rows = drawn(rng, people, **dict(zip("abc", THREE_GROUPS, strict=True)))
    harmed = (rows == "1").all(axis=1)
    search = audit(decided(rng, rows, expit(1.4 - log_odds * harmed)), list("abc"))
    if not log_odds:
        return {"any finding": bool(search.findings)}
    cell = dict.fromkeys("abc", "1")
    verdicts = search.cells.query("a == '1' and b == '1' and c == '1'")["verdict"]
    return {
        "behind": (verdicts == "behind").any(),
        "named": any(one.cell == cell for one in search.findings),
        "any finding": bool(search.findings),
    }


def one_favoured(rng: Rng) -> dict[str, bool]:
    rows = drawn(rng, 2500, race=RACES)
    rows = decided(rng, rows, expit(-0.85 + (rows["race"] == "4")))
    return {"another is found": bool(audit(rows, ["race"]).findings)}


def verdict(search: Search, group: str) -> str:
    rows = search.cells[(search.cells["view"] == group) & (search.cells[group] == "1")]
    return str(rows["verdict"].iloc[0])


def sorted_jobs(rng: Rng, people: int, ratio: float) -> dict[str, bool]:
    """Women apply more to the harder of two jobs, and pass at some ratio within each."""
    rows = drawn(rng, people, gender=(0.5, 0.5))
    woman = rows["gender"] == "1"
    hard = rng.random(people) < np.where(woman, 0.75, 0.25)
    chance = np.where(hard, 0.2, 0.6) * np.where(woman, ratio, 1)
    search = audit(decided(rng, rows.assign(stratum=hard.astype(str)), chance), ["gender"])
    return {
        "no large gap": verdict(search, "gender") == "no_large_gap",
        "called explained": any(gap.explained for gap in search.between_strata),
        "found": bool(search.findings),
    }


def four_fifths_at_the_employer(rng: Rng) -> dict[str, bool]:
    """A fifth of the people of one race fail wherever they apply, whatever their score."""

    def harm(rows: pd.DataFrame) -> pd.Series:
        barred = rng.random(rows["person"].max() + 1)[rows["person"]] < 0.2
        return 99 * (barred & (rows["race"] == "Race 2"))

    employer = simulate(rng, harm, people=3000)
    cells = employer.search().cells
    cleared = cells.query("race == 'Race 2'")["verdict"] == "no_large_gap"
    return {"no large gap": cleared.iloc[0], "in a cell within it": cleared.iloc[-1]}


def hidden_by_no_answer(rng: Rng) -> dict[str, bool]:
    """A true ratio of 0.75, where 30% of that race's rejected give no answer, against 12%."""
    rows = drawn(rng, 20_000, race=(0.6, 0.2, 0.2))
    harmed = rows["race"] == "1"
    rows = decided(rng, rows, np.where(harmed, 0.3, 0.4))
    silent = rng.random(len(rows)) < np.where(harmed & (rows["screen"] == "rejected"), 0.3, 0.12)
    search = audit(rows.assign(race=rows["race"].mask(silent, "Missing")), ["race"])
    return {
        "no large gap": verdict(search, "race") == "no_large_gap",
        "Missing is a finding": any("Missing" in one.cell.values() for one in search.findings),
    }


def returning(values: dict[str, str], theirs: float, others: float) -> Any:
    return lambda rows: np.where(holding(rows, values), theirs, others)


def harmed(values: dict[str, str], ratio: float) -> Any:
    return returning(values, ratio, 1)


def coming_back(rng: Rng, merit: float) -> dict[str, bool]:
    """Black applicants pass at 0.78, and come back after a rejection twice as often as others."""
    options = {"people": 20_000, "openings": 3, "returning": returning(BLACK, 0.5, 0.25)}
    cells = (
        simulate(rng, ratio=harmed(BLACK, 0.78), shape=BASE, merit=merit, **options).search().cells
    )
    row = cells.query("view == 'race' and race == 'Black'").iloc[0]
    covers = row["ratio_low"] <= 0.78 <= row["ratio_high"]
    return {"cleared": row["verdict"] == "no_large_gap", "covers": covers}


def still_open(rng: Rng, last_days: int = 21, waits: tuple[int, int] = (5, 30)) -> dict[str, bool]:
    """Two in five of those with a gap apply late, and rejections come sooner than passes."""
    employer = simulate(rng, shape=BASE, people=20_000, quarters=QUARTERS[:1], openings=2)
    rows = employer.applications
    late = (rows["career_gap"] == "Gap") & (rng.random(len(rows)) < 0.4)
    age = rng.integers(np.where(late, last_days, 90))
    rows["applied"] = np.datetime64("2024-03-30") - age
    wait = rng.exponential(np.where(rows["screen"] == "rejected", *waits))
    rows["screen"] = rows["screen"].mask(wait > age + 0.5, "pending")
    return {"any finding": bool(employer.search().findings)}


def twenty_shut_out(rng: Rng) -> dict[str, bool]:
    """Of 3,000 people, 20 are Black women with a gap, and none of them passes."""
    employer = simulate(rng, shape=BASE, people=3000)
    rows = employer.applications
    rows.loc[holding(rows, FOUNDING), "career_gap"] = "No gap"
    rows.loc[:19, [*FOUNDING, "screen"]] = [*FOUNDING.values(), "rejected"]
    found = employer.search(questions=[Question(cell=FOUNDING)]).findings
    return {"named": any(one.cell == FOUNDING for one in found)}


def declared(rng: Rng, stage: str | None) -> dict[str, bool]:
    employer = simulate(rng, ratio=harmed(BLACK, 0.6), shape=LOW_RATES, people=5000)
    asked = employer.search(questions=[Question(cell=BLACK, stage=stage)]).findings
    unasked = employer.search().findings
    return {
        "named": any(one.cell == BLACK for one in asked),
        "without the question": any(one.cell == BLACK for one in unasked),
    }


def two_broad_gaps(rng: Rng, extra: float, shape: Shape = BASE) -> dict[str, float | None]:
    def ratio(rows: pd.DataFrame) -> Any:
        return harmed(BLACK, 0.85)(rows) * harmed(WOMEN, 0.85)(rows) * harmed(BOTH, extra)(rows)

    found = simulate(rng, ratio=ratio, shape=shape, people=30_000).search().findings
    own = next((one for one in found if one.cell == BOTH and one.beyond_parts), None)
    covers = own and own.beyond_parts_low <= extra <= own.beyond_parts_high
    return {"Black women are a finding": bool(own), "beyond_parts covers": covers}


def black_women(rng: Rng, ratio: float, **options: Any) -> dict[str, float | None]:
    found = (
        simulate(rng, ratio=harmed(BOTH, ratio), **({"shape": BASE} | options)).search().findings
    )
    own = next((one for one in found if one.cell.items() >= BOTH.items()), None)
    return {
        "any finding": bool(found),
        "too narrow": own and described(own) != (BOTH, {}, None, None),
        "covers": own and own.ratio_low <= ratio <= own.ratio_high,
    }


def slight_gap(rng: Rng) -> dict[str, bool]:
    found = simulate(rng, ratio=harmed(WOMEN, 0.94), shape=BASE, people=300_000).search().findings
    return {"a part is blamed": any(described(one) != (WOMEN, {}, None, None) for one in found)}


def two_quarters(rng: Rng, ratio: float, **options: Any) -> dict[str, bool]:
    def then(rows: pd.DataFrame) -> Any:
        return np.where(rows["period"].isin(QUARTERS[2:4]), harmed(BLACK, ratio)(rows), 1)

    found = simulate(rng, ratio=then, **({"shape": BASE} | options)).search().findings
    return {
        "found": any(one.cell.get("race") == "Black" for one in found),
        "exact": [*map(described, found)] == [(BLACK, {}, QUARTERS[2], "2024-12-31")],
    }


_MEN_COME_BACK: Final = {
    "shape": BASE,
    "people": 20_000,
    "openings": 3,
    "returning": returning(WOMEN, 0.25, 0.45),
}
_ASKED: Final = [Question(cell=cell) for cell in (BLACK, WOMEN, FOUNDING)]
SCENARIOS: Final[dict[str, Trial]] = {
    "null: the employer": nothing_wrong,
    "null: three stages and labels": partial(nothing_wrong, stages=3, reviewed=(1, 1)),
    "null: a fifth of the rejected labelled": partial(nothing_wrong, reviewed=(1, 0.2)),
    "null: a tenth of the selected labelled": partial(nothing_wrong, reviewed=(0.1, 1)),
    "null: people apply across units": partial(nothing_wrong, roaming=0.5),
    "null: 5,000 tiny requisitions": partial(nothing_wrong, openings=32),
    "null: one job, 2,500 people": partial(single_job, people=2500, log_odds=0),
    "null: one job, 100 people": partial(single_job, people=100, log_odds=0),
    **{f"harm: {name}": partial(planted, name) for name in HARMS},
    "harm: one job of ten": one_job_of_ten,
    "harm: the undecided": undecided,
    "harm: a cell of 23": partial(single_job, people=2500, log_odds=1.5),
    "harm: one favoured group": one_favoured,
    "verdict: 0.8 in two jobs, 1,500 people": partial(sorted_jobs, people=1500, ratio=0.8),
    "verdict: 0.8 in two jobs, 300 people": partial(sorted_jobs, people=300, ratio=0.8),
    "verdict: parity in two jobs, 1,500 people": partial(sorted_jobs, people=1500, ratio=1),
    "verdict: 0.8 at the employer": four_fifths_at_the_employer,
    "verdict: 0.75 behind missing answers": hidden_by_no_answer,
    "again: fair": partial(nothing_wrong, **_MEN_COME_BACK),
    "again: fair, with merit": partial(nothing_wrong, merit=0.5, **_MEN_COME_BACK),
    "again: 0.78": partial(coming_back, merit=0),
    "again: 0.78, with merit": partial(coming_back, merit=0.5),
    "again: fair, and still open": still_open,
    "asked: nothing wrong, no questions": partial(nothing_wrong, shape=BASE),
    "asked: nothing wrong": partial(nothing_wrong, shape=BASE, asked=_ASKED),
    "asked: 20 people": twenty_shut_out,
    "asked: low rates, at the screen": partial(declared, stage="screen"),
    "asked: low rates, at every stage": partial(declared, stage=None),
    "who: an extra penalty": partial(two_broad_gaps, extra=0.75),
    "who: no extra penalty": partial(two_broad_gaps, extra=1),
    "who: Black women at 0.72": partial(black_women, ratio=0.72, people=10_000),
    "who: a marginal finding": partial(black_women, ratio=0.7, people=5000, mark=1.2816),
    "who: a slight gap": slight_gap,
    "who: two quarters at 0.6": partial(two_quarters, ratio=0.6, people=20_000),
    "who: two quarters at 0.5": partial(two_quarters, ratio=0.5, people=50_000),
    "untuned: nothing wrong": partial(nothing_wrong, shape=FIVE_QUESTIONS),
    "untuned: nothing wrong, with questions": partial(
        nothing_wrong, shape=FIVE_QUESTIONS, asked=_ASKED
    ),
    "untuned: still open": partial(still_open, last_days=10, waits=(2, 45)),
    "untuned: Black women at 0.6": partial(black_women, ratio=0.6, shape=FIVE_QUESTIONS),
    "untuned: an extra penalty": partial(two_broad_gaps, extra=0.7, shape=FIVE_QUESTIONS),
    "untuned: two quarters at 0.4": partial(two_quarters, ratio=0.4, shape=FIVE_QUESTIONS),
}


def speed() -> None:
    """Time the search of about 250,000 applications in 100 units and 12 periods."""
    quarters = [f"{year}-{month:02}-01" for year in (2023, 2024, 2025) for month in (1, 4, 7, 10)]

    def five_harms(rows: pd.DataFrame) -> pd.Series:
        women, old = rows["gender"] == "Women", rows["age"] == "50 and over"
        return (
            0.3 * (rows["race"] == "Race 2")
            + 0.4 * (women & (rows["race"] == "Race 3"))
            + 0.8 * (women & (rows["site"] == "Site 1"))
            + 0.8 * ((rows["race"] == "Race 4") & (rows["site"] == "Site 5"))
            + 0.5 * (old & (rows["family"] == "Family 2") & (rows["period"] >= quarters[6]))
        )

    sizes = (14_000, 1, 1), (140_000, 1, 1), (140_000, 3, 1), (140_000, 1, 40)
    for people, stages, openings in sizes:
        rng = np.random.default_rng(0)
        employer = simulate(
            rng,
            five_harms,
            people=people,
            families=(0.1,) * 10,
            sites=10,
            quarters=quarters,
            stages=stages,
            openings=openings,
        )
        counts, repeats = employer.counted(employer.labels(1, rng) if stages > 1 else None)
        start = time.process_time()
        search = Search(counts, employer.taxonomy, repeats=repeats)
        found, searched = len(search.findings), time.process_time() - start
        _ = search.cells, search.between_strata
        print(
            f"{len(employer.applications):,} applications, {1200 * openings:,} requisitions, "
            f"{stages} stages: {search.candidates:,} "
            f"candidates and {found} findings in {searched:.1f} CPU s; with every verdict and the "
            f"totals, {time.process_time() - start:.1f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of a scenario's name, or speed")
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name, trial in SCENARIOS.items():
        if options.only in name:
            seeds = ([zlib.crc32(name.encode()), options.seed, n] for n in range(options.trials))
            results = pd.DataFrame([trial(np.random.default_rng(s)) for s in seeds], dtype=float)
            shares = ", ".join(f"{what} {share:.1%}" for what, share in results.mean().items())
            print(f"{name}, {options.trials} trials: {shares}", flush=True)
    if options.only in "speed":
        speed()


if __name__ == "__main__":
    main()
