"""The encoding and the separator of a file that someone else saved.

The calls here work with chardet 5, which Colab has, and with later versions.
"""

import csv
import re
from collections.abc import Sequence

from tutor.errors import TutorError
from tutor.text import printable

SEPARATORS = "\t;|,"  # the comma is last, because names and numbers hold commas too
_SAMPLE_BYTES = 200_000


def encoding_of(data: bytes) -> str:
    """Text that is valid UTF-8 is UTF-8. For any other, this is chardet's guess."""
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    import chardet

    return (chardet.detect(data[:_SAMPLE_BYTES])["encoding"] or "cp1252").lower()


def separator_of(lines: Sequence[str], top: int, name: str, choices: str = SEPARATORS) -> str:
    """The separator of the table that starts at `lines[top]`. `name` is for the message.

    As in Excel, a first line such as `sep=;` declares it.
    """
    if declared := re.fullmatch(r"sep=([\t;|, ]).*", lines[0]):
        return declared[1]
    possible = [each for each in choices if each in lines[top]] or [","]
    if len(possible) == 1:
        return possible[0]
    sniffer = csv.Sniffer()
    sniffer.preferred = possible
    try:
        return sniffer.sniff("\n".join(lines[top : top + 10]), "".join(possible)).delimiter
    except csv.Error:
        first, second = possible[:2]
        raise TutorError(
            f"{printable(name)}, line {top + 1}: cannot tell whether {first!r} or {second!r} "
            f"separates the cells. Say which in a new first line, such as: sep={second}"
        ) from None
