"""Settings for what may be published."""

from typing import Annotated, Final

from pydantic import Field

from audit.config.base import ConfigSection, Words
from audit.config.intake.settings import IntakeSettings

NAME_HEADERS: Final = (
    *("Name", "Full Name", "Legal Name", "Candidate", "Applicant"),
    *("Candidate Name", "Applicant Name", "Candidate Full Name", "Applicant Full Name"),
    *("First Name", "Given Name", "Forename", "Candidate First Name", "Applicant First Name"),
    *("Last Name", "Family Name", "Surname", "Candidate Last Name", "Applicant Last Name"),
    *("Preferred Name", "Email", "Email Address", "Candidate Email", "Phone", "Phone Number"),
)


class Disclosure(ConfigSection):
    brief: bool = True
    """Whether to write a public brief at all. Set `false` for privileged work."""

    threshold: Annotated[int, Field(ge=11, le=1000)] = 11
    """The fewest people for whom the brief gives a figure. It can be raised, and not lowered."""

    publishable: Words = Field(default_factory=list)
    """What the brief may name: units, or whole `by` columns; labels in applicants' own words, or
    whole groups; and any name or address in your text that is no applicant's."""

    names: Words = Field(default_factory=list)
    """Columns of applicants' names, which no public text may hold. Those with a usual header, such
    as Last Name, need no listing."""


class DisclosureSettings(IntakeSettings):
    disclosure: Disclosure = Disclosure()
    """How the public brief protects applicants."""

    @property
    def name_columns(self) -> list[str]:
        return self.disclosure.names
