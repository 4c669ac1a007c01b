"""The matching file: who is who, and the instructor's corrections to that.

`found` is what grading found, and `student` is what counts. Where the two differ, the instructor
wrote `student`. That correction belongs to the `content` of its row, wherever that lies later.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tutor.classroom.grading.hand_ins import HandIn, account_in, stem_of
from tutor.classroom.grading.identify import CORRECTED, SEVERAL, Match, identify, same_student
from tutor.classroom.grading.sheets import Sheet, as_read
from tutor.classroom.grading.students import Roster, Student, name_keys
from tutor.classroom.grading.tables import Row, TableReader
from tutor.text import listing

SKIP = "skip"
COLUMNS = ["hand_in", "student", "found", "why"]


class MatchingFile:
    def __init__(self, path: Path, reader: TableReader) -> None:
        self.sheet = Sheet(path, "matching file", [*COLUMNS, "content"], reader)
        self._corrections: dict[Row, str] = {}
        self._rows: dict[HandIn, Row] = {}
        self.opened: set[str] = set()  # the paths of what the instructor called sections
        self.corrected: set[str] = set()  # the contents of all others, or else their paths
        for row in self.sheet.rows:
            where, said, found = (self.sheet.get(row, column) for column in COLUMNS[:3])
            if said and said != found:
                self._corrections[row] = said
                if said.casefold() == SEVERAL:
                    self.opened.add(where)
                else:
                    self.corrected.add(self.sheet.get(row, "content") or where)

    def match(self, hand_ins: list[HandIn], roster: Roster | None) -> tuple[list[Match], Roster]:
        """Each hand-in's students, and the class: the roster, or else those who were found."""
        self._rows = self._find_rows(hand_ins)
        matches = [identify(one, roster) for one in hand_ins]
        known = roster or _class_of(matches)
        for at, one in enumerate(hand_ins):
            if (row := self._rows.get(one)) in self._corrections:
                students = self._students(row, known, may_add=roster is None)
                matches[at] = Match(one, students, CORRECTED)
        if roster is None:
            roster = _class_of(matches)
            _ask_about_namesakes(matches, roster)
        return matches, roster

    def _find_rows(self, hand_ins: list[HandIn]) -> dict[HandIn, Row]:
        """A row is known by its content. One that has none yet is known by its path."""
        index: dict[tuple[str, str], list[Row]] = defaultdict(list)
        by_content = defaultdict(list)
        for row in self.sheet.rows:
            content, path = self.sheet.get(row, "content"), self.sheet.get(row, "hand_in")
            index[content, _place(path)].append(row)
            if path not in self.opened:  # a section goes by its path
                by_content[content].append(row)
        found = {}
        for one in hand_ins:
            place = _place(as_read(one.path))
            if rows := index.pop((one.digest, place), []) + index.pop(("", place), []):
                found[one] = self._one_of(rows)
        in_place = set(found.values())
        taken = set(in_place)
        for one in hand_ins:
            if one not in found and (old := self._earlier(one, by_content[one.digest], in_place)):
                found[one] = self._copy_of(old) if old in taken else old
                taken.add(old)
        return found

    def _earlier(self, one: HandIn, rows: list[Row], in_place: set[Row]) -> Row | None:
        """Of rows with its content: those of its name, or else those whose file is gone."""
        stem = stem_of(one.name, is_folder=False)
        names = {row: self.sheet.get(row, "hand_in").rpartition("/")[2] for row in rows}
        fits = [row for row in rows if stem_of(names[row], is_folder=False) == stem]
        fits = fits or [row for row in rows if row not in in_place]
        return fits[0] if len({self._corrections.get(row) for row in fits}) == 1 else None

    def _copy_of(self, row: Row) -> Row:
        copy = Row(row.line, list(row.cells))
        if row in self._corrections:
            self._corrections[copy] = self._corrections[row]
        return copy

    def _one_of(self, rows: list[Row]) -> Row:
        corrected = [row for row in rows if row in self._corrections]
        if len({self._corrections[row] for row in corrected}) > 1:
            path = self.sheet.get(rows[0], "hand_in")
            self.sheet.table.fail(
                corrected[-1], f"{path} is corrected twice. Keep one of the rows."
            )
        return (corrected or rows)[0]

    def _students(self, row: Row, roster: Roster, may_add: bool) -> list[Student]:
        said, fail = self._corrections[row], self.sheet.table.fail
        if said.casefold() == SKIP:
            return []
        if said.casefold() == SEVERAL:
            fail(row, "there are no hand-ins inside this one. Name its student.")
        students = []
        for text in [said] if roster.called(said) else filter(None, re.split(r" *[+;] *", said)):
            fits = roster.called(text)
            if len(fits) > 1:
                near = listing((one.label for one in fits), 4)
                fail(row, f"'{text}' fits several students. Write one of these: {near}.")
            fits = fits or roster.in_group(text)
            if not (fits or may_add):
                near = listing((one.label for one in roster.near(text)), 4)
                advice = (
                    f"Write a name or an id from the roster, or {SKIP} to leave the hand-in out."
                )
                fail(row, f"'{text}' is not on the roster (close to it: {near}). {advice}")
            students += fits or [Student(text, names=name_keys(text), origin="no id")]
        return list(dict.fromkeys(students))

    def save(self, matches: list[Match], say: Callable[[str], object]) -> dict[str, list[str]]:
        """Gives the table of today's hand-ins. The questions come first."""
        rows = []
        for match in sorted(matches, key=lambda match: not match.question):
            row = self._rows.get(match.hand_in) or self.sheet.new_row()
            names = _labels(match)
            if row in self._corrections:
                self.sheet.set(row, found="")
            elif match.question:  # so that writing the same name confirms it
                self.sheet.set(row, student="", found=names and f"{names}?")
            else:
                self.sheet.set(row, student=names, found=names)
            self.sheet.set(row, hand_in=match.hand_in.path, why=match.question or match.reason)
            self.sheet.set(row, content=match.hand_in.digest)
            rows.append(row)
        table = {column: [self.sheet.get(row, column) for row in rows] for column in COLUMNS}
        used = set(rows)
        answered = {self.sheet.get(row, "hand_in") for row in rows if row in self._corrections}
        for row in (row for row in self.sheet.rows if row not in used):
            path = self.sheet.get(row, "hand_in")
            if row in self._corrections and path not in self.opened:
                why = "that hand-in is gone, or its content has changed"
                self.sheet.set(row, why=f"not used: {why}")
                if path not in answered:
                    say(f"Your correction for {path} is kept but not used: {why}.")
            if row in self._corrections or self.sheet.has_notes(row, []):
                rows.append(row)
        self.sheet.save(rows)
        return table


def _place(path: str) -> str:
    """A course system's entry is the same one in each download."""
    name = path.rpartition("/")[2]
    return name if account_in(name) else path


def _class_of(matches: list[Match]) -> Roster:
    """It also makes one student of those who are the same."""
    first: dict[tuple[str, str, str], Student] = {}
    for match in matches:
        match.students = [first.setdefault(same_student(one), one) for one in match.students]
    return Roster(first.values())


def _ask_about_namesakes(matches: list[Match], found: Roster) -> None:
    """Without a roster, nothing tells whether an emailed zip is from a course system's account."""
    for match in matches:
        if match.students and not (match.hand_in.account or match.reason == CORRECTED):
            (student,) = match.students
            named = (one for name in sorted(student.names) for one in found.with_name(name))
            if other := next((one for one in named if one.origin != student.origin), None):
                doubt = f"Is this the same student as {other.label}? Write the one or the other."
                match.question = f"{match.question} {doubt}".strip()


def _labels(match: Match) -> str:
    return " + ".join(student.label for student in match.students)


def matching_lines(matches: list[Match], roster: Roster) -> list[str]:
    """The questions come last, where they are seen."""
    lines = ["Who is who:"]
    for match in sorted(matches, key=lambda match: bool(match.question)):
        path, reason = match.hand_in.path, f" ({match.reason})" if match.reason else ""
        if match.question:
            lines += [f"? {path} -> {_labels(match) or '?'}{reason}", f"    {match.question}"]
        else:
            lines.append(f"  {path} -> {_labels(match) or 'nobody'}{reason}")
    present = {student for match in matches for student in match.students}
    if absent := [student.label for student in roster.students if student not in present]:
        lines.append(f"No hand-in was found for: {listing(absent, 20)}.")
    return lines
