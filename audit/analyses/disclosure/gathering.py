"""Collect what a release is made from out of the audit's artifacts."""

import json
from pathlib import Path

from audit.analyses.actions.artifacts import (
    ACTION_STATUS,
    RE_REVIEW_TOTALS,
)
from audit.analyses.disclosure.formats import open_release
from audit.analyses.disclosure.release import (
    About,
    CareerGap,
    Labels,
    LeftOut,
    Metric,
    PublicCoverage,
)
from audit.analyses.disclosure.sources import Ablation, Earlier, Sources, knows_people, own_words
from audit.analyses.disclosure.statutory import exposed_by
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.history.artifacts import EARLIER_RELEASES
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY, Scope
from audit.analyses.labels.artifacts import LABEL_SUMMARY
from audit.analyses.ll144.artifacts import LL144_CATEGORIES, LL144_SUMMARY, Ll144Summary
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, COUNTS, REPEATS
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.tracing.artifacts import SCREENER_TRACES
from audit.cells import Taxonomy, fold
from audit.config.model import AuditConfig
from audit.config.screener import ALL
from audit.engine.archives.corrections import read_counted
from audit.engine.results import Results
from audit.errors import AuditError
from audit.stats.counts import Counted
from audit.stats.search.results import Description


def gather_sources(results: Results) -> Sources:
    config, taxonomy = results.config, results.model(TAXONOMY)
    scope = results.model(SCOPE)
    is_published = config.ll144 and config.ll144.publish
    ll144 = results.model(LL144_SUMMARY) if is_published else None
    folders = results.file(EARLIER_RELEASES).iterdir() if results.has(EARLIER_RELEASES) else []
    listed = frozenset(map(fold, config.disclosure.publishable))
    counts_people = knows_people(config, scope)
    breakdown = None
    if results.has(BREAKDOWN_COUNTS):
        breakdown = Counted(results.table(BREAKDOWN_COUNTS), results.table(BREAKDOWN_REPEATS))
    return Sources(
        about=_about(config, taxonomy),
        counts=results.table(COUNTS),
        taxonomy=taxonomy,
        repeats=results.table(REPEATS),
        breakdown=breakdown,
        findings=results.model(FINDINGS).findings,
        smallest=config.disclosure.threshold,
        counts_people=counts_people,
        scope=_scope(scope, config),
        left_out=LeftOut(
            only={
                column: kept if fold(column) in listed or {*map(fold, kept)} <= listed else []
                for column, kept in scope.only.items()
            },
            other_dates=bool(scope.period_from or scope.period_to),
            duplicates=bool(config.duplicates),
            cohorts=bool(config.cohort_rows),
        ),
        labelled_stage=config.labelled_stage,
        labels=_labels(results) if config.labelled_stage else None,
        actions=results.model(ACTION_STATUS),
        review_rule=results.model(RE_REVIEW_TOTALS).rule,
        ablation=_ablation(results) if results.has(SCREENER_TRACES) else None,
        ll144=ll144,
        unnamed=_unnamed(results, ll144, taxonomy) if ll144 else frozenset(),
        own_words=frozenset() if counts_people else own_words(config, taxonomy),
        publishable=listed,
        earlier=tuple(map(read_earlier, sorted(folders))),
    )


def read_earlier(folder: Path) -> Earlier:
    try:
        counted = read_counted(folder / "counts.csv", folder / "taxonomy.json")
        check, kept = folder / "disclosure_check.json", folder / "release.json"
        told = json.loads(check.read_bytes()).get("published", []) if check.exists() else []
        if not kept.exists():
            return Earlier(*counted, told=tuple(map(Description.model_validate, told)))
        release = open_release(kept.read_bytes())
        # Until the check listed them, a release named every finding's units.
        told = told or [f.model_dump(mode="json") | {"unit": f.units} for f in release.findings]
        described = tuple(map(Description.model_validate, told))
        return Earlier(*counted, release.smallest, described, bool(release.ll144))
    except (OSError, KeyError, ValueError) as error:
        raise AuditError(
            "previous: the archive's release.json or counts.csv cannot be read, so the brief "
            "cannot allow for it. If a later version of hiring-audit wrote it, upgrade."
        ) from error


def _about(config: AuditConfig, taxonomy: Taxonomy) -> About:
    words = ("name", "simulated", "date", "auditor", "employer", "paper", "has_only_swaps")
    gap = None
    if (found := taxonomy.career_gap) and found.sides:
        no_gap, with_gap = found.sides
        gap = CareerGap(group=found.group, no_gap=no_gap, gap=with_gap, months=found.months)
    return About(**{key: getattr(config, key) for key in words}, career_gap=gap)


def _scope(scope: Scope, config: AuditConfig) -> PublicCoverage:
    """A day could be one applicant's, and units that were inferred may be a system's codes."""
    days = scope.first_day or scope.period_from, scope.last_day or scope.period_to
    first, last = (day and day.replace(day=1) for day in days)
    return PublicCoverage(
        first=first, last=last, units=scope.units if config.by else {}, within_jobs=scope.strata > 1
    )


def _labels(results: Results) -> Labels:
    labels = results.model(LABEL_SUMMARY)
    return Labels(
        source=labels.source,
        blinding=labels.provenance,
        weighted=labels.weighted,
        usable=labels.withheld_for is None,
        errors_allowed_for=labels.allowance.rate > 0,
    )


def _ablation(results: Results) -> Ablation:
    screener = results.model(SCREENER_SUMMARY)
    rates: dict[str, tuple[Metric, float]] = {}
    for name, trace in results.model(SCREENER_TRACES).by_finding.items():
        drivers = trace.drivers
        if drivers and not drivers.withheld and (one := drivers.removals.get(ALL)) and one.narrows:
            passing = one.after.rate
            rates[name] = (
                ("false_negative", 1 - passing) if trace.of_qualified else ("selection", passing)
            )
    return Ablation(screener.proxies, screener.source == "surrogate", rates)


def _unnamed(
    results: Results, summary: Ll144Summary, taxonomy: Taxonomy
) -> frozenset[tuple[str, str]]:
    """The summary does not name its answers outside the categories, so nor may the brief."""
    assert results.config.ll144
    groups, categories = results.config.ll144.groups, results.table(LL144_CATEGORIES)
    axes = {one.outside for one in exposed_by(summary, results.config.disclosure.threshold)}
    outside = categories[(categories["placed"] == "outside") & categories["axis"].isin(axes)]
    return frozenset(
        (groups[axis], label)
        for axis, levels in outside.groupby("axis")["label"]
        for label, held in taxonomy.shown(groups[axis]).items()
        if label in set(levels) & set(held)
    )
