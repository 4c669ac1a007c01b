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
    """None if there was none, or if something else has written the log since it was closed."""
    record = _read(folder)
    if record is None:
        return None
    saved = _file(folder).stat().st_mtime
    return None if any(file.stat().st_mtime > saved for file in event_files(folder)) else record


def is_open(folder: Path) -> bool:
    record = _read(folder)
    return record is not None and record.is_open


def close(folder: Path) -> None:
    """For an attempt whose kernel died. The files that are there by now count as its own."""
    if (record := _read(folder)) and record.is_open:
        record.is_open = False
        record.save(folder)


def event_files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*tfevents*") if path.is_file()}


def _read(folder: Path) -> LastAttempt | None:
    try:
        return LastAttempt.model_validate_json(_file(folder).read_bytes())
    except (OSError, ValidationError):
        return None


def _file(folder: Path) -> Path:
    return folder.parent / f".{folder.name}.attempt"
