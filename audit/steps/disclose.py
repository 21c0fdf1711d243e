"""Make the release and check it."""

from audit.disclosure.crossing import disclose
from audit.disclosure.gathering import gather_sources
from audit.store.job import Job


def run(job: Job) -> None:
    disclosed = disclose(gather_sources(job))
    job.write_table("disclosure_bounds", disclosed.bounds)
    job.write_model("disclosure_check", disclosed.check)
    job.write_model("release", disclosed.release)
