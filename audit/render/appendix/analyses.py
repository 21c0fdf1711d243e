"""The body of the appendix: what was audited and what was measured, in reading order.

Nothing here depends on the actions, so that editing them redraws no chart.
"""

from audit.render.appendix import (
    ablation,
    alternatives,
    cohorts,
    error_rates,
    estimates,
    evidence,
    findings,
    funnel,
    inventory,
    job_relatedness,
    limits,
    ll144,
    pooling,
    pooling_interviews,
    pooling_model,
    pooling_power,
    population,
    rates,
    review,
    screener,
    simulation,
    strata,
    taxonomy,
    text,
    unknowns,
)
from audit.render.appendix.headline import headline
from audit.render.appendix.parts import Parts, gather
from audit.store.results import Results

TOPICS = (
    taxonomy,
    population,
    review,
    screener,
    job_relatedness,
    findings,
    rates,
    pooling_power,
    pooling,
    pooling_model,
    ablation,
    inventory,
    text,
    alternatives,
    funnel,
    evidence,
    strata,
    unknowns,
    error_rates,
    ll144,
    simulation,
    cohorts,
    pooling_interviews,
    limits,
)


def compose_analyses(results: Results) -> Parts:
    apart = {"headline": headline(results), "annexes": gather([estimates], results).sections}
    return gather(TOPICS, results).model_copy(update=apart)
