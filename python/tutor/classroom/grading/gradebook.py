"""Fill in a copy of Canvas's gradebook export or Moodle's grading worksheet, with settled marks."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.grading.combine import Grade
from tutor.classroom.grading.roster import (
    find_columns,
    is_header,
    maximum_column,
    student_in,
    system_of,
)
from tutor.classroom.grading.students import Roster, Student, key, words
from tutor.classroom.grading.tables import TableReader, csv_text, number_in
from tutor.text import count, csv_cell, listing

_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # a title, and Canvas's id for it
_NO_GRADES = {"EX": "excused", "N/A": "Canvas does not show them the assignment"}


class Filled(NamedTuple):
    text: str
    notes: list[str]  # for the instructor
    is_whole: bool  # each score has a cell


class Gradebook:
    def __init__(
        self, path: Path, reader: TableReader, titles: list[str], wanted: str | None
    ) -> None:
        """`titles` are what the rubric is called, and `wanted` names a Canvas assignment."""
        table = self.table = reader.read(path, "gradebook", is_header)
        self.system = system_of(table)
        if not self.system:
            table.fail(
                table.header,
                "this is neither Canvas's gradebook export nor Moodle's grading worksheet with "
                "points. Download one of those. For a list of students, use the option roster.",
            )
        self._columns = find_columns(table, self.system, {})
        self._header = list(table.header.cells)
        found = ((row, student_in(row, self._columns, self.system)) for row in table.rows)
        self.students = {row: student for row, student in found if student}
        if not self.students:
            table.fail(table.header, "the gradebook lists no students. Download it again.")
        self._points = next(
            (row for row in table.rows if key(row.get(0)) == "pointspossible"), None
        )
        if self.system == "Canvas":
            self.column = self._canvas_column(titles, wanted)
            stated = self._points.get(self.column) if self._points else ""
            self.maximum = number_in(stated)
            if self._points and stated and self.maximum is None:
                table.fail(self._points, f"the points are '{stated}'. Download the export again.")
        elif most := maximum_column(table):
            self.column, self.maximum = most - 1, number_in(table.rows[0].get(most))
        else:
            table.fail(
                table.header, "the worksheet has no Maximum grade. Grade by points in Moodle."
            )

    @property
    def has_groups(self) -> bool:
        """A worksheet has that column only if the students hand in as groups."""
        return self.system == "Moodle" and bool(self._columns["group"])

    def _canvas_column(self, titles: list[str], wanted: str | None) -> int:
        """A column that holds grades is taken only by its whole title."""
        header = self.table.header.texts
        found = {at: m[1] for at, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(cell))}
        names = {key(name) for name in ([wanted] if wanted else titles)} - {""}
        after = range(header.index("Section") + 1, len(header))
        fits = [at for at in after if key(header[at]) in names]
        fits = fits or [at for at in found if key(found[at]) in names]
        if not (found or fits):  # Canvas then offers to make a new assignment
            self._header.append(wanted or titles[0])
            return len(header)
        why = f"'{wanted}' is not one assignment." if wanted else "which assignment is this?"
        if not (fits or wanted):
            fits = [at for at in found if any(_is_in(title, found[at]) for title in titles)]
            fits = fits or list(found)
            if len(fits) == 1 and self._has_grades(fits[0]):
                why, fits = f"{why} '{header[fits[0]]}' may be it, but has grades already.", []
        if len(fits) != 1:
            self.table.fail(
                self.table.header,
                f"{why} Its assignments are: {listing((header[at] for at in found), 30)}. "
                "Name one with --assignment (the argument assignment in Python and R).",
            )
        return fits[0]

    def _has_grades(self, column: int) -> bool:
        return any(row.get(column).upper() not in ("", *_NO_GRADES) for row in self.students)

    def joined_with(self, roster: Roster | None, say: Callable[[str], object]) -> Roster:
        """The class, in which each student knows their account in the course system."""
        if roster is None:
            return Roster(self.students.values())
        claims = defaultdict(list)
        for entry in self.students.values():
            fits = self._on_roster(entry, roster)
            if len(fits) == 1 and _names_agree(entry, fits[0], roster):
                claims[fits[0]].append(entry)
            elif len(fits) == 1:
                say(
                    f"The gradebook's {entry.name} has the id of the roster's {fits[0].label}. "
                    "That row is not filled until the roster has the same name, or another id."
                )
        for student, entries in claims.items():
            entries = [entry for entry in entries if entry.ids & student.ids] or entries
            if len(entries) == 1:
                (entry,) = entries
                student.accounts |= entry.accounts
                student.names |= entry.names
                student.ids |= entry.ids
                student.team, student.is_late = entry.team, entry.is_late
                student.group = entry.team or student.group
        return Roster(roster.students)

    def _on_roster(self, entry: Student, roster: Roster) -> list[Student]:
        number = entry.accounts.get(self.system, "")
        named = {one for name in entry.names for one in roster.with_name(name)}
        # The system's own number may be another student's on a roster of the university's numbers.
        ids = entry.ids - {key(number)}
        by_id = {one for text in ids for one in roster.with_id(text)}
        by_number = {one for one in roster.with_id(number) if one in named or not one.names}
        unopposed = {one for one in named if not any(map(one.has_another_id, ids))}
        found = (by_id & named) or by_id or by_number or unopposed
        return roster.with_account(self.system, number) or list(found)

    def filled(self, grades: list[Grade], max_score: float) -> Filled:
        by_account = {grade.student.accounts.get(self.system): grade for grade in grades}
        scale = self.maximum / max_score if self.maximum and max_score else 1
        copy, written, changed, left = [self._header], [], [], defaultdict(list)
        for row in self.table.rows:
            cells = row.cells + [""] * (len(self._header) - len(row.cells))
            copy.append(cells)
            old, entry = row.get(self.column), self.students.get(row)
            if row is self._points and not old:
                cells[self.column] = f"{max_score:g}"
            if entry is None:
                continue
            for column in self._columns["name"]:  # the importers go by the ids
                cells[column] = csv_cell(cells[column])
            grade = by_account.get(entry.accounts.get(self.system, ""))
            if grade is None:
                left["not on the roster, or not told apart there"].append(entry.name)
            elif reason := _NO_GRADES.get(old.upper()) or _why_unsettled(grade):
                left[reason].append(grade.student.label)
            else:
                written.append(grade.score)
                cells[self.column] = f"{grade.score * scale:.2f}"
                if old and number_in(old) != number_in(cells[self.column]):
                    changed.append(f"{grade.student.label} (was {old})")

        title = self._header[self.column]
        notes = [f"{self.system}: {count(len(written), 'score')} in the column '{title}'."]
        if scale != 1:
            notes.append(f"  They are scaled from {max_score:g} points to {self.maximum:g}.")
        if changed:
            notes.append(f"  An earlier grade is replaced for: {listing(changed)}.")
        notes += [f"  Left as it was ({why}): {listing(names)}." for why, names in left.items()]
        accounts = {entry.accounts.get(self.system, "") for entry in self.students.values()}
        lost = [
            g for g in grades if g.matches and g.student.accounts.get(self.system) not in accounts
        ]
        if lost:
            notes.append(f"  Not in the gradebook: {listing(g.student.label for g in lost)}.")
        if self.system == "Canvas":  # it compares its first header whole, so no byte-order mark
            return Filled(csv_text(copy), notes, not lost)
        if 0 in written:
            notes.append("  Moodle may skip a grade of 0. Look at those after the upload.")
        return Filled("\ufeff" + csv_text(copy), notes, not lost)


def _names_agree(entry: Student, student: Student, roster: Roster) -> bool:
    """One of the two may lack a middle name, if the name is nobody else's."""
    if not (entry.names and student.names) or entry.names & student.names:
        return True
    ours, theirs = set(words(entry.name)), set(words(student.name))
    return (ours <= theirs or theirs <= ours) and not any(map(roster.with_name, entry.names))


def _why_unsettled(grade: Grade) -> str:
    if grade.is_in_doubt:
        return "a question in the matching file"
    if not grade.matches:
        return "nothing handed in"
    if grade.unread:
        return "a file could not be read"
    if grade.unconfirmed:
        return "a mark by hand waits to be confirmed"
    if grade.unmarked:
        return "not yet marked by hand"
    is_by_hand = any(line.by_hand for result in grade.results.values() for line in result.lines)
    return "" if grade.has_logs or is_by_hand else "no logs were found"


def _is_in(title: str, assignment: str) -> bool:
    """`Lesson 3` is in `Lesson 3: MNIST`, and not in `Lesson 30`."""
    return (
        bool(words(title)) and f" {' '.join(words(title))} " in f" {' '.join(words(assignment))} "
    )
