"""A what-if about selection policy under bias. Nothing in it is an observation."""

from typing import Final

from audit.analyses.simulation.artifacts import SIMULATION, SIMULATION_GROUPS, SIMULATION_POOL
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, NotMeasured, Paragraph, Section, Table
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_TITLE: Final = "Hypothetical selection policies"
_POLICIES: Final = {
    "none": "No bounds",
    "single_group": "Best single-group bounds",
    "intersectional": "Intersectional bounds",
}
_UTILITIES: Final = {"uniform": "Uniform", "normal": "Normal", "power_law": "Power law"}
_BIASES: Final = {"product": "Product", "intersection": "Per intersection"}
_ROWS: Final = 6
_NAMED: Final = 5
_CAUTION: Final = Callout(
    "The bias here is imagined, not measured, and no applicant is scored or listed. This is not a "
    "remedy: United States law forbids different cutoffs by race or sex (42 U.S.C. 2000e-2(l)).",
    lead="Hypothetical.",
    tone="caution",
)


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(SIMULATION):
        return [NotMeasured(_TITLE, "The simulator was not asked for. Add a simulation section.")]
    table = results.table(SIMULATION)
    if table["utility_ratio"].isna().all():
        return [NotMeasured(_TITLE, f"There is nothing to simulate: {table['status'].iloc[0]}.")]
    rows = [
        records(policies, 1)[0] | policies.set_index("policy")["utility_ratio"].to_dict()
        for _, policies in table.groupby(["utility", "bias", "factor"], sort=False)
    ]
    outcome = Paragraph(f"{_setting(results, rows[0])} {_result(rows)}")
    return [Section(_TITLE, [_CAUTION, outcome, _table(rows, table["standard_error"].max())])]


def method(results: Results) -> list[Block]:
    if not results.has(SIMULATION):
        return []
    text = (
        "The model is Mehrotra, Pradelski and Vishnoi’s. Merit is drawn alike for everyone, but "
        "the chooser sees it multiplied by a factor: once for each affected group (product bias), "
        "or for whole intersections. Bounds are least numbers to choose. Those on single groups "
        "are tuned with knowledge of the bias, which no employer has. Those on intersections are "
        "proportional, and need none."
    )
    return [Paragraph(text, lead="Hypothetical policies.")]


def _ratio(value: float) -> str:
    return f.number(value, 3)


def _result(rows: list[Record]) -> str:
    lowest = {policy: _ratio(min(row[policy] for row in rows)) for policy in _POLICIES}
    return (
        "The utility ratio is the true merit of those chosen, over that of an unbiased choice. "
        f"Across {f.plural(len(rows), 'scenario')} it falls as low as {lowest['none']} with no "
        f"bounds, {lowest['single_group']} with the best bounds on single groups, and "
        f"{lowest['intersectional']} with bounds on intersections."
    )


def _setting(results: Results, row: Record) -> str:
    pool, affected = results.table(SIMULATION_POOL), results.table(SIMULATION_GROUPS)
    groups = []
    for group, labels in affected.groupby("group", sort=False)["label"]:
        more = [f.plural(len(labels) - _NAMED, "more label")] if len(labels) > _NAMED else []
        groups.append(f"{f.group_words(group)} ({f.listing([*labels[:_NAMED], *more], 'or')})")
    audited = pool["applicants"].sum()
    scaled = f", scaled down from {f.count(audited)}" if audited != row["pool"] else ""
    return (
        f"As at {f.stage_words(results.config.simulated_stage)}, {f.count(row['chosen'])} of "
        f"{f.plural(row['pool'], 'applicant')} are chosen{scaled}, with a bias by "
        f"{f.listing(groups)}."
    )


def _table(rows: list[Record], error: float) -> Table:
    shown = sorted(rows, key=lambda row: row["none"])[:_ROWS]
    return Table(
        "Hypothetical utility ratios",
        ["Utilities", "Bias", "Factor", *_POLICIES.values()],
        [
            [
                *(_UTILITIES[row["utility"]], _BIASES[row["bias"]], f"{row['factor']:g}"),
                *(_ratio(row[policy]) for policy in _POLICIES),
            ]
            for row in shown
        ],
        label_columns=3,
        note=f"Each is the mean of {f.count(rows[0]['trials'])} simulated pools, with a standard "
        f"error of at most {f.number(error + 0.00005, 4)}. "
        + shown_of(len(shown), len(rows), "scenarios with most to lose", "simulation.csv"),
    )
