"""Make one grade for each student, from all their attempts."""

import os
from collections import defaultdict
from dataclasses import dataclass, field

from tutor.classroom.grading.attempts import Attempt, answers_of, distinct, latest_first, replaces
from tutor.classroom.grading.copies import copy_flags
from tutor.classroom.grading.identify import CORRECTED, Match
from tutor.classroom.grading.mark import Answer, LogMarks, Marker, Marks
from tutor.classroom.grading.students import Roster, Student
from tutor.classroom.rubric.judging import unstarted
from tutor.classroom.rubric.result import ExerciseResult
from tutor.text import first_few, listing, printable

MOST_PROBLEMS = 5  # of each kind
MOST_LETTERS = 500  # of one problem
# What a student is told. It holds no path, as a path can hold another student's name.
SEND_AGAIN = "Make a new zip with hand_in(), and send it again."


@dataclass(eq=False)
class Grade:
    student: Student
    matches: list[Match]  # none for someone who handed in nothing
    is_matched: bool = True  # False for a hand-in that is nobody's yet
    is_in_doubt: bool = False  # an open question may change the score
    attempts: list[Attempt] = field(default_factory=list)
    counted: dict[str, Attempt] = field(default_factory=dict)  # by the exercises' folder
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    answers: dict[str, list[Answer]] = field(default_factory=dict)  # by exercise
    unread: list[str] = field(default_factory=list)  # why work may be missing from the score
    unconfirmed: list[str] = field(default_factory=list)  # exercises whose marks by hand wait
    notes: list[str] = field(default_factory=list)  # for the instructor
    advice: list[str] = field(default_factory=list)  # for the student
    remark: str = ""  # tells the student which of several attempts counted
    files: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The roster's, or else the course system's. A group's is not theirs."""
        own = [match.hand_in.account for match in self.matches if match.students == [self.student]]
        numbers = (one.id for one in own if one and one.system in ("Canvas", "Moodle"))
        return self.student.id or next(filter(None, numbers), "")

    @property
    def logs(self) -> list[LogMarks]:
        return [attempt.marks.logs[folder] for folder, attempt in self.counted.items()]

    @property
    def has_logs(self) -> bool:
        return any(result.is_judged and not result.problem for result in self.results.values())

    @property
    def score(self) -> float:
        return round(sum(result.score for result in self.results.values()), 6)

    @property
    def is_late(self) -> bool:
        """Whether the course system says so, of an attempt that counts."""
        accounts = [attempt.hand_in.account for attempt in self.counted.values() or self.attempts]
        return self.student.is_late or any(account.late for account in accounts if account)

    @property
    def unmarked(self) -> list[str]:
        is_due = self.matches and self.is_matched
        return [name for name, result in self.results.items() if result.unmarked and is_due]

    @property
    def never_marked(self) -> list[str]:
        return [name for name in self.unmarked if name not in self.unconfirmed]

    @property
    def troubles(self) -> list[str]:
        kinds = (dict.fromkeys(self.unread), dict.fromkeys(self.notes))
        texts = [text for kind in kinds for text in first_few(kind, MOST_PROBLEMS, "And {} more.")]
        return [printable(_shortened(text)) for text in texts]

    @property
    def problem(self) -> str:
        texts = self.troubles
        if self.unconfirmed:
            texts.append(f"A mark by hand waits to be confirmed: {listing(self.unconfirmed)}.")
        if self.never_marked:
            texts.append(f"Not yet marked by hand: {listing(self.never_marked)}.")
        return " ".join(texts)


def combine_class(marker: Marker, roster: Roster, marked: dict[Match, list[Marks]]) -> list[Grade]:
    grades = {student: Grade(student, []) for student in roster.students}
    labels = {student.label.casefold() for student in roster.students}
    for match in marked:
        for student in match.students:
            grades[student].matches.append(match)
        for student in match.suggestion:
            grades[student].is_in_doubt = True
        if not match.students:
            stranger = _stranger(match, labels)
            grades[stranger] = Grade(stranger, [match], is_matched=False)
    has_question = any(match.suggestion or not match.students for match in marked)
    wrappers = len(os.path.commonprefix([match.hand_in.parts[:-1] for match in marked]))
    for grade in grades.values():
        grade.files = ["/".join(match.hand_in.parts[wrappers:]) for match in grade.matches]
        grade.notes += [match.question for match in grade.matches if match.question]
        attempts = [Attempt(m.hand_in, marks) for m in grade.matches for marks in marked[m]]
        combine(grade, attempts, marker)
        _note_doubts(grade, has_question)
    _flag_copies(list(grades.values()))
    return sorted(grades.values(), key=lambda g: (g.student.label.casefold(), g.student.label))


def combine(grade: Grade, attempts: list[Attempt], marker: Marker) -> None:
    """Each exercise counts from the better attempt, or else the latest attempt counts whole."""
    grade.attempts = attempts
    with_logs = distinct(latest_first([one for one in attempts if one.marks.logs]))
    for attempt in with_logs:
        logs = attempt.marks.logs
        if marker.is_latest and logs.keys() & grade.counted.keys():
            continue
        for folder, log in logs.items():
            so_far = grade.counted.get(folder)
            if so_far is None or log.merit > so_far.marks.logs[folder].merit:
                grade.counted[folder] = attempt
    for attempt in attempts:
        if not any(replaces(good, attempt, marker) for good in with_logs):
            grade.unread += attempt.marks.unread
        grade.notes += attempt.marks.left_out
    for name, exercise in marker.rubric.exercises.items():
        folder = marker.folders.get(name, "")
        if counted := grade.counted.get(folder):
            grade.results[name] = counted.marks.logs[folder].results[name]
        elif grade.unread or not with_logs:
            grade.results[name] = unstarted(exercise, "No log was graded.")
        else:
            grade.results[name] = unstarted(exercise, f"There is no folder {folder}.")
        if answers := answers_of(name, counted, attempts):
            grade.answers[name] = answers
    _note_logs(grade, marker)
    _note_attempts(grade, with_logs, marker)


def _note_logs(grade: Grade, marker: Marker) -> None:
    if grade.unread:
        grade.advice.append(f"A file of yours is broken, or could not be read. {SEND_AGAIN}")
    for log in grade.logs:
        grade.notes += log.damage + log.flags
    if any(log.damage for log in grade.logs):
        grade.advice.append(f"A log of yours is damaged. Run that exercise again. {SEND_AGAIN}")
    if grade.attempts and marker.folders and not (grade.has_logs or grade.unread):
        grade.advice.append(f"Your hand-in has no logs of these exercises. {SEND_AGAIN}")
        runs = [run for attempt in grade.attempts for run in attempt.marks.runs]
        if runs and grade.counted:
            grade.notes.append("Its logs of these exercises hold nothing that can be read.")
        elif runs:
            wanted = listing(dict.fromkeys(marker.folders.values()))
            grade.notes.append(
                f"It has no logs in folders named {wanted}, only in {listing(runs, 3)}."
            )
        else:
            grade.notes.append("It has no logs (no event files).")


def _note_attempts(grade: Grade, attempts: list[Attempt], marker: Marker) -> None:
    folders = [folder for attempt in attempts for folder in attempt.marks.logs]
    if len(folders) > len(set(folders)):
        rule = "The latest counted" if marker.is_latest else "The better counted, in each exercise"
        scores = ", ".join(
            f"{one.name} ({sum(log.merit[0] for log in one.marks.logs.values()):g})"
            for one in reversed(attempts)
        )
        used = listing(dict.fromkeys(one.name for one in grade.counted.values()))
        if len({one.name for one in grade.counted.values()}) > 1:
            used = listing(f"{one.name} in {folder}" for folder, one in grade.counted.items())
        grade.notes.append(f"{len(attempts)} attempts were handed in: {scores}. {rule}: {used}.")
        grade.remark = f"You handed in {len(attempts)} attempts. {rule}."


def _note_doubts(grade: Grade, has_question: bool) -> None:
    """Two accounts are two people, even where the roster has only one of that name."""
    own = [m for m in grade.matches if len(m.students) == 1 and m.reason != CORRECTED]
    accounts = {(one.system, one.id) for match in own if (one := match.hand_in.account) and one.id}
    if len(accounts) > len(dict(accounts)):
        grade.is_in_doubt = True
        grade.notes.append("Two accounts fit this student. Say in the matching file whose each is.")
    elif grade.is_in_doubt:
        grade.notes.append("An open question in the matching file may change this score.")
    elif has_question and not grade.matches:
        grade.is_in_doubt = True
        grade.notes.append("Nothing was handed in, unless a hand-in in question is theirs.")
    elif not grade.matches:
        grade.notes.append("Nothing was handed in.")


def _stranger(match: Match, taken: set[str]) -> Student:
    """A row for a hand-in that is nobody's yet. It takes no student's name, and no student's id."""
    one = match.hand_in
    choices = [one.name, one.path, f"{one.path} (not matched)", f"{one.path} ({len(taken)})"]
    if not match.suggestion:
        choices.insert(0, one.account.name if one.account else one.label)
    label = next(text for text in map(printable, choices) if text and text.casefold() not in taken)
    taken.add(label.casefold())
    return Student(label, label=label)


def _flag_copies(grades: list[Grade]) -> None:
    teams = defaultdict(set)
    for grade in grades:
        teams[grade.student.team].add(grade.student)
    partners = {}
    for grade in grades:
        student = grade.student
        together = {one for match in grade.matches for one in match.students}
        partners[student] = {student} | together | (teams[student.team] if student.team else set())
    for grade in grades:
        if not grade.is_matched:  # it may be the same student's second copy
            for student in grade.matches[0].suggestion:
                partners[student].add(grade.student)
                partners[grade.student].add(student)
    traces = {grade.student: [one.marks.traces for one in grade.attempts] for grade in grades}
    by_student = {grade.student: grade for grade in grades}
    for student, flag in copy_flags(traces, partners):
        by_student[student].notes.append(flag)


def _shortened(text: str) -> str:
    half = MOST_LETTERS // 2
    return text if len(text) <= MOST_LETTERS else f"{text[:half]} ... {text[-half:]}"
