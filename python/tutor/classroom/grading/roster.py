"""Who is in the class, and the names and ids by which each of them may be known."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

from tutor.arguments import PathLike
from tutor.classroom.grading.columns import (
    Chosen,
    Columns,
    choose_columns,
    columns_taken,
    is_header,
    system_of,
)
from tutor.classroom.grading.names import key, name_keys, words
from tutor.classroom.grading.tables import CsvReader, TableRow
from tutor.errors import TutorError
from tutor.text import count, printable

_NOT_PEOPLE = {"pointspossible", "studenttest", "total"}  # the first two are Canvas's
_FAMILY_FIRST = re.compile("[가-힣\u3040-\u30ff一-鿿]+")


@dataclass(eq=False)
class Student:
    name: str
    id: str = ""
    names: set[str] = field(default_factory=set)  # as keys
    ids: set[str] = field(default_factory=set)  # as keys, with the logins
    numbers: dict[str, str] = field(default_factory=dict)  # by course system
    group: str = ""
    place: str = ""  # tells apart namesakes who have no id
    label: str = ""  # what the grades call them, which nobody else is called


class Roster:
    def __init__(self, students: Iterable[Student], system: str = "") -> None:
        self.students, self.system = list(students), system
        self.by_name: dict[str, list[Student]] = defaultdict(list)
        self.by_id: dict[str, list[Student]] = defaultdict(list)
        self.by_word: dict[str, list[Student]] = defaultdict(list)
        self.by_group: dict[str, list[Student]] = defaultdict(list)
        self.numbered: dict[str, dict[str, list[Student]]] = {}  # by course system
        names = Counter(one.name.casefold() for one in self.students)
        ids = Counter((one.name.casefold(), one.id) for one in self.students)
        for one in self.students:
            name = one.name.casefold()
            which = one.id if one.id and ids[name, one.id] == 1 else one.place
            one.label = printable(f"{one.name} ({which})" if names[name] > 1 else one.name)
            for source, number in one.numbers.items():
                self.numbered.setdefault(source, {})[number] = [one]
            groups = {key(start + one.group) for start in ("", "group ", "team ") if one.group}
            for index, keys in [
                (self.by_name, one.names),
                (self.by_id, one.ids),
                (self.by_word, set(words(one.name))),
                (self.by_group, groups),
            ]:
                for text in keys - {""}:
                    index[text].append(one)

    def called(self, text: str) -> list[Student]:
        """Whom the instructor may mean by a name or an id."""
        return (
            [one for one in self.students if one.label == text]
            or [one for one in self.students if one.id and key(one.id) == key(text)]
            or self.by_id.get(key(text))
            or self.by_name.get(key(text), [])
        )

    def near(self, text: str) -> list[Student]:
        """Whom to ask about. Never a match."""
        close = get_close_matches(key(text), [*self.by_name, *self.by_id], cutoff=0.8)
        found = [one for k in close for one in self.by_name.get(k) or self.by_id[k]]
        shared = [self.by_word.get(word, []) for word in words(text)]
        return list(dict.fromkeys([*(one[0] for one in shared if len(one) == 1), *found]))[:3]


def read_roster(path: PathLike, reader: CsvReader, chosen: Chosen | None = None) -> Roster:
    file = reader.read(path, "roster", lambda cell: is_header(cell, chosen))
    system = system_of(file)
    file.has_header |= bool(system)
    rows = file.rows if file.has_header else [file.header, *file.rows]
    has_columns = file.has_header or chosen or any(sum(map(bool, r.texts)) > 1 for r in rows)
    if len(file.header.cells) == 1 or not has_columns:
        # With one column, Excel and people leave the comma in "Last, First" unquoted.
        rows = [TableRow(row.line, [", ".join(filter(None, row.texts))]) for row in rows]
    if has_columns:
        columns = choose_columns(file, chosen)
    else:
        columns = {"name": [0], "middle": [], "id": [], "login": [], "group": []}
    listed: dict[object, Student] = {}
    for row in rows:
        if one := student_in(row, columns, system):  # the same student may stand in two sections
            listed.setdefault((key(one.id) or frozenset(one.ids) or row.line, key(one.name)), one)
    students = list(listed.values())
    if not students:
        raise TutorError(f"{file.name} lists no students. Put one in each row, below the header.")
    taken = columns_taken(file, columns)
    reader.say(printable(f"{file.name}: {count(len(students), 'student')}; {taken}."))
    return Roster(students, system)


def student_in(row: TableRow, columns: Columns, system: str) -> Student | None:
    parts, middle, ids, logins, groups = (
        [text for column in columns[role] if (text := row.get(column)) not in ("", "NA", "-")]
        for role in ("name", "middle", "id", "login", "group")
    )
    is_joined = len(parts) == 2 and _FAMILY_FIRST.fullmatch("".join(parts))
    if is_joined and len(parts[1]) < len(parts[0]):  # the family name is the shorter one
        parts.reverse()
    numbers = {}
    if system and ids:
        ids[0] = numbers[system] = re.sub(r"^\D+", "", ids[0])
    name = ("" if is_joined else " ").join(parts) or next(iter(logins + ids), "")
    if system == "Moodle" and not parts:
        name = row.get(0)
    if not name or key(name) in _NOT_PEOPLE or (system == "Canvas" and key(name) == "teststudent"):
        return None
    spellings = [" ".join(parts), " ".join([*parts[:1], *middle, *parts[1:]])]
    # Moodle numbers its participants anew for each assignment, and no student knows theirs.
    known = [*ids[system == "Moodle" :], *logins, *(login.partition("@")[0] for login in logins)]
    return Student(
        name,
        next(iter(ids), ""),
        {k for spelling in spellings for k in name_keys(spelling)},
        {k for text in known for k in (key(text), key("".join(words(text))))} - {""},
        numbers,
        next(iter(groups), ""),
        f"line {row.line}",
    )
