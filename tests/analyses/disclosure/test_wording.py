"""Typed text that could expose someone stops the run. Other text is published as it stands."""

from contextlib import nullcontext

import pandas as pd
import pytest

from audit.analyses.disclosure.wording.ids import refuse_ids
from audit.analyses.disclosure.wording.screening import label_screen
from audit.errors import AuditError
from audit.vocabulary import is_standard
from tests.analyses.disclosure.audits import audit

ILLNESSES = "Yes, I have a disability or two - epilepsy and MS"
CELLS = {
    ("Christian", "Man"): (85, 130),
    ("Christian", "Woman"): (70, 110),
    ("Muslim", "Man"): (20, 40),
    ("Muslim", "Woman"): (1, 4),
    ("Christian", "Non-binary"): (0, 7),
    ("Sikh", "Man"): (0, 7),
    ("Bahá’í", "Man"): (1, 1),
    ("道教", "Man"): (1, 1),
    (ILLNESSES, "Man"): (0, 1),
}


def screen_of(**settings):
    one = audit(CELLS, ("religion", "gender"))
    return label_screen(one.sources, one.protected, one.release, **settings)


@pytest.fixture(scope="module")
def screen():
    return screen_of()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Drop the rule that screened out Sikhs.", 'names "Sikh"'),
        ("Train staff on SIKHISM.", 'names "Sikh"'),
        ("Meet Baha'is.", 'names "Bahá’í"'),
        ("尊重道教徒", 'names "道教"'),
        ("Allow for epilepsy.", "an answer that could identify"),
        ("Re-read the 7 non-binary applications.", "too small"),
        ("Write to nonbinary people who were turned down.", "too small"),
        ("Most Muslim women failed.", r"too small to describe \(Muslim, Woman\)"),
        ("Two of the Muslim applicants were hired.", "how few"),
        ("Only 2 Christian women were hired in Dayton.", "how few"),
        ("In Dayton four Muslim men passed in the first quarter.", "how few"),
        ("The only Christian woman in Sales was rejected; call her back.", "how few"),
        ("No Christian woman in Reno passed.", "how few"),
        ("Reno did not hire a Muslim man in 2026.", "how few"),
        ("We hired no Muslim men in Reno.", "how few"),
        ("Muslim hires: 2.", "how few"),
        ("Nobody who is Muslim was hired.", "how few"),
        ("Every Muslim man who was interviewed was turned down.", "how few"),
        ("Review the Muslim interviews, 6 of which led to offers.", "how few"),
        ("See F-0dc96a23.", "a finding that the brief leaves out"),
    ],
)
def test_it_stops_and_quotes_the_line(screen, text, problem):
    with pytest.raises(AuditError, match=problem) as stopped:
        screen.refuse_leaks({"the actions file, action 2": text})
    assert f'In the actions file, action 2, "{text}"' in str(stopped.value)


@pytest.mark.parametrize(
    "text",
    [
        "Add a non-binary option to the form within 6 months.",
        "Add a non-binary option to the application form by 1 March.",
        "Re-read the files of rejected women by June 5, or within two weeks.",
        "Find out why fewer women passed, and halve the gap to 5 points.",
        "Ensure all women who were rejected since July get a fresh review.",
        "Have two reviewers re-read rejected applications from Muslim applicants.",
        "Require two interviewers to agree before a woman is rejected.",
        "Seek advice on the screen from Muslim community groups.",
    ],
)
def test_ordinary_actions_pass(screen, text):
    screen.refuse_leaks({"action": text})


@pytest.mark.parametrize("name", ["Native American", "Native Americans", "Alaska Native"])
def test_a_small_race_is_known_by_its_other_names(name):
    one = audit({"White": (85, 130), "American Indian or Alaska Native": (1, 7)})
    screen = label_screen(one.sources, one.protected, one.release)
    screen.refuse_leaks({"action": f"Ask {name} for advice."})
    with pytest.raises(AuditError, match="too small"):
        screen.refuse_leaks({"action": f"Write to the 7 {name} who applied."})


def test_a_label_listed_as_publishable_may_be_named_but_not_with_an_outcome():
    screen = screen_of(publishable=["sikh"])
    screen.refuse_leaks({"action": "Consult Sikh groups."})
    with pytest.raises(AuditError, match="too small"):
        screen.refuse_leaks({"action": "Write to the Sikhs who were rejected."})


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("Call back A-1042.", "a-1042"),
        ("Call back candidate 1042.", "1042"),
        ("Call back a1042.", "a1042"),
        ("Spend $12000 on training.", None),
        ("Write to pat@example.org", "pat@example.org"),
        ("Re-read applicants 12 and 31.", "12"),
        ("Re-read 12 applications by 2027.", None),
    ],
)
def test_ids_are_told_from_amounts_and_years(text, held):
    ids = pd.DataFrame(
        {"id": ["A-1042", "12", "2027"], "person_id": ["Pat@example.org", "31", "C-12000"]}
    )
    stops = pytest.raises(AuditError, match=rf"applicant's id \({held}\)")
    with stops if held else nullcontext():
        refuse_ids({"action": text}, ids)


@pytest.mark.parametrize(
    "label", [ILLNESSES, "Over 555 0100 123", "5550100 - White", "Yes (epilepsy)"]
)
def test_no_free_text_is_a_standard_category(label):
    assert not is_standard(label)
