import pandas as pd
import pytest

from tests.analyses.cases import write_audit
from tests.browsing import PHONE, chromium, opened, scrolls_sideways, violations
from tests.documents.samples import read, text_of
from tests.support import run_steps

TEAMS = [f"Team {letter}" for letter in "ABCDEFGHIJKLMN"]
SETTINGS = {
    "count": "People",
    "pooling": "off",
    "groups": {"race": "Race", "gender": "Gender"},
    "stages": {"screen": {"column": "Result", "passed": "Y", "failed": "N"}},
    "strata": "Team",
    "by": ["Team"],
    "period": {"column": "Applied"},
    "auditor": "Example Audit Office",
    "independence": "We hold no interest in the employer.",
    "privilege": "Privileged and confidential",
}


def export():
    """Each team passes one race seldom, and no two teams the same race."""
    rows = []
    for number, team in enumerate(TEAMS):
        for race in ("White", f"Race {number}"):
            passed = 80 if race == "White" else 10 + number
            for gender, applied in (("Man", "2026-01-05"), ("Woman", "2026-09-28")):
                rows.append((team, race, gender, applied, "Y", passed))
                rows.append((team, race, gender, applied, "N", 100 - passed))
    return pd.DataFrame(rows, columns=["Team", "Race", "Gender", "Applied", "Result", "People"])


def rendered(folder, **changes):
    return run_steps(write_audit(folder, export(), **SETTINGS | changes), "render_memo")


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    return rendered(tmp_path_factory.mktemp("audit"))


def test_many_findings_fit_two_pages_with_the_marking_and_the_signature(crowded):
    pdf = crowded.inputs["memo.pdf"].read_bytes()
    pages = [page.extract_text() for page in read(pdf).pages]
    assert len(pages) == 2
    assert all(SETTINGS["privilege"] in page for page in pages)
    assert SETTINGS["independence"] in text_of(pdf)
    assert "Signature for Example Audit Office" in pages[1]
    assert "not a legal opinion" in text_of(pdf)
    for number in range(len(TEAMS)):
        assert f"{20 + 2 * number} of 200" in text_of(pdf)


def test_the_memo_is_archival_and_accessible(crowded):
    metadata = read(crowded.inputs["memo.pdf"].read_bytes()).xmp_metadata
    assert metadata.pdfaid_part == "2"
    with chromium() as browser, opened(browser, crowded.inputs["memo.html"], PHONE) as page:
        assert violations(page) == []
        assert not scrolls_sideways(page)


def test_an_audit_of_one_team_for_nine_months_says_so_first(tmp_path):
    pdf = rendered(tmp_path, only={"Team": ["Team B"]}).inputs["memo.pdf"].read_bytes()
    opening = text_of(pdf).partition("Finding 1")[0]
    assert (
        "From January 5, 2026 to September 28, 2026, the records hold 400 applications" in opening
    )
    assert "only the applications whose Team is Team B" in opening
    assert "leaves out 104 other rows" in opening
