"""Small text files that an instructor wrote, in whatever encoding their computer saved them."""

import logging
import os
import re
from collections.abc import Callable

from tutor.decoding import encoding_of
from tutor.errors import TutorError
from tutor.text import printable

MAX_BYTES = 1_000_000
_logger = logging.getLogger("tutor")


def read_text(
    path: str | os.PathLike[str],
    what: str,
    encoding: str | None = None,
    say: Callable[[str], object] = _logger.warning,
    fix: str = "Save it as UTF-8.",
) -> str:
    """`what` names the file in messages. `encoding` is for a file that is not Unicode."""
    data = read_bytes(path, what, MAX_BYTES)
    text = decoded(data, printable(os.fspath(path)), what, encoding, say, fix)
    # These two come along when a text is pasted from a page.
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text.replace("\xa0", " "))


def read_bytes(path: str | os.PathLike[str], what: str, most: int) -> bytes:
    name = printable(os.fspath(path))
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise TutorError(f"Cannot read the {what} '{name}': {error.strerror}.") from None
    if len(data) > most:
        raise TutorError(f"{name} is larger than {most / 1e6:g} MB, the limit for a {what}.")
    return data


def decoded(
    data: bytes, name: str, what: str, encoding: str | None, say: Callable[[str], object], fix: str
) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TutorError(f"{name} is an Office file or a zip. Save the {what} as UTF-8 text.")
    taken = encoding_of(data)
    if not taken.startswith("utf"):
        taken = encoding or taken
        if not encoding:
            say(f"{name} is not Unicode, and was read as {taken}. Do its letters look wrong? {fix}")
    try:
        text = data.decode(taken)
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise TutorError(f"Cannot read the {what} {name} as {printable(taken)}. {fix}")
    return text.lstrip("\ufeff").rstrip("\x1a")


def storable(name: str) -> str:
    """A file name that Python can use also in a locale that lacks its letters."""
    return os.fsdecode(name.encode(errors="replace"))
