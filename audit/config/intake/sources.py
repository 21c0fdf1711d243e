"""Settings for an export that comes as several files."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from audit.config.base import ConfigPath, ConfigSection, Text, Words
from audit.config.intake.groups import short_for


def _known_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        examples = "macroman, cp1250, latin-1 or shift_jis"
        raise ValueError(f'"{name}" is not an encoding. Use one such as {examples}.') from None
    return codecs.lookup(name).name


Encoding = Annotated[Text, AfterValidator(_known_encoding)]
DateOrder = Literal["day_first", "month_first", "year_first"]


class Source(ConfigSection):
    file: ConfigPath
    """A file, folder or zip. Its name alone is enough."""

    sheet: Words = []
    """The worksheet or worksheets. By default, those named at the top level."""

    name: Text | None = None
    """Whose file it is, for `source`. By default, the file's name without its suffix."""

    columns: dict[str, Text] = {}
    """This file's own header for each column that the config calls something else."""

    encoding: Encoding | None = None
    """This file's encoding, if it differs from the others'."""

    date_order: DateOrder | None = None
    """This file's order of day, month and year, if it differs from the others'."""


def _one_or_several(given: Any) -> str:
    return "[several]" if isinstance(given, list) else "[one]"


_Sources = Annotated[list[Annotated[Source, short_for("file", Source)]], Field(min_length=1)]
Applicants = Annotated[
    Annotated[ConfigPath, Tag("[one]")] | Annotated[_Sources, Tag("[several]")],
    Discriminator(_one_or_several),
]
