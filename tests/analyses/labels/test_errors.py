import numpy as np
import pandas as pd
import pytest

from audit.analyses.labels import section
from tests.analyses.labels.audits import CONFIG, write_audit
from tests.support import run_steps

COUNTED = CONFIG.replace("id: Application ID", "count: People")


def from_counts(folder, keys="", wrongly_rejected=0):
    """A perfect screen passes 58% of A and 42% of B, and exactly 7% of the labels are wrong."""
    rows = []
    for race, qualified, lost in (("A", 5800, 0), ("B", 4200, wrongly_rejected)):
        kinds = ("Advance", 0.93, qualified - lost), ("Reject", 0.93, lost)
        for outcome, yes, people in (*kinds, ("Reject", 0.07, 10_000 - qualified)):
            rows += [(race, outcome, "Yes", round(people * yes))]
            rows += [(race, outcome, "No", round(people * (1 - yes)))]
    export = pd.DataFrame(rows, columns=["Race", "Screen", "Met", "People"])
    return audited(write_audit(folder, export, f"column: Met{keys}", COUNTED))


def from_reviews(folder, says_yes, size=1500):
    rng = np.random.default_rng(1)
    people = pd.DataFrame({"merit": rng.normal(size=size), "Race": rng.choice(["A", "B"], size)})
    people["Application ID"] = [f"APP{n}" for n in range(size)]
    people["Screen"] = np.where(people["merit"] + rng.normal(0, 0.5, size) > 0, "Advance", "Reject")
    reviews = pd.concat(
        people[["Application ID"]].assign(reviewer=name, verdict=judge(people, rng))
        for name, judge in says_yes.items()
    )
    rulings = reviews.drop_duplicates("Application ID").drop(columns="reviewer")
    files = {"r": reviews.to_csv(index=False), "rulings": rulings.to_csv(index=False)}
    config = write_audit(folder, people, "reviews: r.csv, adjudications: rulings.csv", **files)
    return audited(config, "measure_agreement")


def audited(config, *more):
    config.write_text(config.read_text() + "pooling: off\n")
    return run_steps(config, "tabulate_rates", "correct_rates", *more)


def slipping(chance):
    return lambda people, rng: (people["merit"] > 0) ^ (rng.random(len(people)) < chance)


def harsher(by):
    def judge(people, rng):
        return people["merit"] + rng.normal(0, 0.3, len(people)) > by * (people["Race"] == "B")

    return judge


def false_negative_findings(results):
    found = results.model("findings").findings
    return [finding for finding in found if "false_negative" in finding.metrics]


def test_a_gap_that_label_error_explains_is_no_part_of_a_finding(tmp_path):
    results = from_counts(tmp_path)
    (finding,) = results.model("findings").findings
    assert finding.metrics == ["selection"]
    assert "would vanish if 7% of the unqualified" in repr(section.about(finding, results))


def test_such_a_gap_on_its_own_is_told_as_a_doubt(tmp_path):
    counts = {"A": (2240, 160, 240, 1360), "B": (1440, 960, 240, 1360)}
    kinds = [(outcome, met) for outcome in ("Advance", "Reject") for met in ("Yes", "No")]
    rows = [(r, *kind, n) for r in counts for kind, n in zip(kinds, counts[r], strict=True)]
    export = pd.DataFrame(rows, columns=["Race", "Screen", "Met", "People"])
    results = audited(write_audit(tmp_path, export, "column: Met, label_error: 15%", COUNTED))
    assert not results.model("findings").findings
    assert "reviewers’ errors could explain that" in repr(section.remarks(results))
    table = next(b for b in section.sections(results)[0].blocks if "could explain" in repr(b))
    assert table.rows[0][0] == "Applicants whose race is “B”"
    assert table.rows[0][1:3] == ["14.3% (240 of 1,680)", "9.7% (240 of 2,480)"]


def test_labels_stated_to_be_true_are_taken_as_they_are(tmp_path):
    results = from_counts(tmp_path, ", label_error: 0")
    (finding,) = false_negative_findings(results)
    assert "would vanish if 7% of the unqualified" in section.about(finding, results)[0].gist


def test_a_real_penalty_survives_and_its_interval_holds_the_true_rate(tmp_path):
    results = from_counts(tmp_path, wrongly_rejected=840)
    assert [finding.cell for finding in false_negative_findings(results)] == [{"race": "B"}]
    row = results.table("corrected_rates").query("race == 'B'").iloc[0]
    assert row["corrected_low"] < 0.2 < row["low"]
    assert row["corrected_low"] < row["corrected"] < row["rate"]


def test_each_reviewers_error_rate_is_recovered(tmp_path):
    rates = {"Ann": 0.02, "Bo": 0.15, "Cy": 0.08}
    results = from_reviews(tmp_path, {name: slipping(rate) for name, rate in rates.items()})
    found = results.table("reviewers").query("view == ''").set_index("reviewer")
    for kind in ("false_qualified", "false_unqualified"):
        assert found[kind].to_dict() == pytest.approx(rates, abs=0.025)
    assert results.model("label_summary").allowance.basis == "measured"
    assert not results.table("reviewers")["harsher"].any()


def test_a_reviewer_who_is_harsher_on_one_group_is_named(tmp_path):
    results = from_reviews(tmp_path, {"Ann": harsher(0), "Bo": harsher(0.5)})
    named = results.table("reviewers").query("harsher")
    assert ["Bo", "B"] in named[["reviewer", "race"]].to_numpy().tolist()
    assert "Reviewers treat one group differently" in repr(section.sections(results))


def test_a_bias_that_all_share_puts_a_caveat_on_the_finding_that_it_makes(tmp_path):
    results = from_reviews(tmp_path, {"Ann": harsher(0.6), "Bo": harsher(0.6)}, size=3000)
    (finding,) = false_negative_findings(results)
    assert finding.cell == {"race": "A"}
    (caveat,) = (note for note in section.about(finding, results) if note.caveat)
    assert "All reviewers may be harsher" in caveat.gist
