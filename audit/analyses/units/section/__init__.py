"""Where and when each finding falls, and the jobs, units and breakdown values in order."""

from typing import Final

from audit.analyses.findings.artifacts import Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.units.artifacts import FINDING_PLACES, RANKING, UNITS
from audit.analyses.units.section import trend
from audit.analyses.units.section.beside import places_beside
from audit.analyses.units.section.ranked import Rankings
from audit.cells import Taxonomy, is_unknown
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section
from audit.documents.contributions import Note, Remark
from audit.engine.results import Results

_TITLE: Final = "Jobs, sites and recruiters"


def about(finding: Disparity, results: Results) -> list[Note]:
    spread = Rankings(results).spread(finding)
    beside = places_beside(finding, results.table(FINDING_PLACES))
    return [Note("where", spread)] * bool(spread) + beside + trend.about(finding, results)


def remarks(results: Results) -> list[Remark]:
    return [Remark("look_into", text, 2) for text in Rankings(results).names()]


def sections(results: Results) -> list[Section | NotMeasured]:
    return [*_of_units(results), *trend.sections(results)]


def _of_units(results: Results) -> list[Section | NotMeasured]:
    taxonomy, blocks = results.model(TAXONOMY), Rankings(results).blocks()
    if taxonomy.units:
        blocks.append(_verdicts(results, taxonomy))
    if blocks:
        return [Section(_TITLE, blocks)]
    if results.config.breakdown:
        return [NotMeasured(_TITLE, "No group has a finding or a question, so nothing is ranked.")]
    why = (
        "To see each job family or site on its own, name their columns in the key “by”. Name "
        "columns such as the recruiter in “breakdown”."
    )
    return [NotMeasured(_TITLE, why)]


def _verdicts(results: Results, taxonomy: Taxonomy) -> Paragraph:
    units = results.table(UNITS, [*taxonomy.groups, "verdict"])
    unknown = {group: list(filter(is_unknown, taxonomy.shown(group))) for group in taxonomy.groups}
    verdicts = units["verdict"][~units.isin(unknown).any(axis=1)].value_counts()
    return Paragraph(
        f"Of the {f.plural(verdicts.sum(), 'rate')} in units.csv, "
        f"{f.count(verdicts.get('behind', 0))} are behind and "
        f"{f.count(verdicts.get('no_large_gap', 0))} show no large gap. For the rest the audit "
        "cannot tell. Among so many, chance alone puts some below four-fifths."
    )


def method(results: Results) -> list[Block]:
    if not (results.model(TAXONOMY).units or len(results.table(RANKING, ["unit"]))):
        return []
    text = (
        "A gap is called concentrated if the counts reject one gap that is the same everywhere."
    ) + (
        " A model in PyMC then pools the units’ ratios, allowing that many have no gap at all. "
        "At most a tenth of the units that it names are expected to be no worse than the rest."
    ) * results.config.pooling.enabled
    return [Paragraph(text, lead="Units.")]
