from types import SimpleNamespace

import pytest

from audit.documents.naming import others_named, when, where, who
from tests.support import NO_PHRASES


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ({"race": "Black", "gender": "Woman", "career_gap": "gap"},
         "Black women with a career gap"),
        ({"gender": "Male", "veteran": "I am not a protected veteran"},
         "men who are not protected veterans"),
        ({"disability": "Yes"}, "applicants with a disability"),
        ({"disability": "No, I do not have a disability and have not had one in the past"},
         "applicants without a disability"),
        ({"gender": "Female", "age": "40+"}, "women aged 40+"),
        ({"race": "Declined"}, "applicants who declined the question on race"),
        ({"caste": "Dalit", "gender": "Woman"}, "women whose caste is “Dalit”"),
        ({"carer": "No"}, "applicants whose answer on carer is “No”"),
        # A code, or a word that only resembles a known answer, is quoted and not guessed at.
        ({"gender": "F"}, "applicants whose answer on gender is “F”"),
        ({"team": "Black"}, "applicants whose team is “Black”"),
        ({"disability": "1"}, "applicants whose answer on disability is “1”"),
    ],
)  # fmt: skip
def test_a_group_is_named_as_a_person_would(cell, words):
    assert who(cell, NO_PHRASES) == words


def test_the_auditors_phrase_joins_the_others():
    phrases = SimpleNamespace(called={"carer": {"Y": "applicants who care for a relative"}})
    assert who({"carer": "Y", "gender": "Man"}, phrases) == "men who care for a relative"


def test_a_tables_short_name_is_put_into_words():
    assert others_named("White · Man", "race+gender", NO_PHRASES) == "White men"
    assert others_named("everyone else", "gender", NO_PHRASES) == "everyone else"


@pytest.mark.parametrize(
    ("unit", "words"),
    [
        ({"Location": "Newark", "Job Family": "Warehouse"}, "in Warehouse jobs in Newark"),
        ({"Client": "Acme"}, "at Acme"),
        ({"Store": "12"}, "in Store 12"),
        ({"Source": "Referral"}, "whose Source was “Referral”"),
    ],
)
def test_a_place_is_named_by_what_it_is(unit, words):
    assert where(unit) == words


@pytest.mark.parametrize(
    ("since", "until", "words"),
    [
        ("2026-01-01", None, "since January 2026"),
        ("2026-04-01", "2026-09-30", "from April to September 2026"),
        ("2025-10-01", "2026-03-31", "from October 2025 to March 2026"),
        (None, None, ""),
    ],
)
def test_dates_are_months(since, until, words):
    assert when(since, until) == words
