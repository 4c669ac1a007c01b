"""A zip of a log, read in place: nothing is unpacked to disk."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.sources import MANIFEST_NAME, Source, check_count, is_wanted
from tutor.text import printable

_RUN_NAMES = {"train", "test", "eval", "validation"}
# zipfile raises RuntimeError for a password, and the last three for nonsense in its tables.
_ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(OSError, ValueError, OverflowError),
)


@contextmanager
def zip_sources(path: str) -> Iterator[list[Source]]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield _sources(archive, path)
    except _ZIP_ERRORS as error:
        raise TutorError(
            f"{printable(path)} cannot be read as a zip ({printable(str(error))}). "
            "Download it again, or zip the folder again without a password."
        ) from None


def _sources(archive: zipfile.ZipFile, label: str) -> list[Source]:
    check_count(label, len(archive.infolist()), limits.FOLDER_ENTRIES, "files and folders")
    named = {_name(info): info for info in archive.infolist() if not info.is_dir()}
    wanted = {name: info for name, info in named.items() if is_wanted(name)}
    size = sum(info.file_size for info in wanted.values())
    if size > limits.UNZIPPED_BYTES:
        raise TutorError(
            f"{printable(label)} unpacks to {size:,} bytes, past the limit of "
            f"{limits.UNZIPPED_BYTES >> 30} GiB. If you trust it, unzip it and name the folder."
        )
    root = _root(list(wanted), label)
    return [
        Source(name.removeprefix(root), info.file_size, partial(_open, archive, info))
        for name, info in wanted.items()
    ]


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # For the other methods, zipfile puts no bound on what one read may unpack.
        raise zipfile.BadZipFile("it uses a compression method other than deflate")
    return io.BufferedReader(archive.open(info), 1 << 18)  # type: ignore[type-var]


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS and Linux write UTF-8 without saying so
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = info.filename
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")


def _root(names: list[str], label: str) -> str:
    """The folder that was zipped, so that the runs have the names they have in that folder."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in names]) if names else ""
    if f"{common}/{MANIFEST_NAME}" in names:
        return common + "/"
    top = common.partition("/")[0]
    is_a_run = top == common and top in _RUN_NAMES and not label.endswith(top + ".zip")
    return "" if is_a_run or not top else top + "/"
