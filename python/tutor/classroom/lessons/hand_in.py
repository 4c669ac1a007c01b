"""Make the zip that a student hands in."""

import os
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tutor.classroom.grading.litter import is_litter
from tutor.classroom.grading.unpack import MAX_BYTES, MAX_FILES
from tutor.classroom.lessons.exercise import check_folder
from tutor.classroom.rubric.reading import lesson_number, load_rubric
from tutor.classroom.user_files import storable
from tutor.errors import TutorError
from tutor.text import printable

MARK = b"tutor hand-in"  # the zip's comment, by which we know one that we may replace


@dataclass(frozen=True, repr=False)
class HandIn:
    """The zip that `hand_in()` made, or None if there was no work yet, and what passes in it."""

    path: Path | None
    passed: dict[str, bool]

    def __repr__(self) -> str:
        if self.path is None:
            return "There is nothing to hand in yet: no exercise has written its log."
        lines = [f"Hand in this file: {self.path}"]
        for label, verdict in (("Passed", True), ("Not passed yet", False)):
            if names := [name for name, passed in self.passed.items() if passed == verdict]:
                lines.append(f"{label}: {', '.join(names)}")
        return "\n".join(map(printable, lines))


def hand_in(
    lesson: int,
    *,
    name: str | None = None,
    log_dir: str | os.PathLike[str] = "logs",
    rubric: str | os.PathLike[str] | None = None,
) -> HandIn:
    """Zip a lesson's exercises to hand in: `hand_in(3)` packs `logs/3.1`, `logs/3.2` and so on.

    It writes `lesson-3.zip` beside `log_dir`, or `NAME-lesson-3.zip` if you give your `name`.
    `rubric` names the rubric file, for a lesson that has its own.
    """
    exercises = load_rubric(lesson, rubric).exercises.values()
    root = Path(os.path.abspath(os.path.expanduser(log_dir)))
    if not root.is_dir() and log_dir != "logs":
        raise TutorError(
            f"There is no folder {printable(str(root))}. Name the folder of your logs."
        )
    folders = {e.name: root / e.folder.removeprefix(f"{root.name}/") for e in exercises}
    files = sorted({file for folder in folders.values() for file in _files(folder)})
    passed = {e.name: check_folder(e, folders[e.name]).passed for e in exercises}
    if not files:
        return HandIn(None, passed)
    prefix = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", str(name).strip())[:60] + "-" if name else ""
    path = root.parent / storable(f"{prefix}lesson-{lesson_number(lesson)}.zip")
    try:
        _write_zip(path, files, root.parent)
    except OSError as error:
        raise TutorError(f"Cannot write {printable(str(path))}: {error.strerror}.") from None
    return HandIn(path, passed)


def _files(root: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not is_litter(name)]
        found += [Path(folder, name) for name in names if not is_litter(name)]
    return [path for path in found if path.is_file()]


def _write_zip(path: Path, files: list[Path], base: Path) -> None:
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise TutorError(
            f"The exercises' folders hold more than {MAX_BYTES >> 20} MB or {MAX_FILES:,} files, "
            "the most that is graded. Delete the runs that you do not need."
        )
    if path.exists() and not _is_ours(path):
        raise TutorError(f"{printable(str(path))} was not made by hand_in(). Rename or move it.")
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.comment = MARK
            for file in files:
                archive.write(file, file.relative_to(base))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK
    except zipfile.BadZipFile:
        return False
