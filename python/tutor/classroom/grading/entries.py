"""One view of the files in a folder and the files in a zip."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from tutor.classroom.grading.litter import is_litter
from tutor.classroom.user_files import guess_encoding
from tutor.logs.sources import composed

# zipfile raises RuntimeError for a password, and the last three for nonsense in its tables.
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(OSError, ValueError, OverflowError),
)
_UTF8_FLAG = 0x800


class Entry(NamedTuple):
    parts: tuple[str, ...]  # its path; the first part is "" if that was absolute
    kind: str  # file, folder, link, or unreadable
    size: int
    open: Callable[[], IO[bytes]]


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    raw_names = {info: _raw_name(info) for info in archive.infolist()}
    in_code_page = [raw for raw in raw_names.values() if raw and guess_encoding([raw]) != "utf-8"]
    code_page = guess_encoding(in_code_page, in_zip=True)
    for info, raw in raw_names.items():
        name = info.filename if raw is None else _decoded(raw, code_page)
        name = re.sub(r"^[A-Za-z]:(?=/)", "", composed(name).replace("\\", "/"))
        parts = ("",) * name.startswith("/") + tuple(
            p for p in name.split("/") if p not in ("", ".")
        )
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        kind = "link" if is_link else "folder" if name.endswith("/") else "file"
        if parts and not any(map(is_litter, parts)):
            yield Entry(parts, kind, info.file_size, partial(_open_member, archive, info))


def _raw_name(info: zipfile.ZipInfo) -> bytes | None:
    """A name's bytes, where the zip does not say what they mean. macOS and Windows leave it out."""
    is_translated = info.filename != info.orig_filename.replace(os.sep, "/")  # by an extra field
    return None if info.flag_bits & _UTF8_FLAG or is_translated else info.filename.encode("cp437")


def _decoded(raw: bytes, code_page: str | None) -> str:
    try:
        return raw.decode()
    except UnicodeError:
        return raw.decode(code_page or guess_encoding([raw], in_zip=True) or "cp437")


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise zipfile.BadZipFile("it has a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # For the other methods, zipfile puts no bound on what one read may unpack.
        raise zipfile.BadZipFile("it uses a compression method other than deflate")
    return archive.open(info)


def disk_entries(path: Path, depth: int = 100) -> Iterator[Entry]:
    """`path` and what lies under it, named from `path`'s own name. No link is followed."""
    waiting: list[tuple[Path, tuple[str, ...]]] = [(path, (disk_name(path.name),))]
    while waiting:
        place, parts = waiting.pop()
        kind, size, names = "unreadable", 0, []
        try:
            status = place.lstat()
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == 0xA0000003:
                kind = "link"  # the second is a Windows junction
            elif stat.S_ISDIR(status.st_mode):
                kind, names = "folder", os.listdir(place) if len(parts) < depth else []
            elif stat.S_ISREG(status.st_mode):
                kind, size = "file", status.st_size
        except OSError:
            pass
        yield Entry(parts, kind, size, partial(io.FileIO, place))
        wanted = sorted((name for name in names if not is_litter(name)), reverse=True)
        waiting += [(place / name, (*parts, disk_name(name))) for name in wanted]


def disk_name(name: str) -> str:
    """Unzipping on Linux can leave a name in its Windows code page."""
    return composed(_decoded(name.encode(errors="surrogateescape"), None))
