"""Fill in a copy of Canvas's gradebook export or Moodle's grading worksheet."""

import re
from pathlib import Path

from tutor.classroom.grading.clues import has_other_id
from tutor.classroom.grading.columns import choose_columns, is_header, maximum_column, system_of
from tutor.classroom.grading.names import key, words
from tutor.classroom.grading.roster import Roster, Student, student_in
from tutor.classroom.grading.rows import Row
from tutor.classroom.grading.tables import CsvReader, TableRow, csv_text, number_in
from tutor.classroom.rubric.check import listing
from tutor.text import count, csv_cell

_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # a title, and Canvas's id for it


class Gradebook:
    def __init__(
        self, path: Path, reader: CsvReader, titles: list[str], wanted: str | None
    ) -> None:
        """`titles` are what the rubric is called, and `wanted` names a Canvas assignment."""
        file = self.file = reader.read(path, "gradebook", is_header)
        self.system = system_of(file)
        if not self.system:
            file.fail(
                file.header,
                "this is neither Canvas's gradebook export nor Moodle's grading worksheet with "
                "points. Download one of those. For a list of students, use the option roster.",
            )
        self._columns = choose_columns(file, None)
        self._header = list(file.header.cells)
        found = ((row.line, student_in(row, self._columns, self.system)) for row in file.rows)
        self.students = {line: student for line, student in found if student}
        if not self.students:
            file.fail(file.header, "the gradebook lists no students. Download it again.")
        self._points = next((row for row in file.rows if key(row.get(0)) == "pointspossible"), None)
        if self.system == "Canvas":
            self.column = self._canvas_column(titles, wanted)
            self.maximum = number_in(self._points.get(self.column)) if self._points else 0
        elif most := maximum_column(file):
            self.column, self.maximum = most - 1, number_in(file.rows[0].get(most))
        else:
            file.fail(file.header, "the worksheet has no Maximum grade. Grade by points in Moodle.")
        self.title = self._header[self.column]

    def _canvas_column(self, titles: list[str], wanted: str | None) -> int:
        header = self.file.header.texts
        found = {c: m[1] for c, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(cell))}
        if wanted:
            fits = [c for c, cell in enumerate(header) if key(wanted) == key(cell)]
            fits = [c for c in fits if c > header.index("Section")]
            fits = fits or [c for c in found if key(wanted) == key(found[c])]
        else:
            fits = [c for c in found if any(_is_called(found[c], title) for title in titles)]
            graded = (r for r in self.file.rows if r.line in self.students)
            if not fits and len(found) == 1 and not any(r.get(*found) for r in graded):
                fits = list(found)
        if not found and not fits:  # Canvas then offers to make a new assignment
            self._header.append(wanted or titles[0])
            return len(header)
        if len(fits) != 1:
            why = f"'{wanted}' is not one assignment." if wanted else "which assignment is this?"
            self.file.fail(
                self.file.header,
                f"{why} Its assignments are: {listing((header[c] for c in found), 30)}. "
                "Name one with --assignment (the argument assignment in Python and R).",
            )
        return fits[0]

    def joined_with(self, roster: Roster | None) -> Roster:
        """The class, in which each student knows their number in the course system."""
        if roster is None:
            return Roster(self.students.values(), self.system)
        claims: dict[Student, list[Student]] = {}
        for entry in self.students.values():
            if len(fits := self._on_roster(entry, roster)) == 1:
                claims.setdefault(fits[0], []).append(entry)
        for student, entries in claims.items():
            entries = [entry for entry in entries if entry.ids & student.ids] or entries
            if len(entries) == 1:
                student.numbers |= entries[0].numbers
                student.names |= entries[0].names
                student.ids |= entries[0].ids
                student.group = student.group or entries[0].group
        return Roster(roster.students, self.system)

    def _on_roster(self, entry: Student, roster: Roster) -> list[Student]:
        if numbered := roster.numbered.get(self.system, {}).get(entry.numbers.get(self.system, "")):
            return numbered
        named = {one for k in entry.names for one in roster.by_name.get(k, [])}
        by_id = {one: k for k in sorted(entry.ids, key=len) for one in roster.by_id.get(k, [])}
        # Canvas's own number may be another student's on a roster of the university's numbers.
        own = key(entry.numbers.get(self.system, ""))
        firm = [one for one, k in by_id.items() if k != own or (len(k) > 3 and not named)]
        others = entry.ids - {own}
        unopposed = [one for one in named if not any(has_other_id(one, k) for k in others)]
        return [one for one in by_id if one in named] or firm or unopposed

    def filled(self, rows: list[Row], max_score: float) -> tuple[str, list[str], bool]:
        """The copy's text, what to tell the instructor, and whether each score found its cell."""
        by_number = {row.student.numbers.get(self.system): row for row in rows}
        scale = self.maximum / max_score if self.maximum and max_score else 1
        table, scores, changed = [self._header], {}, []
        left: dict[str, list[str]] = {}
        for line in self.file.rows:
            cells = line.cells + [""] * (len(self._header) - len(line.cells))
            entry = self.students.get(line.line)
            row = by_number.get(entry.numbers.get(self.system, "")) if entry else None
            if line is self._points and not line.get(self.column):
                cells[self.column] = f"{max_score:g}"
            elif entry:
                if reason := self._reason_to_leave(row, line):
                    left.setdefault(reason, []).append(row.student.label if row else entry.name)
                elif row:
                    scores[row] = row.score * scale
                    cells[self.column] = f"{scores[row]:.2f}"
                    old = line.get(self.column)
                    if old and number_in(old) != number_in(cells[self.column]):
                        changed.append(f"{row.student.label} (was {old})")
                for column in self._columns["name"]:  # the importers go by the ids
                    cells[column] = csv_cell(cells[column])
            table.append(cells)
        notes = [f"{self.system}: {count(len(scores), 'score')} in the column '{self.title}'."]
        if scale != 1:
            notes.append(f"  They are scaled from {max_score:g} points to {self.maximum:g}.")
        if changed:
            notes.append(f"  An earlier grade is replaced for: {listing(changed)}.")
        notes += [f"  Left as it was ({why}): {listing(names)}." for why, names in left.items()]
        numbers = {entry.numbers.get(self.system) for entry in self.students.values()} - {None}
        lost = [r for r in rows if r.attempts and r.student.numbers.get(self.system) not in numbers]
        if lost:
            notes.append(f"  Not in the gradebook: {listing(row.student.label for row in lost)}.")
        if self.system == "Moodle" and 0 in scores.values():
            notes.append("  Moodle may skip a grade of 0. Look at those after the upload.")
        # Canvas compares its first header whole, so it must not have a byte-order mark.
        return "\ufeff" * (self.system == "Moodle") + csv_text(table), notes, not lost

    def _reason_to_leave(self, row: Row | None, line: TableRow) -> str:
        if row is None:
            return "not on the roster"
        if line.get(self.column).upper() == "EX":
            return "excused"
        if row.is_in_doubt:
            return "a question in the matching file"
        if not row.attempts:
            return "nothing handed in"
        return "not yet marked by hand" if row.unmarked else ""


def _is_called(assignment: str, title: str) -> bool:
    """`Lesson 3: MNIST` is called `Lesson 3`, and `Lesson 30` is not."""
    return (
        bool(words(title)) and f" {' '.join(words(title))} " in f" {' '.join(words(assignment))} "
    )
