"""The file of marks given by hand: a row for each student and each check that is marked so."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.grading.names import key
from tutor.classroom.grading.roster import Roster, Student
from tutor.classroom.grading.sheets import Record, Sheet, as_read
from tutor.classroom.grading.tables import CsvReader, number_in
from tutor.classroom.rubric.reading import Rubric
from tutor.text import printable

COLUMNS = ["student", "id", "check", "points", "out_of", "comment"]


class HandMarks(NamedTuple):
    """Of one student in one exercise, by check."""

    points: dict[str, float]
    comments: dict[str, str]


class HandFile:
    def __init__(self, path: Path, rubric: Rubric, reader: CsvReader) -> None:
        self.sheet, self._say = Sheet(path, "file of marks", COLUMNS, reader), reader.say
        # One cell for both, as Excel would turn a bare 3.10 into 3.1 or a date.
        self._checks = {
            as_read(f"{exercise.name}: {name}"): (exercise.name, name, check.worth or 0.0)
            for exercise in rubric.exercises.values()
            for name, check in exercise.by_hand.items()
        }
        self.marks: dict[tuple[Student, str], HandMarks] = defaultdict(lambda: HandMarks({}, {}))
        self.unused: list[Record] = []
        self._records: dict[tuple[Student, str], Record] = {}

    def read(self, roster: Roster) -> None:
        checks = {title.casefold(): title for title in self._checks}
        for row, record in self.sheet.records:
            assert self.sheet.file
            student, title = _student(record, roster), checks.get(record["check"].casefold())
            if not any(record[c] for c in ("points", "comment", *self.sheet.columns[7:])):
                continue
            if student is None or title is None:
                self.unused.append(record)
                who = f"'{record['student']}'" + f" with the id {record['id']}" * bool(record["id"])
                lacking = f"check '{record['check']}'" if student else who
                where = f"{self.sheet.file.name}, line {row.line}"
                self._say(printable(f"{where} is kept but not used: there is no {lacking} now."))
                continue
            exercise, name, worth = self._checks[title]
            if self._records.setdefault((student, title), record) != record:
                self.sheet.file.fail(row, f"{student.label} is marked twice for {title}. Keep one.")
            self.marks[student, exercise].comments[name] = record["comment"]
            if record["points"]:
                points = number_in(record["points"])
                if points is None or not 0 <= points <= worth:
                    wanted = f"Write a number from 0 to {worth:g}, or leave the cell empty."
                    self.sheet.file.fail(row, f"the points are '{record['points']}'. {wanted}")
                self.marks[student, exercise].points[name] = points

    def write(self, handed_in: list[Student]) -> None:
        wanted = [(student, title) for student in handed_in for title in self._checks]
        records = [
            self._records.get((student, title), {})
            | {"student": student.label, "id": student.id, "check": title}
            | {"out_of": f"{self._checks[title][2]:g}"}
            for student, title in dict.fromkeys([*wanted, *self._records])
        ]
        self.sheet.write(records + self.unused)


def _student(record: Record, roster: Roster) -> Student | None:
    """By id and name together where it can: a later roster may spell either in another way."""
    named = roster.called(record["student"])
    number = key(record["id"])
    numbered = [s for s in roster.students if number and number in {key(s.id), *s.ids}]
    if number and not numbered and any(one.id for one in named):
        return None  # a namesake, perhaps
    fits = [one for one in numbered if one in named] if numbered and named else numbered or named
    return fits[0] if len(fits) == 1 else None
