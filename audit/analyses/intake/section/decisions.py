"""What each stage's values were taken for, and who bypassed a stage."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from audit.analyses.intake.artifacts import TAXONOMY, Reconciliation
from audit.analyses.intake.skips import count_skips
from audit.analyses.rates.artifacts import COUNTS
from audit.config.intake.stages import Stage
from audit.documents.blocks import Block, Facts, Table
from audit.documents.formats import capital, count, counted_rate, listing, stage_title, view_title
from audit.engine.results import Results

_MOST_NAMED: Final = 20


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
