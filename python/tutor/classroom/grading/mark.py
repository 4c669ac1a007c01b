"""Mark one hand-in. Each zip in it, and each unzipped one from `hand_in()`, is an attempt."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tutor.classroom import answers
from tutor.classroom.grading.copies import Trace, trace_of
from tutor.classroom.grading.curves import Curves, curves_of
from tutor.classroom.grading.flags import flags_of
from tutor.classroom.grading.folders import Folders, places_of
from tutor.classroom.grading.hand_ins import read_manifest
from tutor.classroom.grading.unpack import OTHER_ARCHIVES, Unpacked, Unpacker, blame_machine
from tutor.classroom.hand_in_format import MANIFEST
from tutor.classroom.rubric.check import Work
from tutor.classroom.rubric.judging import judge, unstarted
from tutor.classroom.rubric.reading import WHOLE, Rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.errors import TutorError
from tutor.logs import load_log
from tutor.logs.archives import Entry
from tutor.text import listing

MOST_NOTEBOOKS = 6  # read in one attempt


class Answer(NamedTuple):
    notebook: str
    text: str


@dataclass
class LogMarks:
    """Of the exercises that look at one folder."""

    place: str
    results: dict[str, ExerciseResult]
    written: float = 0  # when the log was last written to
    curves: Curves = field(default_factory=dict)
    damage: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    @property
    def merit(self) -> tuple[float, int]:
        checks = [check for result in self.results.values() for check in result.checks]
        return sum(r.score for r in self.results.values()), sum(check.passed for check in checks)


@dataclass
class Marks:
    """Of one attempt."""

    path: str  # it starts with the hand-in's name; empty for what lies loose in the hand-in
    logs: dict[str, LogMarks] = field(default_factory=dict)  # by the exercises' folder
    answers: dict[str, list[Answer]] = field(default_factory=dict)  # by exercise
    traces: list[Trace] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    is_packed: bool = False  # by hand_in(), so it holds all the work that there was
    packed_at: float = 0  # by the student's clock
    unread: list[str] = field(default_factory=list)  # why work may be missing here
    left_out: list[str] = field(default_factory=list)


@dataclass
class Marker:
    rubric: Rubric
    folders: Folders
    is_latest: bool = False  # whether the latest of two logs counts, or the better

    def mark(self, entries: Iterable[Entry], scratch: str | None = None) -> list[Marks]:
        with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
            unpacker = Unpacker(Path(folder))
            try:
                unpacker.unpack(entries, unpacker.new_copy(""))
            except TutorError as error:
                blame_machine(error)
                return [Marks("", unread=[str(error)])]
            return [marks for copy in unpacker.copies for marks in self._mark_copy(copy)]

    def _mark_copy(self, copy: Unpacked) -> list[Marks]:
        packed = {file.parent for file in copy.files if file.name == MANIFEST}
        by_root: dict[Path, list[Path]] = {copy.folder: []}
        for file in copy.files:
            root = next((folder for folder in file.parents if folder in packed), copy.folder)
            by_root.setdefault(root, []).append(file)
        found = [self._mark_attempt(copy, root, files) for root, files in by_root.items()]
        found[0].unread += copy.unread
        found[0].left_out += copy.left_out
        return found

    def _mark_attempt(self, copy: Unpacked, root: Path, files: list[Path]) -> Marks:
        marks = Marks(copy.name if root == copy.folder else copy.shown(root))
        if root / MANIFEST in files:
            with open(root / MANIFEST, "rb") as manifest:
                marks.is_packed = True
                marks.packed_at = read_manifest(manifest.read(1 << 16)).time
        event_files = [file for file in files if "tfevents" in file.name]
        marks.traces = [trace for f in event_files if (trace := trace_of(f, copy.shown(f)))]
        runs = sorted({file.parent for file in event_files})
        marks.runs = [copy.shown(run) for run in runs]
        archives = [file.name for file in files if file.suffix.lower() in OTHER_ARCHIVES]
        if archives and not runs:
            marks.unread.append(f"Only zips are opened, not {listing(archives, 3)}.")
        notebooks = [file for file in files if file.suffix.lower() in answers.SUFFIXES]
        for notebook in notebooks[:MOST_NOTEBOOKS]:
            for name, text in answers.answers_in(notebook).items():
                marks.answers.setdefault(name, []).append(Answer(copy.shown(notebook), text))
        for folder, found in self._places(root, files, runs, marks.is_packed).items():
            marks.logs[folder] = self._choose({p: self._mark_log(folder, p, copy) for p in found})
        return marks

    def _places(
        self, root: Path, files: list[Path], runs: list[Path], is_packed: bool
    ) -> dict[str, set[Path]]:
        """Where each judged folder lies in an attempt."""
        places: dict[str, set[Path]] = defaultdict(set)
        top = root if is_packed else root.parent  # a zip may have an exercise's name
        judged = set(self.folders.values())
        folders = judged | {exercise.folder for exercise in self.rubric.exercises.values()}
        for file in files:
            lies_in = places_of(file.relative_to(top).parts, folders, is_packed)
            for folder in judged.intersection(lies_in):
                places[folder].add(top.joinpath(*lies_in[folder]))
        if runs and WHOLE in judged:
            # A plain log begins in the folder that holds all runs, or in one that holds some.
            places[WHOLE] = {Path(os.path.commonpath(runs))} | {r.parent for r in runs if r != root}
        return places

    def _choose(self, tries: dict[Path, LogMarks]) -> LogMarks:
        """The work may be there twice, as in R and in Python."""
        allowed = sorted(tries)
        innermost = [one for one in allowed if not any(one in other.parents for other in tries)]
        if self.is_latest and len(innermost) > 1:
            allowed = [max(innermost, key=lambda one: (tries[one].written, tries[one].merit))]
        place = max(allowed, key=lambda one: tries[one].merit)
        chosen = tries[place]
        apart = [one for one in tries if one not in place.parents and place not in one.parents]
        if any(tries[one].merit[0] != chosen.merit[0] for one in apart):
            rule = "the latest" if self.is_latest else "the better"
            chosen.flags.append(
                f"It has logs that score differently; {chosen.place} counted ({rule})."
            )
        return chosen

    def _mark_log(self, folder: str, path: Path, copy: Unpacked) -> LogMarks:
        names = [name for name, own in self.folders.items() if own == folder]
        exercises, place = [self.rubric.exercises[name] for name in names], copy.shown(path)
        try:
            log = load_log(path)
        except TutorError as error:
            blame_machine(error)
            results = {one.name: unstarted(one, "Its log could not be read.") for one in exercises}
            return LogMarks(place, results, damage=[str(error).replace(str(path), place)])
        marks = LogMarks(place, {one.name: judge(one, Work(path, log)) for one in exercises})
        times = (file.last_time or 0 for run in log.runs.values() for file in run.files)
        marks.written, marks.curves = max(times, default=0), curves_of(folder, exercises, log)
        for file in log.damaged_files:
            if damage := file.damage:
                where = f"{copy.shown(path / file.path)} is damaged at byte {damage.offset}"
                marks.damage.append(f"The log {where}: {damage.reason}.")
        for exercise in exercises:
            marks.flags += flags_of(exercise, log, marks.results[exercise.name])
        return marks
