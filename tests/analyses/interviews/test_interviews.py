import pytest

from audit.analyses.interviews import section as pooling_interviews
from audit.analyses.pooling import section as pooling
from audit.documents.blocks import NotMeasured
from audit.errors import AuditError
from tests.support import run_steps

CONFIG = """
name: Interviews
applicants: export.csv
id: Id
groups: {race: Race, gender: Gender}
stages:
  screen: {column: Result, passed: [Advance], failed: [Reject]}
qualification: {stage: screen, column: Met, qualified: [Yes], unqualified: [No]}
pooling: off
"""
HEADER = "Race,Gender,Theme,Application field,Recruited,Paid\n"
THEME = "Leave read as a gap,Employment history,Email to all rejected,$50 voucher\n"


def audit(folder, themes, *steps):
    rows = [f"a{n},White,Man,{'Advance' if n % 2 else 'Reject'},Yes" for n in range(60)]
    rows += ["b1,Black,Woman,Reject,No", "b2,Black,Woman,Advance,Yes", "b3,Black,Woman,Reject,Yes"]
    (folder / "export.csv").write_text("\n".join(["Id,Race,Gender,Result,Met", *rows]))
    (folder / "themes.csv").write_text(themes or "")
    (folder / "audit.yaml").write_text(CONFIG + "interviews: themes.csv\n" * bool(themes))
    return run_steps(folder / "audit.yaml", *steps)


def test_the_rejected_in_sparse_cells_are_listed_with_the_qualified_first(tmp_path):
    results = audit(tmp_path, None, "list_interviews", "tabulate_rates")
    assert results.table("interview_cells").to_numpy().tolist() == [
        ["Black", "Woman", 3, 2, 2, 1, "under 30 decisions"]
    ]
    assert list(results.table("interview_records")["id"]) == ["b3", "b1"]
    assert isinstance(pooling_interviews.sections(results)[-1], NotMeasured)
    assert "switched off" in pooling.sections(results)[0].why
    assert pooling.method(results) == []


def test_themes_stand_beside_their_cells_estimates(tmp_path):
    themes = f"{HEADER} black ,WOMAN,{THEME},Woman,{THEME}"
    results = audit(tmp_path, themes, "list_interviews", "read_themes", "tabulate_rates")
    assert list(results.table("interview_themes")["view"]) == ["race+gender", "gender"]
    heard = pooling_interviews.sections(results)[0].blocks[-1].rows[0]
    assert heard[:3] == ["Black women", "1 of 2, 50.0% (1.3–98.7%)", "Leave read as a gap"]
    assert heard[-1].endswith("$50 voucher")


@pytest.mark.parametrize(
    ("themes", "message"),
    [
        (f"{HEADER}Blak,Woman,{THEME}", r'"Blak" in 1 row \(2\).*Did you mean "Black"'),
        (f"{HEADER}Black,Woman,A theme,A field,Email,\n", r'"paid": 1 row \(2\) left blank'),
        (f"Race,Gendr,Theme,Application field,Recruited,Paid\nBlack,Woman,{THEME}", '"gender"'),
    ],
)
def test_bad_themes_are_refused(tmp_path, themes, message):
    with pytest.raises(AuditError, match=message):
        audit(tmp_path, themes, "read_themes")
