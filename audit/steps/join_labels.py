"""Give each applicant a label and a weight."""

import numpy as np
import pandas as pd

from audit.counting.table import LABELS
from audit.labels.joining import find_applicants
from audit.labels.key import PacketKey, read_key
from audit.labels.labelling import Applicants, coverage_by_cell, weigh_labels
from audit.labels.summary import LabelSummary, Provenance
from audit.labels.verdicts import QUALIFIED, UNQUALIFIED, UNREVIEWED, parse_verdicts
from audit.store.job import Job


def run(job: Job) -> None:
    config, people = job.config, job.table("people")
    stage = config.labelled_stage
    assert stage
    key = read_key(config.packet_key) if config.packet_key else None
    label, unmatched = _labels(job, people, key)
    applicants = Applicants(people, job.table("cells"), job.table("outcomes")[stage], label)
    weights = weigh_labels(applicants, config.sampled_fractions, key)
    coverage = coverage_by_cell(applicants, weights.values)

    provenance: Provenance = "attested" if config.labels_attested else "unknown"
    in_use = weights.values[applicants.decided & label.isin([QUALIFIED, UNQUALIFIED])]
    unrepresented = coverage.loc[coverage["labelled_people"] == 0, ["selected", "rejected"]]
    summary = LabelSummary(
        stage=stage,
        source="reviews" if job.has("verdicts") else "column",
        provenance="packet" if key else provenance,
        selected=applicants.coverage("selected"),
        rejected=applicants.coverage("rejected"),
        undecided=int(people["people"][~applicants.decided & (label != UNREVIEWED)].sum()),
        unmatched=len(unmatched),
        unmatched_places=unmatched[:3],
        unrepresented=int(unrepresented.to_numpy().sum()),
        weighting=weights.weighting,
        weighted=len(np.unique(in_use.round(6))) > 1,
        withheld_for=weights.withheld.cause if weights.withheld else None,
        withheld=weights.withheld.reason if weights.withheld else None,
        draw=weights.draw,
    )
    job.write_table("labels", pd.DataFrame({"label": label, "weight": weights.values}))
    job.write_table("label_coverage", coverage)
    job.write_model("label_summary", summary)


def _labels(job: Job, people: pd.DataFrame, key: PacketKey | None) -> tuple[pd.Series, list[str]]:
    """Give each applicant's label, and the places of reviews that belong to nobody."""
    kind = pd.CategoricalDtype(LABELS)
    if not job.has("verdicts"):
        answers = job.table("label_answers").iloc[:, 0].set_axis(people["line"])
        label = parse_verdicts(answers, job.config.verdict_words, job.config.export_name)
        return label.reset_index(drop=True).astype(kind), []
    cases = job.table("verdicts")
    cases = cases.set_axis(find_applicants(cases, people["id"], key))
    label = cases["label"][cases.index >= 0].reindex(people.index, fill_value=UNREVIEWED)
    lost = cases[cases.index < 0].sort_values(["file", "line"])
    return label.astype(kind), [f"{case.file}, row {case.line}" for case in lost.itertuples()]
