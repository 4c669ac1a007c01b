"""Keep other people's text as text, in a terminal and in a spreadsheet, and word counts."""

import re
import unicodedata
from collections.abc import Iterable

from tutor.locales import joined, phrase

# Controls, invisible formatting (which can reverse a line), undecodable bytes and line breaks.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def printable(text: str) -> str:
    """One line that a terminal shows rather than obeys: ESC becomes `\\x1b`, a break `\\n`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE else char for char in text
    )


def without_colours(text: str) -> str:
    """Kernels colour their errors with a terminal's codes."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def csv_cell(text: str) -> str:
    """A text cell that a spreadsheet will not run: `=1+1` becomes `'=1+1`. Not for numbers."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    # An Excel that splits on semicolons ignores our quotes, and starts a cell after each one,
    # and after each line break.
    return "'" * risky + re.sub(r"([;\r\n])(?=[\s\"]*[=+@＝＋－＠-])", r"\1'", text)


def count(number: int, noun: str) -> str:
    """`1 run`, `28,000 points`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(texts: Iterable[str], most: int, rest: str = "and {} more") -> list[str]:
    """The first texts. If there are others, `rest` follows them, with their number in it."""
    texts = list(texts)
    if len(texts) <= most:
        return texts
    return [*texts[:most], rest.format(f"{len(texts) - most:,}")]


def some(names: Iterable[str], most: int = 8, joint: str = ", ") -> str:
    """`a, b and 3 more`, or `none`. It is a phrase, so `say` translates those words."""
    names = list(names)
    first = joined(names[:most], joint)
    if len(names) > most:
        return phrase("{names} and {number:,} more", names=first, number=len(names) - most)
    # Translators: this stands in place of an empty list of names.
    return first or phrase("none")


def some_quoted(names: Iterable[str], most: int = 8) -> str:
    """`'a', 'b' and 3 more`, for names that someone else chose."""
    return some((f"'{printable(name)}'" for name in names), most)


def listing(names: Iterable[str], most: int = 8) -> str:
    """As `some`, for names that may be long or hold commas."""
    names = [name if len(name) <= 80 else name[:77] + "..." for name in names]
    joint = "; " if any(", " in name for name in names) else ", "  # as in "Family, Given"
    return some(names, most, joint)
