"""Find the files in a folder or a zip file, and unpack compressed ones."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import Any, Final

from audit.errors import AuditError
from audit.reading import limits
from audit.reading.text import read_bytes

_UNPACKERS: Final[dict[str, Callable[..., Any]]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_TABLES: Final = ".csv .tsv .tab .txt .psv .dat .xlsx .xlsm .xlsb .xls .ods .parquet .zip"
_NOTES: Final = r"(.*read[ _-]?me.*|notes?|licen[cs]e|manifest|log)\.txt"
_DAMAGE: Final = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

type Opened = Iterator[tuple[str, bytes | None]]


def files_in(path: Path) -> Opened:
    """Give each file's name and bytes, or None for one in a folder or zip that is no table."""
    if not path.is_dir():
        return _unpack(path.name, read_bytes(path))
    files = filter(Path.is_file, path.rglob("*"))
    return _members(
        {file.relative_to(path).as_posix(): partial(read_bytes, file) for file in files}
    )


def _members(readers: dict[str, Callable[[], bytes]]) -> Opened:
    for name in sorted(readers):
        path = PurePath(name)
        if any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts):
            continue
        is_note = re.fullmatch(_NOTES, path.name.lower())
        if path.suffix.lower() in (*_TABLES.split(), *_UNPACKERS) and not is_note:
            yield from _unpack(name, readers[name]())
        elif path.name not in ("Thumbs.db", "desktop.ini"):
            yield name, None


def _unpack(name: str, content: bytes) -> Opened:
    suffix = PurePath(name).suffix.lower()
    try:
        if suffix == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(content))
            names = [member for member in archive.namelist() if not member.endswith("/")]
            yield from _members({one: partial(unzip, archive, one, name) for one in names})
        elif suffix in _UNPACKERS:
            yield name, _within_limit(_UNPACKERS[suffix](io.BytesIO(content)), name)
        else:
            yield name, content
    except _DAMAGE as error:
        raise AuditError(
            f"{name} cannot be unpacked: it is damaged, has a password, or is not a {suffix} "
            "file. Unpack it yourself, and name the file that it holds."
        ) from error


def unzip(archive: zipfile.ZipFile, member: str, file_name: str) -> bytes:
    if archive.getinfo(member).file_size > limits.UNPACKED_BYTES:
        raise _too_large(file_name)
    return archive.read(member)


def _within_limit(stream: io.BufferedIOBase, file_name: str) -> bytes:
    unpacked = io.BytesIO()
    while block := stream.read(1 << 24):
        if unpacked.tell() + unpacked.write(block) > limits.UNPACKED_BYTES:
            raise _too_large(file_name)
    return unpacked.getvalue()


def _too_large(file_name: str) -> AuditError:
    return AuditError(
        f"{file_name} unpacks to over {limits.UNPACKED_BYTES / 1e9:g} GB, which is the limit. "
        "Export fewer columns, or split it into several files."
    )
