"""Mark one hand-in."""

import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tutor.classroom import answers
from tutor.classroom.grading.curves import Curves, curves_of
from tutor.classroom.grading.entries import disk_entries
from tutor.classroom.grading.faults import blame_machine
from tutor.classroom.grading.signs import Trace, impossible_values, trace_of
from tutor.classroom.grading.unpack import Unpacker
from tutor.classroom.rubric.check import Work, listing
from tutor.classroom.rubric.judging import judge, unstarted
from tutor.classroom.rubric.reading import WHOLE, Exercise, Rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.errors import TutorError
from tutor.logs import load_log
from tutor.logs.archives import Entry

MOST_NOTEBOOKS = 6
# What a student is told. It holds no path, as a path can hold another student's name.
SEND_AGAIN = "Make a new zip with hand_in(), and send it again."
_DAMAGED = f"A log of yours is damaged. Run that exercise again. {SEND_AGAIN}"


@dataclass
class FolderMarks:
    """Of the exercises that look at one folder."""

    results: dict[str, ExerciseResult]
    place: str
    written: float = 0  # when its log was last written to
    curves: Curves = field(default_factory=dict)
    damage: list[str] = field(default_factory=list)
    impossible: list[str] = field(default_factory=list)

    @property
    def merit(self) -> tuple[float, int, float]:
        checks = [check for result in self.results.values() for check in result.checks]
        score = sum(result.score for result in self.results.values())
        return score, sum(check.passed for check in checks), self.written


@dataclass
class Marks:
    blank: dict[str, ExerciseResult]  # of each exercise, for want of a log
    folders: dict[str, FolderMarks] = field(default_factory=dict)  # those that were found
    faults: list[str] = field(default_factory=list)
    no_logs: str = ""
    advice: list[str] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)  # by notebook and exercise

    @property
    def results(self) -> dict[str, ExerciseResult]:
        return self.blank | {n: r for f in self.folders.values() for n, r in f.results.items()}

    @property
    def score(self) -> float:
        return round(sum(result.score for result in self.results.values()), 6)

    @property
    def problems(self) -> list[str]:
        damage = [text for folder in self.folders.values() for text in folder.damage]
        return [*self.faults, *damage, *filter(None, [self.no_logs])]

    @property
    def all_advice(self) -> list[str]:
        advice = self.advice + [_DAMAGED for folder in self.folders.values() if folder.damage]
        advice += [f"Your hand-in has no logs of these exercises. {SEND_AGAIN}"] * bool(
            self.no_logs
        )
        return list(dict.fromkeys(advice))


def no_marks(rubric: Rubric, fault: str = "") -> Marks:
    marks = Marks(
        {name: unstarted(e, "No log was graded.") for name, e in rubric.exercises.items()}
    )
    if fault:
        marks.faults.append(fault)
        marks.advice.append(f"Your hand-in was too large, or could not be read. {SEND_AGAIN}")
    return marks


def mark_folder(rubric: Rubric, folder: Path) -> Marks:
    """One student's upload, which may hold zips."""
    return mark(rubric, disk_entries(folder.resolve()), tempfile.gettempdir())


def mark(rubric: Rubric, entries: Iterable[Entry], scratch: str, latest: bool = False) -> Marks:
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        copy = Unpacker(Path(folder))
        try:
            copy.unpack(entries, copy.root)
        except TutorError as error:
            blame_machine(error)
            return no_marks(rubric, str(error))
        return _mark_copy(rubric, copy, latest)


def _mark_copy(rubric: Rubric, copy: Unpacker, latest: bool) -> Marks:
    tree = sorted((Path(folder), sorted(names)) for folder, _, names in os.walk(copy.root))
    files = [folder / name for folder, names in tree for name in names]
    event_files = [file for file in files if "tfevents" in file.name]
    runs = sorted({file.parent for file in event_files})
    marks = no_marks(rubric)
    marks.faults += copy.problems
    if copy.problems:
        what = (
            "A zip of yours is broken" if copy.is_broken else "A part of your hand-in was not read"
        )
        marks.advice.append(f"{what}. {SEND_AGAIN}")
    marks.traces = [trace for file in event_files if (trace := trace_of(file, copy.shown(file)))]
    notebooks = (file for file in files if file.suffix.lower() in answers.SUFFIXES)
    for file in islice(notebooks, MOST_NOTEBOOKS):
        if found := {n: t for n, t in answers.answers_in(file).items() if n in rubric.exercises}:
            marks.answers[copy.shown(file)] = found
    judged = [exercise for exercise in rubric.exercises.values() if exercise.checks]
    wanted = list(dict.fromkeys(exercise.folder for exercise in judged))
    for name in wanted:
        exercises = [exercise for exercise in judged if exercise.folder == name]
        if name == WHOLE:
            places = _log_roots(runs, copy.root)
        else:
            inside = ((f, f"/{f.relative_to(copy.root).as_posix()}") for f, _ in tree)
            places = [folder for folder, path in inside if path.endswith(f"/{name}")]
            if not copy.is_broken:  # or it may be there, unread
                why = f"There is no folder {name}."
                marks.blank |= {e.name: unstarted(e, why) for e in exercises}
        if places:
            _choose(name, {f: _mark_log(exercises, f, copy) for f in places}, latest, marks)
    if wanted and not runs and (copy.other_archives or not copy.problems):
        archives = f" Only zips are opened, not {listing(copy.other_archives, 3)}."
        marks.no_logs = "It has no logs (no event files)." + archives * bool(copy.other_archives)
    elif wanted and runs and not marks.folders:
        have = listing(map(copy.shown, runs), 3)
        marks.no_logs = f"It has no logs in folders named {listing(wanted)}, only in {have}."
    return marks


def _log_roots(runs: list[Path], root: Path) -> list[Path]:
    """Where a log may begin: the folder that holds all runs, or one that holds some."""
    if not runs:
        return []
    parents = [run.parent for run in runs if run != root]
    return list(dict.fromkeys([Path(os.path.commonpath(runs)), *parents]))


def _choose(name: str, tries: dict[Path, FolderMarks], latest: bool, marks: Marks) -> None:
    """The work may be there twice, as a folder and as a zip, or in R and in Python."""

    def is_apart(one: Path, two: Path) -> bool:
        return not (one.is_relative_to(two) or two.is_relative_to(one))

    allowed = list(tries)
    if latest:  # not a folder that holds the older try as well
        whole = [f for f in tries if not any(g != f and g.is_relative_to(f) for g in tries)]
        if len(whole) > 1:
            allowed = [max(whole, key=lambda f: (tries[f].written, tries[f].merit))]
    folder = max(allowed, key=lambda f: tries[f].merit[:2])
    chosen = marks.folders[name] = tries[folder]
    others = [other for f, other in tries.items() if is_apart(f, folder)]
    zips = {one.place.rpartition(".zip/")[0] for one in [chosen, *others]} - {""}
    rule = "the latest" if latest else "the better"
    if len(zips) > 1 and any(other.written != chosen.written for other in others):
        marks.faults.append(f"It holds {len(zips)} attempts.")
    if any(other.merit[0] != chosen.merit[0] for other in others):
        marks.faults.append(f"It has logs that score differently; {chosen.place} counted ({rule}).")


def _mark_log(exercises: list[Exercise], folder: Path, copy: Unpacker) -> FolderMarks:
    place = copy.shown(folder)
    try:
        log = load_log(folder)
    except TutorError as error:
        blame_machine(error)
        results = {e.name: unstarted(e, "Its log could not be read.") for e in exercises}
        return FolderMarks(results, place, damage=[str(error).replace(str(folder), place)])
    return FolderMarks(
        {exercise.name: judge(exercise, Work(folder, log)) for exercise in exercises},
        place,
        max((f.last_time or 0 for run in log.runs.values() for f in run.files), default=0),
        curves_of(exercises, log),
        [
            f"The log {copy.shown(folder / file.path)} is damaged at byte {damage.offset}: "
            f"{damage.reason}."
            for file in log.damaged_files
            if (damage := file.damage)
        ],
        [
            f"{what} in {Path(exercises[0].folder, run).as_posix()}".removesuffix(" in .")
            for run, what in impossible_values(log)
        ],
    )
