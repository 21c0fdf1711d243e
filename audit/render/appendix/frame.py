"""The whole appendix: the summary, the analyses, and what follows from them."""

from collections.abc import Sequence

from audit.render.appendix import actions, change_log, disclosure, history, provenance, summary
from audit.render.appendix.parts import Parts, gather
from audit.render.blocks import Document, Facts, NotMeasured, Paragraph, Section
from audit.render.notices import restricted_notices
from audit.store.results import Results

OPENING = (summary,)
CLOSING = (actions, disclosure, change_log, history, provenance)


def assemble_appendix(results: Results, analyses: Parts) -> Document:
    opening, closing = gather(OPENING, results), gather(CLOSING, results)
    omitted = [*opening.not_measured, *analyses.not_measured, *closing.not_measured]
    config = results.config
    return Document(
        title=config.name,
        subtitle="Hiring audit: technical appendix",
        notices=restricted_notices(config.simulated),
        sections=[
            *opening.sections,
            *analyses.sections,
            _not_measured(omitted),
            *closing.sections,
            *analyses.annexes,
        ],
        employer=config.employer,
        auditor=config.auditor,
        date=config.date,
        paper=config.paper,
        marking="Restricted",
        technical=True,
    )


def _not_measured(omitted: Sequence[NotMeasured]) -> Section:
    title = "What was not measured"
    if not omitted:
        return Section(title, [Paragraph("Every analysis that the software offers was run.")])
    opening = Paragraph(
        "The audit says nothing, for or against, on what follows. Each entry gives the reason "
        "and what it would take."
    )
    pairs = list(dict.fromkeys((entry.what, entry.why) for entry in omitted))
    return Section(title, [opening, Facts(pairs)])
