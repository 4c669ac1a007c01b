"""Read the students from a table: the instructor's own, or a course system's export."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tutor.classroom.grading.students import Roster, Student, key, name_keys, words
from tutor.classroom.grading.tables import Row, Table, TableReader
from tutor.errors import TutorError
from tutor.text import count, printable

Chosen = Mapping[str, str | Sequence[str]]  # the instructor's own choice: headers by role
Columns = dict[str, list[int]]  # by role
ROLES = ("name", "id", "login", "group")
_HOW = (
    "Name the columns, as in --columns name=First+Last,id=Number "
    "(the argument columns in Python and R)."
)

# Under "half" stand the words that mean a whole name alone, and a part of it beside another part.
# In each list, an earlier header wins.
_HEADERS = {
    "name": """student, full name, student name, sortable name, students, display name,
        vollständiger name, nombre completo, nombre y apellidos, apellidos y nombre, estudiante,
        alumno, nom complet, étudiant, nome completo, фио, полное имя, студент, 성명, 학생,
        전체 이름, 姓名, 氏名, jméno a příjmení, celé jméno""",
    "half": "name, names, nombre, nombres, nombre(s), nom, nome, naam, имя, 이름, 名前, jméno",
    "first": """first name, given name, given names, first, forename, vorname, prénom, voornaam,
        imię, 名, křestní jméno""",
    "middle": "middle name, отчество",
    "last": """last name, surname, family name, last, nachname, familienname, apellido(s), apellido,
        primer apellido, segundo apellido, apellido paterno, apellido materno, apellido 1,
        apellido 2, nom de famille, cognome, sobrenome, achternaam, nazwisko, příjmení, фамилия, 성,
        姓""",
    "id": """id, identifier, student id, id number, student number, student no, user id,
        sis user id, sis id, canvas user id, matrikelnummer, id-nummer, número de id, matrícula,
        dni, identificador, numéro étudiant, номер, индивидуальный номер, 학번, 学号, 学籍番号""",
    "login": """username, login, login id, sis login id, netid, benutzername, anmeldename, usuario,
        nombre de usuario, логин, 아이디, email, email address""",
    "github": "github username",
    "group": "group, groups, group name, team, gruppe, grupo, equipo, groupe, группа, 그룹, 조, 팀",
    "status": "status",
}
_ROLE_OF = {key(header): role for role, text in _HEADERS.items() for header in text.split(",")}
_NOT_PEOPLE = ("pointspossible", "studenttest", "total")  # the first two are Canvas's
# Korean, Japanese and Chinese names have the family name first, and no space.
_EAST_ASIAN = re.compile("[가-힣\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")


def read_roster(path: Path, reader: TableReader, chosen: Chosen | None = None) -> Roster:
    own = {role: _listed(headers) for role, headers in (chosen or {}).items()}
    named = {key(header) for headers in own.values() for header in headers}
    is_counted = bool(named) and all(map(str.isdigit, named))  # so there is no header
    table = reader.read(
        path, "roster", lambda cell: not is_counted and (is_header(cell) or key(cell) in named)
    )
    system = system_of(table)
    table.has_header |= bool(system)
    rows = table.rows if table.has_header else [table.header, *table.rows]
    is_list = not (table.has_header or own or any(sum(map(bool, r.texts)) > 1 for r in rows))
    if is_list or len(table.header.cells) == 1:
        # With one column, Excel and people leave the comma in "Last, First" unquoted.
        rows = [Row(row.line, [", ".join(filter(None, row.texts))]) for row in rows]
    columns = find_columns(table, system, {"name": ["1"]} if is_list else own)
    listed: dict[object, Student] = {}
    for row in rows:
        if one := student_in(row, columns, system):  # the same student may stand in two sections
            listed.setdefault((key(one.id) or frozenset(one.ids) or row.line, key(one.name)), one)
    if not listed:
        raise TutorError(f"{table.name} lists no students. Put one in each row, below the header.")
    _number_namesakes(listed.values())
    taken = _describe(table, system, columns)
    reader.say(f"{table.name}: {count(len(listed), 'student')}; {taken}.")
    return Roster(listed.values())


def _number_namesakes(students: Iterable[Student]) -> None:
    """A line's number would pass to the other one when the roster gains a row."""
    namesakes = defaultdict(list)
    for one in students:
        namesakes[one.name.casefold()].append(one)
    for group in (group for group in namesakes.values() if len(group) > 1):
        for number, one in enumerate(group, 1):
            one.names.add(key(f"{one.name} {one.origin}"))  # version 1 of our files has this
            one.origin = f"{number} of {len(group)}"


def is_header(cell: str) -> bool:
    return key(cell) in _ROLE_OF


def system_of(table: Table) -> str:
    """Canvas for its gradebook export, Moodle for its grading worksheet, or else nothing."""
    top = table.header.texts
    has_canvas_start = top[:2] == ["Student", "ID"] or top[:3] == ["LastName", "FirstName", "ID"]
    if has_canvas_start and "Section" in top:
        return "Canvas"
    # A worksheet is in the grader's language, so it is known by its shape.
    found = [re.fullmatch(r"(\D+)\d+", row.get(0)) for row in table.rows]
    starts = {one and one[1] for one in found}
    is_shaped = len(starts) == 1 and None not in starts and len(top) > 5 and maximum_column(table)
    return "Moodle" if is_shaped or starts == {"Participant "} else ""


def maximum_column(table: Table) -> int | None:
    """A worksheet's Maximum grade, which is the same in each row and follows the Grade."""
    for column in reversed(range(2, len(table.header.cells))):
        values = {row.get(column) for row in table.rows}
        is_named = key(table.header.get(column)) == "maximumgrade"
        pattern = r"\d+([.,]\d+)?" if is_named else r"\d+[.,]\d\d+"
        if len(values) == 1 and re.fullmatch(pattern, values.pop()):
            return column
    return None


def find_columns(table: Table, system: str, chosen: Mapping[str, list[str]]) -> Columns:
    keys = [key(cell) for cell in table.header.texts]
    columns: Columns = {role: [] for role in _HEADERS}
    for header, role in _ROLE_OF.items():
        columns[role] += [column for column, text in enumerate(keys) if text == header]
    unknown = [at for at, text in enumerate(keys) if text and text not in _ROLE_OF]
    columns["login"] += [at for at in unknown if _holds_own_emails(table, at)] + columns["github"]
    columns["name"] = _name_columns(columns)
    if system == "Moodle":
        columns["id"] = [0, *(column for column in columns["id"] if column)]
        second = [row.get(1) for row in table.rows]  # the status, if Moodle hides the names
        if (
            not columns["name"]
            and 1 not in columns["status"]
            and len(set(second)) > len(second) / 2
        ):
            columns["name"] = [1]
    for role, headers in chosen.items():
        if role not in ROLES:
            raise TutorError(printable(f"A column is a {', '.join(ROLES)}, not '{role}'. {_HOW}"))
        columns[role] = [_column(table, header) for header in headers]
    if not (columns["name"] or columns["id"] or columns["login"]):
        table.fail(table.header, f"cannot tell which column has the names. {_HOW}")
    return columns


def _holds_own_emails(table: Table, column: int) -> bool:
    values = [value for row in table.rows if (value := row.get(column))]
    are_emails = all(re.fullmatch(r"\S+@\S+", value) for value in values)
    return bool(values) and are_emails and len(set(values)) == len(values)


def _name_columns(found: Columns) -> list[int]:
    """One column with the whole name, or the given name and then the family name."""
    whole, half, first, last = (
        found["name"][:1],
        found["half"][:1],
        found["first"][:1],
        found["last"],
    )
    if first and last:
        return whole or half or first + last
    if last:
        return (half or whole) + last
    if first:
        return first + (half or whole)
    return whole or half


def _column(table: Table, header: str) -> int:
    keys = [key(cell) for cell in table.header.texts]
    if header.isdecimal() and 1 <= int(header) <= max(len(keys), 1):
        return int(header) - 1
    if key(header) not in keys:
        have = ", ".join(filter(None, table.header.texts))
        table.fail(table.header, f"there is no column '{header}'. The columns are: {have}.")
    return keys.index(key(header))


def student_in(row: Row, columns: Columns, system: str) -> Student | None:
    def cells(role: str, empty: Sequence[str] = ("", "-", "NA")) -> list[str]:
        return [row.get(column) for column in columns[role] if row.get(column) not in empty]

    parts, ids, logins = cells("name", ("", "-")), cells("id"), cells("login")  # NA is a surname
    name = " ".join(parts)
    if len(parts) == 2 and _EAST_ASIAN.fullmatch("".join(parts)):
        is_given_first = columns["name"][0] in columns["first"] + columns["half"]
        name = "".join(reversed(parts) if is_given_first else parts)
    student = Student(name or next(iter(logins + ids), ""), origin=f"line {row.line}")
    if not student.name or key(name) in _NOT_PEOPLE or (system, name) == ("Canvas", "Test Student"):
        return None
    if system and ids:
        ids[0] = student.accounts[system] = re.sub(r"^\D+", "", ids[0])
    student.id, student.group = next(iter(ids), ""), next(iter(cells("group")), "")
    if system == "Moodle":
        ids = ids[1:]  # Moodle numbers its participants anew for each assignment
        student.team = student.group
        student.is_late = "late" in words(" ".join(cells("status")))
    for username in cells("github"):
        student.accounts["GitHub"] = username.casefold()
    with_middle = [*parts[:1], *cells("middle"), *parts[1:]]
    student.names = name_keys(" ".join(parts)) | name_keys(" ".join(with_middle))
    known = [*ids, *logins, *(login.partition("@")[0] for login in logins)]
    student.ids = {key(form) for text in known for form in (text, "".join(words(text)))} - {""}
    return student


def _describe(table: Table, system: str, columns: Columns) -> str:
    """Such as `name from 'Vorname' + 'Name'; not used: 'Room'`."""

    def titles(which: list[int]) -> list[str]:
        if table.has_header:
            return [f"'{table.header.get(column)}'" for column in which]
        return [f"column {column + 1}" for column in which]

    parts = []
    for role in ROLES:
        if columns[role]:
            joint = " + " if role == "name" else ", "
            parts.append(f"{role} from {joint.join(titles(columns[role]))}")
    used = {column for role in (*ROLES, "middle") for column in columns[role]}
    unused = [at for at, cell in enumerate(table.header.texts) if cell and at not in used]
    if unused and not system:
        parts.append(f"not used: {', '.join(titles(unused[:8]))}")
    if not table.has_header:
        parts.append("no header, so line 1 is a student")
    return "; ".join(parts)


def _listed(headers: str | Sequence[str]) -> list[str]:
    given = headers if isinstance(headers, list | tuple) else [headers]
    return [str(header) for header in given if header != ""]
