"""Which columns of a roster hold names, ids, logins and groups."""

import re
from collections.abc import Mapping, Sequence

from tutor.classroom.grading.names import key
from tutor.classroom.grading.tables import CsvFile
from tutor.errors import TutorError
from tutor.text import printable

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
    "login": """username, login, login id, sis login id, netid, github username, benutzername,
        anmeldename, usuario, nombre de usuario, логин, 아이디, email, email address""",
    "group": "group, groups, group name, team, gruppe, grupo, equipo, groupe, группа, 그룹, 조, 팀",
}
_ROLE_OF = {key(header): role for role, text in _HEADERS.items() for header in text.split(",")}
_ORDER = list(_ROLE_OF)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")


def is_header(cell: str, chosen: Chosen | None = None) -> bool:
    own = {key(header) for headers in (chosen or {}).values() for header in _listed(headers)}
    if own and all(map(str.isdigit, own)):  # columns are counted where there is no header
        return False
    return not cell.isdigit() and key(cell) in _ROLE_OF.keys() | own


def system_of(file: CsvFile) -> str:
    """Canvas for its gradebook export, Moodle for its grading worksheet, or else nothing."""
    top = file.header.texts
    if "Section" in top and (
        top[:2] == ["Student", "ID"] or top[:3] == ["LastName", "FirstName", "ID"]
    ):
        return "Canvas"
    # A worksheet is in the grader's language, so it is known by its shape.
    found = [_PARTICIPANT.fullmatch(row.get(0)) for row in file.rows]
    starts = {one and one[1] for one in found}
    is_shaped = len(starts) == 1 and None not in starts and len(top) > 5 and maximum_column(file)
    return "Moodle" if is_shaped or starts == {"Participant "} else ""


def maximum_column(file: CsvFile) -> int | None:
    """A worksheet's Maximum grade, which is the same in each row and follows the Grade."""
    for column in reversed(range(2, len(file.header.cells))):
        values = {row.get(column) for row in file.rows}
        is_named = key(file.header.get(column)) == "maximumgrade"
        pattern = r"\d+([.,]\d+)?" if is_named else r"\d+[.,]\d\d+"
        if len(values) == 1 and re.fullmatch(pattern, values.pop()):
            return column
    return None


def choose_columns(file: CsvFile, chosen: Chosen | None) -> Columns:
    keys = [key(cell) for cell in file.header.texts]
    found: Columns = {role: [] for role in _HEADERS}
    for header in _ORDER:
        found[_ROLE_OF[header]] += [column for column, k in enumerate(keys) if k == header]
    for column in (c for c, k in enumerate(keys) if k and k not in _ROLE_OF):
        values = [value for row in file.rows if (value := row.get(column))]
        if len(values) > len(set(values)):  # so it tells nobody apart
            continue
        if values and all(re.fullmatch(r"\S+@\S+", value) for value in values):
            found["login"].append(column)
        elif len(values) > 1 and all(map(_is_long_number, values)):
            found["id"].append(column)
    columns = {**{role: found[role] for role in ROLES}, "name": _name_columns(found)}
    columns["middle"] = found["middle"]
    if system_of(file) == "Moodle":
        columns["id"] = [0, *(column for column in columns["id"] if column)]
        second = [row.get(1) for row in file.rows]  # the status, if Moodle hides the names
        if not columns["name"] and keys[1] != "status" and len(set(second)) > len(second) / 2:
            columns["name"] = [1]
    for role, headers in (chosen or {}).items():
        if role not in ROLES:
            raise TutorError(printable(f"A column is a {', '.join(ROLES)}, not '{role}'. {_HOW}"))
        columns[role] = [_column(file, header) for header in _listed(headers) if header]
    if not (columns["name"] or columns["id"] or columns["login"]):
        file.fail(file.header, f"cannot tell which column has the names. {_HOW}")
    return columns


def _name_columns(found: Columns) -> list[int]:
    first, last, half = found["first"][:1], found["last"], found["half"][:1]
    if found["name"] and not (first or last):
        return found["name"][:1]
    if first and last:
        return found["name"][:1] or half or first + last
    other = half or found["name"][:1]
    return other + last if last else first + other


def _column(file: CsvFile, header: str) -> int:
    keys = [key(cell) for cell in file.header.texts]
    if header.isdigit() and 1 <= int(header) <= len(keys):
        return int(header) - 1
    if key(header) not in keys:
        have = ", ".join(filter(None, file.header.texts))
        file.fail(file.header, f"there is no column '{header}'. The columns are: {have}.")
    return keys.index(key(header))


def columns_taken(file: CsvFile, columns: Columns) -> str:
    """Such as `name from 'Vorname' + 'Name'; not used: 'Room'`."""

    def titles(which: list[int], joint: str) -> str:
        return joint.join(
            f"'{file.header.get(c)}'" if file.has_header else f"column {c + 1}" for c in which
        )

    parts = [
        f"{role} from {titles(columns[role], ' + ' if role == 'name' else ', ')}"
        for role in ROLES
        if columns[role]
    ]
    used = {column for which in columns.values() for column in which}
    unused = [c for c, cell in enumerate(file.header.texts) if cell and c not in used]
    if unused and not system_of(file):
        parts.append(f"not used: {titles(unused[:8], ', ')}")
    return "; ".join(parts) + ("" if file.has_header else "; no header, so line 1 is a student")


def _listed(headers: str | Sequence[str]) -> list[str]:
    return [str(header) for header in (headers if isinstance(headers, list | tuple) else [headers])]


def _is_long_number(value: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{0,2}\d{5,}", value))
