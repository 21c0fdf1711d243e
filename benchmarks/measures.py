"""How the measures' cost grows with requisitions and cells, and how good the bound search is."""

import time
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import differential_evolution
from scipy.stats import fisher_exact

from audit.analyses.measures.error_rates import estimate_error_rates, widest_gaps
from audit.analyses.measures.evidence import weigh_evidence
from audit.analyses.measures.funnel import trace_funnel
from audit.analyses.measures.strata import (
    compare_within_strata,
    count_by_stratum,
    list_stratum_results,
)
from audit.analyses.measures.unknowns import bound_ratios
from audit.analyses.simulation.applicants import ApplicantPool
from audit.analyses.simulation.policies import BoundSearch
from audit.cells import Taxonomy
from audit.stats.counts import count_cells
from audit.stats.hypergeometric import fisher_p
from audit.stats.rates import estimate_rates


def simulate(people: int, strata: int, labels: tuple[int, ...]) -> tuple[pd.DataFrame, Taxonomy]:
    generator = np.random.default_rng(0)
    levels = {
        f"group_{group}": [*(f"L{label}" for label in range(number - 1)), "Missing"]
        for group, number in enumerate(labels)
    }
    frame = pd.DataFrame(
        {group: generator.choice(names, people) for group, names in levels.items()}
    )
    passed = generator.random((2, people)) < 0.5
    frame = frame.assign(
        stratum=generator.integers(strata, size=people).astype(str),
        people=1,
        screen=np.where(passed[0], "selected", "rejected"),
        offer=np.select([~passed[0], passed[1]], ["not_reached", "selected"], "rejected"),
        label=generator.choice(["qualified", "unqualified"], people),
        weight=1.0,
    )
    counts = count_cells(frame, frame[list(levels)], frame[["screen", "offer"]], frame, "screen")
    return counts, Taxonomy(levels=levels, views=[*((group,) for group in levels), tuple(levels)])


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cost(people: int, strata: int, labels: tuple[int, ...]) -> pd.Series:
    counts, taxonomy = simulate(people, strata, labels)
    rates = estimate_rates(counts, taxonomy)

    def within_strata() -> None:
        by_stratum = count_by_stratum(counts, taxonomy)
        compare_within_strata(by_stratum, rates, taxonomy)
        list_stratum_results(by_stratum, rates, taxonomy)

    measures = {
        "funnel": lambda: trace_funnel(counts, rates, taxonomy),
        "evidence": lambda: weigh_evidence(rates, taxonomy),
        "strata": within_strata,
        "unknowns": lambda: bound_ratios(rates, taxonomy),
        "error rates": lambda: widest_gaps(estimate_error_rates(counts, taxonomy, "screen")),
    }
    return pd.Series({name: seconds(work) for name, work in measures.items()})


def fisher_speedup() -> float:
    generator = np.random.default_rng(0)
    n = generator.integers(1, 200, (2, 2000))
    k = generator.binomial(n, 0.4)
    tables = np.array([k, n - k]).T
    looped = seconds(lambda: [fisher_exact(table) for table in tables])
    return looped / seconds(lambda: fisher_p(k[0], n[0], k[1], n[1]))


def search_shortfalls() -> pd.Series:
    """Give the utility by which the search falls short of a far longer one."""
    generator, shortfalls = np.random.default_rng(0), []
    for groups, utility, factor in product((2, 3, 4), ("uniform", "power_law"), (0.25, 0.5)):
        membership = np.array(list(product((0, 1), repeat=groups)))
        sizes = generator.integers(50, 1500, len(membership))
        pool = ApplicantPool(tuple("abcd"[:groups]), membership, sizes, int(sizes.sum() * 0.4))
        search = BoundSearch(pool)
        found = search.outcome(search.best_bounds(utility, factor ** membership.sum(axis=1)))[0]
        longer = differential_evolution(
            lambda bounds, search: -max(search.outcome(bounds)[0], 0),
            [(0, min(most, pool.chosen)) for most in sizes @ membership],
            args=(search,),
            maxiter=60,
            polish=False,
            tol=0,
            rng=0,
        )
        shortfalls.append(max(1 - found / -longer.fun, 0))
    return pd.Series(shortfalls)


def main() -> None:
    for title, small, large in (
        ("500 and 5,000 requisitions", (25_000, 500, (8, 3)), (250_000, 5000, (8, 3))),
        ("600 and 6,000 cells", (25_000, 20, (10, 10, 6)), (250_000, 20, (20, 20, 15))),
    ):
        table = pd.DataFrame({"small": cost(*small), "large": cost(*large)})
        print(f"CPU seconds for {title}, with 25,000 and 250,000 simulated applicants")
        print(table.assign(ratio=table["large"] / table["small"]).round(2), end="\n\n")
    print(f"Fisher's test on 2,000 tables: {fisher_speedup():.0f} times as fast as a SciPy loop")
    short = search_shortfalls()
    print(f"Bound search: short by {short.median():.2%} (median), {short.max():.2%} (most)")


if __name__ == "__main__":
    main()
