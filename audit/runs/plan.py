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

from audit.config.loading import load_config
from audit.config.settings import EVERY_SETTING, named_files, take_settings
from audit.engine.declarations import Artifact, Rule
from audit.engine.files import digest
from audit.engine.fingerprint import Code, trace_code
from audit.engine.versions import imported_versions, required_versions
from audit.errors import AuditError
from audit.runs.rules import ARTIFACTS, RULES, refuse_reserved_names


@dataclass(frozen=True)
class PlannedStep:
    rule: Rule
    settings: dict[str, Any]
    inputs: dict[str, Path]
    code: Code
    folder: Path


class Plan:
    def __init__(self, config_file: Path) -> None:
        self.config_file = config_file.absolute()
        self.config = load_config(config_file)
        refuse_reserved_names(self.config, config_file.name)
        self.config_text = config_file.read_bytes()
        assert self.config.output
        self.output = self.config.output.resolve()
        self.work = self.output / "work"
        self.file_digests: dict[Path, str] = {}
        self.paths: dict[str, Path] = {}
        self.steps: dict[str, PlannedStep] = {}
        self._hash_files(take_settings(self.config, EVERY_SETTING))
        rules = [rule for rule in RULES.values() if rule.when(self.config)]
        codes = {rule.name: trace_code(rule.code, rule.settings.split()) for rule in rules}
        self.libraries = imported_versions(name for code in codes.values() for name in code.outside)
        for name, code in codes.items():
            self._add(RULES[name], code)

    def delivered(self) -> Iterator[tuple[Artifact, Path]]:
        """List the artifacts that go to the auditor, each with the file to copy."""
        for name, path in self.paths.items():
            if (artifact := ARTIFACTS[name]).delivered:
                yield artifact, path.with_name(artifact.destination.name)

    def _add(self, rule: Rule, code: Code) -> None:
        settings = take_settings(self.config, rule.settings.split())
        self._hash_files(settings)
        inputs = {
            read.name: self.paths[read.name] for read in rule.reads if read.name in self.paths
        }
        identity = {
            "code": code.digest,
            "python": platform.python_version(),
            "libraries": required_versions(code.outside),
            "described": self.libraries if rule.describes_run else None,
            "settings": settings,
            "inputs": {name: path.parent.name for name, path in inputs.items()},
        }
        key = hashlib.sha256(json.dumps(identity, default=self._by_content).encode()).hexdigest()
        folder = self.work / rule.name / key[:16]
        self.steps[rule.name] = PlannedStep(rule, settings, inputs, code, folder)
        self.paths |= {artifact.name: folder / artifact.file for artifact in rule.makes}

    def _hash_files(self, settings: dict[str, Any]) -> None:
        for key, value in settings.items():
            for path in named_files(value):
                if path in self.file_digests:
                    continue
                try:
                    self.file_digests[path] = digest(path)
                except OSError as error:
                    if path in self.config.probe_files:
                        raise AuditError(
                            f"{path} cannot be read: {error.strerror}. Run `hiring-audit probes "
                            f"{self.config_file.name}`, and have its files scored."
                        ) from error
                    raise AuditError(
                        f"{self.config_file.name}, {key}: {path} cannot be read: {error.strerror}. "
                        "Correct the path, which starts from the config file's folder."
                    ) from error

    def _by_content(self, value: object) -> str:
        if isinstance(value, Path):
            return f"{value.name} {self.file_digests[value]}"
        return str(value)
