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
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text)  # what comes along when pasted from a page


def storable(name: str) -> str:
    """A file name that Python can use also in a locale that lacks its letters."""
    return os.fsdecode(name.encode(errors="replace"))
