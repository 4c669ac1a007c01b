"""Split a class's folder or zip into one submission for each student."""

import os
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tutor.classroom.grading.entries import disk_entries, disk_name, zip_entries
from tutor.classroom.grading.litter import is_litter
from tutor.classroom.grading.names import Owner, exported, owners
from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS, Entry
from tutor.text import printable

MAX_SUBMISSIONS = 5_000
_INSTRUCTORS_FILES = (".csv", ".tsv", ".xlsx", ".ods", ".yml", ".yaml", ".md", ".txt")
_LOG_NAMES = {"logs", "train", "test", "eval", "validation", "checkpoints", "tutor-run.json"}


@dataclass
class Submission:
    owner: Owner
    names: list[str] = field(default_factory=list)  # of its files and folders


class ClassFiles:
    """What lies at the top of a class's folder or zip, or of a folder that wraps it all."""

    def __init__(self, path: Path, wrappers: tuple[str, ...] = ()) -> None:
        self.path, self.wrappers = path, wrappers
        self._on_disk: dict[str, list[Path]] = {}
        self._zipped: dict[str, list[Entry]] = {}
        self._archive = None
        try:
            if path.is_dir():
                for child in sorted(path.iterdir()):
                    if not is_litter(child.name):
                        self._on_disk.setdefault(disk_name(child.name), []).append(child)
            else:
                self._archive = zipfile.ZipFile(path)
                self._list_zip(self._archive)
        except ZIP_ERRORS as error:
            reason = getattr(error, "strerror", None) or error
            raise TutorError(
                printable(f"Cannot read '{path}' ({reason}). ")
                + "Name a folder with one folder or zip for each student, or a zip of those."
            ) from None

    def _list_zip(self, archive: zipfile.ZipFile) -> None:
        depth = len(self.wrappers)
        for entry in zip_entries(archive):
            parts = entry.parts[depth:] if entry.parts[:depth] == self.wrappers else entry.parts
            if parts:
                self._zipped.setdefault(parts[0], []).append(entry._replace(parts=parts))

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def names(self) -> dict[str, bool]:
        """Each name at the top, and whether it is a folder's."""
        return {name: os.path.isdir(paths[0]) for name, paths in self._on_disk.items()} | {
            name: any(len(entry.parts) > 1 or entry.kind == "folder" for entry in entries)
            for name, entries in self._zipped.items()
        }

    def entries(self, names: list[str]) -> Iterator[Entry]:
        for name in names:
            yield from self._zipped.get(name, [])
            for path in self._on_disk.get(name, []):
                yield from disk_entries(path)

    def inside(self, name: str, is_folder: bool) -> "ClassFiles | None":
        if self._archive:
            return ClassFiles(self.path, (*self.wrappers, name)) if is_folder else None
        path = self._on_disk[name][0]
        try:
            return (
                None if path.is_symlink() or not (is_folder or path.is_file()) else ClassFiles(path)
            )
        except TutorError:
            return None


def find_submissions(
    path: Path, log_names: Collection[str], outputs: list[Path]
) -> tuple[ClassFiles, list[Submission]]:
    """`log_names` are the folders that a rubric looks for. Our `outputs` are no submissions."""
    files = ClassFiles(path)
    while inner := _wrapped_class(files, log_names, outputs):
        files.close()
        files = inner
    names = _handed_in(files, outputs)
    files.close()
    logs = [name for name in names if _is_log(name, log_names)]
    if logs and all(name in logs or _is_lesson(name) for name in names):  # one student's work
        owner = owners({disk_name(files.path.resolve().name): files.path.is_dir()}).popitem()[1]
        return files, [Submission(owner, list(names))]
    if len(names) > MAX_SUBMISSIONS:
        raise TutorError(f"{printable(str(path))} has more than {MAX_SUBMISSIONS:,} submissions.")
    by_owner: dict[Owner, Submission] = {}
    for name, owner in sorted(owners(names).items()):
        by_owner.setdefault(owner, Submission(owner)).names.append(name)
    return files, list(by_owner.values())


def _wrapped_class(
    files: ClassFiles, log_names: Collection[str], outputs: list[Path]
) -> ClassFiles | None:
    """The class, if all there is is one folder or zip that holds it, and not one student's."""
    tops = [top for top in _handed_in(files, outputs).items() if top[0] not in ("", "..")]
    if len(tops) != 1 or exported(tops[0][0]) or _is_log(tops[0][0], log_names):
        return None
    name, is_folder = tops[0]
    if inner := files.inside(name, is_folder):
        names = _handed_in(inner, outputs)
        work = sum(_is_log(name, log_names) or _is_lesson(name) for name in names)
        if any(map(exported, names)) or (is_folder and len(names) > max(1, 3 * work)):
            return inner
        inner.close()
    return None


def _handed_in(files: ClassFiles, outputs: list[Path]) -> dict[str, bool]:
    """The names at the top, without the instructor's own files and earlier grades."""
    names = files.names()
    ours = {path.name for path in outputs if path.parent.resolve() == files.path.resolve()}
    tables = [name.removesuffix(".csv") for name in names if name.endswith(".csv")]
    ours |= {stem + ending for stem in tables for ending in (".html", "-feedback")}

    def is_wanted(name: str, is_folder: bool) -> bool:
        is_hidden = name.startswith(".") and name != ".."
        is_instructors = not is_folder and name.lower().endswith(_INSTRUCTORS_FILES)
        return bool(exported(name)) or not (is_hidden or is_instructors or name in ours)

    return {name: is_folder for name, is_folder in names.items() if is_wanted(name, is_folder)}


def _is_log(name: str, log_names: Collection[str]) -> bool:
    return not exported(name) and ("tfevents" in name or name in _LOG_NAMES or name in log_names)


def _is_lesson(name: str) -> bool:
    return name.startswith("lesson-") or name.endswith((".ipynb", ".qmd")) or name == "work"
