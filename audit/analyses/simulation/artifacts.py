"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

SIMULATION = Table(
    "simulation.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a policy under an imagined bias",
    columns={
        "hypothetical": "Always true: no figure here was observed.",
        "utility": "How true merit is imagined to be spread.",
        "bias factor": "How the bias falls on intersections, and what it multiplies merit by.",
        "policy": "`none`, or lower bounds for each `single_group`, or `intersectional` ones.",
        "utility_ratio standard_error": (
            "The true merit chosen, over that of an unbiased choice, and its error over the trials."
        ),
        "bounds": "The policy’s lower bounds on how many are chosen.",
        "pool chosen trials": "People simulated, people chosen, and how often it was repeated.",
        **meanings.STATUS,
    },
)

SIMULATION_POOL = Table(
    "simulation_pool.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="an intersection of the affected groups",
    columns={
        "intersection": "The groups in which its people are affected.",
        "applicants simulated": "Its size in the audit, and in the simulation.",
        "proportional_bound": "Its share of those chosen, rounded down.",
    },
    optional={
        "product_power intersection_power": (
            "The power of the factor that it bears under each kind of bias."
        ),
    },
)

SIMULATION_GROUPS = Table(
    "simulation_groups.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a label that the imagined bias works against",
    columns={
        "group label": "The group, and the label in it.",
    },
)
