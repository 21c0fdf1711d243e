"""The search as a pure function of the counts. Nothing is worked out until it is asked for."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, view_groups
from audit.stats.counts import Counted
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.rate_rows import records
from audit.stats.search.allowance import (
    FALSE_ALARM_RATE,
    FOR_CONCENTRATION,
    FOR_QUESTIONS,
    share_out,
)
from audit.stats.search.causes import MOST_CAUSES, Cause, Chooser
from audit.stats.search.concentration import Concentrations
from audit.stats.search.figures import describe
from audit.stats.search.limits import refuse_if_too_large
from audit.stats.search.places import Places
from audit.stats.search.questions import answer, declare, detectable_ratios
from audit.stats.search.results import Answer, Disparity, TotalsGap, finding_id
from audit.stats.search.scan import Scan
from audit.stats.search.verdicts import judge_cells
from audit.stats.within.divisions import divisions_of
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import tables_of

_MOST_ASIDE: Final = 6
"""Of gaps in the totals, and of doubts about labels."""


class Search:
    """Find who was behind, and give every cell a verdict.

    Args:
        counts: The table of counts.
        taxonomy: Its groups, units, periods and questions.
        fewest: A candidate with fewer people on a side keeps its share, and is never found.
        repeats: The table of repeat applications, which `Ledger` explains.
        breakdown: The counts by each value of the breakdown columns.
    """

    def __init__(
        self,
        counts: pd.DataFrame,
        taxonomy: Taxonomy,
        fewest: int = 0,
        repeats: pd.DataFrame | None = None,
        breakdown: Counted | None = None,
    ) -> None:
        refuse_if_too_large(counts, taxonomy)
        self._ledger, self._fewest = Ledger(counts, taxonomy, repeats), fewest
        self._subjects = Subjects(self._ledger, taxonomy.views)
        self._scans = self._scan(self._ledger, local=True)
        self._asked = declare(taxonomy.questions, self._scans)
        self._divisions = list(divisions_of(self._ledger, breakdown))
        _share_out(self._scans, 1 - FOR_CONCENTRATION * bool(self._divisions))

    @property
    def candidates(self) -> int:
        """How many combinations of rate, cell, place, span and rival were examined."""
        return sum(scan.size for scan in self._scans)

    @property
    def cut_short(self) -> bool:
        """Whether there may be more causes than are told. Their cells are still `behind`."""
        return len(self._searched) >= MOST_CAUSES

    @cached_property
    def findings(self) -> list[Disparity]:
        """One a cause, large gaps first. `answers_to` is left to `with_answers`."""
        return describe(self._causes, self._scans, False, self._concentrations.found)

    @cached_property
    def label_doubts(self) -> list[Disparity]:
        """False-negative gaps that would be findings too, if the reviewers never erred."""
        scans = [scan for scan in self._scans if len(scan.trials) > 1]
        causes = Chooser(scans, _MOST_ASIDE, trusting=True).choose(self._causes)
        return describe(causes, scans, trusting=True)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each rate of each cell that holds anyone, with its figures and verdict."""
        parts = [
            judge_cells(scan, totals, self.findings, self._concentrations.suspected)
            for scan, totals in zip(self._scans, self._totals, strict=True)
        ]
        keys = ["stage", "metric", "view", *self._ledger.taxonomy.groups]
        if not parts:
            return pd.DataFrame(columns=[*keys, "verdict", "explained_by"], dtype="str")
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def answers(self) -> list[Answer]:
        """What each declared question shows, at each stage that it was asked of."""
        return [one for asked in self._asked for one in answer(asked, self.findings, self.cells)]

    @property
    def detectable(self) -> list[dict[str, float | None]]:
        """What each declared question could show at each stage, without its answer."""
        return [detectable_ratios(asked) for asked in self._asked]

    @cached_property
    def between_strata(self) -> list[TotalsGap]:
        """Gaps that the totals show, or whole strata, and that no finding accounts for."""
        ledger, through = self._ledger, []
        if ledger.inside_strata:
            strata = _share_out(self._scan(ledger.with_jobs_of(["stratum", "period"])))
            through = [
                gap.model_copy(update={"through": self._carriers(gap), "explained": False})
                for gap in self._aside(strata)
            ]
        told = {(gap.stage, *gap.cell.items()) for gap in through}
        totals = [] if self._totals is self._scans else self._aside(self._totals)
        return through + [gap for gap in totals if (gap.stage, *gap.cell.items()) not in told]

    def with_answers(self) -> list[Disparity]:
        """Give the findings, each with the id of every rate that it explains."""
        ids: dict[str, list[str]] = {}
        for row in records(self.cells.dropna(subset="explained_by")):
            cell = {group: row[group] for group in view_groups(row["view"])}
            ids.setdefault(row["explained_by"], []).append(
                finding_id(row["stage"], row["metric"], cell)
            )

        def answers(found: Disparity) -> list[str]:
            rates = [r for r in found.evidence if r.supported or r.stage == found.stage]
            own = [
                finding_id(rate.stage, rate.metric, one.cell, unit)
                for one in (found, *found.alternatives)
                for rate in rates
                for unit in (one.unit, {})
            ]
            others = {other.id for other in self.findings} - {found.id}
            every = dict.fromkeys([found.id, *own, *ids.get(found.id, [])])
            return [name for name in every if name not in others]

        return [found.model_copy(update={"answers_to": answers(found)}) for found in self.findings]

    @cached_property
    def _searched(self) -> list[Cause]:
        return Chooser(self._scans).choose()

    @cached_property
    def _concentrations(self) -> Concentrations:
        return Concentrations(self._scans, self._divisions, self._searched)

    @cached_property
    def _causes(self) -> list[Cause]:
        told = self._concentrations
        return [one for one in self._searched if one not in told.absorbed] + told.causes

    @cached_property
    def _totals(self) -> Sequence[Scan]:
        """The same scans, with everyone at a stage competing with everyone else."""
        ledger = self._ledger
        return _share_out(self._scan(ledger.without_jobs())) if ledger.job.any() else self._scans

    def _aside(self, scans: Sequence[Scan]) -> list[TotalsGap]:
        gaps = describe(Chooser(scans, _MOST_ASIDE).choose(self._causes), scans, trusting=False)
        # A gap that is as clear within jobs is told there, by the finding that explains it.
        return [
            self._beside_jobs(g) for g in gaps if not self._row(g)["p_adjusted"] <= FALSE_ALARM_RATE
        ]

    def _row(self, gap: Disparity) -> pd.Series:
        rows = self.cells[(self.cells["stage"] == gap.stage) & (self.cells["metric"] == gap.metric)]
        return rows.iloc[self._subjects.find(gap.cell)]

    def _beside_jobs(self, gap: Disparity) -> TotalsGap:
        within = self._gaps(gap, self._ledger)
        figures = np.nan_to_num([within.ratio, *within.interval])[:, 0]
        names = ("within_ratio", "within_ratio_low", "within_ratio_high")
        return TotalsGap(
            **dict(gap),
            **({} if np.isnan(within.ratio[0]) else dict(zip(names, figures, strict=True))),
            explained=self._row(gap)["verdict"] == "no_large_gap" and figures[1] > FOUR_FIFTHS,
        )

    def _carriers(self, gap: TotalsGap) -> list[str]:
        """Name the columns that each take at least a third of what they all take from a gap."""
        ledger, least = self._ledger, gap.ratio + ((gap.within_ratio or 1) - gap.ratio) / 3
        return [
            name
            for name in ledger.inside_strata
            if not self._gaps(gap, ledger.with_jobs_of(["stratum", "period", name])).ratio[0]
            < least
        ] or ledger.inside_strata

    def _gaps(self, gap: Disparity, ledger: Ledger) -> Gaps:
        sides = gap.sides(ledger.counts, ledger.taxonomy)
        return Gaps(tables_of(ledger.trials(gap.stage, gap.metric), *sides))

    def _scan(self, ledger: Ledger, local: bool = False) -> list[Scan]:
        places = Places(ledger, local)
        return [
            Scan(ledger, self._subjects, places, *measure, self._fewest)
            for measure in ledger.measures()
        ]


def _share_out(scans: list[Scan], whole: float = 1) -> list[Scan]:
    left = whole - FOR_QUESTIONS * any(scan.declared for scan in scans)
    shares = share_out({kind: reach for scan in scans for kind, reach in scan.reach.items()}, left)
    for scan in scans:
        scan.allow(shares)
    return scans
