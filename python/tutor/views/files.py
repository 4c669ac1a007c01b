"""The one rule and the one writer for every output: tables, pages and zips.

The rule: replace only an empty file, or an earlier output of the same kind, unless forced.
The writer: an earlier file is replaced only by a whole new one, and no part of a file is left.
"""

import io
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from tutor.arguments import PathLike, one_flag, one_path
from tutor.disk import writing_to
from tutor.errors import TutorError
from tutor.logs.sources import is_wanted
from tutor.text import printable

IsOurs = Callable[[Path], bool]
_drafts: set[Path] = set()


def begins_with(pattern: str) -> IsOurs:
    """Knows an output by a regular expression for its start, after any byte-order mark."""

    def is_ours(path: Path) -> bool:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return bool(re.match(pattern, file.read(1 << 16), re.DOTALL))

    return is_ours


def check_output(
    output: PathLike, is_ours: IsOurs, *, force: bool = False, inputs: Iterable[PathLike] = ()
) -> Path:
    """Applies the rule, and makes nothing. Call it before a long job, to refuse before the wait.

    Not even `force` replaces a folder, a file of a log, or one of the job's `inputs`.
    """
    path, force = one_path(output, "output"), one_flag(force, "force")
    name = printable(os.fspath(output))
    with _explained(path):
        if os.path.basename(output) in ("", ".", "..") or path.is_dir():
            raise TutorError(f"'{name}' cannot be written: it names a folder. Add a file's name.")
        if _is_stream(path):
            return path
        target = Path(os.path.realpath(path))
        if is_wanted(target.name):
            raise TutorError(f"'{name}' is a log's name. Choose another name for the output.")
        if target.exists():
            sources = [one_path(source, "input") for source in inputs]
            if any(source.exists() and source.samefile(target) for source in sources):
                raise TutorError(f"'{name}' is also an input. Choose another name for the output.")
            if not (force or target.stat().st_size == 0 or is_ours(target)):
                raise TutorError(
                    f"'{name}' already exists, and it is not an earlier output of this kind. "
                    "Choose another name, or replace it with --force "
                    "(force=True in Python, force = TRUE in R)."
                )
            open(target, "ab").close()  # it may be read-only, or locked by Excel
        tempfile.TemporaryFile(dir=next(p for p in target.parents if p.exists())).close()
    return path


@contextmanager
def writing(
    output: PathLike, is_ours: IsOurs, *, force: bool = False, binary: bool = False
) -> Iterator[IO[Any]]:
    """A file to write to, as UTF-8 text or as bytes. It takes the output's place once whole."""
    path = check_output(output, is_ours, force=force)
    with replacing(path, binary=binary) as file:
        yield file


@contextmanager
def replacing(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """The writer alone, for a path that has passed `check_output` or is ours by its place."""
    text: Any = {"mode": "w", "encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    how: Any = {"mode": "wb"} if binary else text
    with _explained(path):
        if _is_stream(path):
            with open(path, **how) as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft(target.parent) as draft:
            with open(draft, **how) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)


def standard_output() -> IO[str]:
    """For a table. If it goes on to a file or a program, it is UTF-8 like any other output."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def write_if_absent(path: Path, text: str) -> bool:
    """For a file that its reader will work in. Says whether the file is new."""
    if os.path.lexists(path):
        return False
    with replacing(path) as file:
        file.write(text)
    return True


def remove_drafts(folder: Path) -> None:
    """A writer that was killed outright leaves its draft."""
    for draft in folder.rglob(".tutor-*.part"):
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: Path) -> bool:
    """Such as a pipe, which has nothing to lose and cannot be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """A name that is gone afterwards, even if a signal ends the process with no `finally`."""
    draft = folder / f".tutor-{os.urandom(6).hex()}.part"
    deadly = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(number) == signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
    ]
    _drafts.add(draft)
    try:
        for number in deadly:
            signal.signal(number, _clean_up_and_die)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)


def _clean_up_and_die(number: int, _frame: object) -> None:
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _explained(path: Path) -> AbstractContextManager[None]:
    if path.suffix.lower() == ".csv" and os.path.isfile(path):
        return writing_to(path, "Close it if it is open in Excel, or choose another place.")
    return writing_to(path)
