"""Turn the bytes of any text file into text."""

import codecs
from pathlib import Path

import pyarrow as pa
from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name

from audit.errors import AuditError


def as_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, str] | None:
    """Give text as UTF-8, with the name of the encoding that it had, or None if it is no text.

    Take UTF-8 or UTF-16 if it is that, and otherwise `encoding`, by default Windows-1252.
    """
    named = iana_name(codecs.lookup(encoding or "cp1252").name, strict=False)
    tried = [named] if named.startswith(("utf_16_", "utf_32")) else ["utf_8", "utf_16", named]
    # Whatever is valid UTF-8 is UTF-8, however odd it looks.
    if "utf_8" in tried and _is_utf8(content):
        return content.removeprefix(codecs.BOM_UTF8), "utf-8"
    found = from_bytes(content, cp_isolation=tried, threshold=10, preemptive_behaviour=False)
    match = min(found, key=lambda match: tried.index(match.encoding), default=None)
    return None if match is None else (match.output(), codecs.lookup(match.encoding).name)


def _is_utf8(content: bytes) -> bool:
    """Check the bytes where they lie. Decoding a large export would take twice its memory."""
    ends = pa.array([0, len(content)], pa.int64()).buffers()[1]
    try:
        text = pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(content)])
        text.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def read_text(path: Path) -> str:
    if (found := as_utf8(read_bytes(path))) is None:
        raise AuditError(f"{path.name} is not plain text in one encoding. Save it again as UTF-8.")
    return str(found[0], "utf-8")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise AuditError(f"{path} cannot be read: {reason}. Check the path and file.") from error
