"""What the descriptive measures say, in the order of the appendix."""

from audit.analyses.measures.section import adverse_impact, error_rates, funnel, strata, unknowns
from audit.analyses.measures.section.unknowns import about
from audit.documents.blocks import Block, NotMeasured, Section
from audit.documents.contributions import Remark
from audit.engine.results import Results

__all__ = ["about", "method", "remarks", "sections"]


def sections(results: Results) -> list[Section | NotMeasured]:
    topics = adverse_impact, funnel, strata, unknowns, error_rates
    return [part for topic in topics for part in topic.sections(results)]


def method(results: Results) -> list[Block]:
    return [*unknowns.method(results), *error_rates.method(results)]


def remarks(results: Results) -> list[Remark]:
    return [*adverse_impact.remarks(results), *unknowns.remarks(results)]
