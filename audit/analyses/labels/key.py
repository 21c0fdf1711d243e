"""The key of a review packet: who is behind each token, and everyone's chance of being drawn."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Final, Self

from pydantic import BaseModel, Field, PositiveInt, model_validator

from audit.analyses.labels.artifacts import Blinding
from audit.cells import fold
from audit.errors import AuditError

FORMAT_VERSION: Final = 3
# Format 1 cut very long text short, so only the start of a value is compared.
_COMPARED: Final = 10_000


class Wave(BaseModel, frozen=True):
    tokens: dict[str, str]
    """The application id behind each token drawn in this wave."""

    chances: list[Annotated[float, Field(gt=0, le=1)]]
    """For each of the key's ids, its chance of having been drawn by the end of this wave."""

    blinding: Blinding | None = None
    """Formats 1 and 2 did not measure it, and masked only contact details and names."""


class PacketKey(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    stage: str
    seed: int
    per_cell: int | None
    budget: int | None
    for_questions: bool = False
    """Whether any wave favoured the groups that declared questions name."""

    shown: list[str]
    names_removed: bool
    reviewers: list[str]
    rubric_sha256: str
    population: PositiveInt
    population_sha256: str
    ids: list[str]
    """Everyone who could be drawn. A key from format 1 lists only those who were."""

    batches: list[int]
    """For each id, a number that it shares with the rest of its cell. The cell is not named."""

    waves: Annotated[list[Wave], Field(min_length=1)]
    contents: dict[str, list[str]]
    """For each token, a digest of each shown column. Format 1 had none."""

    @property
    def tokens(self) -> dict[str, str]:
        return {token: id_ for wave in self.waves for token, id_ in wave.tokens.items()}

    @model_validator(mode="after")
    def _whole(self) -> Self:
        lengths = {len(self.batches), len(set(self.ids)), *(len(w.chances) for w in self.waves)}
        if lengths != {len(self.ids)} or not set(self.tokens.values()) <= set(self.ids):
            raise ValueError("each id needs one batch and one chance a wave")
        if any(len(digests) != len(self.shown) for digests in self.contents.values()):
            raise ValueError("each shown column needs a digest")
        return self


def read_key(path: Path) -> PacketKey:
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise AuditError(
                f"{path.name} was written by a later release of hiring-audit. Upgrade to open it."
            )
        if content["format_version"] == 1:
            content = _from_format_1(content)
        return PacketKey.model_validate(content | {"format_version": FORMAT_VERSION})
    except (OSError, ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
        raise AuditError(
            f"{path.name} is not a whole packet key. Point qualification.key at the key.json that "
            "`hiring-audit packet` wrote, or restore it from a copy."
        ) from error


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Format 1 held one draw: for each cell, its size and the ids behind its tokens."""
    batches = content["batches"]
    tokens = {token: id_ for batch in batches for token, id_ in batch["ids"].items()}
    chances = [len(batch["ids"]) / batch["population"] for batch in batches for _ in batch["ids"]]
    return content | {
        "budget": None,
        "names_removed": False,
        "population": sum(batch["population"] for batch in batches),
        "ids": list(tokens.values()),
        "batches": [number for number, batch in enumerate(batches) for _ in batch["ids"]],
        "waves": [{"tokens": tokens, "chances": chances}],
        "contents": {},
    }


def population_digest(ids: Iterable[str]) -> str:
    return text_digest("\n".join(sorted(ids)))


def text_digest(text: str) -> str:
    """Hash text, whatever its line endings and spacing."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()


def content_digest(value: object) -> str:
    """Hash a shown value, passing over what saving an export again can change."""
    text = fold(value) if isinstance(value, str) else ""
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return text_digest(f"{float(text.replace(',', '.')):.10g}")[:8]
    return text_digest(re.sub(r"_x000d_|\W", "", text)[:_COMPARED])[:8]
