"""LightGBM and XGBoost give their own scores, in every form that they are saved in."""

import json
import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest

from audit.analyses.screener.model.employer import open_model
from audit.commands import check
from audit.config.loading import load_config
from audit.errors import AuditError
from tests.analyses.screener.world import DECIDED, audit, summary_of, write_audit

QUIET = {"verbose": -1, "num_threads": 1}
RANDOM = np.random.default_rng(0)


def category(levels, ordered=False):
    return pd.Categorical(RANDOM.choice(levels, 600), levels, ordered)


# Each plain column comes before a category column that it could be taken for.
TRAINING = pd.DataFrame(
    {
        "Grade": RANDOM.integers(1, 6, 600),
        "Referrals": RANDOM.integers(0, 3, 600),
        "Degree": category(["BA", "MA", "PhD"], ordered=True),
        "Band": category([3, 1, 2]),
        "Home Region": category(["West", "East", "North"]),
        "Years": RANDOM.normal(size=600).round(2),
    }
)
CODES = TRAINING.apply(lambda c: c.cat.codes if c.dtype == "category" else c)
PASSED = ((total := np.sin(2 * CODES).sum(axis=1)) > total.median()).astype(int)
# The config lists the features in another order than the model has them.
SETTINGS = {"features": sorted(TRAINING), "proxies": {"region": ["Home Region"]}, "labels": None}


def export(table, chances):
    results = np.where(chances > 0.5, "Advance", "Reject")
    return table.assign(Id=range(600), Group=["A", "B"] * 300, Result=results)


def assert_scores_are(chances, file, table=TRAINING, **settings):
    settings = SETTINGS | {"model": file.name, "stage": DECIDED} | settings
    results = audit(file.parent, export(table, chances), ["rescore"], threshold=0.5, **settings)
    assert summary_of(results).agreed == 600
    assert results.table("screened")["margin"].to_numpy() + 0.5 == pytest.approx(chances, abs=1e-6)
    assert results.table("rescored")["baseline"].tolist() == (chances > 0.5).tolist()


def trained(table=TRAINING, answers=PASSED, categorical="auto", **parameters):
    data = lightgbm.Dataset(table, answers, categorical_feature=categorical)
    return lightgbm.train({"objective": "binary"} | QUIET | parameters, data, 20)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("categorical", ["auto", ["Grade", "Band", "Home Region"]])
def test_lightgbms_own_file(tmp_path, categorical, line_end):
    booster = trained(categorical=categorical)
    (file := tmp_path / "model.txt").write_text(booster.model_to_string(), newline=line_end)
    assert_scores_are(booster.predict(TRAINING), file)


@pytest.mark.parametrize("bare", [True, False])
def test_lightgbm_inside_a_pickle_with_true_and_false_as_categories(tmp_path, bare):
    table = TRAINING.assign(Referrals=(TRAINING["Referrals"] > 0).astype("category"))
    model = lightgbm.LGBMClassifier(n_estimators=20, **QUIET).fit(table, PASSED)
    (file := tmp_path / "model.pkl").write_bytes(pickle.dumps(model.booster_ if bare else model))
    assert_scores_are(model.predict_proba(table)[:, 1], file, table, trust_pickle=True)


def test_columns_with_no_names_go_in_the_order_of_the_features(tmp_path):
    booster = trained(CODES.to_numpy())
    booster.save_model(file := tmp_path / "model.txt")
    assert_scores_are(booster.predict(CODES.to_numpy()), file, CODES, features=list(CODES))
    with pytest.raises(AuditError, match="reads 6 columns and has no names"):
        assert_scores_are(PASSED, file, CODES, features=list(CODES)[1:])


def test_categories_that_fit_two_columns_are_asked_about(tmp_path):
    table = pd.DataFrame({"A": CODES["Referrals"], "B": TRAINING["Band"].cat.as_ordered()})
    booster = trained(table)
    booster.save_model(file := tmp_path / "model.txt")
    table = table.assign(A=table["A"].clip(1), B=table["B"].replace(3, 2))
    settings = {"features": ["A", "B"], "proxies": {}}
    with pytest.raises(AuditError, match="belong to A or to B"):
        assert_scores_are(PASSED, file, table, **settings)
    assert_scores_are(booster.predict(table), file, table, types={"B": "category"}, **settings)


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_xgboosts_own_file_stops_at_the_best_round(tmp_path, suffix):
    xgboost = pytest.importorskip("xgboost")
    model = xgboost.XGBClassifier(enable_categorical=True, early_stopping_rounds=5, n_jobs=1)
    checked = TRAINING, PASSED.mask(PASSED.index % 4 == 0, 1 - PASSED)
    model.fit(TRAINING, PASSED, eval_set=[checked], verbose=False)
    model.save_model(file := tmp_path / f"model.{suffix}")
    assert_scores_are(model.predict_proba(TRAINING)[:, 1], file.rename(tmp_path / "model.bin"))


@pytest.mark.parametrize("objective", ["binary:logistic", "reg:squarederror"])
def test_a_bare_xgboost_booster(tmp_path, objective):
    xgboost = pytest.importorskip("xgboost")
    data = xgboost.DMatrix(TRAINING, PASSED, enable_categorical=True)
    booster = xgboost.train({"objective": objective, "nthread": 1}, data, 10)
    booster.save_model(file := tmp_path / "model.json")
    assert_scores_are(booster.predict(data), file)


def test_xgboost_that_kept_no_names_for_its_categories(tmp_path):
    xgboost = pytest.importorskip("xgboost")
    kinds = ["c" if kind == "category" else "q" for kind in TRAINING.dtypes]
    names = {"feature_names": list(CODES), "feature_types": kinds}
    data = xgboost.DMatrix(CODES.to_numpy(), PASSED, enable_categorical=True, **names)
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, data, 10)
    booster.save_model(file := tmp_path / "model.json")
    assert_scores_are(booster.predict(data), file, CODES)
    with pytest.raises(AuditError, match="knows the categories of Degree only by number"):
        assert_scores_are(booster.predict(data), file)


def test_a_booster_of_three_classes_decides_by_the_likeliest(tmp_path):
    booster = trained(answers=pd.qcut(total, 3, labels=False), objective="multiclass", num_class=3)
    booster.save_model(tmp_path / "model.txt")
    people = export(TRAINING, booster.predict(TRAINING).argmax(axis=1) == 2)
    settings = SETTINGS | {"model": "model.txt", "selected_class": ["2"]}
    config = load_config(write_audit(tmp_path, people, DECIDED, **settings))
    model = open_model(tmp_path / "model.txt", config.screener, config.screened_stage, TRAINING)
    assert model.describe() == "LightGBM booster"
    results = audit(tmp_path, people, ["prepare_screener"], stage=DECIDED, **settings)
    assert (summary_of(results).agreed, summary_of(results).saved_with) == (600, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda booster: json.dumps(booster.dump_model()), "What dump_model writes only describes"),
        (lambda booster: booster.model_to_string()[:3000], "cut short"),
        (lambda booster: booster.model_to_string()[:-400], "cut short"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named_for_what_it_is(tmp_path, content, message):
    (tmp_path / "model.txt").write_text(content(trained()))
    config = write_audit(tmp_path, export(TRAINING, PASSED), DECIDED, model="model.txt", **SETTINGS)
    with pytest.raises(AuditError, match=message):
        check.run(config)
