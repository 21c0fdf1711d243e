"""The findings as an artifact and as a table."""

from collections.abc import Sequence

import pandas as pd

from audit.analyses.findings.artifacts import (
    BETWEEN_STRATA,
    LISTED_FINDINGS,
    QUESTIONS,
    Answer,
    Disparity,
    Findings,
    finding_id,
)
from audit.cells import Taxonomy, cell_name, view_groups
from audit.stats.rate_rows import records
from audit.stats.search.engine import Search
from audit.stats.search.results import Comparison, Description


def list_findings(search: Search) -> Findings:
    tested = search.cells.reindex(columns=["verdict", "p_adjusted"]).dropna(subset="p_adjusted")
    return Findings(
        findings=search.with_answers(),
        between_strata=search.between_strata,
        label_doubts=search.label_doubts,
        answers=search.answers,
        comparisons=len(tested),
        verdicts=tested["verdict"].value_counts().to_dict(),
        candidates=search.candidates,
        cut_short=search.cut_short,
    )


def with_basis(cells: pd.DataFrame, found: Findings) -> pd.DataFrame:
    """Say what each finding's row rests on, and mark the gaps that only the totals show."""
    own = cells.reindex(columns=["finding_id"]).astype("str")["finding_id"]
    ids = pd.Series(
        [
            finding_id(row["stage"], row["metric"], {g: row[g] for g in view_groups(row["view"])})
            for row in records(cells.select_dtypes("str"))
        ],
        cells.index,
        "str",
    )
    between = ids.isin([gap.id for gap in found.between_strata]) & own.isna()
    has_strata = any(finding.within_strata for finding in found.findings)
    basis = own.mask(own.notna(), "within strata" if has_strata else "totals")
    return cells.assign(
        basis=basis.mask(between, BETWEEN_STRATA), finding_id=own.mask(between, ids)
    )


def findings_table(findings: Sequence[Disparity], taxonomy: Taxonomy) -> pd.DataFrame:
    rows = [
        _row(found, found)
        | {"metrics": " ".join(found.metrics), "stages": "; ".join(found.stages)}
        | {"alternatives": "; ".join(map(_named, found.alternatives))}
        | {"concentrated_in": "; ".join(dict.fromkeys(one.column for one in found.concentrated))}
        | {"share_exposed": next((one.exposed for one in found.concentrated), None)}
        for found in findings
    ]
    first, named = LISTED_FINDINGS.fixed_names[:2], [*taxonomy.groups, *taxonomy.unit_names]
    table = pd.DataFrame(rows, columns=[*first, *named, *LISTED_FINDINGS.fixed_names[2:]])
    shares = [name for name in table if name.startswith(("beyond_parts", "share_exposed"))]
    return table.astype(
        dict.fromkeys([*named, "since", "until"], "str") | dict.fromkeys(shares, float)
    )


def questions_table(answers: Sequence[Answer], taxonomy: Taxonomy) -> pd.DataFrame:
    rows = [
        dict(one) | _row(one.asked, one.figures) | {"question": one.question + 1} for one in answers
    ]
    first, named = QUESTIONS.fixed_names[:2], [*taxonomy.groups, *taxonomy.unit_names]
    table = pd.DataFrame(rows, columns=[*first, *named, *QUESTIONS.fixed_names[2:]])
    counts = [name for name in table if name.endswith(("ator", "people"))]
    texts = dict.fromkeys([*named, "metric", "finding"], "str")
    return table.astype(texts | dict.fromkeys(counts, "Int64") | {"detectable_ratio": float})


def _row(about: Description, rate: Comparison | None) -> dict[str, object]:
    against = cell_name((about.compared_cell or {"": "everyone else"}).values())
    row = dict(about) | about.cell | about.unit | {"compared_with": against}
    if rate:
        row |= dict(rate) | dict(rate.observed)
        row |= {f"compared_{name}": value for name, value in rate.compared}
    return row


def _named(other: Description) -> str:
    dates = [f"{word} {day}" for word, day in other if word in ("since", "until") and day]
    return cell_name([*other.cell.values(), *other.unit.values(), *dates])
