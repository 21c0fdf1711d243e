"""Count each cell's decisions before and after every scenario."""

from collections.abc import Sequence

import pandas as pd

from audit.analyses.intake.artifacts import CELLS, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.agreement import agreement_by_cell
from audit.analyses.screener.ablation.artifacts import ABLATION, RESCORED, SCREENER_AGREEMENT
from audit.analyses.screener.ablation.cell_rates import ScreenedPeople, gather
from audit.analyses.screener.ablation.comparison import compare_scenarios
from audit.analyses.screener.ablation.unexplained import ModelCheck
from audit.analyses.screener.model.applications import with_jobs
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.engine.job import Job
from audit.engine.results import Results


def run(job: Job) -> None:
    settings = job.config.screener
    assert settings
    screened_people = read_screened_people(job)
    check, facts = model_check(job), job.config.group_facts
    agreement = agreement_by_cell(screened_people, check, settings.min_agreement, facts)
    job.write_table(SCREENER_AGREEMENT, agreement)
    after = job.table(RESCORED)
    job.write_table(
        ABLATION, compare(job, screened_people, after, [*settings.scenarios], agreement)
    )


def read_screened_people(job: Job) -> ScreenedPeople:
    labels = job.table(LABELS) if job.config.screener_has_labels else None
    taxonomy = job.model(TAXONOMY)
    return gather(job.table(SCREENED), job.table(CELLS), labels, taxonomy)


def compare(
    job: Job,
    screened_people: ScreenedPeople,
    after: pd.DataFrame,
    scenarios: Sequence[str],
    agreement: pd.DataFrame,
) -> pd.DataFrame:
    any_size = job.config.impact_reference == "highest"
    return compare_scenarios(screened_people, after, scenarios, agreement, any_size)


def model_check(job: Results) -> ModelCheck:
    summary, screened = job.model(SCREENER_SUMMARY), job.table(SCREENED)
    if summary.source != "surrogate":
        return ModelCheck(screened, None)
    columns = [feature.name for feature in summary.features if feature.kind != "text"]
    features = job.table(SCREENER_INPUTS, columns).reindex(screened.index)
    return ModelCheck(screened, with_jobs(features, screened["job"]))
