"""What the memo and the appendix say of each finding's evidence, and of the cells without one."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.analyses.findings.artifacts import FINDINGS, RATES, Disparity, Findings
from audit.analyses.findings.sentences import (
    answered,
    beyond_parts,
    counted,
    in_the_totals,
    masking,
    statement,
)
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.measures.artifacts import ADVERSE_IMPACT
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.cells import OVERALL, Taxonomy
from audit.documents import formats as f
from audit.documents.blocks import Block, Facts, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Note, Remark, Topic
from audit.documents.naming import row_cell, title, when, who
from audit.documents.rate_rows import RateRow, place, with_counts, within_jobs
from audit.documents.shortlist import Column, top_rows
from audit.engine.results import Results
from audit.stats.rate_rows import records
from audit.stats.search.clearing import LEFT, NEVER_MET
from audit.stats.search.results import Comparison

_MOST_RATES: Final = 4
_MOST_OPEN: Final = 5
_MOST_NAMED: Final = 4
_MOST_TOTALS: Final = 3
_FEWEST_SHOWN: Final = 10
_FEWEST_RIVALS: Final = 10
_LARGE_GAP: Final = "A gap is large if a group passes less than four-fifths as often as others."
_TOO_FEW: Final = (
    "Do not take this audit as clearing the hiring. Repeat it with more applications, and declare "
    "in advance any group that you are concerned about."
)
_A_PART: Final = (
    "Only whole groups are cleared here. People who belong to two of them at once, or who "
    "applied for one job, can still be behind."
)
_ON_THEIR_WORD: Final = (
    "The auditor declared each question before seeing the results. "
    "That rests on the auditor’s word."
)


def about(finding: Disparity, results: Results) -> list[Note]:
    taxonomy, notes = results.model(TAXONOMY), []
    if finding.until:
        text = (
            f"This gap held {when(finding.since, finding.until)}. It then ended, or narrowed, as "
            "the same group fared clearly better afterwards."
        )
        notes.append(Note("where", text, caveat=True))
    if len(finding.cell) > 1:
        notes.append(Note("who", beyond_parts(finding)))
    if finding.masked:
        notes.append(Note("who", masking(finding)))
    for rate in finding.evidence[1:]:
        if rate.supported and rate.metric == "false_negative":
            text = f"It falls on the qualified too: {statement(finding, taxonomy, rate)}"
            notes.append(Note("who", text))
    if finding.alternatives:
        others = "; or ".join(
            title(one, taxonomy) + " as a whole" * (finding.is_local and not one.is_local)
            for one in finding.alternatives
        )
        text = f"The records do not settle exactly who was affected. It could also be {others}."
        notes.append(Note("who", text))
    return notes + _on_the_evidence(finding)


def _on_the_evidence(finding: Disparity) -> list[Note]:
    notes = []
    if finding.declared:
        notes.append(Note("evidence", "It answers a question that was declared in advance."))
    if finding.people < finding.observed.denominator:
        text = (
            f"The {f.count(finding.observed.denominator)} applications came from "
            f"{f.plural(finding.people, 'person', 'people')}. The evidence allows for how alike "
            "one person’s applications fared."
        )
        notes.append(Note("evidence", text))
    if finding.share_compared < 0.5:
        share = f.percent(finding.share_compared, 0)
        text = f"Only {share} of them had a competitor for the same job. The ratio rests on those."
        notes.append(Note("evidence", text))
    if finding.sparse:
        notes.append(Note("evidence", "So few people leave the size of the gap uncertain."))
    if table := _every_rate(finding):
        notes.append(Note("evidence", blocks=[table]))
    if finding.against_survivors:
        text = (
            "Those they are compared with had passed an earlier stage that was harsher on them, "
            "and may be stronger for it. That alone can make such a gap."
        )
        notes.append(Note("evidence", text, caveat=True))
    return notes


def _every_rate(finding: Disparity) -> Table | None:
    def row(rate: Comparison) -> list[str]:
        return [
            f"{f.stage_title(rate.stage)}, {f.metric_words(rate.metric)}",
            *map(counted, (rate.observed, rate.compared)),
            f.estimate(rate.ratio, rate.ratio_low, rate.ratio_high, f.ratio),
            "yes" if rate.supported else "no",
        ]

    others = [
        rate for rate in finding.evidence[1:] if rate.supported or rate.metric != "advancement"
    ]
    shown = sorted(others, key=lambda rate: not rate.supported)[:_MOST_RATES]
    columns = ["Measure", "Their rate", "Against", "Ratio of passing (95%)", "Holds alone"]
    rows = [row(rate) for rate in others if rate in shown]
    return Table("The same people, by other measures", columns, rows) if rows else None


def remarks(results: Results) -> list[Remark]:
    found, taxonomy = results.model(FINDINGS), results.model(TAXONOMY)
    said = list(_in_the_totals(found, results))
    rates = results.table(RATES)
    alone = rates[(rates["metric"] == "selection") & rates["view"].isin(taxonomy.groups)]
    if len(alone):
        labels = [row[row["view"]] for row in records(alone)]
        names = [who(dict([pair]), taxonomy) for pair in zip(alone["view"], labels, strict=True)]
        alone = alone.assign(label=labels, who=names).sort_values("ratio", kind="stable")
        said += [*_not_cleared(alone), *_by_stage(alone, found, results.config.stage_names)]
        if not found.findings and (alone["verdict"] == "cannot_tell").mean() > 0.5:
            said.append(Remark("decision", _TOO_FEW))
    return [*_questions(found, taxonomy), *said]


def _in_the_totals(found: Findings, results: Results) -> Iterator[Remark]:
    """Tell the gaps that only wider comparisons show, unless the standard table has told them."""
    taxonomy = results.model(TAXONOMY)
    low = results.table(ADVERSE_IMPACT).query("look_into")
    low = low[low[list(taxonomy.units)].isna().all(axis=1)]
    told = [(row["stage"], row_cell(row)) for row in records(low)]
    for at, gap in enumerate(found.between_strata[:_MOST_TOTALS]):
        text = in_the_totals(gap, taxonomy)
        if gap.through:
            yield Remark("look_into", text, 2)
            decision = (
                f"Ask why {f.listing(gap.through)} matters to who passes, and whether that is "
                "job-related."
            )
            yield Remark("decision", decision, 2)
        elif (gap.stage, gap.cell) not in told:
            yield Remark("also", text, 1 if gap.gap_size == "large" and not at else 0)


def _questions(found: Findings, taxonomy: Taxonomy) -> Iterator[Remark]:
    """Tell each question at the stage where it is behind, or else where it is least settled."""
    order = ["behind", "cannot_tell", "no_large_gap"]
    for _, answers in groupby(found.answers, lambda answer: answer.question):
        first, *others = sorted(
            answers, key=lambda one: (not one.figures, order.index(one.verdict))
        )
        text = answered(first, found.findings, taxonomy)
        if clear := [one.asked.stage for one in others if one.verdict == "no_large_gap"]:
            text += f" A large gap is ruled out {f.listing(map(f.at_stage, clear))}."
        yield Remark("question", text, 2)
    if found.answers:
        yield Remark("question", _ON_THEIR_WORD, 2)


def _not_cleared(alone: pd.DataFrame) -> Iterator[Remark]:
    """Say why a group is not cleared, where its own ratio would have cleared it."""
    left = alone[alone["not_cleared_because"] == LEFT].drop_duplicates("who")
    for row in records(left, _MOST_TOTALS):
        text = (
            f"{f.capital(row['who'])} withdrew or were left out of the audit more often than "
            f"others: they stayed in at {f.ratio(row['retention_ratio'])} times the others’ rate. "
            f"If those extra exits were really rejections, their gap {f.at_stage(row['stage'])} "
            "could be large, so they are not cleared."
        )
        yield Remark("look_into", text, 2)
        yield Remark("decision", f"Find out why so many {row['who']} withdrew or were left out.")
    if unmet := _few(alone.loc[alone["not_cleared_because"] == NEVER_MET, "who"]):
        text = (
            f"{f.capital(unmet)} never applied for the same job as the group that they are to be "
            "measured against, so they are not cleared."
        )
        yield Remark("untold", text, 2)


def _by_stage(alone: pd.DataFrame, found: Findings, stages: Sequence[str]) -> Iterator[Remark]:
    """A label that is part of a finding at a stage is neither ruled out there nor left open."""
    said: dict[str, list[str]] = {}
    topic: Topic = "untold"
    for stage in stages:
        there = (one for one in found.findings if {stage, OVERALL} & {one.stage, *one.stages})
        harmed = {pair for one in there for pair in one.cell.items()}
        rows = alone[(alone["stage"] == stage) & alone["p_adjusted"].notna()]
        rows = rows.loc[
            [pair not in harmed for pair in zip(rows["view"], rows["label"], strict=True)]
        ]
        if len(rows):
            is_clear = rows["verdict"] == "no_large_gap"
            topic = "ruled_out" if is_clear.any() else topic
            words = _ruled_out(rows["who"][is_clear], rows["who"][~is_clear], bool(harmed))
            said.setdefault(words, []).append(stage)
    for words, where in said.items():
        at = f.at_stage(where[0])
        if len(where) > 1:
            at = f"at the {f.listing(map(f.group_words, where))} stages"
        yield Remark(topic, f"{f.capital(at)}, {words}.", 2)
    if said:
        yield Remark(topic, _LARGE_GAP + f" {_A_PART}" * (topic == "ruled_out"), 2)


def _ruled_out(clear: pd.Series, unsettled: pd.Series, beside_findings: bool) -> str:
    """Name whichever are fewer: the groups that are cleared, or those that are not."""
    outside = " outside the findings" * beside_findings
    if clear.empty:
        whom = _few(unsettled, "or") if len(unsettled) <= 2 else f"any group{outside}"
        return f"the audit cannot rule out a large gap for {whom}"
    if len(clear) <= max(len(unsettled), 2):
        only = "only " * bool(len(unsettled))
        return f"a large gap is ruled out {only}for {_few(clear)}"
    but = f" except {_few(unsettled)}" * bool(len(unsettled))
    return f"a large gap is ruled out for every group{outside}{but}"


def _few(names: pd.Series, last: str = "and") -> str:
    listed = list(dict.fromkeys(names))
    if len(listed) > _MOST_NAMED + 1:
        listed[_MOST_NAMED:] = [f.plural(len(listed) - _MOST_NAMED, "other group")]
    return f.listing(listed, last)


def sections(results: Results) -> list[Section | NotMeasured]:
    rates, taxonomy = results.table(RATES), results.model(TAXONOMY)
    tested = rates[rates["p_adjusted"].notna()]
    if tested.empty:
        why = "No two cells with known labels had decisions in the same job."
        return [*_declared(results), NotMeasured("Verdicts", why)]
    behind, open_ = (tested[tested["verdict"] == name] for name in ("behind", "cannot_tell"))
    text = (
        f"Of {f.plural(len(tested), 'rate')}, {f.count(len(behind))} are behind, "
        f"{f.count(len(tested) - len(behind) - len(open_))} have no large gap, and for "
        f"{f.count(len(open_))} the audit cannot tell."
    )
    if len(behind):
        text += (
            " Cells overlap, so one cause puts several behind: the column explained_by in "
            "rates.csv names the finding."
        )
    if blind := int(open_["detectable_rate"].isna().sum()):
        text += f" For {f.plural(blind, 'rate')}, too few people were counted to detect any gap."
    if slight := int((tested["gap_size"] == "slight").sum()):
        text += f" The gap is real but slight in {f.count(slight)}."
    wide = open_[open_["more_needed"].notna() & open_["explained_by"].isna()]
    # Among many cells some are low by chance, and a second look at those would be wasted.
    rivals = np.where(wide["view"].isin(taxonomy.groups), _FEWEST_RIVALS, len(tested))
    wide = wide[(wide["people"] >= _FEWEST_SHOWN) & (ndtr(wide["z"]) * rivals < 0.5)]
    wide = wide.sort_values("z")
    blocks: list[Block] = [Paragraph(text), *_unsettled(wide, taxonomy)]
    return [*_declared(results), Section("Verdicts", blocks)]


def _declared(results: Results) -> Iterator[Section]:
    answers, questions = results.model(FINDINGS).answers, results.config.questions
    if not answers:
        return
    taxonomy = results.model(TAXONOMY)
    reasons = {
        one.question: f"Were {title(one.asked, taxonomy)} behind "
        + f"{who(one.asked.compared_cell, taxonomy)}? {questions[one.question].why}"
        + (
            f" It was asked on {f.date_words(day)}."
            if (day := questions[one.question].asked)
            else ""
        )
        for one in answers
    }
    verdicts = {"behind": "Behind", "no_large_gap": "No large gap", "cannot_tell": "Cannot tell"}
    rows = [
        [
            f"{one.question + 1}. {f.stage_title(one.asked.stage)}"
            + ", among the qualified" * bool(rate and rate.metric == "false_negative"),
            *(map(counted, (rate.observed, rate.compared)) if rate else [f.UNDEFINED] * 2),
            f.estimate(rate.ratio, rate.ratio_low, rate.ratio_high, f.ratio)
            if rate
            else f.UNDEFINED,
            *(f.p_value(rate and rate.p_adjusted), verdicts[one.verdict]),
        ]
        for one in answers
        for rate in [one.figures]
    ]
    columns = [
        "Question",
        "Their rate",
        "Against",
        "Ratio of passing (95%)",
        "Adjusted p",
        "Verdict",
    ]
    text = f"These share half of the audit’s allowance for false alarms. {_ON_THEIR_WORD}"
    facts = Facts([(f"Question {number + 1}", reason) for number, reason in reasons.items()])
    yield Section("Declared questions", [Paragraph(text), facts, Table("Answers", columns, rows)])


def _unsettled(wide: pd.DataFrame, taxonomy: Taxonomy) -> list[Table]:
    columns: dict[str, Column] = {
        "Group and measure": lambda row: place(row, taxonomy),
        "Observed": with_counts,
        "Ratio of passing (95%)": within_jobs,
        "What would settle it": _needed,
    }
    return top_rows(
        "Large gaps that are neither shown nor ruled out",
        wide,
        columns,
        most=_MOST_OPEN,
        order="with most evidence",
        file="rates.csv",
        note="The intervals do not allow for how many cells there are. The numbers needed are "
        "rough, and gaps picked for being large tend to shrink.",
    )


def _needed(row: RateRow) -> str:
    recruits = f.plural(row["more_applicants"], "more applicant")
    left = row["applicants"] - row["withdrew"] - row["pending"]
    if not f.is_defined(row["more_reviews"]) or row["more_reviews"] > left - row["reviewed"]:
        return recruits
    return f.plural(row["more_reviews"], "more review")


def method(results: Results) -> list[Block]:
    tests = f.plural(results.model(FINDINGS).candidates, "test")
    text = (
        "Applications are compared only with others for the same job and period"
        f"{_like_with_like(results)}. The {tests} of groups, places and dates share one allowance: "
        "where nothing is wrong, at most 1 audit in 20 has a finding. Each is a one-sided "
        "Mantel-Haenszel test. A label, place or date is kept only if it matters, and a cause is "
        "told once. A finding’s interval allows for its having been picked. “No large gap” means "
        "that the 95% interval excludes four-fifths."
    )
    return [Paragraph(text, lead="Findings.")]


def _like_with_like(results: Results) -> str:
    if not len(results.table(REPEATS, ["row"])):
        return ""
    if (results.table(COUNTS, ["attempt"])["attempt"] > 1).any():
        return ", and of the same attempt"
    return ". Without dates to order a person’s attempts, all count alike, clustered by person"
