"""Keep an exercise's last log safe while the student tries again."""

import os
import re
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType

import filelock

from tutor.classroom.student import last_attempt
from tutor.classroom.student.last_attempt import LastAttempt, event_files
from tutor.disk import cut_logs, raise_if_full, writing_to
from tutor.errors import TutorError
from tutor.locales import say
from tutor.text import printable


class Attempt:
    """What `attempt()` returns. R calls `begin` and `end`, as it has no `with` statement."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._locked = ExitStack()
        self._files_before: set[Path] = set()

    def begin(self) -> None:
        folder = self.folder
        with writing_to(folder), ExitStack() as on_error:
            folder.parent.mkdir(parents=True, exist_ok=True)
            try:
                on_error.enter_context(_lock(folder))
            except filelock.Timeout:
                raise TutorError(
                    say(
                        "An attempt at {name} is running already, in this notebook or in "
                        "another. Wait until it ends, or stop it.",
                        name=folder.name,
                    )
                ) from None
            cut_logs.clear()
            _put_back(folder)
            _keep_spare(folder)
            shutil.rmtree(folder, ignore_errors=True)
            has_earlier = _spare(folder).is_dir()
            LastAttempt(finished=False, is_open=True, kept_earlier=has_earlier).save(folder)
            self._files_before = event_files(folder.parent)
            self._locked = on_error.pop_all()

    def end(self, finished: bool) -> None:
        is_cut = any(log.is_relative_to(self.folder.resolve()) for log in cut_logs)
        with self._locked, writing_to(self.folder):
            is_whole = finished and not is_cut
            if is_whole:
                _discard_spare(self.folder)
            kept = _put_back(self.folder)
            if kept:
                print(_why_kept(self.folder.name, finished))
            record = LastAttempt(finished=is_whole, kept_earlier=kept, wrote=self._written())
            record.save(self.folder)

    def _written(self) -> list[str]:
        """`.` stands for the folder of all logs itself."""
        logs = self.folder.parent
        runs = {file.parent.relative_to(logs) for file in event_files(logs) - self._files_before}
        return sorted({run.parts[0] if run.parts else "." for run in runs})

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        self.end(finished=kind is None)
        raise_if_full(error)


def attempt(exercise: str, *, log_dir: str | os.PathLike[str] = "logs") -> Attempt:
    """Try an exercise without risking its last log, as in `with attempt("3.2"):`.

    The block starts with no folder `logs/3.2`. If the block fails or is interrupted, the log
    that was there before comes back.
    """
    name = str(exercise)
    if not re.fullmatch(r"\w([\w .-]*\w)?", name):
        raise TutorError(f"Name the exercise as in \"3.2\", not '{printable(name)}'.")
    return Attempt(Path(os.path.abspath(os.path.expanduser(log_dir)), name))


def recover(folder: Path) -> None:
    """Ends an attempt whose kernel died, and puts back the log from before it."""
    folder = Path(os.path.abspath(folder))
    if folder.name and (_spare(folder).is_dir() or last_attempt.is_open(folder)):
        with writing_to(folder), suppress(filelock.Timeout), _lock(folder):
            _put_back(folder)
            last_attempt.close(folder)


def is_running(folder: Path) -> bool:
    """Whether some kernel is inside an attempt at this folder."""
    folder = Path(os.path.abspath(folder))
    if not folder.name or not os.access(_lock(folder).lock_file, os.W_OK):
        return False
    try:
        with _lock(folder):
            return False
    except filelock.Timeout:
        return True


def _why_kept(name: str, finished: bool) -> str:
    if finished:
        return say("The new log is cut short, so exercise {name} keeps its last log.", name=name)
    return say("The cell did not finish, so exercise {name} keeps its last log.", name=name)


def _lock(folder: Path) -> filelock.BaseFileLock:
    """The system frees it when its process dies. The short wait outlasts `is_running`."""
    return filelock.FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0.2)


def _keep_spare(folder: Path) -> None:
    """A copy, because Windows cannot rename a folder that TensorBoard is reading."""
    if folder.exists():
        partial = _spare(folder).with_suffix(".part")
        shutil.rmtree(partial, ignore_errors=True)
        try:
            shutil.copytree(folder, partial, symlinks=True)
            partial.rename(_spare(folder))
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _put_back(folder: Path) -> bool:
    """Says if there was an earlier log. A renaming needs no room on the disk."""
    if not _spare(folder).is_dir():
        return False
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # Windows keeps a file that a writer has open
        shutil.copytree(_spare(folder), folder, symlinks=True, dirs_exist_ok=True)
        _discard_spare(folder)
    else:
        _spare(folder).rename(folder)
    return True


def _spare(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.before")


def _discard_spare(folder: Path) -> None:
    """Renames it first, so that a spare which is half deleted is never put back."""
    spare = _spare(folder)
    if spare.is_dir():
        shutil.rmtree(spare.rename(spare.with_suffix(".part")), ignore_errors=True)
