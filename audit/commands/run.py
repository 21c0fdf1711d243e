"""Run the workflow on an auditor's config, from any folder."""

import argparse
import os
from pathlib import Path

import yaml
from snakemake.cli import main as snakemake

from audit.config.loading import load_config
from audit.errors import AuditError
from audit.location import PROFILES, SNAKEFILE
from audit.runs.console import hide_needless_notices
from audit.runs.workspace import make_work_folder


def run(config: Path, options: list[str]) -> None:
    output = load_config(config).output
    assert output
    chosen = _read_options(options)
    # As a URL, the path gets through Snakemake's reading of --config values as YAML.
    ours = ["--config", f"audit_file={config.absolute().as_uri()}", *_default_flags()]
    if not chosen.cores and (not chosen.jobs or chosen.profile or chosen.executor):
        ours += ["--cores", "all"]
    if chosen.profile == "slurm" and not Path("slurm").exists():
        options = [_shipped_profile(option, options, at) for at, option in enumerate(options)]
    work = make_work_folder(output.resolve())
    os.umask(0o077)
    hide_needless_notices()
    snakemake([*ours, "--snakefile", str(SNAKEFILE), "--directory", str(work), *options])


def _read_options(options: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--cores", "-c", nargs="?", const="all")
    parser.add_argument("--jobs", "-j", nargs="?", const="all")
    parser.add_argument("--executor", "-e")
    parser.add_argument("--profile")
    parser.add_argument("--config", "-C", "--configfile", "--configfiles", nargs="*")
    chosen = parser.parse_known_args(options)[0]
    if chosen.config is not None:
        raise AuditError(
            "Put every setting in the one config file, and leave out --config and --configfile: "
            "the file is the audit's record of its settings."
        )
    return chosen


def _default_flags() -> list[str]:
    """Spell out the default profile, which Snakemake would otherwise announce and parse twice."""
    flags = ["--workflow-profile", "none"]
    for name, value in yaml.safe_load((PROFILES / "default" / "config.yaml").read_bytes()).items():
        values = [] if value is True else value if isinstance(value, list) else [value]
        flags += [f"--{name}", *values]
    return flags


def _shipped_profile(option: str, options: list[str], at: int) -> str:
    if option == "--profile=slurm" or (option == "slurm" and options[at - 1] == "--profile"):
        return option.replace("slurm", str(PROFILES / "slurm"))
    return option
