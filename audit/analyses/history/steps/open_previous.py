from audit.analyses.history.artifacts import EARLIER_RELEASES
from audit.analyses.history.releases import copy_releases
from audit.engine.archives.bags import open_archive
from audit.engine.job import Job


def run(job: Job) -> None:
    assert job.config.previous
    copy_releases(open_archive(job.config.previous), job.path(EARLIER_RELEASES))
