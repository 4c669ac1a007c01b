"""What goes into a hand-in: today's logs, or those of the last hand-in where they were better."""

import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from tutor.classroom.answers import SUFFIXES, answers_in
from tutor.classroom.hand_in_format import MAX_BYTES, MAX_FILES
from tutor.classroom.litter import is_litter
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import Exercise, Rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.errors import TutorError
from tutor.locales import say

MARK = b"tutor hand-in"  # the zip's comment, by which we know one that we may replace
Files = dict[PurePosixPath, Path]  # by their names in the zip


def folder_of(exercise: Exercise, root: Path) -> Path:
    return root / exercise.folder.removeprefix(f"{root.name}/")


def results_in(rubric: Rubric, root: Path) -> dict[str, ExerciseResult]:
    return {name: check_folder(e, folder_of(e, root)) for name, e in rubric.exercises.items()}


def files_of(exercise: Exercise, root: Path) -> Files:
    found = []
    for folder, subfolders, names in os.walk(folder_of(exercise, root)):
        subfolders[:] = [name for name in subfolders if not is_litter(name)]
        found += [Path(folder, name) for name in names if not is_litter(name)]
    return {PurePosixPath(*p.relative_to(root.parent).parts): p for p in found if p.is_file()}


def choose_logs(
    rubric: Rubric,
    root: Path,
    now: dict[str, ExerciseResult],
    earlier_root: Path,
    before: dict[str, ExerciseResult],
) -> tuple[Files, list[str]]:
    """The files, and the exercises whose earlier logs are kept. A folder is taken whole."""
    by_folder: dict[Path, list[Exercise]] = {}
    for exercise in rubric.exercises.values():
        by_folder.setdefault(folder_of(exercise, root), []).append(exercise)
    files: Files = {}
    kept = []
    for folder, exercises in sorted(by_folder.items()):  # an outer folder before those in it
        new, old = (files_of(exercises[0], place) for place in (root, earlier_root))
        is_worse = _merit(exercises, now) < _merit(exercises, before)
        if old and (is_worse or not new):
            new = old
            kept += [exercise.name for exercise in exercises]
        inside = folder.relative_to(root.parent).as_posix()
        files = {name: path for name, path in files.items() if not name.is_relative_to(inside)}
        files |= new
    return files, kept


def _merit(exercises: list[Exercise], results: dict[str, ExerciseResult]) -> tuple[float, ...]:
    own = [results[exercise.name] for exercise in exercises]
    return sum(r.score for r in own), sum(r.passed for r in own), sum(not r.problem for r in own)


def find_notebook(rubric: Rubric, folders: Iterable[Path], rubric_name: str) -> Path | None:
    """Of the notebooks that check these exercises, the running one, or else the last one saved."""
    paths = {
        path for folder in folders for suffix in SUFFIXES for path in folder.glob(f"*{suffix}")
    }
    fitting = [path for path in paths if set(answers_in(path)) & set(rubric.exercises)]
    running = Path(os.getenv("JPY_SESSION_NAME", "")).name

    def likelihood(path: Path) -> tuple[bool, bool, float]:
        names_rubric = rubric_name.encode(errors="replace") in path.read_bytes()
        return path.name == running, names_rubric, path.stat().st_mtime

    return max(fitting, key=likelihood, default=None)


def without_outputs(notebook: Path) -> bytes:
    data = notebook.read_bytes()
    if notebook.suffix.lower() != ".ipynb":
        return data
    content = json.loads(data)
    for cell in content["cells"]:
        if "outputs" in cell:
            cell["outputs"] = []
    return json.dumps(content, indent=1).encode()


def check_size(files: Files) -> None:
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files.values()) > MAX_BYTES:
        raise TutorError(
            say(
                "The exercises' folders hold more than {megabytes} MB or {files:,} files, "
                "the most that is graded. Delete the runs that you do not need.",
                megabytes=MAX_BYTES >> 20,
                files=MAX_FILES,
            )
        )


def is_hand_in(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK
    except (zipfile.BadZipFile, OSError):
        return False
