"""Work out which steps a config turns on, and the folder that each one's result belongs in.

A folder is named for a hash of the step's code, libraries, settings, files and inputs. A result
therefore exists only if it is current, and file times play no part.
"""

import hashlib
import json
import platform
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from audit.catalog.base import Artifact, Step, Zone
from audit.catalog.steps import ARTIFACTS, STEPS
from audit.config.loading import load_config
from audit.config.settings import EVERY_SETTING, named_files, take_settings
from audit.errors import AuditError
from audit.runs.fingerprint import code_digest
from audit.store.files import digest
from audit.store.versions import COMMON_LIBRARIES, library_version


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    settings: dict[str, Any]
    inputs: dict[str, Path]
    code: str
    folder: Path


class Plan:
    def __init__(self, config_file: Path) -> None:
        self.config_file = config_file.absolute()
        self.config = load_config(config_file)
        self.config_text = config_file.read_bytes()
        assert self.config.output
        self.output = self.config.output.resolve()
        self.work = self.output / "work"
        self.file_digests: dict[Path, str] = {}
        self.paths: dict[str, Path] = {}
        self.steps: dict[str, PlannedStep] = {}
        self._hash_files(take_settings(self.config, EVERY_SETTING))
        for step in STEPS.values():
            if step.when(self.config):
                self._add(step)

    def delivered(self) -> Iterator[tuple[Artifact, Path]]:
        """List the artifacts that go to the auditor, each with the file to copy."""
        for name, path in self.paths.items():
            if (artifact := ARTIFACTS[name]).delivered:
                yield artifact, path.with_name(artifact.destination.name)

    def _add(self, step: Step) -> None:
        settings = take_settings(self.config, step.settings)
        self._hash_files(settings)
        inputs = {
            name: path
            for name, path in self.paths.items()
            if name in step.reads or (step.reads_aggregates and _is_aggregate(ARTIFACTS[name]))
        }
        code = code_digest(step.name)
        identity = {
            "code": code,
            "python": platform.python_version(),
            "libraries": [library_version(name) for name in (*COMMON_LIBRARIES, *step.libraries)],
            "settings": settings,
            "inputs": {name: path.parent.name for name, path in inputs.items()},
        }
        key = hashlib.sha256(json.dumps(identity, default=self._by_content).encode()).hexdigest()
        folder = self.work / step.name / key[:16]
        self.steps[step.name] = PlannedStep(step, settings, inputs, code, folder)
        self.paths |= {artifact.name: folder / artifact.file for artifact in step.makes}

    def _hash_files(self, settings: dict[str, Any]) -> None:
        for key, value in settings.items():
            for path in named_files(value):
                if path in self.file_digests:
                    continue
                try:
                    self.file_digests[path] = digest(path)
                except OSError as error:
                    raise AuditError(
                        f"{self.config_file.name}, {key}: {path} cannot be read: {error.strerror}. "
                        "Correct the path, which starts from the config file's folder."
                    ) from error

    def _by_content(self, value: object) -> str:
        if isinstance(value, Path):
            return f"{value.name} {self.file_digests[value]}"
        return str(value)


def _is_aggregate(artifact: Artifact) -> bool:
    """Documents are left out, so that one is never kept waiting for another."""
    is_document = artifact.file.endswith((".html", ".pdf", ".xlsx"))
    return artifact.zone is not Zone.RECORDS and not is_document
