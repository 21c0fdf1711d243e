"""Characters that cannot be shown as they are, and what stands in for them."""

import re
from typing import Final

# Controls are not allowed in XML, and those that set direction would reorder the text around them.
_UNPRINTABLE: Final = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: code_point(found[0]), text)
