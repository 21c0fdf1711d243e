from audit.analyses.history.artifacts import CHANGES
from audit.analyses.history.comparison import compare
from audit.analyses.history.snapshots import snapshot_of_kept, snapshot_of_results
from audit.engine.archives.bags import open_archive
from audit.engine.job import Job


def run(job: Job) -> None:
    assert job.config.previous
    before = snapshot_of_kept(open_archive(job.config.previous))
    job.write_model(CHANGES, compare(before, snapshot_of_results(job)))
