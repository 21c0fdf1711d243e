"""The pieces that the analyses are built from."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from audit.analyses.screener.ablation.cell_rates import Record, ScreenedPeople, compare_scenario
from audit.analyses.screener.model import removal
from audit.analyses.screener.model.features import kind_of, type_features, unify_spellings
from audit.analyses.screener.model.record import bars_from_decisions, kappa
from audit.analyses.screener.model.words import mask_terms
from audit.analyses.screener.text.enrichment import distinct_terms
from audit.cells import Taxonomy
from audit.errors import AuditError
from audit.reading.values import parse_numbers


def typed(name, values, **kinds):
    raw = pd.DataFrame({name: values}, dtype="str")
    return type_features(raw, kinds, partial(parse_numbers, file_name="export.csv"))[name]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("Area", ["021", "100"], "category"),
        ("ZIP3", ["606", "100"], "category"),
        ("Year", [str(year) for year in range(1990, 2020)] * 9, "number"),
        ("Test", ["410", "480", "650", "790"] * 9, "number"),
        ("Job Code", ["410", "520"], "category"),
        ("Code Test Score", ["79", "61"], "number"),
        ("Code", ["79.5", "61"], "number"),
        ("Lines of Code", ["900", "12000"], "number"),
        ("ZIP Median Income", ["52000", "61000"], "number"),
        ("Tier", ["Tier 1", "Tier 2"], "category"),
        ("Years", ["0", "0.5", "12", None, "N/A"], "number"),
        ("Pay", ["$1,200.50", "900"], "number"),
    ],
)
def test_a_feature_gets_the_type_of_its_values(name, values, kind):
    assert kind_of(typed(name, values)) == kind


@pytest.mark.parametrize(
    ("name", "values"), [("School ID", ["7", "112"]), ("PLZ", ["10115", "20095", "80331"] * 9)]
)
def test_whole_numbers_that_could_be_codes_are_asked_about(name, values):
    with pytest.raises(AuditError, match=f'types: {{"{name}": category}}'):
        typed(name, values)
    assert kind_of(typed(name, values, **{name: "category"})) == "category"


def test_a_type_can_be_set():
    assert typed("Area", ["021", "1,5"], Area="number").tolist() == [21, 1.5]
    assert typed("Tier", ["1", "2"], Tier="category").tolist() == ["1", "2"]


def test_spellings_of_a_category_are_one():
    column = typed("Tier", ["Tier 1", "tier  1", "Tier 1", None])
    unified = unify_spellings(column.to_frame())["Tier"]
    assert unified.cat.categories.tolist() == ["Tier 1"]
    assert unified.isna().tolist() == [False, False, False, True]


def test_linking_words_are_no_terms_and_pronouns_are():
    terms = ["for", "of the", "4", "4 years", "her", "for women"]
    strength = np.full(len(terms), 9.0)
    assert [terms[i] for i in distinct_terms(terms, strength, strength)] == terms[3:]


def test_masking_cuts_whole_terms_and_nothing_else():
    text = "Women's Chess club; chess coach. C++ and C, Eastgateway"
    masked = mask_terms(text, {"chess club", "women's", "c++", "eastgate"})
    assert masked.split() == [";", "chess", "coach.", "and", "C,", "Eastgateway"]


def compare(passed, flips, race, labels=None, person=None):
    taxonomy = Taxonomy(levels={"race": sorted(set(race))}, views=[("race",)])
    ones = np.ones(len(passed), dtype=int)
    person = np.arange(len(passed)) if person is None else person
    cells = pd.DataFrame({"race": race})
    people = ScreenedPeople(passed, cells, labels, taxonomy, person, weight=ones, block=ones)
    return compare_scenario(Record(people), flips, 1)


def compared(passed, flips, weights, person=None):
    labels = pd.DataFrame({"label": "qualified", "weight": weights})
    return compare(passed, flips, ["A"] * len(passed), labels, person).iloc[0]


def test_applying_five_times_makes_no_interval_narrower():
    passed, flips = np.arange(100) >= 40, np.arange(100) < 12
    once = compared(passed, flips, np.ones(100))
    again = compared(passed.repeat(5), flips.repeat(5), np.ones(500), np.arange(500) // 5)
    ends = once.filter(regex="(after|change)_(low|high)$").dropna().index
    assert again[ends].tolist() == pytest.approx(once[ends].tolist())
    assert again["newly_selected"] == 60


def test_the_paired_interval_is_bonett_and_prices():
    # Of 100 people, 12 go from rejected to selected and 2 the other way.
    passed, flips = np.arange(100) >= 40, np.isin(np.arange(100), [*range(12), 98, 99])
    row = compared(passed, flips, np.ones(100))
    centre, reach = -10 / 102, 1.959964 * np.sqrt((16 / 102 - (10 / 102) ** 2) / 102)
    assert (row["fnr_before"], row["fnr_after"]) == (0.4, 0.3)
    assert row["fnr_change_low"] == pytest.approx(centre - reach)
    assert row["fnr_change_high"] == pytest.approx(centre + reach)


def test_rates_and_their_change_follow_the_label_weights():
    # Ten sampled rejections stand for a hundred, and five of them are reversed.
    passed = np.arange(110) >= 10
    row = compared(passed, np.arange(110) < 5, np.where(passed, 1.0, 10.0))
    assert (row["fnr_before"], row["fnr_after"], row["fnr_change"]) == (0.5, 0.25, -0.25)
    assert (row["fnr_after_numerator"], row["fnr_denominator"]) == (5, 110)
    assert row["fnr_change_high"] - row["fnr_change_low"] > 0.3


@pytest.mark.parametrize(("lift_for_a", "effect"), [(1.5, "persists"), (0, "closes")])
def test_a_screen_that_is_only_looser_is_not_said_to_narrow_a_gap(lift_for_a, effect):
    in_b = np.arange(4000) % 2 == 1
    score = np.random.default_rng(0).logistic(size=4000) + np.where(in_b, 0, 1.5)
    flips = (score <= 0) & (score + np.where(in_b, 1.5, lift_for_a) > 0)
    row = compare(score > 0, flips, np.where(in_b, "B", "A").tolist()).iloc[2]
    assert row["selection_gap_change_low"] > 0.1
    assert row["selection_effect"] == effect


def test_a_surrogate_of_decisions_leaves_the_record_alone_until_it_moves():
    margin = np.tile([-50, -3, 0, 3, 50], 2)
    passed = np.repeat([False, True], 5)
    bars = bars_from_decisions(margin, passed)
    assert ((margin >= bars) == passed).all()
    assert (margin + 5 >= bars)[:5].tolist() == [False, True, True, True, False]


def test_kappa_matches_scikit_learn():
    one, other = np.random.default_rng(0).random((2, 50)) < 0.7
    assert kappa(one, one & other) == pytest.approx(cohen_kappa_score(one, one & other))
    assert kappa(one | True, other | True) is None


class Product:
    def encode(self, features):
        return {name: column.to_numpy() for name, column in features.items()}

    def margin(self, inputs, keys):
        return inputs["skill"] * inputs["area"]


def test_a_few_values_stand_for_many_and_chunks_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    # A rare area has a large effect.
    area = np.append(random.integers(0, 150, 2970) / 150, np.full(30, 40.0))
    features = pd.DataFrame({"skill": random.uniform(1, 2, 3000), "area": area})
    keys = random.permutation(3000)
    change = removal.by_average(Product(), features, keys, ["area"])
    assert len(change.weights) == removal.MOST_VALUES
    whole = removal.margins(Product(), features, keys, [change])
    assert np.allclose(whole[:, 0], features["skill"] * area.mean(), rtol=0.005)
    monkeypatch.setattr(removal, "CHUNK", 700)
    assert np.allclose(removal.margins(Product(), features, keys, [change]), whole)
