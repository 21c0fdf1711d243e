"""What the memo and the appendix say of each finding's evidence, and of the cells without one."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import Disparity, Findings
from audit.analyses.findings.sentences import (
    answered,
    beyond_parts,
    counted,
    in_the_totals,
    masking,
    statement,
)
from audit.cells import Taxonomy, view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, Facts, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Note, Remark
from audit.documents.naming import title, when, who
from audit.documents.rate_rows import RateRow, left_out, place
from audit.documents.shortlist import records
from audit.engine.results import Results
from audit.stats.search.clearing import LEFT, NEVER_MET
from audit.stats.search.results import Comparison

_MOST_RATES: Final = 4
_MOST_OPEN: Final = 5
_MOST_NAMED: Final = 5
_MOST_TOTALS: Final = 3
_FEWEST_SHOWN: Final = 10
_ON_THEIR_WORD: Final = (
    "That each question was fixed before the results were seen rests on the auditor’s word."
)


def about(finding: Disparity, results: Results) -> list[Note]:
    taxonomy, notes = results.model("taxonomy", Taxonomy), []
    if finding.until:
        text = (
            f"This harm has ended: it held {when(finding, taxonomy)}, and the same people fared "
            "better afterwards."
        )
        notes.append(Note("where", text, caveat=True))
    if len(finding.cell) > 1:
        notes.append(Note("who", beyond_parts(finding)))
    if finding.masked:
        notes.append(Note("who", masking(finding)))
    for rate in finding.evidence[1:]:
        if rate.supported and rate.metric == "false_negative":
            text = f"It falls on the qualified too: {statement(finding, rate)}"
            notes.append(Note("who", text))
    if finding.alternatives:
        others = f.listing((f"“{title(one, taxonomy)}”" for one in finding.alternatives), "or")
        notes.append(Note("who", f"The data fit {others} about as well, and cannot choose."))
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
    found, rates = results.model("findings", Findings), results.table("rates")
    said = [
        Remark("look_into", in_the_totals(gap), 2)
        if gap.through
        else Remark("also", in_the_totals(gap), 1 if gap.gap_size == "large" and not at else 0)
        for at, gap in enumerate(found.between_strata[:_MOST_TOTALS])
    ]
    said += [*_questions(found), *_not_cleared(rates)]
    return [*said, *_groups_alone(rates, found, results.config.stage_names[0])]


def _questions(found: Findings) -> Iterator[Remark]:
    """Tell each question at the stage where it is behind, or else where it is least settled."""
    order = ["behind", "cannot_tell", "no_large_gap"]
    for _, answers in groupby(found.answers, lambda answer: answer.question):
        first, *others = sorted(
            answers, key=lambda one: (not one.figures, order.index(one.verdict))
        )
        text = answered(first, found.findings)
        if clear := [one.asked.stage for one in others if one.verdict == "no_large_gap"]:
            text += f" A large gap is ruled out for {f.listing(map(f.stage_words, clear))}."
        yield Remark("question", text, 2)
    if found.answers:
        yield Remark("question", _ON_THEIR_WORD, 2)


def _not_cleared(rates: pd.DataFrame) -> Iterator[Remark]:
    """Say why a group is not cleared, where its own ratio would have cleared it."""
    rows = rates[(rates["metric"] == "selection") & rates["view"].isin(list(rates))]
    if rows.empty:
        return
    left = rows[rows["not_cleared_because"] == LEFT].drop_duplicates(list(rows["view"].unique()))
    for row in records(left, _MOST_TOTALS):
        text = (
            f"{who({row['view']: row[row['view']]})} withdrew or were left out more often than "
            f"others, and stayed in the audit at {f.ratio(row['retention_ratio'])} times their "
            "rate. If that surplus were really rejections, the gap at "
            f"{f.stage_words(row['stage'])} could be large, so they are not cleared."
        )
        yield Remark("look_into", text, 2)
    unmet = records(rows[rows["not_cleared_because"] == NEVER_MET])
    if names := list(dict.fromkeys(who({row["view"]: row[row["view"]]}) for row in unmet)):
        text = (
            f"{f.listing(names[:_MOST_NAMED])} never applied for the same job as the reference "
            "group, so they are not cleared."
        )
        yield Remark("untold", text)


def _groups_alone(rates: pd.DataFrame, found: Findings, stage: str) -> Iterator[Remark]:
    """A label that is part of any finding is neither ruled out nor left untold."""
    rows = rates[(rates["stage"] == stage) & (rates["metric"] == "selection")]
    rows = rows[rows["p_adjusted"].notna() & (rows["view"].map(view_groups).map(len) == 1)]
    harmed = {pair for finding in found.findings for pair in finding.cell.items()}

    def named(verdict: str) -> str:
        chosen = records(rows[rows["verdict"] == verdict].sort_values("ratio"))
        pairs = [(row["view"], row[row["view"]]) for row in chosen]
        names = [who(dict([pair])) for pair in pairs if pair not in harmed]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f.plural(len(names) - _MOST_NAMED, "other group")]
        return f.listing(names)

    at = f.stage_words(stage)
    if clear := named("no_large_gap"):
        text = f"A large gap in passing {at} for each of these as a whole: {clear}."
        yield Remark("ruled_out", f"{text} A part of one can still be behind.")
    if open_ := named("cannot_tell"):
        yield Remark("untold", f"Whether there is a large gap in passing {at} for {open_}.")


def sections(results: Results) -> list[Section | NotMeasured]:
    rates = results.table("rates")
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
            " Cells overlap, so one cause puts several behind: explained_by in rates.csv names the "
            "finding."
        )
    if blind := int(open_["detectable_rate"].isna().sum()):
        text += f" For {f.plural(blind, 'rate')}, too few people were counted to detect any gap."
    if slight := int((tested["gap_size"] == "slight").sum()):
        text += f" The gap is real but slight in {f.count(slight)}."
    wide = open_[open_["more_needed"].notna() & open_["explained_by"].isna()]
    wide = wide[wide["people"] >= _FEWEST_SHOWN].sort_values("z")
    blocks: list[Block] = [Paragraph(text), *([_unsettled(wide)] if len(wide) else [])]
    return [*_declared(results), Section("Verdicts", blocks)]


def _declared(results: Results) -> Iterator[Section]:
    answers, questions = results.model("findings", Findings).answers, results.config.questions
    if not answers:
        return
    reasons = {
        one.question: f"{title(one.asked)}"
        + (f", against {who(one.asked.compared_cell)}" if one.asked.compared_cell else "")
        + (f", asked on {f.date_words(day)}" if (day := questions[one.question].asked) else "")
        + f". {questions[one.question].why}"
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


def _unsettled(wide: pd.DataFrame) -> Table:
    rows = records(wide, _MOST_OPEN)
    return Table(
        "Large gaps that are neither shown nor ruled out, by their evidence",
        ["Cell and measure", "Observed", "Ratio of passing (95%)", "What would settle it"],
        [
            [
                place(row),
                f.counted_rate(row["rate"], row["numerator"], row["denominator"]),
                f.estimate(*f.with_ends(row, "ratio"), f.ratio),
                _needed(row),
            ]
            for row in rows
        ],
        note="The intervals do not allow for how many cells there are. The numbers needed are "
        "rough, and gaps picked for being large tend to shrink." + left_out(len(rows), len(wide)),
    )


def _needed(row: RateRow) -> str:
    recruits = f.plural(row["more_applicants"], "more applicant")
    left = row["applicants"] - row["withdrew"] - row["pending"]
    if not f.is_defined(row["more_reviews"]) or row["more_reviews"] > left - row["reviewed"]:
        return recruits
    return f.plural(row["more_reviews"], "more review")


def method(results: Results) -> list[Block]:
    tests = f.plural(results.model("findings", Findings).candidates, "test")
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
    if not len(results.table("repeats", ["row"])):
        return ""
    if (results.table("counts", ["attempt"])["attempt"] > 1).any():
        return ", and of the same attempt"
    return ". Without dates to order a person’s attempts, all count alike, clustered by person"
