"""Which applications were audited, and how complete they are."""

from typing import Final

from audit.analyses.disclosure.protect.bands import percent_band, rate_band, total_band
from audit.analyses.disclosure.protect.counts import UNDECIDED, ProtectedCounts
from audit.analyses.disclosure.release import Percent, PublicCoverage
from audit.analyses.disclosure.sources import Sources
from audit.stats.counts import applications_in

MANY: Final = 0.1
"""The share of undecided applications, or of unknown answers, that readers are warned of."""


def public_coverage(sources: Sources, protected: ProtectedCounts) -> PublicCoverage:
    counts, first, smallest = sources.counts, protected.stages[0], protected.smallest
    people = int(protected.sizes(first)[0])
    applications = applications_in(counts)
    undecided: dict[str, Percent] = {}
    for stage in protected.stages:
        waiting = protected.ranges(stage, UNDECIDED).at(0)
        if waiting.low >= MANY and waiting.low * waiting.people >= smallest:
            undecided[stage] = rate_band(waiting, smallest).percent
    unknown: dict[str, Percent] = {}
    for group in sources.taxonomy.groups:
        rows = ~protected.holding({group: ""}, known=True)
        share = applications[rows].sum() / max(applications.sum(), 1)
        if share >= MANY and protected.sizes(first, rows) >= smallest:
            unknown[group] = percent_band(share, share, people, smallest)
    units = {
        name: [
            value
            for value in values
            if sources.is_listed(name, value)
            and protected.sizes(first, protected.holding({name: value})) >= smallest
        ]
        for name, values in sources.scope.units.items()
    }
    units = {name: values for name, values in units.items() if values}
    is_enough = people >= smallest
    return PublicCoverage(
        applications=total_band(int(applications.sum()), smallest) if is_enough else None,
        first=sources.scope.first if is_enough else None,
        last=sources.scope.last if is_enough else None,
        within_jobs=sources.scope.within_jobs,
        **{"units": units, "undecided": undecided, "unknown": unknown},
    )
