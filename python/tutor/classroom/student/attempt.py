"""Keep an exercise's last log safe while the student tries again."""

import os
import re
import shutil
from pathlib import Path
from types import TracebackType

from tutor.errors import TutorError
from tutor.text import printable

_under_way: set[Path] = set()


class Attempt:
    """What `attempt()` returns. R calls `begin` and `end`, as it has no `with` statement."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def begin(self) -> None:
        folder, spare = self.folder, _spare(self.folder)
        if folder in _under_way:
            raise TutorError(f"This code is inside an attempt at {folder.name} already. Use one.")
        try:
            recover(folder)
            if folder.exists():
                # A copy, because Windows cannot rename a folder that TensorBoard is reading.
                partial = spare.with_suffix(".part")
                shutil.rmtree(partial, ignore_errors=True)
                shutil.copytree(folder, partial, symlinks=True)
                partial.rename(spare)
        except OSError as error:
            raise TutorError(printable(f"Cannot keep a copy of {folder}: {error}.")) from None
        shutil.rmtree(folder, ignore_errors=True)
        _under_way.add(folder)

    def end(self, finished: bool) -> None:
        _under_way.discard(self.folder)
        if finished:
            _discard_spare(self.folder)
        elif recover(self.folder):
            print(f"The cell did not finish, so exercise {self.folder.name} keeps its last log.")

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        self.end(finished=kind is None)


def attempt(exercise: str, *, log_dir: str | os.PathLike[str] = "logs") -> Attempt:
    """Try an exercise without risking its last log, as in `with attempt("3.2"):`.

    The block starts with no folder `logs/3.2`. If the block fails or is interrupted, the log
    that was there before comes back.
    """
    name = str(exercise)
    if not re.fullmatch(r"\w([\w .-]*\w)?", name):
        raise TutorError(f"Name the exercise as in \"3.2\", not '{printable(name)}'.")
    return Attempt(Path(os.path.abspath(os.path.expanduser(log_dir)), name))


def recover(folder: Path) -> bool:
    """Puts back the log from before an attempt that never finished. Says if there was one."""
    folder = Path(os.path.abspath(folder))
    if folder in _under_way or not folder.name or not _spare(folder).is_dir():
        return False
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_spare(folder), folder, symlinks=True, dirs_exist_ok=True)
    _discard_spare(folder)
    return True


def _spare(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.before")


def _discard_spare(folder: Path) -> None:
    """Renames it first, so that a spare which is half deleted is never put back."""
    spare = _spare(folder)
    if spare.is_dir():
        shutil.rmtree(spare.rename(spare.with_suffix(".part")), ignore_errors=True)
