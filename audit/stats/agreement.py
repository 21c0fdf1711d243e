"""How far two sets of yes-or-no judgements agree."""

from audit.stats.proportions import divide


def cohens_kappa(agreed: float, first_yes: float, second_yes: float) -> float:
    """Give Cohen's kappa, which is NaN where chance alone would agree on every case.

    Args:
        agreed: The share of cases on which the two agree.
        first_yes: The share to which the first said yes.
        second_yes: The share to which the second did.
    """
    by_chance = first_yes * (1 - second_yes) + second_yes * (1 - first_yes)
    return 1 - float(divide(1 - agreed, by_chance))
