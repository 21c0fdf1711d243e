"""Put the delivered tables into one workbook."""

from audit.documents.notices import restricted_notices
from audit.engine.job import Job
from audit.reports.workbook.rules import SHEETS, TABLES_XLSX
from audit.reports.workbook.sheets import write_sheets


def write_workbook(job: Job) -> None:
    tables = sorted(
        filter(job.has, SHEETS), key=lambda one: (one.name != "rates", one.destination.stem)
    )
    notices = restricted_notices(job.config.simulated)
    notices += filter(None, [job.config.privilege])
    with job.writing(TABLES_XLSX) as path:
        write_sheets(
            path,
            {one.destination.stem: job.table(one) for one in tables},
            job.config.name,
            notices,
            {one.destination.stem: one for one in tables},
        )
