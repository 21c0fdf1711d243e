"""The key to the probes: which application, changed in which way, is behind each token."""

import hashlib
import json
from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, PositiveInt, model_validator

from audit.analyses.screener.model.applications import DecidedApplications
from audit.config.screener import Screener
from audit.config.swaps import Arm
from audit.errors import AuditError

FORMAT_VERSION: Final = 2
START_AGAIN: Final = "move the probes' folder away and run `hiring-audit probes` again"

type Tokens = list[str | None]
"""A token for each of the key's `ids`, or None for an application that was not sent that way."""


class ProbedScenario(BaseModel, frozen=True):
    removed: list[str]
    neutral: dict[str, str] | None
    """The neutral values that the config gave, or None where scores are averaged."""

    shares: list[float]
    """The weight of each set of values that stands in for the removed features."""

    is_sample: bool
    """Whether the pool has more sets of values than these."""

    tokens: list[Tokens]


class ProbedEdit(BaseModel, frozen=True):
    column: str
    place: str
    replace: list[str]
    wordings: list[str]


class Swapped(BaseModel, frozen=True):
    changes: dict[str, ProbedEdit]
    tokens: Tokens


class ProbeKey(BaseModel, frozen=True):
    format_version: int
    columns: list[str]
    export_sha256: str
    rows_a_file: PositiveInt
    ids: list[str]
    stands_for: list[PositiveInt]
    """How many applications each one was drawn to represent."""

    masked: list[bool]
    """Whether each one was sent with stand-ins for personal details."""

    originals: Tokens
    repeats: Tokens
    ablations: list[ProbedScenario]
    swapped: list[Swapped]

    @property
    def variants(self) -> list[Tokens]:
        ablated = (tokens for ablation in self.ablations for tokens in ablation.tokens)
        return [self.originals, self.repeats, *ablated, *(each.tokens for each in self.swapped)]

    def files(self) -> dict[str, list[str]]:
        """Name the files sent, with their tokens. Tokens are random, so sorting shuffles."""
        tokens = sorted({token for variant in self.variants for token in variant if token})
        starts = range(0, len(tokens), self.rows_a_file)
        return {
            f"probes-{number:04d}.csv": tokens[start : start + self.rows_a_file]
            for number, start in enumerate(starts, 1)
        }

    def ablation(self, settings: Screener, scenario: str) -> ProbedScenario:
        removed = sorted(settings.scenarios[scenario])
        for ablation in self.ablations:
            if (ablation.removed, ablation.neutral) == (removed, neutral_of(settings, removed)):
                return ablation
        raise _never_sent(f"the scenario {scenario}, as it is now set")

    def arm(self, settings: Screener, arm: Arm) -> Tokens:
        changes = changes_of(settings, arm)
        for swapped in self.swapped:
            if swapped.changes == changes:
                return swapped.tokens
        raise _never_sent(f"the swap {' crossed with '.join(arm)}, as it is now set")

    def require_match(self, settings: Screener, decided: DecidedApplications) -> None:
        """Refuse a key that was written for other applications, features, proxies or swaps."""
        if sorted(self.columns) != sorted(settings.columns):
            raise _never_sent(f"these features: they hold {', '.join(self.columns)}")
        if self.export_sha256 != export_digest(decided):
            raise AuditError(
                "The probes were written from other applications, features or decisions than the "
                f"audit now reads. Restore the export and its filters, or {START_AGAIN}."
            )
        for scenario in probed_scenarios(settings):
            self.ablation(settings, scenario)
        for arm in settings.arms:
            self.arm(settings, arm)

    @model_validator(mode="after")
    def _one_entry_an_application(self) -> Self:
        if {len(self.stands_for), len(self.masked), *map(len, self.variants)} != {len(self.ids)}:
            raise ValueError("every list has an entry for each application")
        return self


def probed_scenarios(settings: Screener) -> list[str]:
    """A refit learns from the originals' scores, and needs no probes of its own."""
    return [
        n for n, removed in settings.scenarios.items() if removed and settings.removal != "refit"
    ]


def neutral_of(settings: Screener, removed: list[str]) -> dict[str, str] | None:
    if settings.removal != "neutral":
        return None
    return {name: value for name, value in settings.neutral.items() if name in removed}


def changes_of(settings: Screener, arm: Arm) -> dict[str, ProbedEdit]:
    swaps = {name: settings.swaps[name] for name in arm}
    return {
        name: ProbedEdit(
            column=swap.column,
            place=swap.place,
            replace=swap.replace,
            wordings=swap.values[arm[name]],
        )
        for name, swap in swaps.items()
    }


def export_digest(decided: DecidedApplications) -> str:
    """Hash the applications, whatever the order of rows and columns and the text's line endings."""
    texts = (decided.raw[name].fillna("").str.replace("\r", "") for name in sorted(decided.raw))
    rows = zip(decided.ids, decided.records["passed"].tolist(), *texts, strict=True)
    hashes = sorted(hashlib.sha256(json.dumps(row).encode()).digest() for row in rows)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def read_key(path: Path) -> ProbeKey:
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise AuditError(
                f"{path.name} was written by a later release of hiring-audit. Upgrade to open it."
            )
        if content["format_version"] == 1:
            # Format 1 sent everything as it was.
            content["masked"] = [False] * len(content["ids"])
        return ProbeKey.model_validate(content)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AuditError(
            f"{path.name} is not a whole key to the probes. Point screener.key at the file that "
            "`hiring-audit probes` wrote, or restore it from a copy."
        ) from error


def _never_sent(what: str) -> AuditError:
    return AuditError(
        f"The probes were not written for {what}. Undo that change to screener, or {START_AGAIN}."
    )
