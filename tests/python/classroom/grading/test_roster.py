from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor import TutorError
from tutor.classroom.grading.roster import read_roster
from tutor.classroom.grading.tables import TableReader

NAMES = ["Étudiant Un", "Student Two"]
CLEAN = "student,email\nÉtudiant Un,one@example.org\nStudent Two,two@example.org\n"


def read(folder, text, saved_as="utf-8", encoding=None, columns=None):
    """The students' names, and what was said."""
    (folder / "roster.csv").write_bytes(text.encode(saved_as))
    said = []
    roster = read_roster(folder / "roster.csv", TableReader(encoding, said.append), columns)
    return [one.label for one in roster.students], "\n".join(said).replace(f"{folder}/", "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";") + ";\n;\n", "cp1252"),
        ("Students\n\n" + CLEAN.replace("student,", " STUDENT , "), "utf-8"),
        ('"","Name"\n"1","Étudiant Un"\n"2","Student\xa0Two "\n', "utf-8"),
        (CLEAN + "Student Two,two@example.org\n", "utf-8"),
        ("Étudiant Un\nStudent Two\n", "utf-8"),
        ("이름\nÉtudiant Un\nStudent Two\n", "utf-8"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
        ("First name,Last name,Groups\nÉtudiant,Un,a\nStudent,Two,b", "utf-8"),
        ("Name,Surname\nÉtudiant,Un\nStudent,Two", "utf-8"),
        ("Name;Vorname\nUn;Étudiant\nTwo;Student", "utf-8"),
        ("Nombre,Apellido(s)\nÉtudiant,Un\nStudent,Two", "utf-8"),
        ("Фамилия;Имя;Отчество\nUn;Étudiant;X\nTwo;Student;Y", "utf-8"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding)[0] == NAMES


@pytest.mark.parametrize(
    ("name", "encoding"), [("학생하나", "cp949"), ("Студент Один", "cp1251"), ("Dvořák", "cp1250")]
)
def test_a_code_page_is_read_and_named(tmp_path, name, encoding):
    names, said = read(tmp_path, f"student\n{name}\n", encoding)
    assert names == [name]
    assert f"{encoding.removeprefix('cp')}. Do its letters look wrong" in said


def test_the_encoding_option_leaves_unicode_alone(tmp_path):
    for saved_as in ("cp1254", "utf-8", "utf-16"):
        assert read(tmp_path, "name\nSağ Işık\n", saved_as, "cp1254")[0] == ["Sağ Işık"]


def test_the_columns_are_named_and_can_be_chosen(tmp_path, snapshot):
    text = "Etunimi;Name;Numero;Sali\nÉtudiant;Un;1;a\nStudent;Two;2;b\n"
    assert read(tmp_path, text) == (["Un", "Two"], snapshot)
    columns = {"name": ["etunimi", "Name"], "id": "Numero"}
    assert read(tmp_path, text, columns=columns) == (NAMES, snapshot)
    assert read(tmp_path, text.partition("\n")[2], columns={"name": [1, 2]}) == (NAMES, snapshot)


def test_namesakes_stay_apart(tmp_path):
    assert read(tmp_path, "name,id\nX,1.0\nX,2.0\n")[0] == ["X (1)", "X (2)"]
    assert read(tmp_path, "name,id\nX,1\nX,2\nY,3\n")[0] == ["X (1)", "X (2)", "Y"]
    assert read(tmp_path, "name,note\nX,private\nX,\n")[0] == ["X (1 of 2)", "X (2 of 2)"]
    assert read(tmp_path, "name\nX\nX\n")[0] == ["X (1 of 2)", "X (2 of 2)"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nc,d\n",
        "student\n",
        "",
        'student\n"Student One\nStudent Two\n',
        "PK\x03\x04",
    ],
)
def test_an_unusable_roster_says_why(tmp_path, text, snapshot):
    with pytest.raises(TutorError) as error:
        read(tmp_path, text)
    assert str(error.value).replace(f"{tmp_path}/", "") == snapshot


@pytest.mark.parametrize("column", ["id", "email", "advisor"])
def test_a_value_that_several_share_merges_nobody(tmp_path, column):
    text = f"name,{column}\nStudent One,x@example.org\nStudent Two,x@example.org\n"
    (tmp_path / "roster.csv").write_text(text)
    students = read_roster(tmp_path / "roster.csv", TableReader()).students
    assert [one.name for one in students] == ["Student One", "Student Two"]


@given(st.lists(st.sampled_from([*'",;\t\n\r é#1', "student", "id", "First name", "Participant "])))
def test_any_text_is_read_or_refused_cleanly(tmp_path_factory, parts):
    with suppress(TutorError):
        names = read(tmp_path_factory.getbasetemp(), "".join(parts))[0]
        assert all(names)
        assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("姓,名\n佐々木,翔", "佐々木翔"),
        ("姓,名\n林,太郎", "林太郎"),
        ("First name,Last name\n蓮,佐藤", "佐藤蓮"),
        ("성,이름\n남궁,민", "남궁민"),
        ("氏名\n佐々木 翔", "佐々木 翔"),
        ("First name,Last name\nStudent,NA", "Student NA"),
        ("name,id\nNA,7", "NA"),
    ],
)
def test_a_name_is_shown_as_the_roster_has_it(tmp_path, text, name):
    assert read(tmp_path, text)[0] == [name]


def test_a_workbook_reads_like_its_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["My class"],
        [],
        ["Name", "ID"],
        ["Étudiant Un", 20270001],
        ["Student Two", "007"],
    ]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    students = read_roster(tmp_path / "roster.xlsx", TableReader()).students
    assert [(one.name, one.id) for one in students] == [(NAMES[0], "20270001"), (NAMES[1], "007")]
    (tmp_path / "roster.xlsx").write_text(CLEAN)
    with pytest.raises(TutorError, match="Cannot read .* as a workbook"):
        read_roster(tmp_path / "roster.xlsx", TableReader())


def test_a_stored_line_number_still_finds_its_namesake(tmp_path):
    (tmp_path / "roster.csv").write_text("name\nX\nX\n")
    roster = read_roster(tmp_path / "roster.csv", TableReader())
    assert roster.called("X (line 3)") == roster.students[1:]


def test_a_note_beside_a_workbooks_only_column_is_no_part_of_the_name(tmp_path):
    book = openpyxl.Workbook()
    for row in [["name"], ["Student One", "repeats the course"]]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx", TableReader()).students[0].name == "Student One"
