"""How the vendor's system was probed."""

from audit.analyses.screener.artifacts import ScreenerSummary
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.documents.blocks import Block, Paragraph
from audit.documents.contributions import Remark
from audit.documents.formats import k_of_n
from audit.engine.results import Results


def method(results: Results) -> list[Block]:
    if not _external(results):
        return []
    text = (
        "The vendor’s system scored shuffled records under random tokens, with no id, group or "
        "result: the original applications, copies with inputs replaced, and some originals twice. "
        "The originals show whether it is the system that made the record, and the repeats how "
        "random it is. The audit read only the returned files, and cannot tell a system that "
        "recognises a test."
    )
    return [Paragraph(text, lead="Probes.")]


def remarks(results: Results) -> list[Remark]:
    if not (summary := _external(results)) or summary.rescored in (0, summary.decided):
        return []
    text = (
        f"The vendor’s system re-scored a sample, {k_of_n(summary.rescored, summary.decided)} "
        "applications, so the re-review list lacks reversals among the rest."
    )
    return [Remark("data", text, 2 if summary.proxies and not summary.withheld else 0)]


def _external(results: Results) -> ScreenerSummary | None:
    if not results.has(SCREENER_SUMMARY):
        return None
    summary = results.model(SCREENER_SUMMARY)
    return summary if summary.source == "external" else None
