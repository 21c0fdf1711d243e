"""Every measure, from an export to its section, on audits at the edges."""

import re

import numpy as np
import pandas as pd
import pytest

from audit.analyses.ll144 import section as ll144
from audit.analyses.measures.section import adverse_impact as evidence
from audit.analyses.measures.section import error_rates, funnel, strata, unknowns
from audit.analyses.simulation import section as simulation
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps

TOPICS = (funnel, evidence, strata, unknowns, error_rates, ll144, simulation)
RULES = [
    "tabulate_rates",
    "funnel",
    "evidence",
    "adverse_impact",
    "strata",
    "unknowns",
    "error_rates",
    "ll144",
    "simulation",
    "calibration",
]
AUDIT = {
    "strata": "Job",
    "groups": {"race": {"column": "Race", "separator": ";"}, "sex": "Sex"},
    "stages": {
        "screen": {"score": "Score", "at_least": 0.4},
        "offer": {"column": "Offer", "passed": "Y", "failed": "N", "withdrew": "W"},
    },
    "qualification": {"stage": "screen", "column": "Met", "qualified": "Y", "unqualified": "N"},
    "ll144": {"sex": "sex", "race": "race", "categories": {"$x$ <b>": "outside"}},
    "simulation": {"utilities": ["uniform"], "factors": [0.5], "trials": 2},
}
OVERLAPPING = {"race": AUDIT["groups"]["race"] | {"tabulate": "alone_or_in_combination"}}


def export(people=300, **columns):
    rng = np.random.default_rng(people)
    table = pd.DataFrame(
        {
            "Job": rng.choice(["R1", "R2", ""], people),
            "Race": rng.choice(["White", "Black", "Black;White", "$x$ <b>", ""], people),
            "Sex": rng.choice(["Man", "Woman", "Prefer not to say"], people),
            "Score": rng.random(people).round(2),
            "Offer": rng.choice(["Y", "N", "W"], people),
            "Met": rng.choice(["Y", "N"], people),
        }
    ).assign(**columns)
    return table.assign(Offer=table["Offer"].where(table["Score"] >= 0.4, ""))


def measure(folder, table, **changes):
    results = run_steps(
        write_audit(folder, table, **AUDIT | changes, views=[["race", "sex"]]), *RULES
    )
    return results, text_of([part for topic in TOPICS for part in topic.sections(results)])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("table", "changes", "words"),
    [
        (export(Score=0.1), {}, "nobody was selected"),
        (export(Score=0.9, Offer="Y", Met="Y"), {}, "Each group against the reference"),
        (export(Offer="W"), {}, "no ratio to trace"),
        (export(Race="White", Sex="Man"), {}, "nobody is in an affected group"),
        (export(Race="", Sex=""), {}, "none to bound"),
        (export(4, Race=["White", "Black"] * 2, Sex="Woman"), {}, "of the qualified were rejected"),
        (export(), {"groups": AUDIT["groups"] | OVERLAPPING}, "Two or More Races"),
    ],
    ids=["nobody", "everybody", "all withdrew", "one label", "all unknown", "four", "overlapping"],
)
def test_an_audit_at_the_edge_says_what_is_undefined(tmp_path, table, changes, words):
    _, text = measure(tmp_path, table, **changes)
    assert words in text
    assert not re.search(r"\b(nan|None|inf|compliant|fair|illegal)\b|<NA>", text)


def test_tables_do_not_depend_on_row_order(tmp_path):
    delivered = []
    for name, table in (("a", export()), ("b", export().iloc[::-1])):
        (tmp_path / name).mkdir()
        run_steps(write_audit(tmp_path / name, table, **AUDIT, views=[["race"]]), *RULES)
        files = [path for step in RULES for path in (tmp_path / name).rglob(f"{step}/*/*.csv")]
        delivered.append({path.name: path.read_bytes() for path in files})
    assert len(delivered[0]) > len(RULES)
    assert delivered[0] == delivered[1]


def through_two_stages(tmp_path, **paths):
    rows = [
        row
        for race, (applied, screened, offered) in paths.items()
        for row in (
            (race, "N", "", applied - screened),
            (race, "Y", "N", screened - offered),
            (race, "Y", "Y", offered),
        )
    ]
    stages = {name: {"column": name, "passed": "Y", "failed": "N"} for name in ("screen", "offer")}
    table = pd.DataFrame(rows, columns=["Race", "screen", "offer", "People"])
    config = write_audit(tmp_path, table, count="People", groups={"race": "Race"}, stages=stages)
    return run_steps(config, "funnel", "tabulate_rates")


def test_no_stage_is_told_against_a_small_group_that_did_best_there(tmp_path):
    results = through_two_stages(tmp_path, A=(1000, 500, 250), B=(1000, 430, 210), C=(32, 20, 6))
    assert results.table("funnel").query("race == 'B'")["pattern"].notna().any()
    assert "though at" not in text_of(funnel.sections(results))


def test_a_compounding_funnel_and_an_offset_stage_are_said_in_words(tmp_path):
    paths = {"A": (1000, 500, 250), "B": (1000, 425, 185), "D": (1000, 390, 204)}
    results = through_two_stages(tmp_path, **paths)
    text = text_of(funnel.sections(results))
    assert "“B” are at 0.85 and 0.83 stage by stage, and at 0.74 over the whole funnel" in text
    assert "“D” are at 0.78 at the screen stage (390 of 1,000 selected), though at 0.82" in text
    off = [
        part
        for topic in (strata, error_rates, ll144, simulation)
        for part in topic.sections(results)
    ]
    assert [type(part).__name__ for part in off] == ["NotMeasured"] * 4
