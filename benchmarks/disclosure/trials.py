"""What one audit's brief hides, and what it tells."""

from collections import Counter
from itertools import product

import numpy as np

from audit.cells import is_unknown, view_groups
from audit.stats.four_fifths import estimate_is_below
from audit.stats.reference import can_be_reference
from benchmarks.disclosure.audits import HALVED, with_one_more
from benchmarks.disclosure.facts import Fact, added_result, protected_facts
from benchmarks.disclosure.twins import MOST_TRIES, find_twin

_RATIOS = {"half": 0.5, "four-fifths": 0.8}


def hidden(audit, random, facts=1, most_tries=MOST_TRIES):
    """Seek twins for some facts, and for one audit in four for a person added in a re-issue."""
    pairs = [(audit, fact) for fact in sampled_facts(audit, random, facts)]
    if random.random() < 0.25:
        reissue = with_one_more(audit, random)
        pairs.append((reissue, added_result(reissue)))
    return [(fact, *find_twin(one, fact, random, most_tries)) for one, fact in pairs]


def sampled_facts(audit, random, facts=1):
    """Most facts are about cells that the brief never mentions. So half are drawn from those about
    a cell that it does, that of a finding if there is one, and the rest evenly by kind."""
    every, release = protected_facts(audit), audit.release
    rows = [row.cell for table in release.tables for row in table.rows]
    found = [finding.cell | finding.units for finding in release.findings]

    def about(cells):
        return [f for f in every if {k: v for k, v in f.cell.items() if k != "label"} in cells]

    kinds = sorted({fact.kind for fact in every})
    for _ in range(facts if every else 0):
        kind = kinds[random.integers(len(kinds))]
        pool = (about(found) or about(rows)) if random.random() < 0.5 else []
        pool = pool or [fact for fact in every if fact.kind == kind]
        yield pool[random.integers(len(pool))]


def told(audit):
    """Set the release beside the exact results. Each key that starts with "wrong" is a fault."""
    tally = _findings_told(audit) + _rows_told(audit) + _verdicts_told(audit)
    if audit.is_halved and Fact("", HALVED, "screen").value(audit.rows):
        rows = audit.release.rows("screen", "selection")
        verdicts = [row.verdict for row in rows if HALVED.items() <= row.cell.items()]
        tally.update({"halved": 1, "wrongly cleared": "no_large_gap" in verdicts})
    return tally


def _findings_told(audit):
    release, tally = audit.release, Counter()
    check = audit.check
    near = {
        one.id: release.findings[one.told_within - 1] for one in check.untold if one.told_within
    }
    for found in audit.findings:
        if found.people >= 30:
            tally.update(findings=1, same=found.id in check.told, near=found.id in near)
            public = near.get(found.id)
            is_first = found.id in check.told or bool(public and public.cell == found.cell)
            tally["named first"] += is_first
            tally["named"] += is_first or bool(public and found.cell in public.alternatives)
        if found.id in check.told:
            measure = release.findings[check.told[found.id] - 1].measures[0]
            same_rivals = release.findings[check.told[found.id] - 1].against == found.compared_cell
            for exact in (
                e for e in found.evidence if (e.stage, e.metric) == (found.stage, measure.metric)
            ):
                tally["wrong figures"] += not _is_in(exact.observed.rate, measure.rate.percent)
                if same_rivals:
                    tally["wrong ratios"] += exact.ratio >= _RATIOS.get(measure.ratio, np.inf)
    tally.update(public_findings=len(release.findings), only_public=len(check.only_public))
    return tally


def _rows_told(audit):
    release, tally, under = audit.release, Counter(), []
    for stage, metric, cell, rate, people, is_below in _exact_rates(audit):
        row = release.row(stage, metric, cell)
        if row:
            size = row.rate.people
            is_true = _is_in(rate, row.rate.percent) and size.at_least <= people < size.under
            tally.update({"rows": 1, "wrong figures": not is_true})
            if is_below is not None and row.side:
                tally[row.side] += 1
                tally[f"{row.side} contradicted"] += is_below == (row.side == "not_under")
        if is_below and people >= 30 and not any(map(is_unknown, cell.values())):
            under.append(row and row.side)
    if under:
        # Each audit counts once, however many such groups it has.
        surely, probably = (under.count(side) / len(under) for side in ("under", "probably_under"))
        tally.update(below=1, surely=surely, probably=probably)
    return tally


def _verdicts_told(audit):
    tally = Counter()
    for exact in audit.search.cells.to_dict("records"):
        cell = {group: exact[group] for group in view_groups(exact["view"])}
        if row := audit.release.row(exact["stage"], exact["metric"], cell):
            tally.update([row.verdict, f"{row.verdict} for {exact['verdict']}"])
    return tally


def _exact_rates(audit):
    """Work out each rate from the records, and not from the counts behind the release."""
    for stage in audit.stages:
        rows = audit.rows[audit.rows[stage].isin(["selected", "rejected"])]
        passed = rows[stage] == "selected"
        measures = {"selection": rows.assign(event=passed, size=1)}
        if "label" in rows and stage == audit.stages[0]:
            weight = np.where(passed, 1, audit.rejected_weight)
            weighed = rows.assign(event=weight * ~passed, size=weight)
            measures["false_negative"] = weighed[rows["label"] == "qualified"]
        for (metric, part), view in product(measures.items(), audit.taxonomy.views):
            by_cell = part.groupby(list(view))
            size, people = by_cell["size"].sum(), by_cell["person"].nunique()
            rate, cells = by_cell["event"].sum() / size, size.index.to_frame().to_dict("records")
            known = [not any(map(is_unknown, cell.values())) for cell in cells]
            top = rate[can_be_reference(size, known, any_size=False)].max()
            is_ranked = metric == "selection" and top > 0
            for cell, *figures in zip(cells, rate, people, strict=True):
                below = bool(estimate_is_below(figures[0] / top)) if is_ranked else None
                yield stage, metric, cell, *figures, below


def _is_in(rate, band):
    return band.at_least - 1e-6 <= 100 * rate <= band.under + 1e-6
