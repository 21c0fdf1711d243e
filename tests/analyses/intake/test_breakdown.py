import numpy as np
import pytest

from audit.analyses.intake.drafting.draft import draft_config
from audit.analyses.intake.population import read_population
from audit.analyses.intake.taxonomy import map_taxonomy
from audit.config.loading import load_config
from audit.stats.counts import count_applications, count_breakdown
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import tables_of
from tests.analyses.intake.audits import refusal, write_audit


def export(rows=600):
    pick = np.random.default_rng(0).choice
    columns = {
        "Candidate ID": (person := pick(300, rows)),
        "Requisition ID": pick(["R1", "R2", "R3"], rows),
        "Race": np.where(person % 3, "White", "Black"),
        "Recruiter": pick(["Ames", "Ames", "ames ", "Boyd", ""], rows),
        "Source": pick(["Referral", "Job board"], rows),
        "Result": pick(["Pass", "Fail"], rows),
    }
    lines = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def test_each_column_gives_the_audits_own_comparison(tmp_path):
    config = load_config(write_audit(tmp_path, export(), breakdown="[Recruiter, Source]"))
    found = read_population(config)
    cells, taxonomy, _ = map_taxonomy(
        found.answers, found.people["people"], config.group_rules, config.all_views, {}
    )
    records = found.people, cells, found.outcomes

    def z(counts, repeats):
        trials = Ledger(counts, taxonomy, repeats).trials("screen", "selection")
        black = (counts["race"] == "Black").to_numpy()
        return Gaps(tables_of(trials, black, ~black)).z[0]

    whole = z(*count_applications(*records))
    counts, repeats = count_breakdown(found.breakdown, *records)
    values = {name: sorted(set(own["unit"])) for name, own in counts.groupby("column")}
    assert values == {"Recruiter": ["Ames", "Boyd", "Missing"], "Source": ["Job board", "Referral"]}
    assert [z(own, repeats) for _, own in counts.groupby("column")] == pytest.approx([whole] * 2)
    assert counts["column"][repeats["row"]].value_counts().nunique() == 1


@pytest.mark.parametrize(
    ("column", "reason"),
    [("Race", "holds a group"), ("Result", "holds a result"), ("source", "already ranked")],
)
def test_a_column_with_another_use_is_refused(tmp_path, column, reason):
    assert reason in refusal(tmp_path, export(), by="[Source]", breakdown=f"[{column}]")


def test_init_drafts_it(tmp_path):
    write_audit(tmp_path, export())
    draft = draft_config([tmp_path / "export.csv"], None, tmp_path)
    assert "\nbreakdown: [Recruiter, Source]  # GUESS" in draft
