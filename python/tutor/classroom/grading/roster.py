"""The list of who is in the class, as a person, Excel, Canvas or Moodle saves it."""

import csv
import io
import os
import re
import unicodedata
from dataclasses import dataclass

from tutor.classroom.grading.names import Owner
from tutor.classroom.user_files import read_text
from tutor.errors import TutorError
from tutor.text import printable

# Headers, reduced to their letters. In each list, an earlier one wins.
_NAME = ["student", "fullname", "studentname", "name", "sortablename", "students", "names"]
_FIRST = ["firstname", "givenname", "first"]
_LAST = ["lastname", "surname", "familyname", "last"]
_ID = ["id", "identifier", "studentid", "idnumber", "studentnumber", "userid", "sisuserid"]
_LOGIN = ["username", "login", "loginid", "sisloginid", "netid", "email", "emailaddress"]
_HEADERS = {*_NAME, *_FIRST, *_LAST, *_ID, *_LOGIN}
_NOT_PEOPLE = {"", "pointspossible", "studenttest", "total"}  # the first two are Canvas's


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str
    aliases: frozenset[str]  # whatever a submission of theirs might be called
    ids: frozenset[str]


def read_roster(path: str | os.PathLike[str]) -> list[Student]:
    label = printable(os.fspath(path))
    try:
        header, rows = _table(read_text(path, "roster"), label)
    except csv.Error as error:
        raise TutorError(f"{label} is not a CSV file ({error}). Look for an open quote.") from None
    students = {}
    for row in rows:
        if [_key(cell) for cell in row] != header:  # a header may stand again on each page
            student = _student({key: cell for key, cell in zip(header, row, strict=False) if cell})
            if _key(student.name) not in _NOT_PEOPLE:
                students[student.name, student.id, student.aliases] = student
    if not students:
        raise TutorError(f"{label} lists no students. Put one in each row, below the header.")
    return list(students.values())


def _table(text: str, label: str) -> tuple[list[str], list[list[str]]]:
    lines = [line for line in io.StringIO(text, newline=None) if not re.match(r"#\s|sep=.$", line)]

    def split(part: list[str], delimiter: str) -> list[list[str]]:
        rows = csv.reader(part, delimiter=delimiter, skipinitialspace=True)
        return [[_cell(cell) for cell in row] for row in rows]

    for index, line in enumerate(lines[:30]):  # a title may stand above the header
        headers = {d: [_key(cell) for cell in split([line], d)[0]] for d in ",;\t|"}
        delimiter = max(headers, key=lambda d: len(_HEADERS.intersection(headers[d])))
        if _HEADERS.intersection(header := headers[delimiter]):
            below = lines[index + 1 :]
            if "".join(below).count('"') % 2:
                raise csv.Error("a quote is never closed")
            rows = split(below, delimiter)
            # With one column, Excel and people leave the comma in "Last, First" unquoted.
            return header, [[", ".join(filter(None, r))] for r in rows] if len(
                header
            ) == 1 else rows
    rows = [[cell for cell in row if cell] for row in split(lines, ",")]
    if any(len(row) > 1 for row in rows) or any(re.search(r"\S[;\t|]\S", line) for line in lines):
        raise TutorError(
            f"{label}, line 1: cannot tell which column has the names. "
            "Give that column the header 'student'."
        )
    return ["student"], rows


def _cell(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    return re.sub(r"""^'(?=[=+\-@\d])|^="(.*)"$""", r"\1", text)  # ways to tell Excel it is text


def _student(cells: dict[str, str]) -> Student:
    def pick(headers: list[str]) -> list[str]:
        return [cells[header] for header in headers if header in cells]

    joined = " ".join(pick(_FIRST)[:1] + (pick(_LAST) or pick(_NAME))[:1]) if pick(_FIRST) else ""
    full = pick(_NAME) if pick(_LAST) or not joined else []  # beside a first name, Name is the last
    names = [*full, *filter(None, [joined]), *([] if full or joined else pick(_LAST))]
    ids = [re.sub(r"^Participant (?=\d+$)", "", cell) for cell in pick(_ID)]
    logins = [login for cell in pick(_LOGIN) for login in (cell, cell.partition("@")[0])]
    aliases = {_key(turned) for name in names for turned in _rotations(name)}
    aliases |= set(map(_key, ids + logins))
    name = next(iter(names + logins + ids), "")
    return Student(name, next(iter(ids), ""), frozenset(aliases), frozenset(ids))


def _rotations(name: str) -> list[str]:
    """Canvas puts the family name first, and Moodle last."""
    words = name.replace(",", " ").split()[:10]
    return [" ".join(words[start:] + words[:start]) for start in range(len(words))]


def _key(text: str) -> str:
    """Without case, accents, spaces and punctuation, which systems change as they please."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(filter(str.isalnum, letters)) or text.strip()


def identify(owner: Owner, roster: list[Student]) -> list[Student]:
    """Who on the roster it may be. Unless that is exactly one, nobody should be credited."""
    key = _key(owner.name)
    by_name = [student for student in roster if key in student.aliases]
    by_id = [student for student in roster if owner.id in student.ids]
    if len(by_name) > 1:
        narrowed = [s for s in by_name if s in by_id] or [
            s for s in by_name if s.name == owner.name
        ]
        return narrowed or by_name
    # Moodle's number is no student id, and is on a roster only when it is a grading worksheet.
    return by_name or (by_id if owner.system == "canvas" or key == "participant" else [])
