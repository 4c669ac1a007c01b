"""Write an assignment's files. A rebuild replaces only those that nobody has changed."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from tutor.classroom.litter import is_litter
from tutor.errors import TutorError
from tutor.text import printable
from tutor.views.files import check_output, replacing

RECORD = "instructor/.tutor-built.json"
RECORD_VERSION = 1


class BuiltFolder:
    """The record has, for each assignment in the folder, the digests of its files."""

    def __init__(self, root: Path, assignment: str, inputs: list[Path], force: bool) -> None:
        self.root, self.assignment, self.inputs, self.force = root, assignment, inputs, force
        self.record: dict[str, dict[str, str]] = {}
        if (root / RECORD).exists():
            try:
                stored = json.loads((root / RECORD).read_bytes())
                self.record = {RECORD_VERSION: stored["assignments"]}[stored["version"]]
            except (ValueError, KeyError, TypeError):
                name = printable(str(root / RECORD))
                raise TutorError(f"Cannot read {name}. Update tutor, or delete it.") from None

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            check_output(self.root / name, self._is_as_built, force=self.force, inputs=self.inputs)

    def write(self, files: dict[str, bytes]) -> list[Path]:
        self.check(files)
        others = {
            name for key, own in self.record.items() if key != self.assignment for name in own
        }
        for name in set(self.record.get(self.assignment, {})) - set(files) - others:
            if (self.root / name).is_file() and self._is_as_built(self.root / name):
                (self.root / name).unlink()
        self.record[self.assignment] = {name: _digest(data) for name, data in files.items()}
        record = json.dumps({"version": RECORD_VERSION, "assignments": self.record}, indent=1)
        for name, data in (files | {RECORD: record.encode()}).items():
            with replacing(self.root / name, binary=True) as file:
                file.write(data)
        return [self.root / name for name in files]

    def strays(self) -> list[str]:
        """What else lies in student/, and would be handed out with it."""
        ours = {name for own in self.record.values() for name in own}
        paths = (path for path in sorted((self.root / "student").rglob("*")) if path.is_file())
        names = (
            path.relative_to(self.root).as_posix() for path in paths if not is_litter(path.name)
        )
        return [name for name in names if name not in ours]

    def _is_as_built(self, path: Path) -> bool:
        name = Path(os.path.relpath(path.resolve(), self.root.resolve())).as_posix()
        return _digest(path.read_bytes()) in [own.get(name) for own in self.record.values()]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
