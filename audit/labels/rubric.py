"""Read the rubric's text."""

from pathlib import Path

from charset_normalizer import from_bytes

from audit.errors import AuditError


def read_rubric(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise AuditError(
            f"qualification.rubric: {path} cannot be read: {error.strerror}. Check the path."
        ) from error
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or content.startswith((b"PK", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise AuditError(
            f"qualification.rubric: {path.name} is not plain text. Save it as a .txt or .md file."
        )
    if not (lines := str(text).strip().splitlines()):
        raise AuditError(f"qualification.rubric: {path.name} is empty. Write the rubric in it.")
    return "\n".join(lines)
