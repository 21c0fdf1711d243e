"""Who was audited: the account of every row, the joins, and what each stage's values mean."""

from audit.analyses.intake.artifacts import RECONCILIATION, Join, Reconciliation
from audit.analyses.intake.section.decisions import decision_blocks
from audit.analyses.rates.artifacts import COUNTS
from audit.config.model import AuditConfig
from audit.documents.blocks import Block, Bullets, NotMeasured, Paragraph, Section, Table
from audit.documents.formats import count, plural, stage_title
from audit.engine.results import Results
from audit.stats.counts import OUTCOMES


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
