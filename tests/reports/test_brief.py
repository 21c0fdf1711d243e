"""The brief's words, for audits of every shape."""

import re
from dataclasses import replace
from datetime import date
from io import BytesIO

import pandas as pd
import pytest
from pypdf import PdfReader

from audit.analyses.disclosure.release import LeftOut, PublicCoverage
from audit.analyses.disclosure.sources import Ablation
from audit.cells import Question
from audit.documents.blocks import Figure
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.reports.brief.document import compose_brief
from audit.stats.search.results import finding_id
from benchmarks.reading_grade import grade, passages
from tests.analyses.disclosure.audits import CROSSED, GROUPS, audit
from tests.browsing import PHONE, chromium, opened, scrolls_sideways, violations

HARMED = {"race": "Black", "gender": "Woman", "career_gap": "Gap"}
SHAPES = {
    "crossed": lambda: audit(CROSSED, GROUPS, qualified=True),
    "no findings": lambda: audit({"White": (50, 100), "Black": (49, 100)}, qualified=True),
    "no labels": lambda: audit(CROSSED, GROUPS),
    "many findings": lambda: audit(
        {f"Team {n}": (20 if n < 8 else 180, 200) for n in range(30)}, ("team",)
    ),
    "silent zero": lambda: audit({"White": (88, 240), "Asian": (17, 45), "Black": (0, 10)}),
    "large and alike": lambda: audit({"White": (1500, 3000), "Black": (1000, 2000)}),
    "small cell": lambda: audit({"White": (950, 1000), "Black": (0, 9)}),
    "four rows": lambda: audit({"White": (1, 2), "Black": (0, 2)}),
    "nobody selected": lambda: audit({"White": (0, 200), "Black": (0, 50)}, qualified=True),
    "one label": lambda: audit({"White": (30, 50)}),
    "no answers": lambda: audit({"Missing": (30, 50), "Declined": (30, 50)}),
    "only rare labels": lambda: audit({f"Own words {n}": (1, 2) for n in range(20)}),
}


def brief(one):
    return compose_brief(one.release)


def text(document):
    return "\n".join(passages(document))


@pytest.fixture(scope="module")
def briefs():
    return {name: brief(make()) for name, make in SHAPES.items()}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_audit_reads_plainly_and_clears_no_one(briefs, shape):
    document = briefs[shape]
    assert grade(document) <= 9
    assert not re.search(r"(?i)\b(compliant|fair|illegal|nan)\b|\{|  |\.\.", text(document))
    assert "no clear difference" not in text(document)
    assert "does not speak for any group of fewer than 11 people" in text(document)
    assert "Fresh reviews" not in text(document)
    assert len(PdfReader(BytesIO(to_pdf(document))).pages) <= 5


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("crossed", "Black women with a career gap passed the screen stage less than half as"),
        ("crossed", "Of those who were qualified, 60% to 80% were rejected."),
        ("no findings", "Too few people to tell."),
        ("no findings", "find a gap only if they passed under about 40% as often"),
        ("no labels", "Black women with a career gap passed the screen stage less than half as"),
        ("no labels", "cannot say who was wrongly rejected"),
        ("many findings", "Applicants whose team is “Team "),
        ("many findings", "The annex has findings 5 to 8."),
        ("silent zero", "Too few people to tell."),
        ("large and alike", "We rule out a large gap for some groups, but cannot speak for all."),
        ("small cell", "no two groups of 11 people or more to compare"),
        ("no answers", "The question on race has no answer in 90% or more of applications."),
        ("four rows", "Too few people to tell."),
    ],
)
def test_the_sentences_come_from_the_results(briefs, shape, words):
    assert words in text(briefs[shape])


def test_the_scope_and_the_promises_are_those_of_the_audit():
    more = {
        "scope": PublicCoverage(first=date(2026, 1, 1), last=date(2026, 6, 1)),
        "left_out": LeftOut(only={"Country": ["US"]}),
        "review_rule": "A fresh human review goes to everyone.",
    }
    plan = {"re_review": {"owner": "Head of Talent", "due": "2027-03-31"}}
    promised = text(brief(audit(CROSSED, GROUPS, plan=plan, more=more)))
    assert "from January 2026 up to June 2026" in promised
    assert "We kept only those whose Country is US." in promised
    assert "goes to everyone. Who is responsible: Head of Talent. Due by March 31" in promised
    unpromised = audit(CROSSED, GROUPS, plan={"next_evaluation": "2027-03-31"}, more=more)
    assert "fresh human review" not in text(brief(unpromised))


def test_a_finding_is_shown_at_its_own_stage():
    one = audit({"White": (200, 200), "Black": (100, 100)})
    is_offered = one.rows["person"] % 10 < (one.rows["race"] == "White") * 6 + 2
    rows = one.rows.assign(offer=is_offered.map({True: "selected", False: "rejected"}))
    document = brief(replace(one, rows=rows, stages=["screen", "offer"]))
    (chart,) = [block for block in document.sections[0].blocks if isinstance(block, Figure)]
    assert "at the offer stage" in chart.caption
    assert "Black applicants: 20% to 30%" in chart.alt


def test_with_no_finding_the_chart_is_of_the_stage_where_a_group_is_under_four_fifths():
    one = audit({"White": (71, 71), "Black": (18, 18)})
    is_offered = (one.rows["person"] < 22) & (one.rows["race"] == "White")
    rows = one.rows.assign(offer=is_offered.map({True: "selected", False: "rejected"}))
    late = replace(one, rows=rows, stages=["screen", "offer"])
    (chart,) = [block for block in brief(late).sections[0].blocks if isinstance(block, Figure)]
    assert not late.release.findings
    assert "at the offer stage" in chart.caption


def test_a_local_finding_does_not_put_a_whole_group_behind():
    release = audit({"White": (3000, 6000), "Black": (1290, 3000)}).release
    (finding,) = release.findings
    local = finding.model_copy(update={"units": {"Site": "North"}})
    for one, verdict in ((finding, "Behind"), (local, "Behind in some places or times")):
        annex = compose_brief(release.model_copy(update={"findings": [one]})).sections[-1]
        assert f"{verdict}; see finding 1" in [row[4] for row in annex.blocks[-1].rows]


def test_a_group_that_shares_people_with_a_finding_is_cleared_only_overall():
    annex = brief(audit(CROSSED, GROUPS)).sections[-1]
    cleared = {row[0]: row[4] for row in annex.blocks[-1].rows if row[4].startswith("No large")}
    assert cleared["Women"] == "No large gap overall; see finding 1"
    assert cleared["Men"] == "No large gap"


def test_long_tables_print_what_stands_out_and_the_web_page_has_the_rest():
    cells = {(f"Race {r}", f"Team {t}"): (50, 100) for r in range(8) for t in range(8)}
    release = audit(cells | {("Race 0", "Team 0"): (36, 100)}, ("race", "team")).release
    printed, full = (compose_brief(release, each).sections[-1].blocks[-1] for each in (False, True))
    assert (len(printed.rows), len(full.rows)) == (1 + 16 + 1, 1 + 16 + 64)
    assert printed.rows[-1][3] == "Yes"


def test_any_label_stays_text_on_a_phone_and_in_the_pdf(tmp_path):
    label = "<script>alert(1)</script> $x$ #[汉族] " + "long" * 20
    cells = {(label if race == "Black" else race, *rest): n for (race, *rest), n in CROSSED.items()}
    document = brief(audit(cells, GROUPS, qualified=True))
    (tmp_path / "brief.html").write_text(to_html(document), encoding="utf-8")
    with chromium() as browser, opened(browser, tmp_path / "brief.html", PHONE) as page:
        assert label in page.text_content("main")
        assert violations(page) == []
        assert not scrolls_sideways(page)
    assert "$x$" in PdfReader(BytesIO(to_pdf(document))).pages[0].extract_text()


@pytest.mark.parametrize(
    ("rates", "is_told"),
    [({finding_id("screen", "selection", HARMED): ("selection", 2 / 3)}, True), ({}, False)],
)
def test_a_retest_is_a_what_if_and_is_told_only_where_the_ablation_blames_the_proxies(
    rates, is_told
):
    ablation = Ablation({"postal": ["ZIP3"]}, True, rates)
    told = text(brief(audit(CROSSED, GROUPS, qualified=True, more={"ablation": ablation})))
    assert ("60% to 80% of it would pass. This is a what-if" in told) == is_told
    assert ("ZIP3" in told) == is_told


def test_counts_within_the_same_bands_give_the_same_bytes(briefs):
    other = brief(audit(CROSSED | {("Black", "Woman", "Gap"): (21, 61)}, GROUPS, qualified=True))
    assert sum(isinstance(b, Figure) for s in other.sections for b in s.blocks) == 2
    assert to_html(other) == to_html(briefs["crossed"])


def test_a_group_is_named_in_the_configs_words_and_no_hidden_label_comes_with_them():
    one = audit({"Yes": (20, 100), "No": (300, 400), "Zq": (1, 2)}, ["aid"])
    called = {"aid": {"Yes": "applicants who use a wheelchair", "Zq": "Zq applicants"}}
    one = replace(one, more={"taxonomy": one.taxonomy.model_copy(update={"called": called})})
    assert "Applicants who use a wheelchair passed the screen stage" in text(brief(one))
    assert "Zq" not in one.public[0]


def test_those_who_gave_no_answer_get_a_rate_and_no_verdict():
    annex = brief(audit({"White": (300, 400), "Black": (290, 400), "Declined": (20, 100)}))
    [declined] = [row for row in annex.sections[-1].blocks[-1].rows if "declined" in row[0]]
    assert declined[2:5] == ["20–30%", "—", "—"]


def test_a_group_that_left_more_often_is_not_cleared_and_the_brief_says_why():
    one = audit({"White": (900, 1800), "Black": (500, 2000)})
    gone = one.rows["person"] >= 2800
    left = replace(one, rows=one.rows.assign(screen=one.rows["screen"].mask(gone, "withdrew")))
    told = text(brief(left))
    assert "large gap for Black applicants. Their applications were withdrawn or left out" in told
    assert "Too few people" not in told
    first = left.rows.assign(offer=left.rows["screen"], screen="selected")
    later = text(brief(replace(left, rows=first, stages=["screen", "offer"])))
    assert "At the offer stage, we cannot rule out a large gap for Black applicants. Their" in later


def test_a_group_that_never_met_the_reference_is_not_cleared_and_the_brief_says_why():
    cells = {("White", "A"): (1200, 2000), ("Asian", "A"): (1200, 2000)}
    cells |= {("Black", "B"): (900, 3000), ("Asian", "B"): (900, 3000)}
    told = text(brief(audit(cells, columns=["site"])))
    assert "for Black applicants. They never applied for the same job" in told


def test_each_declared_question_is_answered_or_counted():
    asked = [{"race": "Black", "gender": "Woman", "career_gap": "Gap"}, {"gender": "Man"}]
    asked.append({"race": "Black", "gender": "Man", "career_gap": "Gap"})
    told = text(brief(audit(CROSSED, GROUPS, questions=[Question(cell=cell) for cell in asked])))
    for words in (
        "The auditor states that 3 questions were set before anyone saw the results.",
        "We cannot answer 1 of them in public.",
        "career gap fare worse than other applicants? They were behind at the screen stage. See f",
        "Did men fare worse than other applicants? We can rule out a large gap at the screen",
    ):
        assert words in told


def test_a_gap_that_ended_is_told_with_its_end():
    starts = [f"{year}-{month:02}-01" for year in (2025, 2026) for month in (1, 4, 7, 10)]
    cells = {(race, start): (200, 400) for race in ("White", "Black") for start in starts}
    cells |= {("Black", start): (70, 400) for start in starts[2:4]}
    told = text(brief(audit(cells, columns=["period"])))
    assert "From July to December 2025, Black applicants passed the screen stage less" in told
    assert "appears to have ended" in told


def by_recruiter(**more):
    """Three recruiters of twenty pass Black applicants less often, and the total is near parity."""
    cells = {(race, f"Zq {n}"): (60, 120) for race in ("White", "Black") for n in range(20)}
    cells |= {("Black", f"Zq {n}"): (24 if n < 3 else 65, 120) for n in range(20)}
    one = audit(cells, columns=["recruiter"], **more)
    return replace(one, rows=one.rows.assign(stratum=(one.rows.index % 6).astype(str)))


def test_a_gap_under_some_recruiters_is_told_as_one_and_names_none():
    one = by_recruiter()
    assert "In some parts of the hiring, Black applicants passed the screen" in text(brief(one))
    assert one.release.row("screen", "selection", {"race": "Black"}).verdict == "behind"
    assert "zq" not in one.public[0].lower()
    assert "recruiter" not in one.public[0]


def test_such_a_finding_outlasts_a_small_correction_and_does_not_show_it():
    first = by_recruiter()
    added = first.rows[-1:].assign(person=10**6)
    passed, rejected = (
        replace(
            first,
            rows=pd.concat([first.rows, added.assign(screen=result)], ignore_index=True),
            before=first,
        )
        for result in ("selected", "rejected")
    )
    assert passed.public == rejected.public
    assert [found.concentrated for found in passed.release.findings] == [True]
