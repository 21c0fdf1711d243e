"""What is taken out of text before it goes to a reviewer or a vendor, and what stays."""

import socket

import pandas as pd
import pytest
from huggingface_hub import constants

from audit.commands import packet
from audit.config.masking import Masking
from audit.errors import AuditError
from audit.masking import name_model
from audit.masking.details import Details
from audit.masking.name_model import load_name_model
from audit.masking.texts import Masker
from tests.analyses.labels.audits import applicants, sheet_rows, write_audit


def marked(*texts, own="", find=None, spared="", **settings):
    """The first text is that of the applicant called `own`."""
    ids = pd.DataFrame({"id": [f"APP-{7000 + number}" for number in range(len(texts) + 1)]})
    names = pd.DataFrame({"name": [own, *[""] * len(texts)]})
    masker = Masker(Masking(**settings), Details(), ids, names, spared)
    return list(masker.mark(pd.DataFrame({"text": texts}), find)[0]["text"])


def blinded(*texts, **options):
    return marked(*texts, **options)[0].blanked()


@pytest.fixture(scope="module")
def find():
    try:
        return load_name_model(None).spans
    except AuditError:
        pytest.skip("the model has not been downloaded")


@pytest.mark.parametrize(
    ("own", "text", "left"),
    [
        ("Jose Alvarez", "JOSÉ ÁLVAREZ led Álvarez's team", "[name] led [name]'s team"),
        ("O'Neil, Will", "Will O’Neil leads", "[name] leads"),
        ("Will Grant", "I will apply for a grant", "I will apply for a grant"),
        ("Ann Lee", "ann lee, Annual report", "[name], Annual report"),
        ("Tamika Jones", "Ask for tamika", "Ask for [name]"),
        ("Tamika Jones", "Mrs. Tamika R. Jo\u200bnes (she/her)", "[name]"),
        ("Tamika Jones", "tjones88, TamikaJones_CV.pdf", "[removed], [removed]"),
        ("Tamika Jones", "Find jonestamika or tamika_1990", "Find [removed] or [removed]"),
        ("王 伟", "我是王伟。", "我是[name]。"),
    ],
)
def test_the_applicants_own_name_goes(own, text, left):
    assert blinded(text, "They will win a grant", own=own) == left


@pytest.mark.parametrize(
    "detail",
    [
        *("a.b@example.org", "jo [at] example [dot] org", "jo at example dot org", "@jo_88"),
        *("https://example.org/a?b=1", "jobloggs.dev", "JoBloggs.com", "example.fr/jo"),
        *("2125550200", "(212) 555-0100", "212.555.2019", "555-0100", "+44 (0)20 7946 0018"),
        *("07700 900000", "06 12 34 56 78", "030/1234567", "212\u00a0555\u20110100"),
        *("000-12-3400", "000 12 3400", "xxx-xx-3400", "QQ 12 34 56 C", "D1234567", "app-7001"),
        *("03/14/1968", "14 March 1968", "March 14th, 1968", "1968-03-14", "14.03.1968", "3/4/68"),
        *("100 Lenox Avenue, Apt 4, New York 10027", "12 Oak St", "9 W 57th St., Suite 2"),
        *("221B Baker Street, London NW1 6XE", "45 elm street", "PO Box 12, Reno, NV 89501"),
        *("100 BROADWAY, NEW YORK, NY 10005", "Newark, NJ 07102", "7 Las Brisas, Apt 3"),
        *("12 rue de la Paix", "Hauptstraße 5, 10115 Berlin", "Calle Mayor 5"),
        *("9 Dawn Pines\nEast Ben\nTF7N 7WE", "40, Ben Nagar, Vellore 798923", "555-0100 x12"),
        *("Female, 34, Married", "Black woman"),
    ],
)
def test_a_detail_goes_whole_and_has_a_stand_in(detail):
    (text,) = marked(f"Welder | {detail} | Ten years")
    assert text.blanked() == "Welder | [removed] | Ten years"
    assert detail not in text.with_stand_ins()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("DOB: 3/4/99. Born in 1968.", "DOB: [removed]. Born in [removed]."),
        ("Race: Black. Gender: Woman. Welds.", "Race: [removed]. Gender: [removed]. Welds."),
        ("**Ethnicity:** Han, Sex: F\nWelds", "**Ethnicity:** [removed], Sex: [removed]\nWelds"),
        ("Gender - female; age 52, welds", "Gender - [removed]; age [removed], welds"),
        ("As a proud Latina mother I weld", "As a proud [removed] I weld"),
        ("I am a 52-year-old welder", "I am a [removed]-year-old welder"),
        ("She led his team", "[pronoun] led [pronoun] team"),
        ("Welds\nPronouns: they/them\nCuts", "Welds\nCuts"),
        ("Reports to Ms. Okafor", "Reports to [name]"),
        ("Skype: jo.bloggs\nSSN ending 3400", "Skype: [removed]\nSSN ending [removed]"),
        ("Address: The Old Mill, Ely\nWelds", "Address: [removed]\nWelds"),
        ("Welds\nRecruiter note: weak. Do not call.\nCuts", "Welds\nCuts"),
        ("Screening note: advanced. Welds pipes.", "Welds pipes."),
        ("Welds. Status: Rejected", "Welds."),
        ("Welds.\r\nRejected at screen.\r\nCuts", "Welds.\r\nCuts"),
    ],
)
def test_what_is_stated_goes(text, left):
    assert blinded(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "2015-2019 2020, 00123; 2015 - 2019 (4 years); 01/2015 - 03/2019; 03.2015 - 04.2019",
        "01/15/2005 - 03/01/2009, since 3 May 2004, 2005-01-15 to present, GPA 3.85 2015-2019",
        "Saved $1,200,000, $2500000 and €1.500.000 for 10000000 users under ISO 9001 14001",
        "B.Sc, M.Ed, ASP.NET/C#, Node.js/React, Socket.io, CI/CD, NIST 800-171, Form 1099",
        "Six Sigma Black Belt. As a White House intern I wrote on Asian markets.",
        "Ms Excel, MS in Physics, HIS and HE systems, MR imaging, Dr. of Law",
        "Result: cut costs by 20%. Advanced 30 candidates to interview. Outcome: passed an audit",
        "Spent 3 years on Wall Street. 2019 State Street Bank, Boston, MA. Taught 5-year-olds",
        "1200000",
        "0.123456789",
    ],
)
def test_qualifications_stay(text):
    assert blinded(text) == text


def test_the_auditor_masks_words_or_omits_their_sentences():
    text = "BSc, Howard  University. On maternity leave in 2019. Welds"
    left = blinded(text, mask=["howard university"], omit=["Maternity"])
    assert left == "BSc, [removed]. Welds"


def test_stand_ins_keep_the_shape():
    text = "MS. ADA KING\nada@king.org, (212) 555-0100, github.com/ada9\nHer id is APP-7000"
    assert marked(text, own="Ada King")[0].with_stand_ins() == (
        "ALEX DOE\nalex.doe@example.com, (555) 555-5555, github.com/alexdoe\nTheir id is XXX-5555"
    )


def test_the_exports_name_columns_are_found(tmp_path):
    export = applicants(A=2).assign(Work=["Ada builds", "By Ng"], first_name="Ada", Surname="Ng")
    plan = "rubric: rubric.md, packet: {show: [Work], find_names: false}"
    packet.run(write_audit(tmp_path, export, plan))
    sheet = next((tmp_path / "review/to-send").iterdir())
    assert set(sheet_rows(sheet)["Work"]) == {"[name] builds", "By [name]"}


def test_the_model_finds_other_names_and_leaves_the_rest(find):
    text = (
        "RASHAWN JEFFERSON\nBSc, Ohio State. Set up Jenkins builds for Dr. Priya Raman in Boston."
    )
    assert blinded(text, find=find, spared="Knows Jenkins") == (
        "[name]\nBSc, Ohio State. Set up Jenkins builds for Dr. [name] in Boston."
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Colleagues say that Latonia is dependable.", "Colleagues say that [name] is dependable."),
        ("i worked with sharita banks on audits", "i worked with [name] on audits"),
        ("Maternity leave 2019. Skills: SQL, Figma.", "Maternity leave 2019. Skills: SQL, Figma."),
    ],
)
def test_a_name_that_reads_as_a_place_is_found_by_where_it_stands(find, text, left):
    assert blinded(text, find=find) == left


def test_a_common_word_that_is_seldom_taken_for_a_name_stays():
    def find(text):
        return [(0, 7)] if text.startswith(("Ansible", "Lakisha")) else []

    texts = marked("Ansible", *["Knows Ansible"] * 20, *["Lakisha"] * 21, find=find)
    assert {text.blanked() for text in texts} == {"Ansible", "Knows Ansible", "[name]"}


def test_a_config_alone_opens_no_connection_and_no_names_slip_out(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("it looked up a host"))
    load_name_model.cache_clear()
    config = write_audit(tmp_path, applicants(A=2), "rubric: rubric.md, packet: {show: [Work]}")
    packet.run(config, preview=True)
    with pytest.raises(AuditError, match="--download-model"):
        packet.run(config)
    assert not (tmp_path / "review").exists()


@pytest.mark.parametrize("error", [type("ProxyError", (Exception,), {}), ImportError, RuntimeError])
def test_any_failure_to_download_gets_the_offline_advice(monkeypatch, error):
    def refuse(*_, **__):
        raise error("407 Proxy Authentication Required")

    monkeypatch.setattr(name_model, "snapshot_download", refuse)
    with pytest.raises(AuditError, match=rf"\({error.__name__}\).*in screener\.name_model"):
        load_name_model(None, True, "screener")
