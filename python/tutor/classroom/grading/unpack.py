"""Copy one hand-in into a scratch folder, and unpack each zip in it into a folder of its own.

Only plain files are copied, so nothing that reads the copy can be led out of it.
"""

import errno
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tutor.classroom.hand_in_format import MAX_BYTES, MAX_FILES
from tutor.classroom.litter import is_litter
from tutor.classroom.user_files import storable
from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS, Entry, zip_entries
from tutor.text import printable

MAX_NESTING = 3
OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"|?*]|[. ]$' if os.name == "nt" else r"\x00")
_OF_THE_MACHINE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
}


class MachineError(TutorError):
    """The grader's own computer failed. No student may lose points for it, so grading stops."""

    @classmethod
    def about(cls, reason: object) -> "MachineError":
        return cls(
            printable(f"Grading stopped, because of a fault of this computer: {reason}. ")
            + "No grades were changed. If the temporary folder is full, free some space in "
            + printable(f"{tempfile.tempdir or 'it'}, or set TMPDIR to another folder.")
        )


def blame_machine(error: BaseException | None) -> None:
    """Raises MachineError if the machine caused `error`, or the error behind it."""
    while error is not None:
        if isinstance(error, MachineError):
            raise error
        if isinstance(error, OSError) and error.errno in _OF_THE_MACHINE:
            raise MachineError.about(error.strerror) from None
        error = error.__context__


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def wanted_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    return (entry for entry in zip_entries(archive) if not any(map(is_litter, entry.parts)))


@dataclass
class Unpacked:
    """Of the hand-in itself, or of one zip in it."""

    folder: Path
    name: str  # the zip's path, as the student knows it
    files: list[Path] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # why work may be missing from the copy
    left_out: list[str] = field(default_factory=list)  # what is never copied, such as a link

    def shown(self, path: Path) -> str:
        """A path in the copy, as the student knows it."""
        return Path(self.name, path.relative_to(self.folder)).as_posix()


class Unpacker:
    """Keeps one hand-in's totals."""

    def __init__(self, scratch: Path) -> None:
        self.copies: list[Unpacked] = []
        self._scratch = scratch
        self._bytes = self._files = 0

    def new_copy(self, name: str) -> Unpacked:
        """The folder is named like the zip, which may be an exercise's: 3.1.zip."""
        stem = storable(Path(name).stem.strip(". ") or "_")
        self.copies.append(Unpacked(self._scratch / str(len(self.copies)) / stem, name))
        return self.copies[-1]

    def unpack(self, entries: Iterable[Entry], copy: Unpacked, nesting: int = 0) -> None:
        """Raises TutorError, before it copies anything, for entries past the limits."""
        listed = list(islice(entries, MAX_FILES + 1))
        self._files += len(listed)
        self._bytes += sum(entry.size for entry in listed)
        if self._files > MAX_FILES:
            raise TutorError(f"It holds more than {MAX_FILES:,} files, which is the limit.")
        if self._bytes > MAX_BYTES:
            raise TutorError(f"It unpacks to more than {MAX_BYTES >> 20} MB, which is the limit.")
        copy.files = sorted({file for entry in listed if (file := _copy_file(entry, copy))})
        for file in copy.files:
            if is_zip(file.name):
                self._unpack_zip(file, self.new_copy(copy.shown(file)), nesting + 1)

    def _unpack_zip(self, file: Path, copy: Unpacked, nesting: int) -> None:
        if nesting > MAX_NESTING:
            copy.unread.append(f"{file.name} lies inside {MAX_NESTING} other zips: left out.")
            return
        try:
            with zipfile.ZipFile(file) as archive:
                self.unpack(wanted_entries(archive), copy, nesting)
        except ZIP_ERRORS as error:
            reason = _reason(error)
            if not zipfile.is_zipfile(file):
                reason = "it was cut short, or is another kind of file"
            copy.unread.append(f"{file.name} is a broken zip: {reason}. Ask for it again.")


def _copy_file(entry: Entry, copy: Unpacked) -> Path | None:
    name = Path(copy.name, "/".join(entry.parts)).as_posix()
    if ".." in entry.parts or entry.parts[0] == "":
        copy.left_out.append(f"The path {name} leaves its folder, and was left out.")
    elif entry.kind == "link":
        copy.left_out.append(f"{name} is a link, which may leave its folder, and was left out.")
    elif entry.kind == "unreadable":
        copy.unread.append(f"{name} is not a readable file or folder, and was left out.")
    elif entry.kind == "file":
        target = copy.folder.joinpath(*(storable(_NOT_IN_NAMES.sub("_", p)) for p in entry.parts))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with entry.open() as source, open(target, "wb") as file:
                shutil.copyfileobj(source, file, 1 << 20)  # zipfile stops at the stated size
            return target
        except ZIP_ERRORS as error:
            copy.unread.append(f"{name} cannot be unpacked: {_reason(error)}. Ask for it again.")
            if os.path.isfile(target):
                target.unlink()
    return None


def _reason(error: Exception) -> str:
    blame_machine(error)
    return getattr(error, "strerror", None) or str(error) or "it was cut short"
