"""Mark one submission."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tutor.classroom.grading.curves import Curves, curves_of
from tutor.classroom.grading.entries import disk_entries
from tutor.classroom.grading.unpack import Unpacker
from tutor.classroom.lessons.exercise import ExerciseResult, judge, unstarted
from tutor.classroom.rubric.check import Work, listing
from tutor.classroom.rubric.reading import WHOLE, Exercise, Rubric
from tutor.errors import TutorError
from tutor.logs import load_log
from tutor.logs.archives import Entry
from tutor.logs.records import DamageError, read_records


@dataclass
class Marks:
    results: dict[str, ExerciseResult]
    problems: list[str]
    fingerprints: dict[str, str] = field(default_factory=dict)  # an event file's digest: its path
    curves: Curves = field(default_factory=dict)
    has_logs: bool = False  # in a folder that the rubric looks for


def no_marks(rubric: Rubric, *problems: str) -> Marks:
    exercises = rubric.exercises.items()
    return Marks({name: unstarted(e, "No log was graded.") for name, e in exercises}, [*problems])


def mark_folder(rubric: Rubric, folder: Path) -> Marks:
    """One student's upload, which may hold zips."""
    return mark(rubric, disk_entries(folder.resolve()), tempfile.gettempdir())


def mark(rubric: Rubric, entries: Iterable[Entry], scratch: str) -> Marks:
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        copy = Unpacker(Path(folder))
        try:
            copy.unpack(entries, copy.root)
        except TutorError as error:
            return no_marks(rubric, str(error))
        return _mark_copy(rubric, copy)


def _mark_copy(rubric: Rubric, copy: Unpacker) -> Marks:
    tree = sorted((Path(folder), sorted(names)) for folder, _, names in os.walk(copy.root))
    event_files = [folder / name for folder, names in tree for name in names if "tfevents" in name]
    runs = sorted({file.parent for file in event_files})
    marks = no_marks(rubric, *copy.problems)
    marks.fingerprints = {_digest(f): copy.shown(f) for f in event_files if _holds_data(f)}
    for name in dict.fromkeys(exercise.folder for exercise in rubric.exercises.values()):
        exercises = [exercise for exercise in rubric.exercises.values() if exercise.folder == name]
        if name == WHOLE:
            candidates = _log_roots(runs, copy.root)
        else:
            candidates = [
                f for f, _ in tree if f"/{f.relative_to(copy.root).as_posix()}".endswith(f"/{name}")
            ]
            marks.results |= {
                e.name: unstarted(e, f"There is no folder {name}.") for e in exercises
            }
        if candidates:
            marks.has_logs = True
            _mark_best(exercises, candidates, copy, marks)
    if not runs and (copy.other_archives or not copy.problems):
        archives = f" Only zips are opened, not {listing(copy.other_archives, 3)}."
        marks.problems.append(
            "It has no logs (no event files)." + archives * bool(copy.other_archives)
        )
    elif runs and not marks.has_logs:
        wanted = listing(dict.fromkeys(exercise.folder for exercise in rubric.exercises.values()))
        have = listing(map(copy.shown, runs), 3)
        marks.problems.append(f"It has no logs in folders named {wanted}, only in {have}.")
    return marks


def _log_roots(runs: list[Path], root: Path) -> list[Path]:
    """Where a log may begin: the folder that holds all runs, or one that holds some."""
    if not runs:
        return []
    parents = [run.parent for run in runs if run != root]
    return list(dict.fromkeys([Path(os.path.commonpath(runs)), *parents]))


def _mark_best(
    exercises: list[Exercise], folders: list[Path], copy: Unpacker, marks: Marks
) -> None:
    """The work may be there twice, as a folder and as a zip, or in R and in Python."""
    tries = list(_tries(exercises, folders, copy))
    points, _, folder, best = max(tries, key=lambda attempt: attempt[:2])
    marks.results |= best.results
    marks.problems += best.problems
    marks.curves |= best.curves
    apart = (
        p for p, _, f, _ in tries if not (f.is_relative_to(folder) or folder.is_relative_to(f))
    )
    if any(other != points for other in apart):
        marks.problems.append(f"It has logs that score differently; {copy.shown(folder)} counted.")


def _tries(
    exercises: list[Exercise], folders: list[Path], copy: Unpacker
) -> Iterator[tuple[float, int, Path, Marks]]:
    """Each folder's points, its number of checks passed, and its marks."""
    for folder in folders:
        try:
            log = load_log(folder)
        except TutorError as error:
            problem = str(error).replace(str(folder), copy.shown(folder))
            yield (
                0,
                -1,
                folder,
                Marks({e.name: unstarted(e, problem) for e in exercises}, [problem]),
            )
            continue
        results = {e.name: judge(e, Work(folder, log)) for e in exercises}
        damaged = [
            f"The log {copy.shown(folder / file.path)} is damaged at byte {damage.offset}: "
            f"{damage.reason}."
            for file in log.damaged_files
            if (damage := file.damage)
        ]
        points = sum(e.points for e in exercises if results[e.name].passed)
        checks = sum(check.passed for result in results.values() for check in result.checks)
        yield points, checks, folder, Marks(results, damaged, curves=curves_of(exercises, log))


def _holds_data(file: Path) -> bool:
    """Two files with only a header can be the same by chance."""
    try:
        with open(file, "rb") as stream:
            return len(list(islice(read_records(stream, file.stat().st_size, file.name), 2))) == 2
    except (DamageError, TutorError):
        return False


def _digest(file: Path) -> str:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
