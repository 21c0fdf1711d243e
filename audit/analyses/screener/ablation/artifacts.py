"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone


def _of_a_rate(prefix: str, rate: str) -> dict[str, str]:
    described = {
        "denominator": f"Those whom the {rate} is a share of.",
        "before_numerator before before_low before_high": "Its count, rate and interval on record.",
        "after_numerator after after_low after_high": "The same in the scenario.",
        "change change_low change_high": "After less before, with a paired 95% interval.",
        "compared_with": "The reference, or everyone else if that is absent or sparse.",
        "gap_before gap_before_low gap_before_high": f"The {rate} less theirs in the same jobs.",
        "gap_after gap_after_low gap_after_high": "The same in the scenario.",
        "ratio_before ratio_after": "The rate of passing over theirs, in the same jobs.",
        "gap_change_low gap_change_high": "The interval of the change in the gap.",
        "effect": "What the scenario does to the gap, such as `narrows` or `persists`.",
    }
    return {
        " ".join(f"{prefix}_{name}" for name in names.split()): meaning
        for names, meaning in described.items()
    }


RESCORED = Table("rescored.parquet", Zone.RECORDS, open_columns="each scenario")

CHANGED_RECORDS = Table(
    "changed_records.parquet",
    Zone.RECORDS,
    delivered=True,
    row="a decision that a scenario reverses",
    columns={
        **meanings.APPLICATION,
        **meanings.SCENARIO,
        "before after": "The decision as recorded, and in the scenario.",
    },
)

ABLATION = Table(
    "ablation.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell in a scenario",
    columns={
        **meanings.SCENARIO,
        **meanings.VIEW,
        "applicants": "Applications with a decision.",
        "changed newly_selected newly_rejected": (
            "Decisions that the scenario reverses: in all, and each way."
        ),
        **_of_a_rate("selection", "selection rate"),
        "impact_ratio_before impact_ratio_after": (
            "The selection rate over the highest, with all jobs together."
        ),
        **meanings.SPARSE,
        **meanings.STATUS,
        "withheld": "Whether the model is too unlike the record for a conclusion.",
    },
    optional={
        "qualified_newly_selected qualified_newly_rejected": (
            "Reversed decisions among the qualified."
        ),
        **_of_a_rate("fnr", "false-negative rate"),
        "fnr_weighted": "Whether that rate is weighted for the sampling of labels.",
    },
)

SCREENER_AGREEMENT = Table(
    "screener_agreement.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell",
    columns={
        **meanings.VIEW,
        "applicants agreed": "Decisions tried, and those that the model reproduces.",
        "model_selects_rejected model_rejects_selected": "Those that it does not, each way.",
        "agreement low high": "The share reproduced, with its 95% interval.",
        "poor": "Whether that is under `min_agreement`.",
        "recorded_gap": "The cell’s selection rate less that of others in the same jobs.",
        "unexplained unexplained_low unexplained_high": (
            "The part of that gap that the features do not predict, with its interval."
        ),
        "is_unexplained": "Whether that part is clear.",
        "mistakable": (
            "The most of the gap that a missing input could have passed off as the features’ work."
        ),
        **meanings.STATUS,
    },
)
