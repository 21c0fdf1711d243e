"""The demo shows what it was simulated to show."""

import pandas as pd
import pytest
from pypdf import PdfReader

from audit.demo.files import copy_demo
from audit.demo.population import BLACK, HARSH_SINCE, HARSH_SITE, HISPANIC, THRESHOLD, simulate
from audit.errors import AuditError
from tests.support import run_steps

HARMED = {"race": BLACK, "gender": "Woman", "career_gap": "Gap"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    config = copy_demo(tmp_path_factory.mktemp("demo"))
    config.write_text(config.read_text() + "pooling: off\n")
    return run_steps(config, "render_memo", "render_appendix", "render_brief")


def harmed_row(table):
    return table[(table[list(HARMED)] == pd.Series(HARMED)).all(axis=1)].squeeze()


def test_race_and_gender_pass_alone(demo):
    alone = demo.table("rates").query("stage == 'screen' and view in ('race', 'gender')")
    assert alone["impact_ratio"].count() == 14
    assert alone["impact_ratio"].min() > 0.8


def test_the_planted_harm_is_the_first_finding_and_near_the_truth(demo):
    first = demo.model("findings").findings[0]
    assert (first.metric, first.masked) == ("false_negative", True)
    assert (first.cell, first.declared) == (HARMED, True)
    rate = harmed_row(demo.table("rates").query("metric == 'false_negative'"))
    assert (rate["verdict"], rate["explained_by"]) == ("behind", first.id)
    truth = simulate().query("race == @BLACK and gender == 'Woman' and gap > 14 and qualified")
    assert rate["rate"] == pytest.approx((truth["score"] < THRESHOLD).mean(), abs=0.03)


def test_each_other_planted_harm_is_one_finding_with_an_action(demo):
    findings = demo.model("findings").findings
    assert [(one.stage, one.cell, one.unit, one.since) for one in findings[1:]] == [
        ("interview", {"gender": "Woman"}, {"Location": HARSH_SITE}, HARSH_SINCE),
        ("overall", {"race": HISPANIC}, {}, None),
    ]
    assert all(one.id in demo.config.actions.read_text() for one in findings)


def test_the_proxies_explain_part_of_it(demo):
    row = harmed_row(demo.table("ablation").query("scenario == 'all'"))
    assert row["fnr_before"] - row["fnr_after"] > 0.15
    assert row["fnr_after"] > 0.2


def test_the_funnel_compounds(demo):
    rows = demo.table("rates").query(
        f"view == 'race' and race == '{HISPANIC}' and metric == 'selection'"
    )
    below = rows.set_index("stage")["below_four_fifths"].to_dict()
    assert below == {"screen": False, "interview": False, "offer": False, "overall": True}


def test_the_documents_keep_to_their_lengths(demo):
    # The appendix may have 28 pages, of which pooling, which is off here, takes one.
    for name, most in {"memo": 2, "appendix": 27, "brief": 5}.items():
        assert len(PdfReader(demo.inputs[f"{name}.pdf"]).pages) <= most, name


def test_the_memo_explains_the_briefs_ratio_and_offers_no_cut_off_that_passes_nearly_all(demo):
    pages = PdfReader(demo.inputs["memo.pdf"]).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "This is finding 1 there. It compares the two rates of rejection" in text
    assert "would pass" not in text


def test_the_demo_never_overwrites(tmp_path):
    (tmp_path / "demo.yaml").write_text("mine")
    with pytest.raises(AuditError, match="exists already"):
        copy_demo(tmp_path)
    assert (tmp_path / "demo.yaml").read_text() == "mine"
