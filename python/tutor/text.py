"""Keep other people's text as text, in a terminal and in a spreadsheet."""

import re
import unicodedata

# Controls, invisible formatting (which can reverse a line), undecodable bytes and line breaks.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def printable(text: str) -> str:
    """One line that a terminal shows rather than obeys: ESC becomes `\\x1b`, a break `\\n`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE else char for char in text
    )


def csv_cell(text: str) -> str:
    """A text cell that a spreadsheet will not run: `=1+1` becomes `'=1+1`. Not for numbers."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    # An Excel that splits on semicolons ignores our quotes, and starts a cell after each one,
    # and after each line break.
    return "'" * risky + re.sub(r"([;\r\n])(?=[\s\"]*[=+@＝＋－＠-])", r"\1'", text)


def count(number: int, noun: str) -> str:
    """`1 run`, `28,000 points`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
