"""Gather what the records say of one finding's cause and cost."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.analyses.drivers.artifacts import Adjusted, Driver, Explanation
from audit.analyses.drivers.breakdown import split_by_column
from audit.analyses.drivers.competitors import Applications, Competitors
from audit.analyses.drivers.reasons import split_by_reason
from audit.analyses.findings.artifacts import Disparity
from audit.stats.within.ledger import Ledger
from audit.stats.within.targets import gaps_between


@dataclass(frozen=True)
class Explainer:
    """The tables hold the same records as `applications`, and may have no columns."""

    applications: Applications
    ledger: Ledger
    reasons: pd.DataFrame
    controls: pd.DataFrame
    breakdown: pd.DataFrame
    scores: pd.DataFrame
    decided_by_score: tuple[str, ...] = ()
    """The stages at which a score settles every result."""

    def explain(self, finding: Disparity) -> Explanation:
        sides = self.applications.competitors(finding)
        drivers: list[Driver] = []
        adjusted = score_share = None
        if len(sides):
            outcomes = self.applications.outcomes
            got_through = (outcomes.iloc[:, -1] == "selected").to_numpy()
            drivers += split_by_reason(sides, self.reasons, got_through, self._counted(finding))
            if self.controls.shape[1]:
                adjusted, factors = self._adjusted(finding, sides)
                drivers += factors
            drivers += split_by_column(sides, self.breakdown)
            score_share = self._score_share(finding, sides)
        return Explanation(
            drivers=drivers,
            adjusted=adjusted,
            score_share=score_share,
            went_on=self._went_on(finding, sides),
        )

    def rejected(self, finding: Disparity) -> pd.DataFrame:
        """List the applications of a finding's people that were rejected at its stages."""
        records = self.applications
        outcomes = records.outcomes[records.stages_of(finding)] == "rejected"
        rows = records.sides(finding)[0] & outcomes.any(axis=1).to_numpy()
        listed = records.people.loc[rows, ["id", "stratum", "people"]]
        reason = self.reasons.iloc[rows, 0] if self.reasons.shape[1] else None
        stage = outcomes.columns[outcomes[rows].to_numpy().argmax(axis=1)]
        there = None
        for column, values in finding.worst.items():
            table = self.breakdown if column in self.breakdown else records.people
            there = table[column].isin(values).to_numpy()[rows]
        more = {"finding": finding.id, "stage": stage, "reason": reason, "where_clearest": there}
        return listed.assign(**more).sort_values("id")

    def _counted(self, finding: Disparity) -> np.ndarray:
        """Give the number of the finding's rejections that each record is."""
        records = self.applications
        rejected = records.outcomes[records.stages_of(finding)].eq("rejected").any(axis=1)
        if finding.metric == "false_negative" and records.labels is not None:
            rejected &= records.labels["label"] == "qualified"
        return np.asarray(records.people["people"] * (rejected & records.sides(finding)[0]), float)

    def _adjusted(self, finding: Disparity, sides: Competitors) -> tuple[Adjusted, list[Driver]]:
        # scikit-learn takes a second to import, and most audits have no controls.
        from audit.analyses.drivers.adjustment import adjust

        factors = {str(name): values.iloc[sides.row] for name, values in self.controls.items()}
        adjusted, drivers = adjust(sides, factors)
        rows = finding.sides(self.ledger.counts, self.ledger.taxonomy)
        gaps = gaps_between(self.ledger, *rows, finding.stage, finding.metric)
        if adjusted.high and gaps:
            # It shares the luck of the ratio that the search picked.
            luck = max(finding.ratio_high / gaps.interval[1][0], 1)
            adjusted = adjusted.model_copy(update={"high": float(adjusted.high * luck)})
        return adjusted, drivers

    def _score_share(self, finding: Disparity, sides: Competitors) -> float | None:
        stages, names = self.applications.stages_of(finding), self.applications.outcomes.columns
        if finding.metric == "advancement" or not (scored := set(stages) & set(self.scores)):
            return None
        if set(stages) <= set(self.decided_by_score):
            return 1
        from audit.analyses.drivers.adjustment import adjust

        score = np.full(len(sides), np.nan)
        for stage in scored:
            here = sides.stage == names.get_loc(stage)
            score[here] = self.scores[stage].to_numpy(float)[sides.row[here]]
        # A score that only those who pass are given follows from the decision.
        if np.isnan(score[~sides.passed & np.isin(names[sides.stage], list(scored))]).mean() > 0.5:
            return None
        [driver] = adjust(sides, {"score": pd.Series(score)})[1]
        return driver.share if driver.named else None

    def _went_on(self, finding: Disparity, sides: Competitors) -> float | None:
        """Follow those who did pass in the same jobs through the later stages."""
        outcomes, share = self.applications.outcomes, 1.0
        last = outcomes.columns.get_loc(self.applications.stages_of(finding)[-1])
        weight = sides.size * np.abs(sides.pull) * sides.passed
        for name in outcomes.columns[last + 1 :]:
            outcome = outcomes[name].iloc[sides.row]
            went_on = weight @ outcome.isin(["selected", "skipped"]).to_numpy()
            ended = weight @ outcome.isin(["rejected", "withdrew"]).to_numpy()
            if not went_on + ended:
                return None
            if not (share := share * went_on / (went_on + ended)):
                break
        return float(share)
