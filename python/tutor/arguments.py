"""Checks for the arguments of public functions. R/arguments.R has the same ones."""

import math
import numbers
import os
import reprlib
from pathlib import Path
from typing import Any, NoReturn

from tutor.errors import TutorError

PathLike = str | os.PathLike[str]


def one_path(value: Any, name: str) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        _refuse(name, "one path", value)
    return Path(os.path.expanduser(text))


def one_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """Refuses True, None, NaN, infinities, text and lists. NumPy's numbers are numbers."""
    if not _is_number(value, low, high):
        _refuse(name, "one number" + _range(low, high), value)
    return float(value)


def one_whole(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> int:
    """As `one_number`. It takes 10.0 for 10."""
    if not _is_number(value, low, high) or value != int(value):
        _refuse(name, "one whole number" + _range(low, high), value)
    return int(value)


def one_flag(value: Any, name: str) -> bool:
    """Refuses "no" and the like, which Python would take for True."""
    if not (isinstance(value, numbers.Integral) or getattr(value, "shape", None) == ()) or (
        value not in (True, False)
    ):
        _refuse(name, "True or False", value)
    return bool(value)


def one_text(value: Any, name: str) -> str:
    """Text, or a number that serves as a name, such as a student's."""
    if not (isinstance(value, str) or _is_number(value, -math.inf, math.inf)):
        _refuse(name, "one text", value)
    return str(value)


def _is_number(value: Any, low: float, high: float) -> bool:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and low <= value <= high and abs(value) < math.inf and abs(int(value)) < 10**308


def _range(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low} to {high}"
    return f", {low} or more" if low > -math.inf else ""


def _refuse(name: str, wanted: str, value: Any) -> NoReturn:
    raise TutorError(f"{name} must be {wanted}, not {reprlib.repr(value)}.")
