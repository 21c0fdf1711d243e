"""Where the data left no disparity possible, lest no finding be read as a pass."""

from collections.abc import Iterator

from audit.analyses.findings.artifacts import RATES
from audit.cells import is_unknown
from audit.documents.contributions import Remark
from audit.documents.formats import group_words, stage_words
from audit.documents.rate_rows import rows_of
from audit.engine.results import Results


def remarks(results: Results) -> list[Remark]:
    return [Remark("untold", text, weight=2) for text in _not_comparable(results)]


def _not_comparable(results: Results) -> Iterator[str]:
    rates = results.table(RATES).query("denominator > 0")
    for stage in results.config.stage_names:
        everyone, at = rows_of(rates, stage, "selection", ""), stage_words(stage)
        if not everyone:
            yield f"Nobody has a decision at {at}."
        elif everyone[0]["rate"] in (0, 1):
            yield f"{'Everybody' if everyone[0]['rate'] else 'Nobody'} was selected at {at}."
    if results.config.labelled_stage and "false_negative" not in set(rates["metric"]):
        yield "Nobody with a decision is labelled qualified, so there is no false-negative rate."
    if results.config.has_only_swaps:
        yield "No demographics were read, so no group of real applicants was compared."
        return
    for group in results.config.group_names:
        labels = rates[group].dropna().unique()
        if len(labels) and (known := sum(not is_unknown(label) for label in labels)) < 2:
            answers = "only one known answer" if known else "no known answers"
            yield f"The records have {answers} on {group_words(group)}, so no gap by it could show."
