"""Write an assignment's files. A rebuild replaces only those that nobody has changed."""

import hashlib
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from tutor.classroom.author.record import Build, read_record, write_record
from tutor.classroom.litter import is_litter
from tutor.disk import writing_to
from tutor.views.files import check_output, remove_drafts, replacing

WITHDRAWN = "instructor/withdrawn"


class BuiltFolder:
    """A folder may hold several assignments. Each is known by the name of its source."""

    def __init__(self, root: Path, source: Path, inputs: list[Path], force: bool) -> None:
        self.root, self.source, self.inputs, self.force = root, source, inputs, force
        self.builds = read_record(root)
        self._recorded_source = _path_from(root, source)

    def check(self, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            is_ours = partial(self._may_replace, name, data)
            check_output(self.root / name, is_ours, force=self.force, inputs=self.inputs)

    def write(self, files: dict[str, bytes]) -> list[Path]:
        """Until all is written, the record knows both builds. So an interrupted one can go on."""
        self.check(files)
        remove_drafts(self.root / "student")
        source = self._recorded_source
        new = Build(source, {name: [_digest(data)] for name, data in files.items()})
        old = self.builds.get(self.source.stem, new).files
        both = {name: [*old.get(name, []), *new.files.get(name, [])] for name in old | new.files}
        self.builds[self.source.stem] = Build(source, both)
        write_record(self.root, self.builds)
        self._take_out(self.source.stem, [name for name in old if name not in files], keep=False)
        for name, data in files.items():
            with replacing(self.root / name, binary=True) as file:
                file.write(data)
        self.builds[self.source.stem] = new
        write_record(self.root, self.builds)
        return [self.root / name for name in files]

    def withdraw_renamed(self) -> list[str]:
        """Moves out of student/ each assignment whose source is gone from beside this one."""
        withdrawn = []
        for assignment, build in self.builds.items():
            source = Path(build.source)
            is_beside = build.source and source.parent == Path(self._recorded_source).parent
            if is_beside and not self.source.with_name(source.name).exists():
                public = [name for name in build.files if name.startswith("student/")]
                withdrawn += self._take_out(assignment, public, keep=True)
                write_record(self.root, self.builds)
        return withdrawn

    def others(self) -> list[str]:
        """What else lies in student/, and would be handed out with this assignment."""
        paths = (path for path in sorted((self.root / "student").rglob("*")) if path.is_file())
        names = (p.relative_to(self.root).as_posix() for p in paths if not is_litter(p.name))
        return [name for name in names if name not in self.builds[self.source.stem].files]

    def _take_out(self, assignment: str, names: list[str], *, keep: bool) -> list[str]:
        """Gives those that went. A file stays if it was changed, or is another assignment's too."""
        gone = []
        for name in names:
            path = self.root / name
            owners = sum(name in build.files for build in self.builds.values())
            if owners == 1 and path.is_file() and self._is_as_built(name):
                if keep:
                    with replacing(self.root / WITHDRAWN / name, binary=True) as copy:
                        copy.write(path.read_bytes())
                with writing_to(path):
                    path.unlink()
                with suppress(OSError):  # only an empty folder goes
                    path.parent.rmdir()
                gone.append(name)
            del self.builds[assignment].files[name]
        return gone

    def _may_replace(self, name: str, data: bytes, path: Path) -> bool:
        return self._is_as_built(name) or path.read_bytes() == data

    def _is_as_built(self, name: str) -> bool:
        digest = _digest((self.root / name).read_bytes())
        return any(digest in build.files.get(name, []) for build in self.builds.values())


def _path_from(root: Path, source: Path) -> str:
    """Relative where it can be, so that the built folder and the source can move together."""
    source, root = source.parent.resolve() / source.name, root.resolve()
    is_on_same_drive = source.anchor == root.anchor
    return Path(os.path.relpath(source, root) if is_on_same_drive else source).as_posix()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
