"""Stop if text for the public points to an applicant."""

import pandas as pd

from audit.analyses.actions.artifacts import ACTION_STATUS, ActionStatus
from audit.analyses.disclosure.artifacts import TYPED_TEXTS, TypedTexts
from audit.analyses.disclosure.public_text import TextCheck, labels_named, public_texts
from audit.analyses.disclosure.sources import knows_people, own_words
from audit.analyses.intake.artifacts import BREAKDOWN, NAMES, PEOPLE, SCOPE, TAXONOMY, Scope
from audit.analyses.rates.artifacts import COUNTS
from audit.cells import Taxonomy, fold, is_unknown
from audit.config.model import AuditConfig
from audit.engine.job import Job
from audit.stats.persons import people_in
from audit.vocabulary import EEO1_RACES


def run(job: Job) -> None:
    models = job.model(ACTION_STATUS), job.model(TAXONOMY), job.model(SCOPE)
    tables = job.table(COUNTS), job.table(PEOPLE), job.table(NAMES), job.table(BREAKDOWN)
    job.write_model(TYPED_TEXTS, check_public_texts(job.config, *models, *tables))


def check_public_texts(
    config: AuditConfig,
    status: ActionStatus,
    taxonomy: Taxonomy,
    scope: Scope,
    counts: pd.DataFrame,
    records: pd.DataFrame,
    names: pd.DataFrame,
    breakdown: pd.DataFrame,
) -> TypedTexts:
    """Raise on a leak, and otherwise list the small groups that the texts name."""
    first, small = counts[counts["stage"] == config.stage_names[0]], set()
    people = first.assign(people=people_in(first, "advancement"))
    for group, levels in taxonomy.levels.items():
        sizes = people.groupby(group)["people"].sum().round(2)
        for label, held in ({one: [one] for one in levels} | taxonomy.shown(group)).items():
            if sizes.reindex(held).sum() < config.disclosure.threshold:
                small.add((group, label))
    rare = own_words(config, taxonomy)
    if knows_people(config, scope):
        rare &= small
    labels = {label for g in taxonomy.groups for label in [*taxonomy.levels[g], *taxonomy.shown(g)]}
    secret = {label for _, label in rare}
    values = {value for _, column in breakdown.items() for value in column.dropna().unique()}
    check = TextCheck(
        # Without an id, a record is known by its row, which no reader has.
        ids=records.filter(["id"] * bool(config.id) + ["person_id"]),
        names=names,
        rare=sorted(secret),
        known=sorted((labels | set(EEO1_RACES)) - secret),
        publishable=config.disclosure.publishable,
        breakdown=sorted(value for value in values if not is_unknown(value)),
    )
    typed = public_texts(config, status)
    check.refuse_leaks(typed)
    listed = set(map(fold, config.disclosure.publishable))
    few = sorted({x for _, x in small - rare if not is_unknown(x) and fold(x) not in listed})
    return TypedTexts(small_groups=labels_named(typed.values(), few))
