"""Give each applicant a label and a weight, and sum up what the labels can support."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.analyses.labels.answer_words import QUALIFIED, UNQUALIFIED, UNREVIEWED, parse_verdicts
from audit.analyses.labels.applicants import Applicants, coverage_by_cell, weigh_labels
from audit.analyses.labels.artifacts import LabelSummary, Provenance
from audit.analyses.labels.key import PacketKey, read_key
from audit.analyses.labels.key_check import refuse_other_applications
from audit.analyses.labels.labelling import NO_VOTES, label_applicants
from audit.analyses.labels.matching import find_applicants
from audit.analyses.labels.review_files import returned_text
from audit.analyses.labels.reviewers import Panel
from audit.config.model import AuditConfig
from audit.stats.counts import LABELS


@dataclass(frozen=True)
class Records:
    """Frames of the same applications in the same order."""

    people: pd.DataFrame
    cells: pd.DataFrame
    outcomes: pd.DataFrame
    scores: pd.DataFrame
    label_answers: pd.DataFrame
    shown: pd.DataFrame

    def applicants(self, stage: str, label: pd.Series) -> Applicants:
        label = label.set_axis(self.people.index).astype(pd.CategoricalDtype(LABELS))
        outcome, score = self.outcomes[stage], self.scores.get(stage)
        return Applicants(self.people, self.cells, outcome, label, score)


@dataclass(frozen=True)
class Reviews:
    cases: pd.DataFrame
    votes: pd.DataFrame


@dataclass(frozen=True)
class Joined:
    applicants: Applicants
    labels: pd.DataFrame
    panel: Panel
    coverage: pd.DataFrame
    summary: LabelSummary


def join_labels(config: AuditConfig, records: Records, reviews: Reviews | None) -> Joined:
    """Join the adjudicated cases or, without any, read the export's own column of labels."""
    stage = config.labelled_stage
    assert stage
    key = read_key(config.packet_key) if config.packet_key else None
    unmatched: list[str] = []
    if reviews is None:
        answers = records.label_answers.iloc[:, 0].set_axis(records.people["line"])
        label, votes = parse_verdicts(answers, config.verdict_words, config.export_name), NO_VOTES
    else:
        label, votes, unmatched = _match(config, records, reviews, key)
    everyone = records.applicants(stage, label)
    applicants, kind = _fewest_records(everyone, config, reviews is None and key is None)
    labelling = label_applicants(
        applicants, votes, key, config.sampled_fractions, config.stated_label_error
    )
    weights, label, people = labelling.weights, applicants.label, applicants.people
    coverage = coverage_by_cell(applicants, weights.values)
    provenance: Provenance = "attested" if config.labels_attested else "unknown"
    in_use = weights.values[applicants.decided & label.isin([QUALIFIED, UNQUALIFIED])]
    unrepresented = coverage.loc[coverage["labelled_people"] == 0, ["selected", "rejected"]]
    summary = LabelSummary(
        stage=stage,
        source="column" if reviews is None else "reviews",
        provenance="packet" if key else provenance,
        selected=applicants.coverage("selected"),
        rejected=applicants.coverage("rejected"),
        undecided=int(people["people"][~applicants.decided & (label != UNREVIEWED)].sum()),
        unmatched=len(unmatched),
        unmatched_places=unmatched[:3],
        unrepresented=int(unrepresented.to_numpy().sum()),
        weighting=weights.weighting,
        weighted=labelling.assisted or (len(in_use) > 0 and bool(np.ptp(in_use.round(6)) > 0)),
        assisted=labelling.assisted,
        allowance=labelling.allowance,
        withheld_for=weights.withheld.cause if weights.withheld else None,
        withheld=weights.withheld.reason if weights.withheld else None,
        draw=weights.draw,
    )
    labels = labelling.labels.iloc[kind].reset_index(drop=True)
    return Joined(everyone, labels, labelling.panel, coverage, summary)


def _fewest_records(
    everyone: Applicants, config: AuditConfig, is_column: bool
) -> tuple[Applicants, np.ndarray | slice]:
    """Unless it is a sample, a column of labels is weighed by its counts, however many the rows."""
    if is_column:
        merged, kind = everyone.merged()
        if not weigh_labels(merged, config.sampled_fractions).reachable.any():
            return merged, kind
    return everyone, slice(None)


def _match(
    config: AuditConfig, records: Records, reviews: Reviews, key: PacketKey | None
) -> tuple[pd.Series, pd.DataFrame, list[str]]:
    """Give each applicant's label, the votes by applicant, and the reviews that are nobody's."""
    ids = records.people["id"]
    cases = reviews.cases.set_axis(find_applicants(reviews.cases, ids, key))
    found, lost = cases[cases.index >= 0], cases[cases.index < 0].sort_values(["file", "line"])
    if key and len(found):
        shown = records.shown.reindex(range(len(ids))).set_axis(ids)
        refuse_other_applications(
            key,
            ids.iloc[found.index].set_axis(found["id"]),
            shown,
            records.cells.set_axis(ids),
            lambda: returned_text(config, list(shown.columns)),
        )
    positions = found["id"].rename_axis("position").reset_index()
    return (
        found["label"].reindex(range(len(ids)), fill_value=UNREVIEWED),
        reviews.votes.merge(positions, on="id"),
        [f"{case.file}, row {case.line}" for case in lost.itertuples()],
    )
