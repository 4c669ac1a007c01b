"""Make one grade for each student, from all their attempts."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from tutor.classroom.grading.copies import copy_flags
from tutor.classroom.grading.hand_ins import HandIn
from tutor.classroom.grading.identify import CORRECTED, Match
from tutor.classroom.grading.mark import Answer, LogMarks, Marker, Marks
from tutor.classroom.grading.students import Roster, Student
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.judging import unstarted
from tutor.classroom.rubric.result import ExerciseResult
from tutor.text import first_few, printable

MOST_PROBLEMS = 5  # of each kind
MOST_LETTERS = 500  # of one problem
SAME_TIME = 60  # seconds; files that were copied together differ by less
# What a student is told. It holds no path, as a path can hold another student's name.
SEND_AGAIN = "Make a new zip with hand_in(), and send it again."


class Attempt(NamedTuple):
    hand_in: HandIn
    marks: Marks

    @property
    def name(self) -> str:
        return "/".join([*self.hand_in.parts[:-1], self.marks.path or self.hand_in.name])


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
    def troubles(self) -> list[str]:
        kinds = (dict.fromkeys(self.unread), dict.fromkeys(self.notes))
        texts = [text for kind in kinds for text in first_few(kind, MOST_PROBLEMS, "And {} more.")]
        return [printable(_shortened(text)) for text in texts]

    @property
    def problem(self) -> str:
        texts = self.troubles
        if self.unconfirmed:
            texts.append(f"A mark by hand waits to be confirmed: {listing(self.unconfirmed)}.")
        if new := [name for name in self.unmarked if name not in self.unconfirmed]:
            texts.append(f"Not yet marked by hand: {listing(new)}.")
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
        if not roster.is_given:
            _note_namesakes(grade, roster)
    _flag_copies(list(grades.values()))
    return sorted(grades.values(), key=lambda g: (g.student.label.casefold(), g.student.label))


def combine(grade: Grade, attempts: list[Attempt], marker: Marker) -> None:
    """Each exercise counts from the better attempt, or else the latest attempt counts whole."""
    grade.attempts = attempts
    with_logs = _distinct(_latest_first([one for one in attempts if one.marks.logs]))
    for attempt in with_logs:
        logs = attempt.marks.logs
        if marker.is_latest and logs.keys() & grade.counted.keys():
            continue
        for folder, log in logs.items():
            so_far = grade.counted.get(folder)
            if so_far is None or log.merit > so_far.marks.logs[folder].merit:
                grade.counted[folder] = attempt
    for attempt in attempts:
        if not any(_replaces(good, attempt, marker) for good in with_logs):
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
        if answers := _answers(name, counted, attempts):
            grade.answers[name] = answers
    _note_logs(grade, marker)
    _note_attempts(grade, with_logs, marker)


def _answers(exercise: str, counted: Attempt | None, attempts: list[Attempt]) -> list[Answer]:
    """Those of the attempt that counts, or else the latest, and of any notebook that came alone."""
    answering = [one for one in attempts if exercise in one.marks.answers]
    alone = [one for one in answering if not (one.marks.logs or one.marks.is_packed)]
    chosen = [one for one in answering if one is counted]
    chosen = chosen or _latest_first([one for one in answering if one not in alone])[:1]
    found: dict[str, Answer] = {}
    for attempt in chosen + alone:
        for notebook, text in attempt.marks.answers[exercise]:
            found.setdefault(text, Answer("/".join([*attempt.hand_in.parts[:-1], notebook]), text))
    return list(found.values())


def _latest_first(attempts: list[Attempt]) -> list[Attempt]:
    """By the best clock that they all have: the course system's, hand_in()'s, or the logs'."""

    def clocks(attempt: Attempt) -> list[float]:
        account, marks = attempt.hand_in.account, attempt.marks
        written = max((log.written for log in marks.logs.values()), default=0)
        return [account.number if account else 0, marks.packed, written, attempt.hand_in.saved]

    shared = [all(times) for times in zip(*map(clocks, attempts), strict=True)]
    return sorted(attempts, key=lambda one: list(compress(clocks(one), shared)), reverse=True)


def _distinct(attempts: list[Attempt]) -> list[Attempt]:
    """The same work counts once, also if it came by email too, or lies there unzipped."""
    found: dict[str, Attempt] = {}
    for attempt in attempts:
        marks = attempt.marks
        files = sorted(trace.digest for trace in marks.traces)
        merits = sorted((folder, log.merit) for folder, log in marks.logs.items())
        texts = sorted(answer.text for own in marks.answers.values() for answer in own)
        found.setdefault(repr([files, merits, texts]), attempt)
    return list(found.values())


def _replaces(good: Attempt, broken: Attempt, marker: Marker) -> bool:
    """A whole attempt ends the complaint about a broken one, unless that is known to be later."""
    is_whole = good.marks.is_packed or good.marks.logs.keys() == set(marker.folders.values())
    if good.marks.unread or not is_whole:
        return False
    ours, theirs = good.hand_in.account, broken.hand_in.account
    if theirs:  # the time of a download says nothing about an upload
        return not (ours and ours.system == theirs.system and ours.number < theirs.number)
    return broken.hand_in.saved < good.hand_in.saved + SAME_TIME


def _note_logs(grade: Grade, marker: Marker) -> None:
    if grade.unread:
        grade.advice.append(f"A file of yours is broken, or could not be read. {SEND_AGAIN}")
    for log in grade.logs:
        grade.notes += log.damage + log.flags
    if any(log.damage for log in grade.logs):
        grade.advice.append(f"A log of yours is damaged. Run that exercise again. {SEND_AGAIN}")
    if grade.attempts and marker.folders and not (grade.counted or grade.unread):
        grade.advice.append(f"Your hand-in has no logs of these exercises. {SEND_AGAIN}")
        if runs := [run for attempt in grade.attempts for run in attempt.marks.runs]:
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
        grade.notes.append(f"{len(attempts)} attempts were handed in: {scores}. {rule}: {used}.")
        grade.remark = f"You handed in {len(attempts)} attempts. {rule}."


def _note_doubts(grade: Grade, has_question: bool) -> None:
    """Two accounts are two people, even where the roster has only one of that name."""
    by_name = [
        m.hand_in.account
        for m in grade.matches
        if m.reason in ("its Canvas name", "its Moodle name")
    ]
    accounts = {(one.system, one.id) for one in by_name if one and one.id}
    if len(accounts) > len(dict(accounts)):
        grade.is_in_doubt = True
        grade.notes.append("Two accounts have this name. Say in the matching file whose each is.")
    elif grade.is_in_doubt:
        grade.notes.append("An open question in the matching file may change this score.")
    elif has_question and not grade.matches:
        grade.is_in_doubt = True
        grade.notes.append("Nothing was handed in, unless a hand-in in question is theirs.")
    elif not grade.matches:
        grade.notes.append("Nothing was handed in.")


def _note_namesakes(grade: Grade, roster: Roster) -> None:
    """Without a roster, nothing tells whether an emailed zip is from a course system's account."""
    student = grade.student
    named = (one for name in sorted(student.names) for one in roster.with_name(name))
    others = [one for one in named if one.origin != student.origin]
    if others and any(not (m.hand_in.account or m.reason == CORRECTED) for m in grade.matches):
        fix = "If so, write that name for it in the matching file."
        grade.notes.append(f"Is this the same student as {others[0].label}? {fix}")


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
    traces = {grade.student: [one.marks.traces for one in grade.attempts] for grade in grades}
    by_student = {grade.student: grade for grade in grades}
    for student, flag in copy_flags(traces, partners):
        by_student[student].notes.append(flag)


def _shortened(text: str) -> str:
    half = MOST_LETTERS // 2
    return text if len(text) <= MOST_LETTERS else f"{text[:half]} ... {text[-half:]}"
