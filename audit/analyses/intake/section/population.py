"""Who was audited: the account of every row, the joins, and what each stage's values mean."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from audit.analyses.intake.artifacts import RECONCILIATION, TAXONOMY, Join, Reconciliation
from audit.analyses.intake.skips import count_skips
from audit.analyses.rates.artifacts import COUNTS
from audit.config.intake.stages import Stage
from audit.config.model import AuditConfig
from audit.documents.blocks import Block, Bullets, Facts, NotMeasured, Paragraph, Section, Table
from audit.documents.formats import (
    capital,
    count,
    counted_rate,
    listing,
    plural,
    stage_title,
    view_title,
)
from audit.engine.results import Results
from audit.stats.counts import OUTCOMES

_MOST_NAMED: Final = 20


def sections(results: Results) -> list[Section | NotMeasured]:
    account = results.model(RECONCILIATION)
    blocks: list[Block] = [Paragraph(_opening(account, results.config))]
    if account.rows_read > account.rows_analysed:
        blocks.append(_reconciliation(account))
    blocks += [_join(join) for join in account.joins]
    blocks += [_flow(results), *decision_blocks(results, account)]
    if account.notes:
        blocks.append(Bullets(account.notes))
    title = "The applications used" if results.config.has_only_swaps else "Who was audited"
    return [Section(title, blocks)]


def _opening(account: Reconciliation, config: AuditConfig) -> str:
    left_out = account.rows_read - account.rows_analysed
    opening = "The paired tests draw on" if config.has_only_swaps else "The audit covers"
    text = f"{opening} {plural(account.people, 'application')}. "
    text += f"Of the {plural(account.rows_read, 'row')} read from {account.file}, "
    if left_out:
        text += f"{count(left_out)} {'was' if left_out == 1 else 'were'} left out, as shown below."
    else:
        text += "none was left out."
    if config.count:
        text += f" Each row stands for the number of people in its column “{config.count}”."
    return text


def _reconciliation(account: Reconciliation) -> Table:
    rows = [["Analysed", count(account.rows_analysed)]]
    rows += [[f"Left out: {out.reason}", count(out.rows)] for out in account.exclusions if out.rows]
    return Table(
        f"Every row of {account.file}, accounted for",
        ["What became of it", "Rows"],
        [*rows, ["Rows read", count(account.rows_read)]],
        note="A row is counted under the first reason that applies. Empty rows are not counted.",
    )


def _join(join: Join) -> Paragraph:
    text = (
        f"It has {plural(join.rows, 'row')} and covers {plural(join.matched, 'application')}. "
        f"Applications with no row in it: {count(join.applications_without_row)}. "
        f"{join.consequence + ' ' if join.applications_without_row else ''}"
        f"Ids in it that are not in the export: {count(join.ids_without_application)}."
    )
    return Paragraph(text, lead=f"{join.file} ({join.purpose}).")


def _flow(results: Results) -> Table:
    totals = results.table(COUNTS).groupby("stage", sort=False)[list(OUTCOMES[:4])].sum()
    return Table(
        "Everyone who reached each stage",
        ["Stage", "Reached", "Selected", "Rejected", "Withdrew", "Pending"],
        [
            [stage_title(stage), count(row.sum()), *map(count, row)]
            for stage, row in totals.iterrows()
        ],
    )


def decision_blocks(results: Results, account: Reconciliation) -> Iterator[Block]:
    yield Facts([(stage_title(name), _rule(one)) for name, one in results.config.stages.items()])
    if account.dispositions:
        yield _dispositions(account)
    yield from _skips(results)


def _rule(stage: Stage) -> str:
    if stage.reached:
        return f"Recorded as {_quoted(stage.reached[:3])}. Selected: reached a later step."
    listed = stage.meanings.items() if not stage.reason else []
    meanings = " ".join(f"{capital(name)}: {_quoted(words)}." for name, words in listed if words)
    if stage.column:
        return f"From “{stage.column}”. {meanings}".strip()
    job, side = stage.per or "job", "at least" if stage.higher_passes else "at most"
    passing = f"{side} the cut-off for its {job}"
    if stage.top:
        passing = f"among the {stage.top:,} {stage.best} in its {job}"
    elif stage.cutoff is not None:
        passing = f"{side} {stage.cutoff:.10g}"
    return f"Selected: “{stage.score}” is {passing}. {meanings}".strip()


def _quoted(words: list[str]) -> str:
    return listing((f"“{word}”" if word else "a blank" for word in words), "or")


def _dispositions(account: Reconciliation) -> Table:
    rows = []
    for (column, meaning), same in groupby(
        account.dispositions, lambda d: (d.column, d.counted_as)
    ):
        own = list(same)
        named = [f"{one.wording} ({count(one.applications)})" for one in own[:_MOST_NAMED]]
        named += [f"{count(len(own) - _MOST_NAMED)} more"] if len(own) > _MOST_NAMED else []
        total = count(sum(one.applications for one in own))
        rows.append([column, capital(meaning), "; ".join(named), total])
    columns = ["Column", "Counted as", "Status and reason", "Applications"]
    return Table("How each status and reason was treated", columns, rows, label_columns=3)


def _skips(results: Results) -> Iterator[Table]:
    skips = count_skips(results.table(COUNTS), results.model(TAXONOMY))
    if stages := list(dict.fromkeys(skip.stage for skip in skips)):
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for skip in skips:
            shown = counted_rate(skip.share, skip.skipped, skip.arrived)
            rows.setdefault((view_title([skip.group]), skip.label), {})[skip.stage] = shown
        yield Table(
            "Who bypassed a stage, of those who came to it",
            ["Group", "Label", *map(stage_title, stages)],
            [[*name, *(row.get(stage, "") for stage in stages)] for name, row in rows.items()],
            label_columns=2,
            note="They are outside that stage’s rates. The shares are over all jobs, and jobs may "
            "differ in the stages that they use.",
        )
