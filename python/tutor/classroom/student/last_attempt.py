"""The record of how an exercise's last attempt went, so that a check need not guess it."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError


class LastAttempt(BaseModel):
    version: Literal[1] = 1
    finished: bool
    is_open: bool = False  # it is running, or its kernel has died
    kept_earlier: bool = False  # the log is the one from before this attempt
    wrote: list[str] = []  # the folders beside its own, and its own, that got new event files

    def save(self, folder: Path) -> None:
        """A full disk must not cost the log, and the attempt says so by itself."""
        with suppress(OSError):
            _file(folder).write_text(self.model_dump_json(), encoding="utf-8")


def last_attempt(folder: Path) -> LastAttempt | None:
    """None if there was none, or if something else has written the log since.

    Ask only while no attempt is running.
    """
    try:
        record = LastAttempt.model_validate_json(_file(folder).read_bytes())
        saved = _file(folder).stat().st_mtime
    except (OSError, ValidationError):
        return None
    if record.is_open:  # its kernel died, and the newer files are its own
        record.is_open = False
        record.save(folder)
        return record
    return None if any(file.stat().st_mtime > saved for file in event_files(folder)) else record


def event_files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*tfevents*") if path.is_file()}


def _file(folder: Path) -> Path:
    return folder.parent / f".{folder.name}.attempt"
