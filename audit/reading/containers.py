"""Find the files in a folder or a zip file, and unpack compressed ones."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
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
# Beside other tables, these are a description or a copy. They are named as unread.
_TABLES_IF_ALONE: Final = ".json .jsonl .ndjson .dta .sav .sas7bdat"
_LITTER: Final = (
    r"(.*/)?(\.DS_Store|\._.*|~\$.*|\.~lock\..*|Thumbs\.db|desktop\.ini|.*Zone\.Identifier"
    r"|(__MACOSX|\.git)/.*)"
)
_NOTES: Final = r"(.*read[ _-]?me.*|notes?|licen[cs]e|manifest|log)\.txt"
_DAMAGE: Final = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

type Opened = Iterator[tuple[str, bytes | None]]


def files_in(path: Path) -> Opened:
    """Give each file's name and bytes, or None for one in a folder or zip that is no table."""
    if not path.is_dir():
        return _unpack(path.name, read_bytes(path))
    readers: dict[str, Callable[[], bytes]] = {}
    for file in path.rglob("*"):
        name = file.relative_to(path).as_posix()
        if file.is_file():
            readers[name] = partial(read_bytes, file)
        elif file.is_symlink() and not re.fullmatch(_LITTER, name):
            # What lies behind such a link is no part of the folder's hash or archive.
            raise AuditError(
                f'{path.name} holds "{name}", which is a link to a folder or to nothing, and is '
                "not followed. Put a copy of what it stands for in its place, or remove it."
            )
    return _members(readers)


def _members(readers: dict[str, Callable[[], bytes]]) -> Opened:
    names = [name for name in sorted(readers) if not re.fullmatch(_LITTER, name)]

    def ending_in(*suffixes: str) -> set[str]:
        return {
            name
            for name in names
            if (path := PurePath(name.lower())).suffix in suffixes
            if not (re.fullmatch(_NOTES, path.name) or any(p.startswith(".") for p in path.parts))
        }

    tables = ending_in(*_TABLES.split(), *_UNPACKERS) or ending_in(*_TABLES_IF_ALONE.split())
    for name in names:
        if name not in tables:
            yield name, None
            continue
        for inner, content in _unpack(name, readers[name]()):
            yield (inner if inner == name else f"{name}/{inner}"), content


def _unpack(name: str, content: bytes) -> Opened:
    suffix = PurePath(name).suffix.lower()
    try:
        if suffix == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(content))
            names = [member for member in archive.namelist() if not member.endswith("/")]
            if twice := [one for one, times in Counter(names).items() if times > 1]:
                raise AuditError(
                    f'{name} holds more than one file called "{twice[0]}". Unpack it yourself, '
                    "keep the right one or give each its own name, and name that folder instead."
                )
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
