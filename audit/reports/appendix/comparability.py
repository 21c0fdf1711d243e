"""Where the data left no disparity possible, lest no finding be read as a pass."""

from collections.abc import Iterator

from audit.cells import is_unknown
from audit.documents.contributions import Remark
from audit.documents.formats import capital, group_words, stage_words
from audit.documents.rate_rows import rows_of
from audit.engine.results import Results


def remarks(results: Results) -> list[Remark]:
    return [Remark("untold", text, weight=2) for text in _not_comparable(results)]


def _not_comparable(results: Results) -> Iterator[str]:
    rates = results.table("rates").query("denominator > 0")
    for stage in results.config.stage_names:
        everyone, at = rows_of(rates, stage, "selection", ""), stage_words(stage)
        if not everyone:
            yield f"Nobody has a decision at {at}."
        elif everyone[0]["rate"] in (0, 1):
            yield f"{'Everybody' if everyone[0]['rate'] else 'Nobody'} was selected at {at}."
    if results.config.labelled_stage and "false_negative" not in set(rates["metric"]):
        yield "Nobody with a decision is labelled qualified, so there is no false-negative rate."
    if results.config.has_only_swaps:
        yield "Whether any group of real applicants fared worse: no demographics were read."
        return
    for group in results.config.group_names:
        labels = rates[group].dropna().unique()
        if len(labels) and (known := sum(not is_unknown(label) for label in labels)) < 2:
            yield f"{capital(group_words(group))} has {'only one' if known else 'no'} known label."
