"""What has changed since the previous archive."""

from datetime import date
from typing import Final

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.history.artifacts import CHANGES, FindingChange
from audit.analyses.history.blocks import change_blocks
from audit.analyses.intake.artifacts import TAXONOMY
from audit.cells import OVERALL, Taxonomy
from audit.documents import formats as f
from audit.documents.blocks import NotMeasured, Paragraph, Section
from audit.documents.contributions import Remark
from audit.documents.naming import among, where, who
from audit.engine.results import Results

_MOST_WITH_FIGURES: Final = 3
_FATES: Final = {
    "still there": "{gap} {is_} still there",
    "fixed": "{gap} {is_} fixed",
    "too early to tell": "it is too early to tell whether {gap} {is_} fixed",
    None: "this audit does not measure {gap}",
}


def remarks(results: Results) -> list[Remark]:
    if not results.has(CHANGES):
        return []
    changes, taxonomy = results.model(CHANGES), results.model(TAXONOMY)
    findings = list(enumerate(results.model(FINDINGS).findings, 1))
    listed = {one.id: n for n, one in findings}
    unended = {one.id: n for n, one in findings if not one.until}
    earlier = [one for one in changes.findings if one.was_found]
    said = [] if earlier else ["The earlier audit had no finding."]
    for verdict, wording in _FATES.items():
        same = [one for one in earlier if (one.fate and one.fate.verdict) == verdict]
        if len(earlier) <= _MOST_WITH_FIGURES:
            for one in same:
                gap = f"the gap for {_named(one, taxonomy)}"
                said.append(f"{f.capital(wording.format(gap=gap, is_='is'))}.{_figures(one)}")
        elif same:
            gap, is_ = ("gap", "is") if len(same) == 1 else ("gaps", "are")
            names = f.listing(_named(one, taxonomy) for one in same)
            said.append(f"{f.capital(wording.format(gap=f'the {gap} for {names}', is_=is_))}.")
        if verdict == "fixed" and (kept := sorted(unended[x.id] for x in same if x.id in unended)):
            said[-1] += (
                f" This memo still lists {f.numbered('finding', kept)}, because the audit also "
                "covers the earlier applications."
            )
    if new := [listed[one.id] for one in changes.findings if one.status == "new"]:
        said.append(f"{f.capital(f.numbered('finding', new))} {'are' if new[1:] else 'is'} new.")
    return [Remark("change", text, weight=2) for text in said]


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.config.previous or not results.has(CHANGES):
        why = (
            "No earlier run was named. If a brief of these applicants has been published, name its "
            "archive under previous, so that the two briefs together are checked for disclosure."
        )
        return [NotMeasured("Changes since an earlier audit", why)]
    opening = Paragraph(
        f"This run is set beside the archive “{results.config.previous.name}”. A shift in a rate "
        "is ranked by its standard deviations, which allow neither for the number of rates nor for "
        "applicants whom the runs share. Every change is listed in changes.json."
    )
    blocks = change_blocks(results.model(CHANGES), results.model(TAXONOMY), most_rates=5)
    return [Section("Change log: since the previous archive", [opening, *blocks])]


def _named(finding: FindingChange, taxonomy: Taxonomy) -> str:
    at = f"{'over' if finding.stage == OVERALL else 'at'} {f.stage_words(finding.stage)}"
    return " ".join(filter(None, [who(finding.cell, taxonomy), where(finding.unit), at]))


def _figures(finding: FindingChange) -> str:
    if not (fate := finding.fate):
        return ""
    since = f"since {f.date_words(date.fromisoformat(fate.since))}" if fate.since else ""
    since = f"{among(fate.among)} {since}".strip()
    if fate.ratio is None:
        return f" This audit has too few applications {since or 'from them'} to compare."
    whom = "the qualified among them" if finding.metric == "false_negative" else "they"
    return (
        f" In {f'applications {since}' if since else 'this audit'}, {whom} passed at "
        f"{f.ratio(fate.ratio)} times the others’ rate (95% interval "
        f"{f.interval(fate.low, fate.high, f.ratio)})."
    )
