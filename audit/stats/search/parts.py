"""Whether a part of some people differs from the rest of them, or from what its labels predict."""

from collections.abc import Collection, Iterator
from typing import Final

import numpy as np

from audit.stats.search.allowance import Rival
from audit.stats.search.scan import Apart, Candidate, Scan
from audit.stats.search.tails import tail_z
from audit.stats.within.beyond import Beyond, beyond
from audit.stats.within.tables import tables_of

DIFFERS_Z: Final = 2.0
"""A label, place or date stays in a description if it stands out by this many standard errors."""

LABEL_DIFFERS_Z: Final = 3.0
"""Adding a label takes more: many could be added, and most leave nearly the same people."""


def widest(
    scan: Scan,
    candidate: Candidate,
    apart: Apart,
    taken: Collection[tuple[int, int, int]],
    trusting: bool,
) -> Candidate:
    """Drop what does not stand out, the least first. A question stays as it was asked.

    Args:
        scan: The rate that the candidate is about.
        candidate: A description that chance cannot explain.
        apart: The rows of other causes.
        taken: Their subjects, places and spans, to which it is not widened.
        trusting: Whether labels are taken to have no errors.
    """
    while candidate not in scan.declared:
        wholes = [whole for whole in _wholes(scan, candidate) if whole[:3] not in taken]
        zs = {whole: standing_out(scan, candidate, whole, apart) for whole in wholes}
        for whole in sorted((one for one in wholes if zs[one] < DIFFERS_Z), key=zs.__getitem__):
            scan.vouch(whole, candidate, trusting)
            if scan.alone(whole, trusting).is_clear:
                candidate = whole
                break
        else:
            break
    return candidate


def standing_out(scan: Scan, part: Candidate, whole: Candidate, apart: Apart) -> float:
    """Give the standard errors by which a part's gap is wider than that of the rest of a whole."""
    trials, (inside, outside) = scan.trials_for(whole, apart), scan.sides(whole)
    own, everyone = scan.sides(part)[0] & inside, inside | outside
    each = [
        tables_of(trials, side, everyone & ~side).emphasised()
        for side in (own, inside, inside & ~own)
    ]
    variance, all_variance, rest_variance = (tables.variance.sum() for tables in each)
    shared = (all_variance + variance - rest_variance) / 2
    if not variance * all_variance - shared**2 > 1e-9 * all_variance**2:
        return 0
    z = contrast(-each[0].excess.sum(), variance, -each[1].excess.sum(), all_variance, shared)
    design_effects = (each[0].total_variance + each[2].total_variance) / (variance + rest_variance)
    # That contrast supposes no gap at all, and so is timid beside a huge one. A part that competed
    # with the rest can be set against it directly, less a margin for being a second try.
    directly = tail_z(tables_of(trials, own, inside & ~own)) - 1
    return float(max(z / np.sqrt(design_effects), directly))


def contrast(
    shortfall: np.ndarray | float,
    variance: np.ndarray | float,
    all_shortfall: float,
    all_variance: float,
    covariance: np.ndarray | float,
) -> np.ndarray:
    """Give the standard deviations by which a part's shortfall exceeds its share of the whole."""
    share = covariance / all_variance
    return np.asarray((shortfall - share * all_shortfall) / np.sqrt(variance - share * covariance))


def beyond_its_labels(scan: Scan, candidate: Candidate) -> Beyond | None:
    """Set an intersection's ratio against what its labels, taken one at a time, would predict."""
    ledger, cell = scan.ledger, scan.subjects.cells[candidate.subject]
    if len(cell) < 2:
        return None
    levels = ledger.values(list(cell), ledger.cell)
    facts = [
        np.isin(levels[group], ledger.taxonomy.shown(group)[label])[ledger.cell]
        for group, label in cell.items()
    ]
    sides = scan.sides(candidate._replace(rival=Rival.EVERYONE_ELSE))
    return beyond(scan.trials_for(candidate), *sides, facts)


def _wholes(scan: Scan, candidate: Candidate) -> Iterator[Candidate]:
    """Give each description that has one label, unit or date fewer."""
    subjects, places = scan.subjects, scan.places
    cell, unit = subjects.cells[candidate.subject], places.units[candidate.place]
    for group in cell:
        subject = subjects.find({name: label for name, label in cell.items() if name != group})
        if subject >= 0:
            rivals = scan.rivals.get(candidate.rival)
            has_rival = rivals is not None and rivals[subjects.view[subject]] not in (-1, subject)
            rival = candidate.rival if has_rival else Rival.EVERYONE_ELSE
            yield candidate._replace(subject=subject, rival=rival)
    for column in unit:
        rest = {name: value for name, value in unit.items() if name != column}
        yield candidate._replace(place=places.find(rest))
    skipped, cut = places.ends(candidate.span)
    for span in {0, int(places.span(skipped, 0)), int(places.span(0, cut))} - {candidate.span}:
        yield candidate._replace(span=span)
