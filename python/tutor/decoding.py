"""The encoding and the separator of a file that someone else saved.

The calls here work with chardet 5, which Colab has, and with later versions.
"""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

from tutor.errors import TutorError
from tutor.text import printable

SEPARATORS = "\t;|,"  # the comma is last, because names and numbers hold commas too
_SAMPLE_BYTES = 200_000


def encoding_of(data: bytes, among: Sequence[str] = ()) -> str:
    """Text that is valid UTF-8 is UTF-8. For any other, this is chardet's best guess.

    `among` limits the guess to these encodings, of which the first is the default.
    """
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():  # UTF-16 can pass for UTF-8, but is full of zeros
            return "utf-8"
    import chardet

    guesses = chardet.detect_all(data[:_SAMPLE_BYTES], ignore_threshold=True)
    names = [guess["encoding"].lower() for guess in guesses if guess["encoding"]]
    allowed = [name for name in names if name in among or not among]
    return [*allowed, *among, "cp1252"][0]


def separator_of(lines: Sequence[str], top: int, name: str, choices: str = SEPARATORS) -> str:
    """The separator of the table that starts at `lines[top]`. `name` is for the message.

    As in Excel, a first line such as `sep=;` declares it.
    """
    if declared := re.fullmatch(r"sep=([\t;|, ]).*", lines[0]):
        return declared[1]
    line = re.sub(r"(?<=[,;|])[\t ]+", "", lines[top].strip(" ").removesuffix("\t"))  # padding
    # The more frequent comes first. A comma between digits may be a decimal one.
    counted = re.sub(r"(?<=\d),(?=\d)", "", line)
    possible = sorted((each for each in choices if each in line), key=counted.count, reverse=True)
    if len(possible) < 2:
        return possible[0] if possible else ","
    sniffer = csv.Sniffer()
    sniffer.preferred = possible
    try:
        return sniffer.sniff("\n".join(lines[top : top + 10]), "".join(possible)).delimiter
    except csv.Error:
        first, second = possible[:2]
        raise TutorError(
            f"{printable(name)}, line {top + 1}: cannot tell whether {first!r} or {second!r} "
            f"separates the cells. Say which in a new first line, such as {f'sep={first}'!r}."
        ) from None
