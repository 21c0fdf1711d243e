"""Each sentence on a finding has its people and figures, as recounted from the export."""

import re

import numpy as np
import pandas as pd
import pytest

from audit.documents.blocks import Callout, Facts, Figure, Table
from audit.documents.formats import ratio
from audit.reports.appendix.frame import assemble_appendix
from audit.reports.chapters import chapters_of
from audit.reports.memo.frame import Memo, Room
from tests.analyses.cases import write_audit
from tests.support import run_steps

LABELS = {
    "race": ["White", "Black", "Asian", "Hispanic", "Pacific Islander"],
    "gender": ["Man", "Woman"],
    "age": ["Younger", "Older"],
    "Site": ["Leeds", "Perth", "Tulsa"],
}
STAGES = ("screen", "interview")
QUARTERS = pd.date_range("2026-01-01", periods=4, freq="QS")
PEOPLE = 24_000


def random_export(seed):
    """Harm three races: one in a small intersection, one at a site and one from a date."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({name: rng.choice(labels, PEOPLE) for name, labels in LABELS.items()})
    rows["age"] = rng.choice(LABELS["age"], PEOPLE, p=[0.8, 0.2])
    rows["Applied"] = rng.choice(QUARTERS, PEOPLE)
    harms = [
        (rows["age"] == "Older") & (rows["gender"] == rng.choice(LABELS["gender"])),
        rows["Site"] == rng.choice(LABELS["Site"]),
        rows["Applied"] >= rng.choice(QUARTERS[1:]),
    ]
    chances = {stage: np.full(PEOPLE, 0.7) for stage in STAGES}
    for harm, race in zip(harms, rng.permutation(LABELS["race"]), strict=False):
        chances[rng.choice(STAGES)][harm & (rows["race"] == race)] = rng.uniform(0.2, 0.4)
    for stage in STAGES:
        rows[stage] = np.where(rng.random(PEOPLE) < chances[stage], "Y", "N")
    rows["interview"] = rows["interview"].where(rows["screen"] == "Y", "")
    return rows.value_counts().rename("People").reset_index()


def named_in(text):
    said = {"Man": "[Mm]en", "Woman": "[Ww]omen"}
    return {
        column: label
        for column, labels in LABELS.items()
        for label in labels
        if re.search(rf"\b{said.get(label, label)}\b", text)
    }


def recounted(export, title, stage):
    """Count the people whom a title describes, from its words alone."""
    named = named_in(title)
    rows = export[(export[list(named)] == pd.Series(named)).all(axis=1) & (export[stage] != "")]
    if month := re.search(r"since (\w+ 2026)", title):
        rows = rows[rows["Applied"] >= pd.Timestamp(month[1])]
    return f"{rows['People'][rows[stage] == 'Y'].sum():,} of {rows['People'].sum():,}"


def blocks_of(sections, kind):
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


@pytest.mark.parametrize("seed", range(4))
def test_a_sentence_has_the_people_and_figures_of_one_finding(tmp_path, seed):
    export = random_export(seed)
    config = write_audit(
        tmp_path,
        export,
        count="People",
        pooling="off",
        groups={name: name for name in ("race", "gender", "age")},
        stages={stage: {"column": stage, "passed": "Y", "failed": "N"} for stage in STAGES},
        strata="Site",
        by=["Site"],
        period={"column": "Applied", "every": "quarter"},
    )
    results = run_steps(config, "compose_analyses")
    told, found = (
        results.model("analysis_sections"),
        results.model("findings"),
    )
    chapters = chapters_of(results, told)
    memo = Memo(results.config, found, chapters, told).within(Room(9, 9, 9, 9, 0)).sections
    whole = assemble_appendix(results, told)
    summary, *appendix = whole.sections
    filters = {name for full in whole.full_tables for name in full.columns[: full.label_columns]}
    assert filters >= {"Stage", "Race", "Site", "Period"}
    [table], [picture] = blocks_of([summary], Table), blocks_of(memo, Figure)
    callouts, listed = blocks_of(memo, Callout), results.table("findings_table")
    assert len(callouts) == len(listed) >= 3

    masked = 0
    for at, callout in enumerate(callouts):
        stage = re.match(r"At the (\w+) stage", callout.text)[1]
        counts, size = recounted(export, callout.lead, stage), ratio(listed["ratio"][at])
        name = callout.lead.rstrip(".")
        assert re.search(r"[\d,]+ of [\d,]+", callout.text)[0] == counts
        assert f"{size} times" in callout.text
        assert f"{name}, {size}: {counts} passed" in picture.alt
        assert table.rows[at][0].startswith(name)
        assert counts in table.rows[at][1]
        assert table.rows[at][3].startswith(size)
        assert named_in(appendix[at].title) == named_in(name)
        assert appendix[at].blocks[0].text == callout.text
        opening = memo[0].blocks[at + 1].lead
        assert named_in(opening) == named_in(name)
        assert f"the {stage} stage" in opening
        masked += "Separate checks by" in str(blocks_of(memo, Facts)[at].pairs)
    assert masked
