"""Delete cached data that the published run does not use, and on request the earlier runs."""

import shutil
from pathlib import Path

from audit.config.loading import load_config
from audit.engine.archives import earlier
from audit.engine.archives.manifest import read_manifest
from audit.engine.layout import EARLIER_RUNS, MANIFEST
from audit.runs.job_files import forget_jobs
from audit.runs.workspace import cached_results, claim


def run(config: Path, earlier_runs: bool = False) -> None:
    settings = load_config(config)
    assert settings.output
    output = settings.output.resolve()
    _clean_cache(output)
    if not (kept := earlier.earlier_runs(output)):
        return
    if not earlier_runs:
        print(
            f"Earlier runs kept in {output / EARLIER_RUNS}: {len(kept):,}. They hold exact counts, "
            "and no records. Add --earlier-runs to delete them."
        )
        return
    named = settings.previous and settings.previous.resolve()
    with claim(output):
        for folder in (spare := [folder for folder in kept if folder != named]):
            shutil.rmtree(folder)
    print(f"Earlier runs deleted: {len(spare):,}. A new brief is no longer checked against theirs.")
    if named in kept:
        print(f"{named} is kept, as the config names it under previous.")


def _clean_cache(output: Path) -> None:
    work = output / "work"
    if not work.is_dir():
        print(f"Nothing is cached in {work}.")
        return
    with claim(output):
        rules = read_manifest(output / MANIFEST).rules if (output / MANIFEST).exists() else {}
        in_use = {work / name / rule.result for name, rule in rules.items()}
        results = cached_results(work)
        old = results - in_use
        size = sum(file.stat().st_size for folder in old for file in folder.rglob("*"))
        forget_jobs(work)
        for folder in old:
            shutil.rmtree(folder)
    print(f"Old results deleted from {work}: {len(old):,} ({size / 1e6:,.1f} MB).")
    if results & in_use:
        print("The published run's remain, and hold applicants' records. Deleting work/ is safe.")
    if (output / "set-aside").exists():
        print(f"{output / 'set-aside'} holds files of your own, and is left as it is.")
