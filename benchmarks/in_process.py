"""Run some of an audit's rules without Snakemake, for benchmarks and tests."""

from collections.abc import Collection
from pathlib import Path

from audit.engine.files import is_intact
from audit.engine.results import Results
from audit.engine.runner import carry_out
from audit.runs.job_files import job_file, write_job_files
from audit.runs.plan import Plan
from audit.runs.rules import ARTIFACTS


class Finished(Results):
    """A run's results, which can also be asked for by the names that an auditor sees."""

    def has(self, artifact):
        return super().has(ARTIFACTS.get(artifact, artifact))

    def table(self, declared, columns=None):
        return super().table(ARTIFACTS.get(declared, declared), columns)

    def model(self, declared):
        return super().model(ARTIFACTS.get(declared, declared))


def run_steps(config_file: Path, *targets: str, without: Collection[str] = ()) -> Finished:
    """Run steps and all they need in this process, which is far quicker than the workflow.

    Steps named in `without` are skipped, as if they were off.
    """
    plan = Plan(config_file)
    for planned in plan.steps.values():
        for name, path in list(planned.inputs.items()):
            if path.parent.parent.name in without:
                del planned.inputs[name]
    write_job_files(plan)

    def run(step: str) -> None:
        planned = plan.steps[step]
        if not is_intact(planned.folder):
            for path in planned.inputs.values():
                run(path.parent.parent.name)
            carry_out(job_file(plan, step), threads=1)

    for target in targets:
        run(target)
    made = {name: plan.paths[name] for name in ARTIFACTS if name in plan.paths}
    return Finished(
        plan.config,
        {name: path for name, path in made.items() if path.exists()},
        libraries=plan.libraries,
    )
