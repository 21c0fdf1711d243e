"""What the public brief says of the audit's findings, and what it keeps back."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from audit.analyses.disclosure.artifacts import DISCLOSURE_CHECK, DisclosureCheck
from audit.documents.blocks import Block, Bullets, NotMeasured, Paragraph, Section
from audit.documents.contributions import Note, Remark
from audit.documents.formats import count, k_of_n, listing, numbered, plural
from audit.engine.results import Results
from audit.stats.search.results import Disparity

MOST_LISTED: Final = 12
MOST_EXPOSED: Final = 2


def about(finding: Disparity, results: Results) -> list[Note]:
    if not results.config.disclosure.brief:
        return []
    check = results.model(DISCLOSURE_CHECK)
    text = f"This is finding {check.told.get(finding.id)} there."
    if finding.id in check.told and finding.metric == "false_negative":
        text += " It compares the two rates of rejection, where the ratio here is of passing."
        return [Note("public", text)]
    for one in (one for one in check.untold if one.id == finding.id):
        text = f"This finding is left out, as {one.reason}."
        if one.told_within:
            text = f"Its finding {one.told_within} is about some of the same people."
    return [Note("public", blocks=[Paragraph(text, lead="Public brief.")])]


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.config.disclosure.brief:
        return [Section("The public brief", [Paragraph("None was written, as the config asks.")])]
    check = results.model(DISCLOSURE_CHECK)
    text = (
        "At the first stage the brief draws on the outcomes of "
        f"{k_of_n(check.spoken_for, check.people)} people. disclosure_bounds.csv has each small "
        "count, and the range that the brief leaves open for it."
    )
    if findings := len(check.told) + len(check.untold):
        text = f"Findings told as they stand: {k_of_n(len(check.told), findings)}. {text}"
    blocks: list[Block] = [Paragraph(" ".join([text, *left_unsaid(check)]))]
    if exposed := check.exposed_by_ll144:
        text = "The published Local Law 144 summary is exact, and by itself gives these away."
        if labels := [f"“{label}”" for label in check.unnamed_for_ll144]:
            text += f" So the brief does not name {listing(labels[:MOST_LISTED], 'or')}."
        more = [f"and {count(len(exposed) - MOST_LISTED)} more, in disclosure_check.json"]
        blocks += [
            Paragraph(text),
            Bullets(exposed[:MOST_LISTED] + more * bool(exposed[MOST_LISTED:])),
        ]
    return [Section("The public brief", blocks)]


def method(results: Results) -> list[Block]:
    if not results.config.disclosure.brief:
        return []
    text = (
        f"The outcomes of cells under {results.config.disclosure.threshold} people are set aside, "
        "or used only in a sum, and one outcome for all is judged as all but one. The search is "
        "run again on those counts, and every public word and band comes from that. This cannot "
        "allow for what a reader knows from elsewhere."
    )
    return [Paragraph(text, lead="The public brief.")]


def remarks(results: Results) -> list[Remark]:
    return [Remark("decision", text, weight=2) for text in to_know(results, in_full=False)]


def to_know(results: Results, in_full: bool = True) -> list[str]:
    """Give what the auditor must know before publishing."""
    if not results.has(DISCLOSURE_CHECK):
        return []
    check = results.model(DISCLOSURE_CHECK)
    if not results.config.disclosure.brief:
        return [*on_your_words(check), *on_the_statutory_summary(check)]
    return [*before_publishing(check), *(left_unsaid(check) if in_full else ())]


def before_publishing(check: DisclosureCheck) -> Iterator[str]:
    left_out = defaultdict(list)
    for one in check.untold:
        if not one.told_within:
            left_out[one.reason].append(one.number)
    for reason, numbers in left_out.items():
        why = reason.replace("it ", "each ", 1) if numbers[1:] and reason[:3] == "it " else reason
        yield f"The public brief leaves out {numbered('finding', numbers)}, as {why}."
    if reworded := [one.number for one in check.untold if one.told_within]:
        yield (
            f"Check the public brief. Its protected counts give {numbered('finding', reworded)} a "
            "different group, stage, place or time."
        )
    if check.only_public:
        yield (
            f"The public brief keeps its {numbered('finding', check.only_public)}, which this "
            "audit no longer has. To drop it would show how the few people who changed had fared."
        )
    if groups := check.unnamed_groups:
        yield (
            f"The public brief leaves out some labels of {listing(groups)}, which could be one "
            "person’s own words. Set person, or list them under disclosure.publishable."
        )
    yield from on_your_words(check)
    yield from on_the_statutory_summary(check)


def on_your_words(check: DisclosureCheck) -> Iterator[str]:
    if labels := [f"“{label}”" for label in check.small_groups_named]:
        yield (
            f"Your words for the public name {listing(labels)}, an answer that only a few "
            "applicants gave. Before publishing, make sure that they do not say how many those "
            "were or how they fared."
        )


def on_the_statutory_summary(check: DisclosureCheck) -> Iterator[str]:
    if exposed := check.exposed_by_ll144:
        more = len(exposed) - MOST_EXPOSED
        yield (
            f"The published Local Law 144 summary exposes: {'; '.join(exposed[:MOST_EXPOSED])}"
            + (f"; and {count(more)} more, listed in the appendix." if more > 0 else ".")
        )
    if check.ll144_reissued:
        yield "Beside the earlier Local Law 144 summary, this one shows exactly what has changed."


def left_unsaid(check: DisclosureCheck) -> Iterator[str]:
    """Say what else the brief keeps back. None of it calls for a decision in the memo."""
    if check.carried:
        yield (
            f"The public brief keeps earlier counts where few people have changed, which holds "
            f"back {plural(check.carried, 'change')}."
        )
    if untold := check.results_untold:
        yield (
            f"The public brief does not give the result of {numbered('action', untold)}, as its "
            "protected counts do not settle it."
        )
    if units := check.unnamed_units:
        yield (
            f"The public brief does not say which {listing(units, 'or')} a finding is in. To name "
            "it, list it or its column under disclosure.publishable."
        )
    missing = [numbered("action", check.actions_without_text)] if check.actions_without_text else []
    if feedback := check.feedback_without_text:
        missing.append(numbered("feedback item", feedback))
    if missing:
        yield (
            f"The public brief has no words for {listing(missing)}. In the actions file, give "
            "each a line for the public, as in public: We will ask everyone the same questions."
        )
