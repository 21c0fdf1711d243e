"""Text for the public stops the run if it points to an applicant, and is otherwise left alone."""

import re

import pandas as pd
import pytest

from audit.analyses.disclosure.public_text import TextCheck
from audit.errors import AuditError
from audit.vocabulary import is_standard

ILLNESSES = "Yes, I have a disability or two - epilepsy and MS"
APPLICANTS = [
    ("A-1042", "C-50042", "María", "Okonkwo", "maria@example.org", "(212) 555-0147"),
    ("12", "31", "Will", "Law", "", ""),
    ("2027", "C-12000", "Grant", "O’Neil", "", ""),
    ("A-7", "C-7", "May", "White", "", ""),
    ("A-8", "C-8", "王小明", "", "", ""),
    ("A-9", "C-9", "Ana", "de la Cruz", "", ""),
]


def check(text, place="action 2", publishable=(), applicants=APPLICANTS):
    records = pd.DataFrame(applicants, columns=["id", "person_id", *"abcd"], dtype="str")
    rare = ["Sikh", "Bahá’í", "道教", ILLNESSES, "Transgender woman", "Indian", "Asian + White"]
    known = ["White", "Asian", "Woman", "Non-binary", "American Indian"]
    tables = records[["id", "person_id"]], records[[*"abcd"]]
    TextCheck(*tables, rare, known, publishable).refuse_leaks({place: text})


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("Call back A-1042.", "id (a-1042)"),
        ("Call back candidate 1042.", "id (1042)"),
        ("Call back a1042.", "id (a1042)"),
        ("Call back A 1042.", "id (a1042)"),
        ("Write to 50042.", "id (50042)"),
        ("Re-read applicants 12 and 31.", "id (12)"),
        ("Write to jane.roe@example.org.", "contact details (jane.roe@example.org)"),
        ("Ring 646-555-0199.", "contact details (646-555-0199)"),
        ("Ring +44 20 7946 0958 today.", "contact details (+44 20 7946 0958)"),
        ("Her number is 078-05-1120.", "contact details (078-05-1120)"),
        ("Visit 14 Elm Street.", "contact details (14 Elm Street)"),
        ("Call back Maria Okonkwo.", "name (Maria Okonkwo)"),
        ("call back maría okonkwo", "name (maria okonkwo)"),
        ("OKONKWO, Maria is owed a review.", "name (OKONKWO Maria)"),
        ("Maria T. Okonkwo is owed a review.", "name (Maria Okonkwo)"),
        ("Ms. Okonkwo is owed a review.", "name (Okonkwo)"),
        ("Re-read Okonkwo’s file.", "name (Okonkwo)"),
        ("Grant O'Neil is owed a review.", "name (Grant ONeil)"),
        ("Ana de la Cruz is owed a review.", "name (Ana de)"),
        ("请联系王小明本人", "name (王小明)"),
        ("Drop the rule that screened out Sikhs.", "it (Sikh)"),
        ("Meet Baha'is.", "it (Bahá’í)"),
        ("尊重道教徒", "it (道教)"),
        ("Allow for epilepsy.", "it (Yes, I have"),
        ("We include the one transgender woman.", "it (Transgender woman)"),
        ("See F-0dc96a23.", "a finding's id (F-0dc96a23)"),
    ],
)
def test_it_stops_and_quotes_the_line(text, held):
    with pytest.raises(AuditError, match=re.escape(held)) as stopped:
        check(text)
    assert f'In action 2, "{text}"' in str(stopped.value)


@pytest.mark.parametrize(
    "text",
    [
        "Put at least one woman on every panel, and review rejections in two batches.",
        "Add a non-binary option to the form, and explain it on both career sites.",
        "Consult a transgender women's advocacy group, and American Indian groups.",
        "Compare Asian, White and other applicants in May, as Local Law 144 asks.",
        "We will grant everyone a review. Will it help? The law says that it may.",
        "Spend $12000 or $1,250,000,000 on training, and re-read 12 applications by 2027.",
        "Cover 2025-01-01 - 2025-06-30, 01/02/2025 and 2025-2026, with version 4.2.",
        "Sample 500-1000 applications.",
        "word " * 20_000,
    ],
    ids=lambda text: text[:20],
)
def test_ordinary_lines_pass(text):
    check(text)


@pytest.mark.parametrize("text", ["Call Maria Okonkwo.", "Call Ms Okonkwo.", "Call back Okonkwo."])
def test_a_name_on_many_rows_is_still_a_name(text):
    with pytest.raises(AuditError, match="applicant's name"):
        check(text, applicants=APPLICANTS * 300)


def test_a_word_that_many_different_names_hold_counts_only_in_a_whole_name():
    hills = [(f"B-{n}", f"D-{n}", "Jo" + "e" * n, "Hill", "", "") for n in range(60)]
    check("Train the managers at Hill.", applicants=hills)
    with pytest.raises(AuditError, match="Joe Hill"):
        check("Call back Joe Hill.", applicants=hills)


def test_what_is_listed_passes_and_covers_nothing_else():
    listed = ["sikh", "jobs@example.org", "woman", "example"]
    check("Consult Sikhs, who can write to jobs@example.org.", publishable=listed)
    for text in ("Write to pat.jobs@example.org.", "Ask the transgender woman."):
        with pytest.raises(AuditError):
            check(text, publishable=listed)


@pytest.mark.parametrize("theirs", ["Maria@example.org", "+1 212 555 0147"])
def test_the_contact_for_advocates_may_be_anyones_but_an_applicants(theirs):
    check("audit@example.org, 646-555-0199", "advocacy.contact")
    with pytest.raises(AuditError, match="contact details"):
        check(theirs, "advocacy.contact")


@pytest.mark.parametrize(
    "label", [ILLNESSES, "Over 555 0100 123", "5550100 - White", "Yes (epilepsy)"]
)
def test_no_free_text_is_a_standard_category(label):
    assert not is_standard(label)
