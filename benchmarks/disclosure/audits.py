"""Simulated audits that are hard to protect: small, sparse, lopsided, and with extreme rates."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import AuditData
from audit.analyses.disclosure.account import account_for
from audit.analyses.disclosure.protect.draft import Drafting
from audit.analyses.disclosure.release import About, CareerGap, Labels, PublicCoverage
from audit.analyses.disclosure.sources import Earlier, Sources
from audit.analyses.findings.artifacts import Findings
from audit.cells import Question, Taxonomy
from audit.stats.counts import count_applications, count_breakdown
from audit.stats.search.engine import Search

LABELS = {
    "race": ["White", "Black", "Asian", "Hispanic", "Declined", "Own words A"],
    "gender": ["Man", "Woman", "Non-binary"],
    "career_gap": ["No gap", "Gap"],
}
SHARES = {"race": [12, 5, 3, 3, 1, 0.3], "gender": [12, 10, 0.5], "career_gap": [8, 2]}
STAGES = ["screen", "interview", "offer"]
QUARTERS = ["2026-01-01", "2026-04-01"]
HALVED = {"race": "Black"}


@dataclass(frozen=True)
class Audit:
    """`rows` has a column for each group and stage, `person`, `people`, `stratum`, and perhaps
    `site`, `period`, `label` and `recruiter`."""

    rows: pd.DataFrame
    groups: list[str]
    stages: list[str]
    rejected_weight: float = 1
    """How many people a reviewed rejection stands for."""

    plan: dict | None = None
    before: "Audit | None" = None
    is_halved: bool = False
    """Whether HALVED pass the first stage half as often, and nothing else differs by group."""

    questions: tuple[Question, ...] = ()
    more: dict = field(default_factory=dict)

    @cached_property
    def taxonomy(self):
        rows, groups = self.rows, self.groups
        views = [*((group,) for group in groups), tuple(groups[:2]), tuple(groups)]
        return Taxonomy(
            levels={group: sorted(rows[group].unique()) for group in groups},
            views=list(dict.fromkeys(views)),
            units={"site": sorted(rows["site"].unique())} if "site" in rows else {},
            periods=sorted(rows["period"].unique()) if "period" in rows else [],
            every="quarter" if "period" in rows else None,
            questions=list(self.questions),
        )

    @cached_property
    def counted(self):
        rows, first = self.rows, self.stages[0]
        rows = rows.assign(weight=np.where(rows[first] == "rejected", self.rejected_weight, 1))
        labels = rows if "label" in rows else None
        units = self.taxonomy.unit_names
        return count_applications(rows, rows[self.groups], rows[self.stages], labels, first, units)

    @cached_property
    def breakdown(self):
        rows, units = self.rows, self.taxonomy.unit_names
        if "recruiter" not in rows:
            return None
        columns = rows[["recruiter"]], rows, rows[self.groups], rows[self.stages]
        return count_breakdown(*columns, units=units)

    @property
    def counts(self):
        return self.counted.counts

    @cached_property
    def search(self):
        return Search(self.counts, self.taxonomy, 0, self.counted.repeats, self.breakdown)

    @property
    def findings(self):
        return self.search.with_answers()

    @cached_property
    def sources(self):
        exact = {"findings": self.findings, "actions": self.plan and self._actions()}
        return replace(self.without_actions, **exact | self.more)

    @cached_property
    def without_actions(self):
        gap = CareerGap(group="career_gap", no_gap="No gap", gap="Gap", months=14)
        weighted, is_labelled = self.rejected_weight != 1, "label" in self.rows
        labels = Labels(source="reviews", blinding="packet", weighted=weighted, usable=True)
        earlier = self.before and (
            *self.before.sources.earlier,
            Earlier(self.before.counts, self.before.taxonomy, told=tuple(self.before.draft.told)),
        )
        sources = Sources(
            about=About(
                name="Test", simulated=True, career_gap=gap if gap.group in self.groups else None
            ),
            counts=self.counts,
            taxonomy=self.taxonomy,
            repeats=self.counted.repeats,
            breakdown=self.breakdown,
            scope=PublicCoverage(
                units=self.taxonomy.units, within_jobs=self.rows["stratum"].nunique() > 1
            ),
            labelled_stage=self.stages[0] if is_labelled else None,
            labels=labels if is_labelled else None,
            publishable=frozenset(["site"]),
            earlier=earlier or (),
        )
        return replace(sources, **self.more)

    @cached_property
    def protected(self):
        return self.unsearched.protected

    @cached_property
    def unsearched(self):
        """All that the bands need."""
        return Drafting(self.without_actions)

    @cached_property
    def draft(self):
        return Drafting(self.sources).draft()

    @property
    def release(self):
        return self.draft.release

    @property
    def check(self):
        return account_for(self.draft, self.sources, self.protected)

    @cached_property
    def public(self):
        """Every release that a reader holds. The brief is made from the last and nothing else."""
        return (*(self.before.public if self.before else ()), self.release.model_dump_json())

    def _actions(self):
        is_listed = any(action.get("findings") for action in self.plan.get("actions", []))
        findings = Findings(findings=self.findings if is_listed else [], comparisons=0)
        evidence, today = AuditData(self.counts, self.taxonomy), datetime.date(2026, 9, 30)
        evaluation = Evaluation(findings, evidence, self.stages, today, "actions.yaml")
        return evaluation.status(ActionPlan.model_validate(self.plan))


def random_audit(seed, most=4000):
    """Draw 20 people or more, in 1 to 3 groups, stages and sites. Of every five audits, two have
    several jobs, two have repeat applicants, two have labels and one has an action."""
    random = np.random.default_rng(seed)
    size = int(np.exp(random.uniform(np.log(20), np.log(most))))
    groups, stages = list(LABELS)[: random.integers(1, 4)], STAGES[: random.choice([1, 1, 2, 3])]
    labels = {g: random.choice(LABELS[g], size, p=random.dirichlet(SHARES[g])) for g in groups}
    times = random.zipf(2.5, size).clip(max=40) if random.random() < 0.4 else 1
    person = np.repeat(np.arange(size), times)
    rows = pd.DataFrame({g: labels[g][person] for g in groups}).assign(person=person, people=1)
    job = site = np.zeros(len(rows), int)
    if random.random() < 0.4:
        site, quarter = random.integers(3, size=size)[person], random.integers(2, size=len(rows))
        job = 2 * site + quarter
        rows = rows.assign(
            site=np.char.add("Site ", site.astype(str)), period=np.take(QUARTERS, quarter)
        )
    rows["stratum"] = job.astype(str)

    is_halved, waiting = random.random() < 0.35, random.choice([0, 0, 0.03, 0.15])
    cell, merit = rows.groupby(groups).ngroup().to_numpy(), random.normal(0, 0.7, size)[person]
    still_in = np.ones(len(rows), bool)
    for stage in stages:
        # A heavy tail gives many cells in which everyone has the same outcome.
        effects = (
            random.standard_t(2, cell.max() + 1) * random.choice([0, 0.3, 1.5]) * (not is_halved)
        )
        is_local = (site == 1) if site.any() and random.random() < 0.3 else 1
        odds = (
            random.normal(0, 1) + random.normal(0, 0.5, 6)[job] + merit + effects[cell] * is_local
        )
        halved = is_halved and stage == stages[0] and (rows["race"] == HALVED["race"]).to_numpy()
        passes = random.random(len(rows)) < expit(odds) * np.where(halved, 0.5, 1)
        outcome = np.where(passes, "selected", "rejected")
        gone = random.random(len(rows)) < waiting
        outcome[gone] = random.choice(["withdrew", "pending"], gone.sum())
        rows[stage] = np.where(still_in, outcome, "not_reached")
        still_in &= outcome == "selected"

    weight = 1
    if random.random() < 0.4:
        weight, label = random.choice([1, 4]), np.where(merit > -0.4, "qualified", "unqualified")
        is_reviewed = (rows["screen"] != "rejected") | (random.random(len(rows)) < 1 / weight)
        rows["label"] = np.where(is_reviewed, label, "unreviewed")
    plan = None
    if random.random() < 0.2 and (rows["race"] == HALVED["race"]).sum() > 1:
        test = {"cell": HALVED, "stage": "screen", "metric": "selection", "ratio_at_least": 0.8}
        plan = {"actions": [{"action": "Review", "owner": "HR", "due": "2026-06-30", "test": test}]}
    return Audit(rows, groups, stages, weight, plan, is_halved=is_halved)


def with_one_more(audit, random):
    """Re-issue an audit after adding one person, whose application is the last row."""
    rows = audit.rows
    added = rows.iloc[[random.integers(len(rows))]].assign(person=rows["person"].max() + 1)
    return replace(audit, rows=pd.concat([rows, added], ignore_index=True), before=audit)
