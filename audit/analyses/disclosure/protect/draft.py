"""The one crossing into public: from the counts to a release."""

from dataclasses import dataclass

import pandas as pd

from audit.analyses.disclosure.protect.accountability import Accounting
from audit.analyses.disclosure.protect.carrying import carried_over
from audit.analyses.disclosure.protect.coverage import public_coverage
from audit.analyses.disclosure.protect.findings import is_near, public_findings
from audit.analyses.disclosure.protect.questions import public_answers
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.protect.searching import protected_search
from audit.analyses.disclosure.protect.tables import public_tables, tabulated_views
from audit.analyses.disclosure.release import PublicCoverage, Release, with_phrases
from audit.analyses.disclosure.sources import Sources
from audit.cells import view_groups
from audit.stats.search.results import Disparity
from audit.stats.within.ledger import Ledger


@dataclass(frozen=True)
class Draft:
    release: Release
    told: list[Disparity]
    """What is behind each of its findings. This is restricted."""


class Drafting:
    def __init__(self, sources: Sources) -> None:
        self._today = sources
        self.sources = sources = carried_over(sources)
        self.protected = PublicCounts(
            sources.counts, sources.taxonomy, sources.smallest, sources.repeats
        )

    def draft(self) -> Draft:
        sources, protected, taxonomy = self.sources, self.protected, self.sources.taxonomy
        search, table = protected_search(protected, sources.breakdown)
        views = tabulated_views(protected)
        # Setting small cells aside can make a finding. It goes, and so do the verdicts it explains.
        searched = search.with_answers()
        found = list(filter(self._is_founded, searched))
        judged = search.cells
        if len(found) < len(searched):
            is_founded = judged["explained_by"].isin([finding.id for finding in found])
            judged = judged[is_founded | (judged["verdict"] != "behind")]
        judged = self._without_false_comfort(judged)
        protected = protected.with_verdicts(judged)
        told = list(public_findings(sources, protected, found))
        behind = [self._answering(finding) for finding, _ in told]
        plan = sources.actions and Accounting(
            sources, protected, Ledger(table, taxonomy, protected.repeats()), behind
        ).public(sources.actions)
        tables = list(public_tables(sources, protected, views))
        release = Release(
            about=sources.about,
            smallest=sources.smallest,
            counts_people=sources.counts_people,
            groups=list(taxonomy.groups),
            overlapping=list(taxonomy.members),
            stages=protected.stages,
            stage=sources.labelled_stage or protected.stages[0],
            coverage=public_coverage(sources, protected),
            left_out=sources.left_out,
            labels=sources.labels,
            is_reissue=bool(sources.earlier),
            findings=[public for _, public in told],
            answers=list(public_answers(sources, protected, search.answers, behind, tables)),
            questions=len(self._today.taxonomy.questions),
            tables=tables,
            untabulated=[list(view) for view in taxonomy.views if view not in views],
            accountability=plan,
            ll144=sources.ll144,
        )
        return Draft(with_phrases(release, taxonomy.called), behind)

    def statutory_only(self) -> Draft:
        """With no brief, the release holds the Local Law 144 summary and nothing of the audit."""
        sources = self.sources
        assert sources.ll144
        release = Release(
            about=sources.about.model_copy(update={"career_gap": None}),
            smallest=sources.smallest,
            stage=sources.ll144.stage,
            coverage=PublicCoverage(),
            ll144=sources.ll144,
            **{"groups": [], "stages": [], "findings": [], "tables": []},
            **{"labels": None, "accountability": None},
        )
        return Draft(release, [])

    def _without_false_comfort(self, judged: pd.DataFrame) -> pd.DataFrame:
        """A finding whose total is near parity can be lost with what is set aside, and that total
        would then clear its group. One in a single place leaves the verdict on the whole alone."""
        for exact in self._today.exact_findings:
            if exact.concentrated or not exact.is_local:
                labels = judged.reindex(columns=list(exact.cell))
                is_theirs = (labels == pd.Series(exact.cell)).all(axis=1)
                if not exact.concentrated:
                    is_theirs &= judged["view"].map(view_groups).map(len) == len(exact.cell)
                    is_theirs &= judged["metric"] == exact.metric
                is_theirs &= judged["stage"].isin(exact.stages)
                judged = judged[~is_theirs | (judged["verdict"] != "no_large_gap")]
        return judged

    def _is_founded(self, found: Disparity) -> bool:
        """The exact counts must bear it out: the carried ones, or it could turn on one person,
        and today's as well where many changes are held back."""
        sides = found.sides(self.sources.counts, self.sources.taxonomy)
        flows = self.protected.held_back(found.stage, found.metric)
        is_stale = any(self.protected.are_many(*(flows @ side)) for side in sides)
        audits = [self.sources, *[self._today] * is_stale]
        return all(any(is_near(exact, found) for exact in audit.exact_findings) for audit in audits)

    def _answering(self, found: Disparity) -> Disparity:
        """An action lists the audit's ids, which need not be those of the protected search."""
        same = (exact for exact in self.sources.exact_findings if exact.id == found.id)
        ids = [name for exact in same for name in exact.answers_to]
        return found.model_copy(update={"answers_to": [*found.answers_to, *ids]})
