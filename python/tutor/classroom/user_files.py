"""Text as people's computers save it: with a byte-order mark, or in a Windows code page."""

import codecs
import os
import re
from collections.abc import Iterable

from tutor.errors import TutorError
from tutor.text import printable

MAX_BYTES = 1_000_000

_LATIN = "À-ÖØ-öø-ž"
# A file does not say which code page it is in, so each is tried until its words look right.
# The pattern for a word, then the code page of text files and that of names in a zip.
_SCRIPTS = [
    (rf"(?!.*[{_LATIN}]{{3}})[A-Za-z{_LATIN}’–—“”„…«»°·\xa0]+", "cp1252", "cp850"),
    (r"[A-Za-z가-힣]+", "euc_kr", "euc_kr"),
    (r"[Ѐ-Я]?[а-џ]*|[Ѐ-Я]+", "cp1251", "cp866"),
    (r"[A-Za-z一-鿿]+", "gb2312", "gb2312"),
    (r"[A-Za-z　-ヿ一-鿿]+", "cp932", "cp932"),
]
_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f][A-Za-z\x80-\U0010ffff]*")


def guess_encoding(texts: Iterable[bytes], *, in_zip: bool = False) -> str | None:
    """UTF-8, or else the Western, Korean, Cyrillic, Chinese or Japanese code page that fits."""
    data = b"\n".join(texts)
    if _decoded(data, "utf-8") is not None:
        return "utf-8"
    for word, for_files, for_zips in _SCRIPTS:
        encoding = for_zips if in_zip else for_files
        text = _decoded(data, encoding)
        if text is not None and all(re.fullmatch(word, found) for found in _WORD.findall(text)):
            return encoding
    return None


def read_text(path: str | os.PathLike[str], what: str) -> str:
    """The text of a small file that an instructor wrote. `what` names it in errors."""
    name = printable(os.fspath(path))
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TutorError(f"Cannot read the {what} '{name}': {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise TutorError(f"{name} is larger than 1 MB, the limit for a {what}.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TutorError(f"{name} is an Office file or a zip. Save the {what} as UTF-8 text.")
    has_utf16_mark = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if has_utf16_mark else guess_encoding([data])
    text = _decoded(data, encoding) if encoding else None
    if text is None or "\0" in text:
        raise TutorError(f"Cannot tell how {name} is encoded. Save the {what} as UTF-8.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text)  # what comes along when pasted from a page


def storable(name: str) -> str:
    """A file name that Python can use also in a locale that lacks its letters."""
    return os.fsdecode(name.encode(errors="replace"))


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None
