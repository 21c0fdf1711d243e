import io
import re
import zipfile

import openpyxl
import pytest

from audit.config.loading import load_config
from audit.errors import AuditError
from tests.analyses.labels.audits import CONFIG, applicants, write_audit
from tests.support import run_steps

HEADER = "id,reviewer,verdict\n"


def join(folder, reviews, rulings=None, extra="", export=None):
    keys = "reviews: reviews.csv" + ", adjudications: rulings.csv" * bool(rulings) + extra
    export = applicants(A=6) if export is None else export
    config = write_audit(folder, export, keys, reviews=reviews, rulings=rulings or "")
    return run_steps(config, "join_labels")


def labels(results):
    return results.table("labels")["label"].tolist()


def test_only_unanimity_or_a_ruling_gives_a_label(tmp_path):
    votes = {0: "yy", 1: "nn", 2: "yn", 3: "yyn", 4: "y"}
    rows = [f"APP000{n},R{r},{v}\n" for n, given in votes.items() for r, v in enumerate(given)]
    results = join(tmp_path, HEADER + "".join(rows), "id,verdict\nAPP0002,no\nAPP0005,yes\n")
    expected = "qualified unqualified unqualified unresolved qualified unreviewed"
    assert labels(results) == expected.split()
    review = results.model("review_summary")
    assert (review.disagreements, review.ruled, review.unresolved) == (2, 1, 1)
    assert (review.single, review.stray_rulings, review.overruled) == (1, 1, 0)


def test_a_ruling_against_a_unanimous_verdict_stands_and_is_counted(tmp_path):
    results = join(tmp_path, HEADER + "APP0000,A,yes\nAPP0000,B,yes\n", "id,ruling\napp0000,no\n")
    assert labels(results)[0] == "unqualified"
    assert results.model("review_summary").overruled == 1


@pytest.mark.parametrize(
    "reviews",
    [
        "Application ID;Reviewed by;Decision\nAPP0000;Ann;QUALIFIED\nAPP0001;Ann;Not  qualified\n",
        "Reviews, spring\n\ncandidate_id,rater,Qualified?\napp0000,1,TRUE\napp0001,1,FALSE\n",
        "ID,Verdict\n APP0000 ,1\nAPP0001,0\nAPP0002,\nAPP0003,N/A\n",
        HEADER + "APP0000,A,Pass\nAPP0001,A,Fail\nAPP0001,a,Fail\n",
        HEADER + "APP0000,A,yes\nID,Reviewer,Verdict\nAPP0001,A,NOT_QUALIFIED\nTotal,,2\n",
        "id,Qualified,Not qualified\nAPP0000,x,\nAPP0001,,x\nAPP0002,,\n",
        "id,Yes,No\nAPP0000,TRUE,FALSE\nAPP0001,FALSE,TRUE\nAPP0002,FALSE,FALSE\n",
        "id,verdict,Years,Notes\nAPP0000,yes,1,#NAME?\nAPP0001,no,7,a total of 3\n",
    ],
)
def test_usual_headers_and_spellings(tmp_path, reviews):
    assert labels(join(tmp_path, reviews)) == ["qualified", "unqualified", *["unreviewed"] * 4]


@pytest.mark.parametrize(
    ("reviews", "message"),
    [
        (
            HEADER + "APP0000,A,yes\nAPP0001,A,maybe\n",
            '"verdict": the verdict "maybe" in 1 row (3)',
        ),
        (HEADER + "APP0000,A,pass\nAPP0001,A,yes\n", 'the verdict "pass"'),
        (HEADER + "APP0000,A,yes\nAPP0000,A,no\n", "row 2 and reviews.csv, row 3 give opposite"),
        (HEADER + ",A,yes\n", "a verdict and no id in 1 row (2)"),
        (HEADER + "APP0000,,yes\n", "a verdict and no reviewer"),
        (HEADER + "X1,A,yes\n", "belongs to no audited applicant"),
        (HEADER + "T-ABCDE-12345,A,yes\n", "Set qualification.key"),
        (HEADER + "APP0000,A,yes\napp0000,B,no\n", "other capitals"),
        ("id,Ruling\nAPP0000,yes\n", "holds rulings"),
        ("id,Ann\nAPP0000,good\n", "no column of verdicts"),
        ("id,Qualified,Unqualified\nAPP0000,x,x\n", "both ticked in 1 row (2)"),
        ("id,Qualified,Unqualified\nAPP0000,?,\n", "no tick"),
        ("id,Qualified\nAPP0000,1\nAPP0001,\n", "could mean one"),
        ("id,verdict,Verdict 2\nAPP0000,yes,Hire\nAPP0001,no,Hire\n", "could hold verdicts"),
        ("who,reviewer,verdict\nAPP0000,A,yes\n", "no column of ids"),
        ("id,decision,rating\nAPP0000,yes,no\n", "could hold verdicts"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, reviews, message):
    with pytest.raises(AuditError, match=re.escape(message)):
        join(tmp_path, reviews)


@pytest.mark.parametrize("headers", ["Verdict,Verdict 2", "Ann,Bo", "Decision,Second look"])
def test_a_second_column_of_verdicts_stops_the_run_and_the_remedy_reads_it(tmp_path, headers):
    reviews = f"id,{headers}\nAPP0000,yes,no\nAPP0001,no,no\n"
    with pytest.raises(AuditError, match="could hold verdicts") as stopped:
        join(tmp_path, reviews)
    line = re.search("verdict_columns: .*", str(stopped.value))[0]
    assert labels(join(tmp_path, reviews, extra=f", {line}"))[:2] == ["unresolved", "unqualified"]


def test_a_column_can_be_ignored_or_be_the_rulings(tmp_path):
    reviews = "id,verdict,Final verdict\nAPP0000,yes,no\n"
    with pytest.raises(AuditError, match="in adjudications too") as stopped:
        join(tmp_path, reviews)
    line = ", " + re.search("ignored_columns: .*", str(stopped.value))[0]
    assert labels(join(tmp_path, reviews, extra=line))[0] == "qualified"
    assert labels(join(tmp_path, reviews, reviews, line))[0] == "unqualified"


def test_reviews_by_person_are_not_joined_to_applications(tmp_path):
    export = applicants(A=2).assign(**{"Candidate ID": ["APP0001", "APP0000"]})
    files = {"reviews": "Candidate ID,verdict\nAPP0000,yes\n"}
    config = write_audit(
        tmp_path, export, "reviews: reviews.csv", f"{CONFIG}person: Candidate ID\n", **files
    )
    with pytest.raises(AuditError, match="names a person"):
        run_steps(config, "join_labels")


def in_a_folder(folder, files, config=CONFIG):
    for name, content in files.items():
        (file := folder / "rev" / name).parent.mkdir(exist_ok=True, parents=True)
        file.write_bytes(content)
    return run_steps(write_audit(folder, applicants(A=2), "reviews: rev", config), "join_labels")


def workbook(tabs, hidden=()):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, text in tabs.items():
        (tab := book.create_sheet(name)).sheet_state = "hidden" if name in hidden else "visible"
        for line in text.splitlines():
            tab.append(line.split(","))
    book.save(content)
    return content.getvalue()


def test_a_zip_in_the_configs_encoding_is_read(tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("r.csv", f"{HEADER}APP0000,山田　太郎,yes\n".encode("cp932"))
    files = {"r.zip": content.getvalue(), "r.zip:Zone.Identifier": b"[ZoneTransfer]"}
    results = in_a_folder(tmp_path, files, f"{CONFIG}encoding: cp932\n")
    assert results.table("votes")["reviewer"].tolist() == ["山田　太郎"]


def test_a_hidden_draft_is_no_reviewer_and_is_mentioned(tmp_path):
    tabs = {"Final": "id,verdict\nAPP0000,yes", "Draft": "id,verdict\nAPP0000,no"}
    tabs["Tally"] = "Qualified,1\nNot qualified,0"
    results = in_a_folder(tmp_path, {"ann.xlsx": workbook(tabs, ["Draft"])})
    assert labels(results)[0] == "qualified"
    notes = results.model("review_summary").notes
    assert notes == ['rev/ann.xlsx: the hidden tab "Draft" was not read.']


YES, NO = b"id,verdict\nAPP0000,yes\n", b"id,verdict\nAPP0000,no\n"
OTHER_HEADERS = workbook({"A": YES.decode(), "B": "Case,Call\nAPP0000,no\nAPP0001,no"})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ann.csv": YES, "superseded/ann.csv": NO}, "not a second reviewer"),
        ({"ann.csv": YES, "bo.numbers": b"PK"}, "may be somebody's verdicts"),
        ({"ann.xlsx": OTHER_HEADERS}, 'tab "B" has no column of ids'),
    ],
    ids=["superseded", "no table", "other headers"],
)
def test_nothing_in_a_folder_is_miscounted_or_lost(tmp_path, files, message):
    with pytest.raises(AuditError, match=message):
        in_a_folder(tmp_path, files)


def test_listed_words_replace_the_usual_ones(tmp_path):
    own_scale = ", qualified: [0], unqualified: [2]"
    assert labels(join(tmp_path, HEADER + "APP0000,A,0\n", extra=own_scale))[0] == "qualified"
    with pytest.raises(AuditError, match='the verdict "1"'):
        join(tmp_path, HEADER + "APP0000,A,1\n", extra=own_scale)


def test_lost_leading_zeros_are_refused(tmp_path):
    export = applicants(A=2).assign(**{"Application ID": ["007", "123"]})
    with pytest.raises(AuditError, match="leading zeros"):
        join(tmp_path, HEADER + "7,A,yes\n123,A,no\n", export=export)


def test_ids_that_differ_only_in_case_stay_apart(tmp_path):
    export = applicants(A=3).assign(**{"Application ID": ["a0B", "a0b", "a0c"]})
    results = join(tmp_path, HEADER + "a0b,A,yes\na0C,A,no\n", export=export)
    assert labels(results) == ["unreviewed", "qualified", "unreviewed"]
    assert results.model("label_summary").unmatched_places == ["reviews.csv, row 3"]


def test_a_folder_holds_one_file_a_reviewer(tmp_path):
    (folder := tmp_path / "returned").mkdir()
    (folder / "ann.csv").write_text("id,verdict\nAPP0000,yes\n")
    (folder / "bo.csv").write_text("id,verdict\nAPP0000,no\n")
    (folder / "~$bo.xlsx").write_bytes(b"\x00lock")
    config = write_audit(tmp_path, applicants(A=2), "reviews: returned")
    assert labels(run_steps(config, "join_labels")) == ["unresolved", "unreviewed"]


def test_rulings_where_a_run_would_replace_them_are_refused(tmp_path):
    (folder := tmp_path / "reports/audit/restricted").mkdir(parents=True)
    (folder / "rulings.csv").write_text("id,verdict\n")
    with pytest.raises(AuditError, match="which runs replace"):
        join(tmp_path, HEADER, extra=", adjudications: reports/audit/restricted/rulings.csv")


def test_a_label_column_in_a_table_of_counts_with_no_id(tmp_path):
    export = applicants(A=4).assign(Met=["Yes", "Yes", "No", None], People=[30, 70, 50, 1])
    config = CONFIG.replace("id: Application ID", "count: People")
    results = run_steps(write_audit(tmp_path, export, "column: Met", config), "estimate_rates")
    rate = results.table("raw_rates").query("metric == 'false_negative'").iloc[0]
    assert (rate["numerator"], rate["denominator"], rate["rate"]) == (30, 100, 0.3)
    summary = results.model("label_summary")
    assert (summary.provenance, summary.rejected.unreviewed) == ("unknown", 1)


def test_a_blank_label_is_unqualified_only_if_the_config_says_so(tmp_path):
    export = applicants(A=2).assign(Met=["1.0", None])
    config = write_audit(tmp_path, export, 'column: Met, qualified: [1], unqualified: [""]')
    assert labels(run_steps(config, "join_labels")) == ["qualified", "unqualified"]


def test_an_unlisted_label_names_its_row_in_the_export(tmp_path):
    export = applicants(A=3).assign(Met=["Yes", "No", "Perhaps"])
    with pytest.raises(AuditError, match=r'export.csv, column "Met".*"Perhaps" in 1 row \(4\)'):
        run_steps(write_audit(tmp_path, export, "column: Met"), "join_labels")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("rubric: rubric.md", "say where the labels come from"),
        ("column: Met, reviews: r.csv", "Remove one of the two"),
        ("column: Met, qualified: [Yes], unqualified: [yes]", "two meanings"),
        ("column: Met, sampled: {selected: 1, rejected: 10}", "less than or equal to 1"),
        ("packet: {show: Work, reviewers: [Ann, ann]}", "a name of their own"),
    ],
)
def test_settings_that_contradict_each_other(tmp_path, keys, message):
    with pytest.raises(AuditError, match=message):
        load_config(write_audit(tmp_path, applicants(A=1), keys))
