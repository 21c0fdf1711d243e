"""What pooling made of the small cells, the checks on it, and the model in formulas."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import DIAGNOSTICS, Diagnostics
from audit.analyses.pooling.priors import APART_SD, BASELINE_SD, LEAST_SD, SPREAD_LOG_SD
from audit.cells import view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, Figure, NotMeasured, Paragraph, Section, Verbatim
from audit.documents.charts.shrinkage import shrinkage_chart
from audit.documents.contributions import Note
from audit.documents.naming import Phrases
from audit.documents.shortlist import holds
from audit.engine.results import Results
from audit.stats.rate_rows import records

_TITLE: Final = "Pooled estimates for small cells"
_MOST_MARKS: Final = 600


def about(finding: Disparity, results: Results) -> list[Note]:
    """A local finding has no row of its own among the rates."""
    rates = results.table(RATES).dropna(subset="pooled")
    mine = (rates["stage"] == finding.stage) & (rates["metric"] == finding.metric)
    mine &= rates["view"].map(lambda view: set(view_groups(view)) == set(finding.cell)).astype(bool)
    mine &= (rates[list(finding.cell)] == pd.Series(finding.cell)).all(axis=1)
    if finding.is_local or not mine.any():
        return []
    row = records(rates[mine], 1)[0]
    text = f"Pooled with like cells, the rate is {f.estimate(*f.with_ends(row, 'pooled'))}."
    if f.is_defined(row["excess"]):
        text += (
            f" Their labels alone predict {f.percent(row['expected_from_groups'])}, so the "
            f"combination adds {f.estimate_in_points(row, 'excess')} points."
        )
    text += " That reading depends on the priors." * bool(
        holds(rates[mine]["prior_sensitive"]).any()
    )
    return [Note("evidence", blocks=[Paragraph(text, lead="Model estimate.")])]


def sections(results: Results) -> list[Section | NotMeasured]:
    diagnostics = results.model(DIAGNOSTICS)
    if diagnostics.skipped:
        remedy = " To get them, remove the pooling key." * (not results.config.pooling.enabled)
        why = f"The rates were {diagnostics.skipped}. Findings do not depend on pooling.{remedy}"
        return [NotMeasured(_TITLE, why)]
    rates = results.table(RATES)
    rates = rates[(rates["view"] != "") & rates["pooled"].notna()]
    findings = results.model(FINDINGS).findings
    # A local finding is not about the cell's rate over the whole audit.
    rates["finding"] &= rates["explained_by"].isin([one.id for one in findings if not one.is_local])
    text = (
        "A small cell’s own rate is mostly noise, so pooling also draws on the cells that share "
        "its labels. That lowers the error on average, but pulls a cell that really differs "
        "toward the rest. Pooled figures are model output, and no finding rests on them."
    )
    blocks = [Paragraph(text), *_withheld(diagnostics)]
    if len(rates):
        blocks += [
            _moved(rates, results.model(TAXONOMY)),
            Paragraph(_checks(diagnostics, rates), lead="Checks."),
        ]
    return [Section(_TITLE, blocks)]


def method(results: Results) -> list[Block]:
    diagnostics, settings = results.model(DIAGNOSTICS), results.config.pooling
    if diagnostics.skipped:
        return []

    def spread(median: float) -> str:
        return f"LogNormal(log {median:g}, {SPREAD_LOG_SD:g})"

    own = "c * m" if settings.heavy_tails else "c"
    lines = [
        "events ~ Binomial(effective people, rate)",
        f"logit(rate) = baseline + job mix + sum(label){' + sum(pair)' * settings.pairs} + own",
        f"baseline ~ Normal(0, {BASELINE_SD:g})",
        f"label ~ Normal(0, a)   a ~ {spread(settings.label_spread)}, one a group",
        f"pair  ~ Normal(0, b)   b ~ {spread(settings.pair_spread)}, one a pair" * settings.pairs,
        f"own   ~ Normal(0, sqrt({LEAST_SD:g}^2 + ({own})^2))",
        f"a cell that was asked about or found adds Normal(0, {APART_SD:g})",
        f"c ~ {spread(settings.cell_spread)}" + "   m ~ LogNormal(0, 1)" * settings.heavy_tails,
    ]
    text = (
        f"Each stage and rate is fitted in PyMC over the {f.count(diagnostics.cells)} finest "
        "cells. Job mix is how others fared in the jobs that a cell applied to. Labels sampled by "
        "outcome add an offset. An estimate is the posterior median, and its interval is widened "
        "toward the cell’s own as far as the two disagree."
    )
    return [Paragraph(text, lead="Pooling."), Verbatim("\n".join(filter(None, lines)))]


def _withheld(diagnostics: Diagnostics) -> list[Block]:
    failed = [
        f"the {f.metric_words(fit.metric)} at {f.stage_words(fit.stage)}"
        for fit in diagnostics.fits
        if not fit.passed
    ]
    columns = {fit.column: None for fit in diagnostics.rankings if not fit.attempts[-1].passed}
    failed += [f"a ranking by {column}" for column in columns]
    if not failed:
        return []
    text = (
        f"The sampler failed its checks in every attempt for {f.listing(failed)}, so no pooled "
        "figure that rests on it is given. Observed rates and findings stand. Try more "
        "pooling.draws."
    )
    return [Callout(text, lead="Pooled figures withheld.", tone="caution")]


def _moved(rates: pd.DataFrame, phrases: Phrases) -> Figure:
    """Show the finest view of the measure that holds the strongest evidence."""
    ranked = rates.sort_values(["finding", "p_adjusted"], ascending=[False, True], kind="stable")
    stage, metric = (ranked if rates["finding"].any() else rates).iloc[0][["stage", "metric"]]
    measure = ranked[(ranked["stage"] == stage) & (ranked["metric"] == metric)]
    view = max(measure["view"].unique(), key=lambda name: len(view_groups(name)))
    cells = measure[measure["view"] == view]
    moves = f.listing(
        f"{f.points(part['pooled_shift'].abs().median(), signed=False)} for {words}"
        for words, part in (
            ("a sparse cell", cells[cells["sparse"]]),
            ("a cell of 30 or more", cells[~cells["sparse"]]),
        )
        if len(part)
    )
    drawn = records(cells, _MOST_MARKS)
    return Figure(
        f"The {f.metric_words(metric)} at {f.stage_words(stage)}, by {f.view_words(view)}"
        + f", for {len(drawn)} of {f.count(len(cells))} cells" * (len(drawn) < len(cells))
        + f". The median move is {moves}. A conflict is a cell over one standard error from the "
        "model, as one in six is by chance. Larger marks hold more people.",
        shrinkage_chart(drawn, f.metric_words(metric), phrases),
        alt=f"A scatter plot of observed against pooled rates. The median move is {moves}.",
    )


def _checks(diagnostics: Diagnostics, rates: pd.DataFrame) -> str:
    fits = [fit for fit in diagnostics.fits if fit.passed]
    last, checks = [fit.attempts[-1] for fit in fits], [c for fit in fits for c in fit.checks]
    text = (
        f"{f.plural(len(fits), 'fit')} converged with no divergence, R-hat at most "
        f"{f.number(max(one.rhat or 0 for one in last), 3)} and at least "
        f"{f.count(min(one.ess or 0 for one in last))} effective draws. Counts simulated from them "
        f"reproduce {f.k_of_n(sum(c.reproduced for c in checks), len(checks))} summaries of the "
        "data. "
    )
    moves = rates[["pooled_tighter", "pooled_looser"]].sub(rates["pooled"], axis=0).abs()
    if (moves := moves.max(axis=1).dropna()).empty:
        return f"{text}The priors’ effect was not measured. See diagnostics.json."
    return (
        f"{text}Halving or doubling the priors’ spreads would move the typical estimate by about "
        f"{f.points(moves.median(), signed=False)}, and none by more than "
        f"{f.points(moves.max(), signed=False)}. See diagnostics.json."
    )
