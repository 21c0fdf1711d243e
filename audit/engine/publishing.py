"""Put a finished run's deliverables in the folders that the auditor opens.

This is the one job of a run with nothing to do, so it imports the standard library only.
"""

import json
import os
import shutil
import signal
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, Final

from audit.engine.files import digest, folder_digests, read_receipt
from audit.engine.layout import COUNTS, FOLDERS, MANIFEST, TAXONOMY
from audit.engine.problems import needing_space, reporting
from audit.errors import AuditError

STAGING: Final = ".publishing"


def publish(output: Path, sources: Mapping[str, Path], manifest: dict[str, Any]) -> None:
    """Publish artifacts, given by their destinations, with a manifest that lists them."""
    files = _list_files(sources)
    outputs = {name: recorded for name, (_, recorded) in sorted(files.items())}
    text = json.dumps(manifest | {"outputs": outputs}, indent=1, ensure_ascii=False) + "\n"
    found = published_digests(output)
    if found == outputs and _read_manifest(output) == text:
        return
    partial = output / STAGING / "partial"
    try:
        with needing_space(output):
            _stage(partial, files, text)
            _set_aside(
                output, [name for name in strays(output) if found[name] != outputs.get(name)]
            )
            partial.rename(output / STAGING / "ready")
    finally:
        finish_publishing(output)


def finish_publishing(output: Path) -> None:
    """Move a fully staged run into place, and drop one that is not. Safe to repeat after a kill.

    Both old folders leave before a new one arrives, so the output never mixes two runs.
    """
    staging = output / STAGING
    waiting = [name for name in FOLDERS if (staging / "ready" / name).exists()]
    stops = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        for name in waiting:
            if (output / name).exists():
                (output / name).rename(staging / f"old-{name}")
        for name in reversed(waiting):
            (staging / "ready" / name).rename(output / name)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, stops)
    shutil.rmtree(staging, ignore_errors=True)


def published_digests(output: Path) -> dict[str, str]:
    """Hash every file in the published folders but the manifest."""
    found = {
        f"{folder}/{name}": hashed
        for folder in FOLDERS
        for name, hashed in folder_digests(output / folder).items()
    }
    found.pop(MANIFEST, None)
    return found


def strays(output: Path) -> list[str]:
    """List files in the published folders that the last run did not leave as they are."""
    try:
        listed = dict(json.loads(_read_manifest(output))["outputs"])
    except (ValueError, KeyError, TypeError):
        listed = {}
    return [name for name, found in published_digests(output).items() if listed.get(name) != found]


def _read_manifest(output: Path) -> str:
    path = output / MANIFEST
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def _list_files(sources: Mapping[str, Path]) -> dict[str, tuple[Path, str]]:
    return {
        destination + name.removeprefix(source.name): (source.parent / name, recorded)
        for destination, source in sources.items()
        for name, recorded in read_receipt(source.parent).items()
        if name.partition("/")[0] == source.name
    }


def _stage(folder: Path, files: Mapping[str, tuple[Path, str]], manifest: str) -> None:
    for name in FOLDERS:
        (folder / name).mkdir(parents=True)
    for name, (source, recorded) in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if digest(shutil.copyfile(source, folder / name)) != recorded:
            raise AuditError(f"{source} changed during the run. Run the audit again.")
    (folder / MANIFEST).write_text(manifest, encoding="utf-8")
    for path in (folder / "public", *(folder / "public").rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)


def _set_aside(output: Path, names: list[str]) -> None:
    """Keep files that someone added to the published folders, or edited there."""
    if not names:
        return
    kept = next(path for n in count(1) if not (path := output / "set-aside" / str(n)).exists())
    for name in names:
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(output / name, kept / name)
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    print(f"Added or edited by hand, and now kept in {kept}: {', '.join(names[:3])}{more}.")


def publish_unless_corrected(
    output: Path, sources: Mapping[str, Path], manifest: dict[str, Any], brief: Mapping[str, Any]
) -> None:
    """Publish a run, but not its public files if they could give away a small correction.

    The run that it replaces is kept if its records were different, or its brief is withdrawn.
    """
    try:
        last = json.loads(_read_manifest(output))
        last_counts, had_brief = last["outputs"][COUNTS], last.get("brief", "written") == "written"
        is_same = last_counts == digest(sources[COUNTS]) and _export(last) == _export(manifest)
    except (ValueError, KeyError, TypeError):
        publish(output, sources, manifest)
        return
    has_brief = manifest["brief"] == "written"
    if not is_same or had_brief != has_brief:
        # Most runs publish without pandas, and half a second sooner.
        from audit.engine.archives import corrections, earlier

        previous = brief["previous"] and Path(brief["previous"])
        if kept := (had_brief or not is_same) and earlier.keep_run(output, previous):
            print(earlier.announcement(kept, output))
        is_new = not had_brief or last_counts != digest(sources[COUNTS])
        now = sources[COUNTS], sources[TAXONOMY], brief["smallest"]
        if is_new and has_brief and brief["is_answered"]:
            is_named = previous and digest(previous / "data" / COUNTS) == last_counts
            if kept and had_brief and not is_named:
                print(corrections.reminder(kept))
        elif is_new and has_brief and (archive := corrections.corrected_brief(output, *now)):
            print(corrections.why_held_back(archive, brief["smallest"]))
            sources = {n: path for n, path in sources.items() if not n.startswith("public/")}
            manifest = manifest | {"brief": "held back"}
    publish(output, sources, manifest)


def _export(manifest: Mapping[str, Any]) -> set[str]:
    inputs = manifest["inputs"]
    return {inputs[key]["sha256"] for key in inputs if key.startswith("applicants")}


def main() -> None:
    os.umask(0o077)
    job_file = Path(sys.argv[1])
    with reporting(job_file):
        order = json.loads(job_file.read_bytes())
        sources = {name: Path(path) for name, path in order["sources"].items()}
        publish_unless_corrected(Path(order["output"]), sources, order["manifest"], order["brief"])
        for folder in order["discard"]:
            shutil.rmtree(folder, ignore_errors=True)
    # This job has no output, so an order that is gone is what shows that it finished.
    job_file.unlink()


if __name__ == "__main__":
    main()
