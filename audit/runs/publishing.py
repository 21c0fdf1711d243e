"""Copy a finished run's deliverables from the store to the folders that the auditor opens."""

import shutil
import sys
from pathlib import Path

from audit.runs.plan import Plan


def publish(plan: Plan) -> None:
    staging = plan.work / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    for folder in ("public", "restricted"):
        (staging / folder).mkdir(parents=True)
    for artifact, source in plan.delivered():
        target = staging / artifact.destination
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if artifact.is_folder else shutil.copyfile)(source, target)
    for folder in ("public", "restricted"):
        if (plan.output / folder).exists():
            (plan.output / folder).rename(staging / f"old-{folder}")
        (staging / folder).rename(plan.output / folder)
    shutil.rmtree(staging)


if __name__ == "__main__":
    publish(Plan(Path(sys.argv[1])))
