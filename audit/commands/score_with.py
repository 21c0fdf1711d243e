"""Have the auditor's own command score the probes. Only the command line can name one."""

import shlex
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import timedelta
from itertools import chain
from pathlib import Path

from audit.analyses.screener.external.key import START_AGAIN, ProbeKey
from audit.analyses.screener.external.returned import read_scores
from audit.config.model import AuditConfig
from audit.documents.formats import count, k_of_n, plural
from audit.errors import AuditError


def split_command(score_with: str) -> list[str]:
    with suppress(ValueError):
        if command := shlex.split(score_with):
            return command
    raise AuditError("--score-with takes a command in quotes, as in 'python score.py'.")


def score_files(
    key: ProbeKey, command: list[str], to_send: Path, returned: Path, config: AuditConfig
) -> None:
    if returned.suffix and not returned.is_dir():
        raise AuditError("--score-with writes many files. Make screener.scores a folder.")
    files = key.files()
    scored = read_scores(returned, chain(*files.values()), config).index
    done = {name: scored.get_indexer(tokens) >= 0 for name, tokens in files.items()}
    waiting = [name for name in files if not done[name].all()]
    if begun := [name for name in waiting if done[name].any() or (returned / name).exists()]:
        raise AuditError(
            f"{returned} has scores for only part of {begun[0]}, and is never overwritten. Move "
            "that part away to have the file scored again."
        )
    if len(waiting) < len(files):
        print(f"{count(len(files) - len(waiting))} of {plural(len(files), 'file')} already scored.")
    start = time.monotonic()
    for number, name in enumerate(waiting, 1):
        _score_file(command, to_send / name, returned / name, files[name], config)
        left = timedelta(seconds=round((time.monotonic() - start) * (len(waiting) / number - 1)))
        print(f"Scored {name}: {number} of {len(waiting)}, about {left} left.", flush=True)
    print(f"Every score is in {returned}. Now run the audit.")


def _score_file(
    command: list[str], source: Path, target: Path, tokens: list[str], config: AuditConfig
) -> None:
    """Keep a file only once it is whole, so that an interrupted run can carry on."""
    if not source.exists():
        raise AuditError(f"{source} is missing. Restore it, or {START_AGAIN}.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".scoring-", dir=target.parent.parent) as scratch:
        output = Path(scratch, target.name)
        try:
            _call(command, source, output)
            if (scored := len(read_scores(output, tokens, config))) < len(tokens):
                raise AuditError(f"It gave scores for {k_of_n(scored, len(tokens))} rows.")
        except AuditError as error:
            raise AuditError(
                f"{shlex.join(command)} did not score {source.name}. {error}",
                "The files scored so far are kept, and the same line carries on from there.",
            ) from error
        output.rename(target)


def _call(command: list[str], source: Path, output: Path) -> None:
    try:
        status = subprocess.run([*command, str(source), str(output)], check=False).returncode
    except OSError as error:
        raise AuditError(f"It cannot be started: {error.strerror}.") from error
    if status:
        raise AuditError(f"It ended with status {status}.")
    if not output.exists():
        raise AuditError("It must write the file that its last argument names.")
