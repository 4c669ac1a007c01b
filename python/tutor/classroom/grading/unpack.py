"""Copy one submission into a scratch folder, and unpack the zips in it there.

Only plain files are copied, so nothing that reads the copy can be led out of it.
"""

import os
import re
import shutil
import zipfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from tutor.classroom.grading.entries import zip_entries
from tutor.classroom.grading.faults import blame_machine
from tutor.classroom.hand_in_format import MAX_BYTES, MAX_FILES
from tutor.classroom.user_files import storable
from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS, Entry

MAX_NESTING = 3
OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"|?*]|[. ]$' if os.name == "nt" else r"\x00")


class Unpacker:
    """Keeps one submission's totals. `problems` names whatever was left out."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[str] = []
        self.other_archives: list[str] = []
        self.is_broken = False
        self._bytes = self._files = 0

    def unpack(self, entries: Iterable[Entry], folder: Path, nesting: int = 0) -> None:
        """Raises TutorError, before it copies anything, for entries past the limits."""
        listed = list(islice(entries, MAX_FILES + 1))
        self._files += len(listed)
        self._bytes += sum(entry.size for entry in listed)
        if self._files > MAX_FILES:
            raise TutorError(f"It holds more than {MAX_FILES:,} files, which is the limit.")
        if self._bytes > MAX_BYTES:
            raise TutorError(f"It unpacks to more than {MAX_BYTES >> 20} MB, which is the limit.")
        copies = [copy for entry in listed if (copy := self._copy(entry, folder))]
        for copy in dict.fromkeys(copies):
            if copy.suffix.lower() == ".zip":
                self._unpack_zip(copy, nesting + 1)
            elif copy.suffix.lower() in OTHER_ARCHIVES:
                self.other_archives.append(copy.name)

    def _copy(self, entry: Entry, folder: Path) -> Path | None:
        name = "/".join(entry.parts)
        if ".." in entry.parts or entry.parts[0] == "":
            self.problems.append(f"The path {name} leaves its folder, and was left out.")
        elif entry.kind == "link":
            self.problems.append(f"{name} is a link, which may leave its folder, and was left out.")
        elif entry.kind == "unreadable":
            self.problems.append(f"{name} is not a readable file or folder, and was left out.")
        elif entry.kind == "file":
            target = folder.joinpath(*(storable(_NOT_IN_NAMES.sub("_", p)) for p in entry.parts))
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with entry.open() as source, open(target, "wb") as copy:
                    shutil.copyfileobj(source, copy, 1 << 20)  # zipfile stops at the stated size
                return target
            except ZIP_ERRORS as error:
                self._broken(f"{name} cannot be unpacked", error)
                if os.path.isfile(target):
                    target.unlink()
        return None

    def _unpack_zip(self, path: Path, nesting: int) -> None:
        if nesting > MAX_NESTING:
            self.problems.append(f"{path.name} lies inside {MAX_NESTING} other zips: left out.")
            return
        # A folder of its own, so that it neither mixes with nor overwrites one beside it.
        folder = path.with_name(path.name + ".files") / (path.stem.strip(". ") or "zip")
        try:
            with zipfile.ZipFile(path) as archive:
                self.unpack(zip_entries(archive), folder, nesting)
        except ZIP_ERRORS as error:
            self._broken(f"{path.name} is a broken zip", error, zipfile.is_zipfile(path))

    def _broken(self, what: str, error: Exception, has_end: bool = True) -> None:
        blame_machine(error)
        reason = getattr(error, "strerror", None) or str(error) or "it was cut short"
        reason = reason if has_end else "it was cut short, or is another kind of file"
        self.problems.append(f"{what}: {reason}. Ask for it again.")
        self.is_broken = True

    def shown(self, path: Path) -> str:
        """A path in the copy, as the student knows it."""
        return re.sub(r"(?i)(\.zip)\.files/[^/]*", r"\1", path.relative_to(self.root).as_posix())
