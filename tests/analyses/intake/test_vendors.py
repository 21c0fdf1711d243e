"""An unedited draft of each system's export gives the counts that the simulation knows."""

from collections import Counter

import pandas as pd
import pytest

from audit.analyses.intake.drafting.meanings import meaning
from audit.analyses.intake.population import read_population
from audit.analyses.intake.taxonomy import map_taxonomy
from audit.commands import check, init
from audit.config.loading import load_config
from audit.demo.samples.employer import STAGES, simulate
from audit.demo.samples.vendors import LAYOUTS, write_sample

TRUTH = simulate(600, seed=3)
APPLIED = TRUTH[~TRUTH["ending"].isin(["cancelled", "prospect"])]
ENDED = {"hired": "selected", "no_show": "withdrew", "open": "pending"}


def expected(row):
    ended = ENDED.get(row.ending, row.ending)
    course = ["selected"] * row.furthest + [ended] + ["not_reached"] * STAGES
    return (row.race, row.gender, row.family, row.site, *course[:STAGES])


def drafted(folder, export, demographics=None):
    init.run([export], demographics, folder / "audit.yaml")
    return load_config(folder / "audit.yaml")


@pytest.mark.parametrize("vendor", LAYOUTS)
def test_the_draft_gives_the_true_counts(tmp_path, vendor):
    config = drafted(tmp_path, *write_sample(vendor, tmp_path, TRUTH))
    check.run(tmp_path / "audit.yaml")
    found = read_population(config)
    cells, *_ = map_taxonomy(
        found.answers, found.people["people"], config.group_rules, config.all_views, {}
    )
    read = pd.concat([cells[["race", "gender"]], found.people[config.by], found.outcomes], axis=1)
    assert Counter(map(tuple, read.to_numpy())) == Counter(map(expected, APPLIED.itertuples()))
    scope = found.scope
    assert (scope.persons, scope.strata) == tuple(APPLIED[["person", "job"]].nunique())
    assert (len(scope.periods), scope.guessed) == (4, [])
    if vendor in ("workday", "successfactors"):
        older = APPLIED["born"] + pd.DateOffset(years=40) <= APPLIED["applied"]
        assert (cells["age"] == "40 and over").sum() == older.sum()


def test_people_who_apply_again_are_no_history_and_no_duplicates(tmp_path):
    (tmp_path / "export.csv").write_text(
        """Candidate ID,Req ID,Applied,Last Updated,Gender,Status
        1,R1,2026-01-01,2026-01-05,F,Rejected
        1,R2,2026-02-01,2026-02-05,F,Hired
        2,R1,2026-01-01,2026-01-06,M,Rejected
        2,R2,2026-02-02,2026-02-07,M,Rejected"""
    )
    config = drafted(tmp_path, tmp_path / "export.csv")
    assert (config.id, config.person, config.duplicates) == (None, "Candidate ID", None)
    assert len(read_population(config).outcomes) == 4


@pytest.mark.parametrize(
    ("value", "means"),
    [
        ("Does not hold the licence", "failed"),
        ("Not open to relocation", None),
        ("No longer looking", None),
        ("Offer expired", None),
        ("Withdrawn by employer", None),
        ("Candidate rejected offer", "withdrew"),
        ("Didn't like offer", "withdrew"),
        ("Wasn't available", "withdrew"),
        ("Wasn’t interested", "withdrew"),
        ("Not a cultural fit", "failed"),
        ("Declined DPCS", "withdrew"),
        ("Deleted On Demand By Admin", "withdrew"),
        ("RejectedByCandidate", "withdrew"),
        ("RejectedByOrg", "failed"),
        ("Offer withdrawn", "failed"),
        ("Hired another candidate", "failed"),
        ("Hired on other requisition", "withdrew"),
        ("Didn't respond", "withdrew"),
        ("Forwarded to manager", None),
        ("Position cancelled", "not_applicants"),
    ],
)
def test_a_phrase_is_not_guessed_by_one_of_its_words(value, means):
    assert meaning(value) == means


def test_a_history_needs_no_id_beside_the_person_and_the_job(tmp_path):
    courses = {"1,R1": "NEW REJECTED", "1,R2": "NEW INTERVIEW HIRED", "2,R1": "NEW INTERVIEW"}
    rows = [
        f"{who},F,{status},2026-01-0{day}"
        for who, course in courses.items()
        for day, status in enumerate(course.split(), 1)
    ]
    export = tmp_path / "export.csv"
    export.write_text("\n".join(["candidate_id,job_id,gender,status,changed_on", *rows]))
    found = read_population(drafted(tmp_path, export))
    assert found.outcomes["interview"].tolist() == ["not_reached", "selected", "pending"]
    assert found.scope.persons == 2
