"""Load the employer's model, running no code that the auditor has not trusted."""

import codecs
import json
import re
import warnings
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

import joblib
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from audit.analyses.screener.model.boosters import as_estimator, library_of
from audit.config.screener import Screener
from audit.errors import AuditError

_SAVED_WITH: Final = re.compile(rb"_sklearn_version\D{1,400}(\d+\.\d+\.\d+)")
_FORMATS: Final = (
    "Ask for the model as skops.io.dump saves it, or as the save_model of LightGBM or XGBoost does"
)


def load_model(path: Path, settings: Screener) -> tuple[Any, str | None]:
    """Give the estimator, and the version of scikit-learn that saved it, if that did."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            if (booster := _load_booster(path)) is not None:
                return booster, None
            model = _load(path, settings)
        except AuditError:
            raise
        except Exception as error:
            raise AuditError(_why_unloaded(path, error)) from error
    if library_of(model):
        return as_estimator(model), None
    if not hasattr(model, "predict"):
        raise AuditError(
            f"{path.name} holds a {type(model).__name__}, which makes no predictions. Ask for the "
            "fitted estimator or pipeline, or set screener.model to surrogate."
        )
    others = [w.message for w in caught if isinstance(w.message, InconsistentVersionWarning)]
    return model, others[0].original_sklearn_version if others else sklearn.__version__


def version_advice(saved_with: str) -> str:
    return (
        f"It was saved with scikit-learn {saved_with}, and this is {sklearn.__version__}. Ask for "
        "it to be fitted and saved with this version, or set screener.model to external and have "
        "the probes scored where it does run."
    )


def _why_unloaded(path: Path, error: Exception) -> str:
    package = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
    if package and not find_spec(package):
        return (
            f"{path.name} needs the package {package}, which is not installed. Install it beside "
            "hiring-audit, or set screener.model to external and have the probes scored elsewhere."
        )
    # XGBoost adds a stack trace to its messages.
    cause = str(error).partition("\n")[0]
    failure = f"{path.name} cannot be loaded as a model ({type(error).__name__}: {cause})."
    if (saved_with := _stated_version(path)) not in (None, sklearn.__version__):
        return f"{failure} {version_advice(str(saved_with))}"
    return f"{failure} {_FORMATS}."


def _stated_version(path: Path) -> str | None:
    """Find scikit-learn's version in a file that does not load."""
    with suppress(OSError, KeyError, zipfile.BadZipFile):
        is_skops = zipfile.is_zipfile(path)
        content = zipfile.Path(path, "schema.json") if is_skops else path
        if found := _SAVED_WITH.search(content.read_bytes()):
            return found[1].decode()
    return None


def _load_booster(path: Path) -> Any:
    """Load LightGBM's text, or XGBoost's JSON or UBJSON, whatever the file is called. None of
    them holds code."""
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    if content.startswith((b"tree\n", b"tree\r\n")):
        import lightgbm

        # LightGBM ends the whole process if a tree is not at the byte where it expects it.
        text = re.sub(r"\ntree_sizes=.*", "", content.decode().replace("\r\n", "\n"), count=1)
        if "\nend of trees" not in text or ("\nparameters:" in text) != ("\nend of param" in text):
            raise AuditError(
                f"{path.name} is a LightGBM model that is cut short. Ask for it again."
            )
        return as_estimator(lightgbm.Booster(model_str=text))
    if not content.startswith((b"{", b"[", b"booster[")):
        return None
    if b"learner_model_param" not in content:
        raise AuditError(
            f"{path.name} is JSON or text, but not a saved model. What dump_model writes only "
            f"describes one, and cannot be loaded. {_FORMATS}."
        )
    import xgboost

    booster = xgboost.Booster(model_file=bytearray(content))
    if not (saved_by := booster.attr("scikit_learn")):
        return as_estimator(booster)
    # These stop at the best round, where a bare booster goes on to the last.
    kinds = {"classifier": xgboost.XGBClassifier, "regressor": xgboost.XGBRegressor}
    estimator = kinds.get(json.loads(saved_by).get("_estimator_type"), xgboost.XGBRanker)()
    estimator.load_model(bytearray(content))
    return estimator


def _load(path: Path, settings: Screener) -> Any:
    if not zipfile.is_zipfile(path):
        if settings.trust_pickle:
            return joblib.load(path)
        raise AuditError(
            f"{path.name} is not a skops, LightGBM or XGBoost file. {_FORMATS}. If it is a pickle "
            "or joblib file, loading it would run any code in it: set screener.trust_pickle to "
            "true only if you trust whoever made it."
        )
    # Importing skops imports all of scikit-learn.
    import skops.io

    needed = skops.io.get_untrusted_types(file=path)
    if untrusted := [name for name in needed if name not in settings.trusted_types]:
        raise AuditError(
            f"{path.name} holds types that skops does not trust: {', '.join(untrusted)}. Loading "
            "them can run code. If you trust whoever made the file, list them under "
            f"screener.trusted_types, as `trusted_types: [{', '.join(needed)}]`."
        )
    return skops.io.load(path, trusted=needed)
