"""The one reader of zips: what is in one, under the names that its maker saw."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

from tutor.decoding import encoding_of
from tutor.logs.sources import composed

# zipfile raises RuntimeError for a password, and the last three for nonsense in its tables.
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(OSError, ValueError, OverflowError),
)
# What Western, Russian, Korean, Chinese and Japanese Windows write the names in a zip in, by
# chardet's names. chardet 5 does not know cp850, and takes it for another Western encoding.
_CODE_PAGES = {
    **dict.fromkeys(["cp850", "iso-8859-1", "windows-1252", "windows-1254"], "cp850"),
    "ibm866": "cp866",
    **dict.fromkeys(["cp949", "euc-kr"], "cp949"),
    **dict.fromkeys(["gb18030", "gb2312"], "gb18030"),
    **dict.fromkeys(["cp932", "shift_jis"], "cp932"),
}
# In cp932, a backslash's byte can end a letter. Before an English word, it seldom does.
_SLASH = re.compile(rb"/|(?<![\x80-\xff])\\|\\(?=\w)")
_PASSWORD_FLAG, _UTF8_FLAG = 0x1, 0x800


class Entry(NamedTuple):
    parts: tuple[str, ...]  # its path, which may hold ".."; the first part is "" if it was absolute
    kind: str  # file, folder, link, or unreadable
    size: int
    open: Callable[[], IO[bytes]]
    crc: int | None = None  # a zip states each file's checksum


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """Opening and reading an entry can raise any of ZIP_ERRORS."""
    members = archive.infolist()
    names = decoded_names([_stored_name(info) for info in members])
    for info, name in zip(members, names, strict=True):
        name = re.sub(r"^[A-Za-z]:(?=/)", "", name.replace("\\", "/"))
        parts = [""] * name.startswith("/") + [p for p in name.split("/") if p not in ("", ".")]
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        kind = "link" if is_link else "folder" if name.endswith("/") else "file"
        if parts:
            yield Entry(tuple(parts), kind, info.file_size, partial(_open, archive, info), info.CRC)


def decoded_names(names: list[bytes]) -> list[str]:
    """File names from one computer. Those that are not UTF-8 are in its Windows code page."""
    texts = {name: name.decode(errors="replace") for name in names}
    if legacy := [name for name, text in texts.items() if text.encode() != name]:
        # The English rest of a path would outweigh a student's short name.
        parts = {part for name in legacy for part in _SLASH.split(name)}
        sample = b"\n".join(sorted(part for part in parts if not part.isascii()))
        code_page = _CODE_PAGES.get(encoding_of(sample, list(_CODE_PAGES)), "cp850")
        texts |= {name: name.decode(code_page, "replace") for name in legacy}
    return [composed(texts[name]) for name in names]


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    """zipfile takes a name for cp437 unless the zip says UTF-8, which macOS and Windows do not."""
    is_translated = info.filename != info.orig_filename.replace(os.sep, "/")  # by an extra field
    if info.flag_bits & _UTF8_FLAG or is_translated:
        return info.filename.encode()
    return info.orig_filename.encode("cp437")


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _PASSWORD_FLAG:
        raise zipfile.BadZipFile("it has a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # For the other methods, zipfile puts no bound on what one read may unpack.
        raise zipfile.BadZipFile("it uses a compression method other than deflate")
    return io.BufferedReader(archive.open(info), 1 << 18)  # type: ignore[type-var]
