"""Says why a write failed. TensorFlow and R give only the text of an error, so that is read."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tutor.errors import TutorError
from tutor.text import printable

_NO_ROOM = re.compile(
    "No space left on device|Disk quota exceeded|File too large|not enough space on the disk"
    "|No usable temporary directory"
)
_OTHER_FAULT = re.compile(
    "Permission denied|Read-only file system|Input/output error|Could not .* events file"
)
FREE_SPACE = "Free some disk space, and try again."
CHOOSE_PLACE = "Choose a place that you may write to."
cut_logs: set[Path] = set()  # the folders in which the Keras callback had to stop writing


def no_room(error: object) -> str:
    """The system's words, if the error says that a disk is full. Otherwise empty."""
    found = _NO_ROOM.search(str(error))
    return found[0] if found else ""


def disk_fault(error: object) -> str:
    """As `no_room`, for any write that the disk refused."""
    found = _OTHER_FAULT.search(str(error))
    return no_room(error) or (found[0] if found else "")


def cannot_write(place: str | os.PathLike[str], error: object, fix: str) -> TutorError:
    """`fix` is the advice for a disk that is not full."""
    reason = getattr(error, "strerror", None) or disk_fault(error) or error
    advice = FREE_SPACE if no_room(error) else fix
    return TutorError(printable(f"'{place}' cannot be written: {reason}. {advice}"))


@contextmanager
def writing_to(place: str | os.PathLike[str], fix: str = CHOOSE_PLACE) -> Iterator[None]:
    """For code that touches only this place."""
    try:
        yield
    except OSError as error:
        raise cannot_write(place, error, fix) from None


def raise_if_full(error: object) -> None:
    if not isinstance(error, TutorError) and (reason := no_room(error)):
        raise TutorError(f"The disk is full: {reason}. {FREE_SPACE}") from None


@contextmanager
def explaining_a_full_disk() -> Iterator[None]:
    """For code that writes to several places, such as the temporary folder."""
    try:
        yield
    except OSError as error:
        raise_if_full(error)
        raise
