"""One row for each student: their hand-ins' marks, joined with the marks given by hand."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tutor.classroom.grading.by_hand import HandMarks
from tutor.classroom.grading.hand_ins import Match
from tutor.classroom.grading.marking import Marks, no_marks
from tutor.classroom.grading.roster import Roster, Student
from tutor.classroom.grading.signs import as_one, common_sources
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.reading import Rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.text import count, first_few, printable

MOST_PROBLEMS = 5
Attempt = tuple[Match, Marks]


@dataclass(eq=False)
class Row:
    student: Student
    attempts: list[Attempt]  # none for someone who handed in nothing
    marks: Marks
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    is_matched: bool = True  # False for a hand-in that is nobody's yet
    is_in_doubt: bool = False  # an open question may change their score
    counted: str = ""  # tells the student which of several attempts counted
    notes: list[str] = field(default_factory=list)  # for the instructor, not the feedback page

    @property
    def id(self) -> str:
        """The roster's, or else the course system's. A group's is not theirs."""
        own = [m.submission.uploader for m, _ in self.attempts if m.students == [self.student]]
        accounts = (who.id for who in own if who and who.system in ("Canvas", "Moodle"))
        return self.student.id or next(filter(None, accounts), "")

    @property
    def score(self) -> float:
        return round(sum(result.score for result in self.results.values()), 6)

    @property
    def unmarked(self) -> list[str]:
        is_due = self.attempts and self.is_matched
        return [name for name, result in self.results.items() if result.unmarked and is_due]

    @property
    def troubles(self) -> list[str]:
        problems = first_few(dict.fromkeys(self.marks.problems), MOST_PROBLEMS, "And {} more.")
        return [printable(_shortened(text)) for text in problems + self.notes]

    @property
    def problem(self) -> str:
        waiting = [f"Not yet marked by hand: {listing(self.unmarked)}."] * bool(self.unmarked)
        return " ".join(self.troubles + waiting)


def make_rows(
    rubric: Rubric,
    roster: Roster,
    attempts: list[Attempt],
    by_hand: Mapping[tuple[Student, str], HandMarks],
    latest: bool,
) -> list[Row]:
    by_student = defaultdict(list)
    labels = {student.label.casefold() for student in roster.students}
    strangers = []
    for match, marks in attempts:
        if not match.students:
            strangers.append(_stranger(match, labels))
        for student in match.students or strangers[-1:]:
            by_student[student].append((match, marks))
    doubted = {student for match, _ in attempts for student in match.maybe}
    wrappers = len(os.path.commonprefix([match.submission.parts[:-1] for match, _ in attempts]))
    rows = []
    for student in [*roster.students, *strangers]:
        own = by_student[student]
        row = Row(student, own, no_marks(rubric), is_in_doubt=student in doubted)
        row.is_matched = student not in strangers
        row.files = [
            "/".join([*match.submission.parts[wrappers:-1], file])
            for match, _ in own
            for file in sorted([match.submission.file, *match.submission.more_files])
        ]
        row.notes += dict.fromkeys(match.question for match, _ in own if match.question)
        if own:
            _combine(row, latest)
        if row.is_in_doubt:
            row.notes.append("An open question in the matching file may change this score.")
        elif not own:
            row.notes.append("Nothing was handed in.")
        for name, result in row.marks.results.items():
            row.results[name] = result.with_hand_marks(*by_hand.get((student, name), ({}, {})))
        rows.append(row)
    rows.sort(key=lambda row: (row.student.label.casefold(), row.student.label))
    _flag_common_sources(rows, roster)
    return rows


def _stranger(match: Match, taken: set[str]) -> Student:
    """A row for a hand-in that is nobody's yet. It takes no student's name, and no student's id."""
    one, who = match.submission, match.submission.uploader
    name = (who.name if who else one.label) if not match.maybe else ""
    choices = [name, one.file, one.path, f"{one.path} (not matched)", f"{one.path} ({len(taken)})"]
    label = next(text for text in map(printable, choices) if text and text.casefold() not in taken)
    taken.add(label.casefold())
    return Student(label, label=label)


def _combine(row: Row, latest: bool) -> None:
    """Each exercise counts from the better attempt, or else the latest attempt counts whole."""
    with_logs = [attempt for attempt in row.attempts if attempt[1].folders]
    ordered = _latest_first(with_logs)
    marks = row.marks = replace((ordered or row.attempts)[0][1], folders={})
    counted = {}
    for match, own in ordered if latest else sorted(ordered, key=lambda one: -one[1].score):
        if latest and own.folders.keys() & marks.folders.keys():
            continue
        for name, folder in own.folders.items():
            if name not in marks.folders or folder.merit[:2] > marks.folders[name].merit[:2]:
                marks.folders[name], counted[name] = folder, match.submission.file
    everything = [own for _, own in row.attempts]
    marks.faults = [text for own in everything for text in own.faults]
    marks.advice = [text for own in everything for text in own.advice]
    marks.traces = [trace for own in everything for trace in own.traces]
    marks.answers = {name: cells for own in everything for name, cells in own.answers.items()}
    if len(with_logs) > 1 and not _is_unzipped_twin(with_logs):
        scores = ", ".join(
            f"{match.submission.file} ({own.score:g})" for match, own in reversed(ordered)
        )
        rule = "The latest counted" if latest else "The better counted, in each exercise"
        used = listing(dict.fromkeys(counted.values()))
        row.counted = f"You handed in {len(with_logs)} attempts. {rule}."
        row.notes.append(f"{len(with_logs)} attempts were handed in: {scores}. {rule}: {used}.")
    if impossible := [text for folder in marks.folders.values() for text in folder.impossible]:
        row.notes.append(f"Impossible values: {'; '.join(first_few(impossible, 3))}.")


def _latest_first(attempts: list[Attempt]) -> list[Attempt]:
    """By the best clock that they all have: the course system's, hand_in()'s, or the logs'."""
    clocks = []
    for match, marks in attempts:
        one = match.submission
        packed = max((claim.time for claim in one.claims), default=0)
        written = max(folder.written for folder in marks.folders.values())
        saved = one.addresses[0].file.lstat().st_mtime
        clocks.append([one.uploader and one.uploader.stamp, packed, written, saved])
    shared = [at for at in range(4) if all(clock[at] for clock in clocks)]
    order = sorted(range(len(attempts)), key=lambda n: [clocks[n][at] for at in shared])
    return [attempts[index] for index in reversed(order)]


def _is_unzipped_twin(attempts: list[Attempt]) -> bool:
    digests = {frozenset(trace.digest for trace in marks.traces) for _, marks in attempts}
    kinds = [match.submission.is_folder for match, _ in attempts]
    return len(digests) == 1 and sorted(kinds) == [False, True]


def _flag_common_sources(rows: list[Row], roster: Roster) -> None:
    holders = [(row, trace) for row in rows for trace in row.marks.traces]
    several = [(row, m.traces) for row in rows for _, m in row.attempts if len(m.traces) > 1]
    holders += [(row, as_one(traces)) for row, traces in several]
    hand_ins = {row: {match.submission for match, _ in row.attempts} for row in rows}
    shared: dict[tuple[Row, bool], dict[Row, set[str]]] = defaultdict(lambda: defaultdict(set))
    for first, second in common_sources([trace for _, trace in holders]):
        (one, ours), (two, theirs) = holders[first], holders[second]
        # A worksheet has groups only if they hand in together.
        is_team = roster.system == "Moodle" and one.student.group == two.student.group != ""
        if not (is_team or hand_ins[one] & hand_ins[two]):
            shared[one, ours.digest == theirs.digest][two].add(ours.path)
            shared[two, ours.digest == theirs.digest][one].add(theirs.path)
    for (row, is_same), others in shared.items():
        paths = set().union(*others.values()) - {""}
        names = listing(sorted(other.student.label for other in others), 5)
        runs = listing(sorted({"/".join(path.split("/")[-3:-1]) or "." for path in paths}), 3)
        where = f" (in {runs})" if paths else ""
        if is_same:
            row.notes.append(f"Shares {count(len(paths), 'event file')} with {names}{where}.")
        else:
            gaps = f"Has the same gaps between writes as {names}{where}"
            row.notes.append(f"{gaps}, so one log is a changed copy of the other.")


def _shortened(text: str) -> str:
    return text if len(text) <= 500 else f"{text[:250]} ... {text[-200:]}"
