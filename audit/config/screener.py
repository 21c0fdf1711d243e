"""Settings for re-scoring applicants without proxy features."""

import re
from pathlib import Path, PurePath
from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, model_validator

from audit.cells import fold
from audit.config.base import ConfigPath, Text, Words
from audit.config.intake.settings import Stage
from audit.config.labels import LabelSettings
from audit.config.masking import Masking
from audit.config.swaps import SwapSettings
from audit.errors import suggest

BASELINE: Final = "baseline"
ALL: Final = "all"
MASKED: Final = "masked_terms"
ALL_AND_MASKED: Final = "all_and_masked_terms"

NO_GROUPS: Final = {"demographics": {"column": "(none collected)"}}
"""What stands for `groups` in an audit that has only swaps: one group, in which all are Missing."""

CODE_SETTINGS: Final = ("trust_pickle", "trusted_types", "embedding_folder")
"""The keys of `screener` that let a file named in the config run code."""

_IDENTITY: Final = re.compile(
    r"(?<![a-z])(rac(e|ial)|ethni\w*|hispanic|colou?r|sex\w*|gender\w*|age|birth\w*|dob|disab\w*"
    r"|veteran|religio\w*|national\w*|citizen\w*|pregnan\w*|marital|lgbt\w*)(?![a-z])"
)
_SAME_IDENTITY: Final = (
    frozenset(("sex", "gender")),
    frozenset(("race", "ethnicity", "ethnic", "hispanic", "latino")),
)
_BESIDE_IDENTITY: Final = frozenset(
    (
        "applicant",
        "candidate",
        "code",
        "eeo",
        "group",
        "identity",
        "or",
        "origin",
        "reported",
        "self",
    )
)

type Kind = Literal["number", "category"]
type Removal = Literal["average", "neutral", "refit"]


class Screener(Masking, SwapSettings):
    stage: Text
    """The stage that the screener decides."""

    model: Annotated[
        Literal["surrogate", "external"] | ConfigPath, Field(union_mode="left_to_right")
    ] = "surrogate"
    """The employer's model, saved by skops, LightGBM or XGBoost. With `external`, the vendor's
    own system scores the files that `hiring-audit probes` writes. `surrogate` fits a stand-in to
    the record."""

    scores: ConfigPath | None = None
    """For `external`: the folder of files that the system returned. By default
    `probes/returned`."""

    key: ConfigPath | None = None
    """For `external`: the key to the probes' tokens. By default `key.json`, beside `scores`."""

    scale: tuple[float, float] | None = None
    """For `external`: the lowest and highest score that the system can give. Without it, a score
    far from the rest, such as -999, stops the run."""

    unmasked: Words = []
    """For `external`: features, or the text, that go to the vendor as they are, with any names and
    other personal details. By default those are replaced by stand-ins."""

    version: Text | None = None
    """The employer's or vendor's name for this version of the screener, for the appendix."""

    features: Words = []
    """The export's columns that the screener reads."""

    proxies: dict[str, Words] = {}
    """Named sets of features to remove. Each is a scenario, and so are all of them together."""

    text: Text | None = None
    """The column of résumé text. It turns on the text analyses."""

    types: dict[str, Kind] = {}
    """`number` or `category`, for a feature whose type is not what its values suggest."""

    facts: Words = []
    """Groups that are facts of the application and not identities, so that their columns may be
    features. A career gap needs no entry, nor does another number that is not an age."""

    removal: Removal = "average"
    """How a feature is removed: `average` each score over the pool's values, give everyone one
    `neutral` value, or `refit` without it."""

    neutral: dict[str, str] = {}
    """A feature's neutral value. By default the median, or the commonest category."""

    min_agreement: Annotated[float, Field(ge=0.5, le=1)] = 0.85
    """The share of recorded decisions that the model must reproduce. Below it, conclusions are
    withheld."""

    threshold: float | None = None
    """For a model file or an external system, at a stage of recorded decisions: the lowest
    output that passes. By default the model's own rule, or the cut that the record shows."""

    selected_class: Words = []
    """The classes of the employer's model that mean passing, or whose probability is the score."""

    trusted_types: Words = []
    """Types in a skops file to load beyond those that skops trusts. They can run code."""

    trust_pickle: bool = False
    """Whether to load a pickle or joblib file. Loading one runs any code in it."""

    embedding: Literal["tfidf", "sentence-transformers/all-MiniLM-L6-v2"] = "tfidf"
    """How text becomes vectors. The sentence model needs the `embeddings` extra, and is
    downloaded once."""

    embedding_folder: ConfigPath | None = None
    """A local sentence-transformers model to use in place of `embedding`. It can run code."""

    vectors: ConfigPath | None = None
    """A table of the id column and a column a dimension, to use in place of `embedding`."""

    accuracy_margin: Annotated[float, Field(ge=0, le=0.2)] = 0.02
    """How much accuracy an alternative may lose and still be said to do as well."""

    also_try: list[Literal["adversarial", "representation"]] = []
    """Slower alternatives to add: Fairlearn's adversarial debiasing, which needs the
    `adversarial` extra, and its learned fair representation."""

    @property
    def columns(self) -> list[str]:
        """Every feature, and the text last."""
        return [*(c for c in self.features if c != self.text), *filter(None, [self.text])]

    @property
    def kinds(self) -> dict[str, Kind | Literal["text"]]:
        """The types that the config settles."""
        return {**self.types, self.text: "text"} if self.text else {**self.types}

    @property
    def scenarios(self) -> dict[str, list[str]]:
        """Each scenario and the features that it removes."""
        removed = [c for c in self.columns if any(c in proxy for proxy in self.proxies.values())]
        return {BASELINE: [], **self.proxies, **({ALL: removed} if removed else {})}

    @model_validator(mode="before")
    @classmethod
    def _place_probes(cls, given: Any) -> Any:
        # The files are spelled out, so that they are hashed and archived like any other input.
        if isinstance(given, dict) and given.get("model") == "external":
            scores = given.get("scores") or "probes/returned"
            key = given.get("key") or str(PurePath(str(scores)).parent / "key.json")
            return given | {"scores": scores, "key": key}
        return given

    @model_validator(mode="after")
    def _check_features(self) -> Self:
        if not self.columns:
            raise ValueError("name the columns that the screener reads, under features or text.")
        folded = [fold(column) for column in self.columns]
        if twice := [column for column in self.columns if folded.count(fold(column)) > 1]:
            raise ValueError(f'"{twice[0]}" is listed twice. Keep one.')
        named = {f"proxies.{name}": columns for name, columns in self.proxies.items()}
        named |= {f"swaps.{name}": [swap.column] for name, swap in self.swaps.items()}
        named |= {"types": [*self.types], "neutral": [*self.neutral], "unmasked": self.unmasked}
        for key, columns in named.items():
            if strangers := [column for column in columns if column not in self.columns]:
                raise ValueError(
                    f'{key} names "{strangers[0]}", which is not among the features.'
                    f"{suggest(strangers[0], self.columns) or ' Add it to features.'}"
                )
        for name, columns in self.proxies.items():
            if name in (BASELINE, ALL, MASKED, ALL_AND_MASKED):
                raise ValueError(f'"{name}" names a built-in scenario. Rename that proxy.')
            if not columns:
                raise ValueError(f"proxies.{name} is empty. List its features, or remove it.")
        return self

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        if self.model == "surrogate" and (self.threshold is not None or self.selected_class):
            raise ValueError(
                "threshold and selected_class describe the employer's model. Remove them, or name "
                "its file under model."
            )
        if self.model == "surrogate" and self.swaps:
            raise ValueError(
                "swaps are experiments on the real screener, which a surrogate is not. Set model "
                "to its file or to external, or remove swaps."
            )
        if self.model != "external" and (self.scores or self.key):
            raise ValueError("scores and key go with model: external. Add that, or remove them.")
        if self.model == "external" and self.selected_class:
            raise ValueError("an external system returns scores. Remove selected_class.")
        sources = [self.embedding != "tfidf", bool(self.embedding_folder), bool(self.vectors)]
        if sum(sources) > 1:
            raise ValueError("keep only one of embedding, embedding_folder and vectors.")
        if any(sources) and not self.text:
            raise ValueError("embeddings need the résumés themselves. Name their column in text.")
        if self.text in self.types:
            raise ValueError(f'"{self.text}" is the text, and has no other type. Remove it there.')
        return self


class ScreenerSettings(LabelSettings):
    screener: Screener | None = None
    """The screening model, for finding which of its inputs drive a disparity."""

    @property
    def feature_columns(self) -> list[str]:
        """Columns of the export that the screener's rules read."""
        if not self.screener:
            return []
        job = self.stages[self.screener.stage].per
        return list(dict.fromkeys(filter(None, [*self.screener.columns, job])))

    @property
    def has_only_swaps(self) -> bool:
        """Whether the config names no groups, so that its paired tests are the whole audit."""
        return self.identity_columns == [group["column"] for group in NO_GROUPS.values()]

    @property
    def groups_optional(self) -> bool:
        return super().groups_optional or self.has_only_swaps

    @property
    def probe_files(self) -> list[Path]:
        """The inputs that exist only once `hiring-audit probes` has run."""
        screener = self.screener
        return (
            [screener.key, screener.scores] if screener and screener.key and screener.scores else []
        )

    @property
    def screened_stage(self) -> Stage | None:
        return self.stages[self.screener.stage] if self.screener else None

    @property
    def screener_has_labels(self) -> bool:
        """Whether qualification was judged for the screener's own stage."""
        return bool(self.screener and self.screener.stage == self.labelled_stage)

    @property
    def group_facts(self) -> dict[str, str]:
        """Each group that is made from one of the screener's features, and that feature."""
        columns = self.screener.columns if self.screener else []
        features = {fold(column): column for column in columns}
        return {
            name: features[fold(column)]
            for name, group in self.groups.items()
            for column in group.source_columns
            if fold(column) in features
        }

    @model_validator(mode="before")
    @classmethod
    def _allow_no_groups(cls, given: Any) -> Any:
        screener = given.get("screener") if isinstance(given, dict) else None
        if isinstance(screener, dict) and screener.get("swaps") and not given.get("groups"):
            return given | {"groups": NO_GROUPS}
        return given

    @model_validator(mode="after")
    def _check_screener(self) -> Self:
        if not (screener := self.screener):
            return self
        if screener.stage not in self.stages:
            raise ValueError(
                f'screener.stage is "{screener.stage}", which is not a stage. '
                f"Use one of {', '.join(self.stages)}."
            )
        if self.count:
            raise ValueError(
                "a screener re-scores applications one by one, and count makes each row a total. "
                "Use an export with a row an application, or remove screener."
            )
        if screener.vectors and not self.id:
            raise ValueError("screener.vectors is joined by id. Name the id column under id.")
        if screener.threshold is not None and self.stages[screener.stage].has_threshold:
            raise ValueError(
                f"stages.{screener.stage} already gives the threshold. Remove screener.threshold."
            )
        refused = self._refused_features(screener)
        for column in screener.columns:
            if reason := refused.get(fold(column)):
                raise ValueError(f'screener: "{column}" cannot be a feature, as it {reason}.')
        return self

    def _refused_features(self, screener: Screener) -> dict[str, str]:
        remedy = "Remove it from the screener"
        refused = dict.fromkeys(self.label_columns, f"holds the qualification labels. {remedy}")
        refused |= dict.fromkeys(self.id_columns, f"is an id. {remedy}")
        earlier = list(self.stages.values())[: self.stage_names.index(screener.stage)]
        inputs = {column for stage in earlier for column in (stage.column, stage.score)}
        for column in set(self.outcome_columns) - inputs:
            refused[column] = f"is a result of this stage or a later one. {remedy}"
        for name, column in self.group_facts.items():
            words = fold(f"{name} {column}").replace("_", " ")
            reason = f"holds the group {name}. {remedy}"
            is_fact = name in screener.facts or self.groups[name].is_numeric
            if _IDENTITY.search(words):
                refused[column] = reason
            elif not (is_fact or self.groups[name].is_career_gap(name)):
                refused[column] = f"{reason}, or if it is no identity list {name} in screener.facts"
        for name, group in self.groups.items():
            for column in screener.columns:
                if _is_other_record(column, " ".join([name, *group.source_columns])):
                    refused.setdefault(column, f"also records the group {name}. {remedy}")
        return {fold(column): reason for column, reason in refused.items()}


def _is_other_record(column: str, group: str) -> bool:
    """Say whether a column is named as the group is, such as "EEO Sex" beside "Gender"."""
    own, theirs = (set(re.findall("[a-z]+", fold(name))) for name in (column, group))
    own -= _BESIDE_IDENTITY
    return any(own and own <= words and theirs & words for words in _SAME_IDENTITY)
