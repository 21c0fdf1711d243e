"""What the memo should say of the data: rows left out, joins that miss, guesses and skips."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from audit.analyses.intake.artifacts import RECONCILIATION, SCOPE, TAXONOMY, Reconciliation
from audit.analyses.intake.skips import count_skips
from audit.analyses.rates.artifacts import COUNTS
from audit.cells import SPARSE_BELOW, is_unknown
from audit.documents.contributions import Remark
from audit.documents.formats import count, k_of_n, listing, plural, stage_words
from audit.documents.naming import who
from audit.engine.results import Results

_MATERIAL: Final = 0.05


def remarks(results: Results) -> list[Remark]:
    account = results.model(RECONCILIATION)
    guesses = [Remark("data", guess, 0) for guess in results.model(SCOPE).guessed]
    if (progress := results.config.progress) and not progress.status:
        text = "No status was read, so anyone who withdrew or is still waiting counts as rejected."
        guesses.append(Remark("data", text, 1))
    return [*_skips(results), *_reasons(account), *_joins(account), *_unread(account), *guesses]


def _skips(results: Results) -> Iterator[Remark]:
    taxonomy = results.model(TAXONOMY)
    skips = count_skips(results.table(COUNTS), taxonomy)
    firm = [skip for skip in skips if skip.arrived >= SPARSE_BELOW and not is_unknown(skip.label)]
    pairs = []
    for _, same in groupby(firm, lambda skip: (skip.stage, skip.group)):
        ranked = sorted(same, key=lambda skip: skip.share)
        pairs.append((ranked[-1].share - ranked[0].share, ranked[-1], ranked[0]))
    if pairs and (widest := max(pairs, key=lambda pair: pair[0]))[0] >= _MATERIAL:
        gap, most, least = widest
        yield Remark(
            "data",
            f"Some applicants bypassed {stage_words(most.stage)}, and are not in its rates. Over "
            f"all jobs, that is {k_of_n(most.skipped, most.arrived)} "
            f"{who({most.group: most.label}, taxonomy)}, against "
            f"{k_of_n(least.skipped, least.arrived)} {who({least.group: least.label}, taxonomy)}.",
            2 if gap >= 2 * _MATERIAL else 1,
        )


def _reasons(account: Reconciliation) -> Iterator[Remark]:
    if account.unread_reasons:
        yield Remark(
            "data",
            f"The column “{account.unread_reasons}” decided no result, so any cancelled "
            "requisition or no-show that is filed as a rejection counts as one.",
        )


def _joins(account: Reconciliation) -> Iterator[Remark]:
    for join in account.joins:
        if join.is_of_stage:
            if strays := join.ids_without_application:
                text = f"The export lacks {plural(strays, 'id')} in {join.file}, which go unused."
                yield Remark("data", text, 1)
        elif missed := join.applications_without_row:
            text = f"{join.file} has no row for {plural(missed, 'application')}. {join.consequence}"
            yield Remark("data", text, 1 if missed > _MATERIAL * account.rows_analysed else 0)


def _unread(account: Reconciliation) -> Iterator[Remark]:
    for file, sheets in account.unread_sheets.items():
        named = listing(f"“{sheet}”" for sheet in sheets[:3])
        yield Remark("data", f"{count(len(sheets))} of {file}’s sheets went unread: {named}.", 0)
