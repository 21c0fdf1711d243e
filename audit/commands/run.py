"""Run the workflow on an auditor's config, from any folder."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import yaml
from snakemake.cli import args_to_api, parse_args, parse_cores

from audit.config.loading import load_config
from audit.engine.problems import is_full, no_space
from audit.errors import AuditError
from audit.location import PROFILES, SNAKEFILE
from audit.runs.console import hide_needless_notices
from audit.runs.workspace import STORE_LINK, delete_records, make_work_folder

# Snakemake's options that take a path as plain text, and those that take a rule or a path.
_PATHS: Final = (
    *("export_cwl", "runtime_profile", "jobscript", "wait_for_files", "wait_for_files_file"),
    *("shadow_prefix", "conda_prefix", "conda_base_path", "apptainer_prefix"),
)
_TARGETS: Final = ("targets", "forcerun", "prioritize", "until", "omit_from")
# Executors put paths in a shell's double quotes, or in Python's.
_AWKWARD: Final = re.compile(r"""[$`"'\\{}]""")


def run(config: Path, options: list[str]) -> None:
    output = load_config(config).output
    assert output
    parser, chosen = read_options(config, options)
    if chosen.delete_all_output and not chosen.dryrun:
        print(delete_records(config))
        return
    work = make_work_folder(output.resolve())
    if is_full(work):
        raise AuditError(no_space(work.parent))
    os.umask(0o077)
    _replace_unwritable_caches(work / ".cache")
    hide_needless_notices()
    with ExitStack() as stack:
        if _is_remote(chosen) and _AWKWARD.search(f"{work}{Path.cwd()}"):
            work = stack.enter_context(_plain_folder(work))
        chosen.directory = chosen.directory or work
        sys.exit(0 if args_to_api(chosen, parser) else 1)


def read_options(config: Path, options: list[str]) -> tuple[Any, argparse.Namespace]:
    """Give Snakemake's parser, and the options as it should have them."""
    refusing = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    refusing.add_argument("--config", "-C", "--configfile", "--configfiles", nargs="*")
    if refusing.parse_known_args(options)[0].config is not None:
        raise AuditError(
            "Put every setting in the one config file, and leave out --config and --configfile: "
            "the file is the audit's record of its settings."
        )
    if not Path("slurm").exists():
        options = [_shipped_profile(option, options, at) for at, option in enumerate(options)]
    # As a URL, the path gets through Snakemake's reading of --config values as YAML.
    ours = ["--config", f"audit_file={config.absolute().as_uri()}", *_default_flags()]
    parser, chosen = parse_args([*ours, "--snakefile", str(SNAKEFILE), *options])
    if not chosen.cores and (not chosen.jobs or _is_remote(chosen)):
        chosen.cores = parse_cores("all")
    for name, value in vars(chosen).items():
        if value != parser.get_default(name):
            setattr(chosen, name, _from_here(name, value))
    return parser, chosen


def _is_remote(chosen: argparse.Namespace) -> bool:
    return chosen.executor not in (None, "local", "dryrun", "touch")


def _from_here(option: str, value: Any) -> Any:
    """Start a relative path from the auditor's folder, since Snakemake works in another."""
    if isinstance(value, list | set):
        return type(value)(_from_here(option, item) for item in value)
    if isinstance(value, Path):
        return value if option == "local_storage_prefix" else value.absolute()
    if not isinstance(value, str):
        return value
    if option in _PATHS or (option in _TARGETS and "/" in value):
        return str(Path(value).expanduser().resolve())
    if option.endswith("_cmd"):
        return " ".join(
            shlex.quote(str(Path(word).absolute())) if Path(word).is_file() else word
            for word in value.split(" ")
        )
    return value


def _replace_unwritable_caches(spare: Path) -> None:
    """Clusters and containers often have no home to write to, and these libraries need one."""
    home = Path.home()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache")
    if not _can_write(cache):
        # A model that was downloaded earlier can still be read where it is.
        os.environ.setdefault("HF_HOME", str(cache / "huggingface"))
        os.environ["XDG_CACHE_HOME"] = str(spare)
    if not _can_write(home):
        os.environ.setdefault("MPLCONFIGDIR", str(spare / "matplotlib"))
        # Of two values, pytensor takes the later, and it reads a per cent sign as a placeholder.
        folder = shlex.quote(str(spare / "pytensor").replace("%", "%%"))
        flags = (f"base_compiledir={folder}", os.environ.get("PYTENSOR_FLAGS"))
        os.environ["PYTENSOR_FLAGS"] = ",".join(filter(None, flags))


def _can_write(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK) and not is_full(nearest)


@contextmanager
def _plain_folder(work: Path) -> Iterator[Path]:
    """Work from a folder that the nodes share too, and whose path any executor can pass on."""
    places = (*work.parents[:-1], Path.home())
    place = next((p for p in places if not _AWKWARD.search(str(p)) and _can_write(p)), None)
    if not place:
        raise AuditError(
            f"A cluster's jobs cannot be sent the path {work.parent}, because of a sign such as $ "
            "in it. Name another folder with output: in the config."
        )
    with TemporaryDirectory(prefix=".hiring-audit-", dir=place) as folder, chdir(folder):
        Path(STORE_LINK).symlink_to(work)
        yield Path(folder)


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
