"""The part of `packet` that reads the applications, and blinds those that are drawn."""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Final

import numpy as np
import pandas as pd

from audit.analyses.intake.population import Population, read_population
from audit.analyses.intake.questions import with_questions
from audit.analyses.intake.taxonomy import map_taxonomy
from audit.analyses.labels.answer_words import UNREVIEWED
from audit.analyses.labels.applicants import Applicants
from audit.analyses.labels.artifacts import Blinding
from audit.analyses.labels.key import read_key
from audit.analyses.labels.packet.blinding import refuse_barred, refuse_suspects
from audit.analyses.labels.packet.folder import returned_folder
from audit.analyses.labels.reviews import TOKEN
from audit.cells import Taxonomy, is_unknown
from audit.commands.check_labels import as_records, join_reviews
from audit.config.labels import Packet
from audit.config.model import AuditConfig
from audit.documents.naming import subject
from audit.errors import AuditError
from audit.masking.texts import Marked, Masker, name_finder, usual_name_columns
from audit.reading.header import header_key
from audit.stats.counts import OUTCOMES
from audit.stats.search.results import Description

if TYPE_CHECKING:
    from audit.analyses.labels.packet.telling import Reading, Term

_BACK_BEFORE_NEXT: Final = 0.8
_SECTION: Final = "qualification.packet"
_OUTCOME: Final = "the outcome"


@dataclass(frozen=True)
class Candidates:
    """Everyone who reached the stage, in frames of the same order."""

    applicants: Applicants
    shown: pd.DataFrame
    secrets: pd.DataFrame
    """Each group, and the outcome, where they are known."""

    masker: Masker


@dataclass(frozen=True)
class Blinded:
    cases: pd.DataFrame
    figures: Blinding
    report: str


def read_candidates(
    audit: AuditConfig, packet: Packet, rubric: str, key_file: Path | None
) -> Candidates:
    """Read the export and, if there is a key already, the labels that have come back."""
    assert audit.qualification
    stage = audit.qualification.stage
    barred = {
        "identifies the application": [*audit.id_columns, *packet.name_columns],
        "holds a group": audit.identity_columns,
        "holds an outcome or a score": audit.outcome_columns,
        "holds earlier labels": audit.label_columns,
        "is a header of the sheet itself": [TOKEN, "Reviewer", "Verdict", "Ruling"],
    }
    refuse_barred(packet.show, barred)
    usual = usual_name_columns(packet, packet.show)
    population = read_population(audit, [*packet.show, *packet.name_columns], usual)
    cells, taxonomy, _ = map_taxonomy(
        population.answers, population.people["people"], audit.group_rules, audit.all_views, {}
    )
    reached = population.outcomes[stage].isin(OUTCOMES[:4])
    outcome = population.outcomes[stage].where(lambda outcome: outcome.isin(OUTCOMES[:2]))
    if outcome.isna().all():
        raise AuditError(f'Nobody has a decision at "{stage}". Check qualification.stage.')
    shown = population.extra[list(dict.fromkeys(packet.show))]
    secrets = cells.add_prefix("the group ").assign(**{"the outcome": outcome})
    refuse_suspects(shown[reached], secrets[reached], packet.harmless)

    nobody = pd.Series(UNREVIEWED, population.people.index)
    label = _labels_so_far(audit, population, cells, key_file) if key_file else nobody
    everyone = as_records(audit, population, cells).applicants(stage, label)
    own_names = population.extra.drop(columns=shown.columns)
    masker = Masker.of(audit, packet, population.people, cells, own_names, rubric)
    known = cells.astype("str").mask(cells.map(is_unknown).astype(bool))
    known[_OUTCOME] = outcome.astype("str").map({"selected": "passed", "rejected": "rejected"})
    taxonomy = with_questions(population.scope.place(taxonomy), audit.question_rules)
    records = pd.concat([population.people[list(taxonomy.units)], cells], axis=1)[reached]
    applicants = replace(everyone.among(reached), asked=_asked(records, taxonomy, stage))
    return Candidates(applicants, shown[reached], known[reached], masker)


def _asked(records: pd.DataFrame, taxonomy: Taxonomy, stage: str) -> dict[str, np.ndarray]:
    """Flag the groups that the questions about a stage name. Everyone else needs no favour."""
    groups = (
        Description(stage=stage, cell=cell, unit=question.where)
        for question in taxonomy.questions
        if question.stage in (None, stage)
        for cell in (question.cell, question.against)
        if cell
    )
    flags = {subject(group, taxonomy): group.sides(records, taxonomy)[0] for group in groups}
    return {name: own for name, own in flags.items() if own.any()}


def blind(
    candidates: Candidates, drawn: np.ndarray, packet: Packet, home: Path, download: bool
) -> Blinded:
    """Mask the drawn applications, and measure what their words still tell."""
    # Only a draw has to wait for scikit-learn.
    from audit.analyses.labels.packet.telling import Corpus

    shown, secrets = candidates.shown.iloc[drawn], candidates.secrets.iloc[drawn]
    if find := name_finder(shown, packet, _SECTION, home, download):
        print(f"Looking for names in {len(shown):,} applications...", file=sys.stderr)
    marked, taken = candidates.masker.mark(shown, find)
    cases = marked.map(Marked.blanked).astype("str")
    people = candidates.applicants.people.iloc[drawn]
    # Neither the order of the export's rows nor that of the cells may choose the folds.
    order = np.argsort(pd.util.hash_pandas_object(people["id"], index=False).to_numpy())
    texts, secrets = cases.iloc[order], secrets.iloc[order]
    person = pd.factorize(people["person"].to_numpy()[order])[0]
    vouched = [c for c in texts if header_key(c) in map(header_key, packet.harmless)]
    corpus = Corpus(texts, person)
    doubted = Corpus(texts.drop(columns=vouched), person) if vouched else corpus
    if settling := doubted.settling(secrets[_OUTCOME], packet.harmless):
        raise AuditError(_giving_away(settling))
    readings = {str(name): corpus.read(secret) for name, secret in secrets.items()}
    groups = {name: reading.auc for name, reading in readings.items() if name != _OUTCOME}
    words = sum(len(text.split()) for text in shown.fillna("").to_numpy().flat)
    masked = sum(
        len(each.text[span.start : span.end].split())
        for each in marked.to_numpy().flat
        for span in each.spans
    )
    report = (
        f"Of {words:,} words, {masked:,} were masked as names, contact details, addresses, long "
        "numbers, birth dates, titles, pronouns, stated groups or screening notes. "
        f"{candidates.masker.describe(taken, _SECTION)}\n\n{_describe(readings)}"
    )
    return Blinded(cases, Blinding(outcome=readings[_OUTCOME].auc, groups=groups), report)


def _describe(readings: "dict[str, Reading]") -> str:
    lines = ["What the remaining words tell, where 0.5 is guessing and 1 is certainty:"]
    for name, reading in readings.items():
        figure = "too few people to measure" if reading.auc is None else f"{reading.auc:.2f}"
        lines += [f"  {name}: {figure}", *(f"    {_counted(term)}" for term in reading.terms)]
    if any(reading.terms for reading in readings.values()):
        lines.append(
            f"To hide words that the rubric does not need, list them in {_SECTION}.mask, or in "
            f"{_SECTION}.omit to leave out their whole sentences."
        )
    return "\n".join(lines)


def _counted(term: "Term") -> str:
    return (
        f'"{term.words}": {term.label} {term.with_it:,} of {term.people:,}, others '
        f'{term.others_with_it:,} of {term.others:,}, as in "{shorten(term.example, 70)}"'
    )


def _giving_away(terms: "list[Term]") -> str:
    listed = json.dumps([term.words for term in terms], ensure_ascii=False)
    return (
        "The sheets would give away who passed, so none was written. These words do it:\n"
        + "".join(f"  {_counted(term)}\n" for term in terms)
        + f"To leave out the sentences that hold them, add this under {_SECTION}:\n"
        f"  omit: {listed}\n"
        "If they are the applicant's own qualifications, list them under harmless instead. If a "
        "column is blank according to the outcome, remove it from show."
    )


def _labels_so_far(
    audit: AuditConfig, population: Population, cells: pd.DataFrame, key_file: Path
) -> pd.Series:
    assert audit.qualification
    paths = {"key": key_file, "reviews": audit.review_paths or [returned_folder(key_file)]}
    labels = audit.qualification.model_copy(update=paths)
    joined, _ = join_reviews(audit.model_copy(update={"qualification": labels}), population, cells)
    assert joined.summary.draw
    if not joined.summary.draw.same_population:
        raise AuditError(
            "The applicants are not those that the first wave was drawn from. To draw another, "
            "restore that export and the settings that choose its rows."
        )
    last = population.people["id"].isin(read_key(key_file).waves[-1].tokens.values())
    back = (joined.applicants.label[last] != UNREVIEWED).sum()
    if back < _BACK_BEFORE_NEXT * last.sum():
        raise AuditError(
            f"Only {back:,} of the last wave's {last.sum():,} applications have a verdict in "
            f"{', '.join(map(str, labels.reviews))}. The next wave is chosen from those verdicts, "
            "so save the filled-in sheets there first."
        )
    if joined.summary.withheld:
        raise AuditError(f"The next wave cannot be chosen yet. {joined.summary.withheld}")
    return joined.applicants.label
