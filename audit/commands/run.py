"""Run the workflow on an auditor's config, from any folder."""

import os
import sys
from pathlib import Path

from audit.config.loading import load_config
from audit.runs.fingerprint import PACKAGE


def run(config: Path, options: list[str]) -> None:
    output = load_config(config).output
    assert output
    # A wheel carries the workflow inside the package. A checkout has it beside the package.
    root = PACKAGE / "bundled" if (PACKAGE / "bundled").exists() else PACKAGE.parent
    command = [sys.executable, "-P", "-m", "snakemake"]
    command += ["--config", f"audit_file={config.absolute()}", "--cores", "all"]
    command += ["--snakefile", str(root / "Snakefile"), "--directory", str(output / "work")]
    command += ["--workflow-profile", str(root / "profiles" / "default")]
    os.execv(sys.executable, [*command, *options])
