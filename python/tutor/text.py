"""Keep other people's text as text, in a terminal and in a spreadsheet."""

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
    return "'" + text if risky else text


def count(number: int, noun: str) -> str:
    """`1 run`, `28,000 points`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
