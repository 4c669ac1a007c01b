"""The file of marks given by hand: a row for each student and each check that is marked so.

A mark belongs to the answer that was read. `answer` has that answer's digest, and `out_of` what the
check was worth. When either changes, `confirm` says so, and the mark waits.
"""

import html
import re
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.grading.combine import Grade
from tutor.classroom.grading.sheets import Sheet, as_read, code_of
from tutor.classroom.grading.students import Roster, Student, key
from tutor.classroom.grading.tables import Row, TableReader, number_in, unquoted
from tutor.classroom.rubric.reading import Rubric
from tutor.text import first_few

COLUMNS = ["student", "id", "check", "points", "out_of", "comment", "confirm", "answer"]
MOST_NOTES = 5
_UNKNOWN = "unknown"  # in place of a digest


class HandCheck(NamedTuple):
    title: str  # one cell for both names, as Excel would turn a bare 3.10 into 3.1 or a date
    exercise: str
    name: str
    worth: float


class HandFile:
    def __init__(self, path: Path, rubric: Rubric, roster: Roster, reader: TableReader) -> None:
        self.sheet = Sheet(path, "file of marks", COLUMNS, reader)
        self.checks = [
            HandCheck(as_read(f"{exercise.name}: {name}"), exercise.name, name, check.worth or 0.0)
            for exercise in rubric.exercises.values()
            for name, check in exercise.by_hand.items()
        ]
        self.rows: dict[tuple[Student, HandCheck], Row] = {}
        self.unused: dict[Row, str] = {}  # each with the reason
        by_title = {check.title.casefold(): check for check in self.checks}
        for row in self.sheet.rows:
            if not self.sheet.has_notes(row, ["points", "comment"]):
                continue
            name = self.sheet.get(row, "student") or "NA"  # which a sheet reads as empty
            number, title = self.sheet.get(row, "id"), self.sheet.get(row, "check")
            student, check = _student(name, number, roster), by_title.get(title.casefold())
            if student is None or check is None:
                who = f"'{name}' with the id {number}" if number else f"'{name}'"
                lacking = f"check '{title}'" if student else who
                self.unused[row] = f"there is no {lacking} now"
            elif self.rows.setdefault((student, check), row) is not row:
                self.sheet.table.fail(
                    row, f"{student.label} is marked twice for {title}. Keep one."
                )

    @property
    def has_unused_marks(self) -> bool:
        return any(self.sheet.get(row, "points") for row in self.unused)

    @property
    def notes(self) -> list[str]:
        told = (
            f"{self.sheet.table.name}: the row for {self.sheet.get(row, 'student')} and "
            f"'{self.sheet.get(row, 'check')}' is kept but not used: {why}."
            for row, why in self.unused.items()
        )
        return first_few(told, MOST_NOTES, "So are {} more rows.")

    def apply(self, grades: list[Grade], earlier_page: Path) -> None:
        """Adds the marks that still hold to the grades, and saves the file."""
        if any(self.sheet.get(row, "version") == "1" for row in self.rows.values()):
            self._from_version_1(grades, earlier_page)
        rows = []
        for grade in (grade for grade in grades if grade.is_matched):
            for check in self.checks:
                row = self.rows.get((grade.student, check))
                if row is None and grade.matches and not grade.is_in_doubt:
                    row = self.sheet.new_row()
                if row is not None:
                    self._apply(row, grade, check)
                    rows.append(row)
        self.sheet.save(list(dict.fromkeys([*rows, *self.unused])))

    def _apply(self, row: Row, grade: Grade, check: HandCheck) -> None:
        sheet, student = self.sheet, grade.student
        sheet.set(row, student=student.label, id=student.id, check=check.title)
        answer, text = _digest(grade, check.exercise), sheet.get(row, "points")
        if not grade.matches:
            if sheet.get(row, "answer") not in ("", _UNKNOWN, answer):
                self.unused[row] = f"there is no hand-in of {student.label} now"
                return
            sheet.set(row, answer=sheet.get(row, "answer") or answer)  # a new row is for no work
        sheet.set(row, confirm=self._reason_to_wait(row, answer, check) if text else "")
        sheet.set(row, answer=answer, out_of=f"{check.worth:g}")
        if sheet.get(row, "confirm"):
            grade.unconfirmed.append(check.exercise)
            return
        points = number_in(text)
        if text and (points is None or not 0 <= points <= check.worth):
            wanted = f"Write a number from 0 to {check.worth:g}, or leave the cell empty."
            sheet.table.fail(row, f"the points are '{text}'. {wanted}")
        comment = unquoted(sheet.typed(row, "comment")).strip()
        result = grade.results[check.exercise]
        grade.results[check.exercise] = result.with_hand_mark(check.name, points, comment)

    def _reason_to_wait(self, row: Row, answer: str, check: HandCheck) -> str:
        points, out_of, read, waiting = (
            self.sheet.get(row, column) for column in ("points", "out_of", "answer", "confirm")
        )
        if read != answer:
            is_known = read not in ("", _UNKNOWN)
            why = "The answer has changed" if is_known else "Cannot tell which answer this was for"
        elif out_of and number_in(out_of) != float(f"{check.worth:g}"):
            why = f"The check was worth {out_of}"
        else:
            given = re.search(r"\((\S+)\)\.$", waiting)
            return "" if given and number_in(given[1]) != number_in(points) else waiting
        if (number_in(points) or 0) > check.worth:
            return f"{why}. Change the points ({points})."
        return f"{why}. Change the points, or empty this cell to keep them ({points})."

    def _from_version_1(self, grades: list[Grade], earlier_page: Path) -> None:
        """That has no digests. But the class page beside it shows the answers that were read."""
        page = earlier_page.read_text("utf-8", "replace") if earlier_page.is_file() else ""
        blocks = re.findall(r"(?s)<summary>(.*?)</summary>(.*?)</details>", page)
        shown = {html.unescape(label): block for label, block in blocks}
        by_student = {grade.student: grade for grade in grades}
        for (student, check), row in self.rows.items():
            grade, label = by_student[student], self.sheet.get(row, "student")
            cells = re.findall(r"(?s)<h3>(.*?)</h3>\s*<pre>(.*?)</pre>", shown.get(label, ""))
            heading = f"{check.exercise} {grade.results[check.exercise].title}"
            before = {html.unescape(text) for top, text in cells if html.unescape(top) == heading}
            if not self.sheet.get(row, "answer"):
                self.sheet.set(row, answer=code_of(sorted(before)) if before else _UNKNOWN)


def _digest(grade: Grade, exercise: str) -> str:
    """Of the answer on the class page. Without one, the instructor read the files themselves."""
    read = [answer.text for answer in grade.answers.get(exercise, [])]
    read = read or [match.hand_in.digest for match in grade.matches]
    return code_of(sorted(set(read)))


def _student(name: str, number: str, roster: Roster) -> Student | None:
    """By id and name together where it can: a later roster may spell either in another way."""
    named = roster.called(name)
    numbered = [one for one in roster.called(number) if key(number) in {key(one.id), *one.ids}]
    if number and not numbered and any(one.id for one in named):
        return None  # a namesake, perhaps
    fits = [one for one in numbered if one in named] if numbered and named else numbered or named
    return fits[0] if len(fits) == 1 else None
