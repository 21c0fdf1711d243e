"""What the documents say about the audit itself."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from audit.config.base import ConfigPath, ConfigSection, Text
from audit.config.intake.settings import IntakeSettings


class JobRelatedness(ConfigSection):
    summary: Text
    """What the employer offers as evidence that the screen measures what the job needs."""

    supplied_by: Text | None = None
    """Who supplied it, by name or role."""

    documents: list[ConfigPath] = []
    """The studies or job analyses themselves. The appendix names each, with its SHA-256."""


class Change(ConfigSection):
    date: datetime.date
    """When the change was made, as YYYY-MM-DD."""

    change: Text
    """What changed in the audit's data, taxonomy, rubric or method."""

    reason: Text | None = None
    """Why."""


class DocumentSettings(IntakeSettings):
    date: datetime.date | None = None
    """The audit's date, as YYYY-MM-DD. It is printed on each document and decides which actions
    are overdue. The clock is never used, so a run can be repeated exactly."""

    auditor: Text | None = None
    """Who carried out the audit, as printed on each document."""

    employer: Text | None = None
    """Whose hiring was audited, as printed on each document."""

    independence: Text | None = None
    """The auditor's own statement of independence from the employer and the vendor. It is printed
    above the memo's signature."""

    privilege: Annotated[Text, Field(max_length=120)] | None = None
    """A marking that counsel asks for, such as "Privileged and confidential". It is printed on
    every page of the memo and the appendix, and in the workbook."""

    paper: Literal["letter", "a4"] = "letter"
    """The page size of the PDFs."""

    job_relatedness: JobRelatedness | None = None
    """The employer's evidence that the screen is job-related. Without it the appendix says that
    none was supplied."""

    change_log: list[Change] = []
    """Changes to the audit itself, which the appendix lists by date."""
