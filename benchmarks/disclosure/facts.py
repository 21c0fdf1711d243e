"""The facts about an audit that its public files must not prove."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

SMALLEST = 11
SIZE, COUNT, ALL_ALIKE = "a group of 1 to 10", "1 to 10 with an outcome", "one outcome for all"
RARE_LABEL, ADDED = "a rare label", "an added person's result"
OPPOSITE = {"selected": "rejected", "rejected": "selected"}


class Fact(NamedTuple):
    kind: str
    cell: dict
    stage: str
    outcome: str | None = None

    def rows(self, rows):
        flags = np.ones(len(rows), bool)
        for name, label in self.cell.items():
            flags &= rows[name].isin(label if name == "period" else [label]).to_numpy()
        return flags

    def value(self, rows):
        """Count the people that it is about."""
        outcomes = [self.outcome] if self.outcome else list(OPPOSITE)
        return rows.loc[self.rows(rows) & rows[self.stage].isin(outcomes), "person"].nunique()


def protected_facts(audit, spans=()):
    """Cover every view's cells at every stage: in all, at each site, among the qualified, and in
    each of `spans`, which are tuples of periods."""
    rows = audit.rows
    facts = [
        fact._replace(cell=fact.cell | {"period": span})
        for span in spans
        for fact in protected_facts(replace(audit, rows=rows[rows["period"].isin(span)]))
    ]
    within = [[], *([name] for name in ("site", "label", "recruiter") if name in rows)]
    for stage in audit.stages:
        decided = rows[rows[stage].isin(OPPOSITE)]
        for names in ([*view, *more] for view in audit.taxonomy.views for more in within):
            people = decided.groupby([*names, stage])["person"].nunique().unstack(fill_value=0)
            people = people.reindex(columns=list(OPPOSITE), fill_value=0)
            sizes = decided.groupby(names)["person"].nunique()
            for cell, size, counts in zip(
                people.index.to_frame().to_dict("records"), sizes, people.to_numpy(), strict=True
            ):
                if cell.get("label", "qualified") != "qualified":
                    continue
                facts += [Fact(SIZE, cell, stage)] * (size < SMALLEST)
                facts += [
                    Fact(COUNT if count else ALL_ALIKE, cell, stage, outcome)
                    for outcome, count in zip(OPPOSITE, counts, strict=True)
                    if count < SMALLEST
                ]
    rare = Fact(RARE_LABEL, {"race": "Own words A"}, audit.stages[0])
    holders = rows.loc[rare.rows(rows), "person"].nunique()
    return facts + [rare] * (0 < holders < SMALLEST and rare.value(rows) > 0)


def added_result(reissue):
    last = reissue.rows.iloc[-1]
    stage = reissue.stages[0]
    return Fact(ADDED, {"person": last["person"]}, stage, "selected")
