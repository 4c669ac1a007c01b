from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from class_work import graded, work
from tutor import TutorError
from tutor.classroom.grading.names import Owner
from tutor.classroom.grading.roster import identify, read_roster

NAMES = ["Étudiant Un", "Student Two"]
CLEAN = "student,email\nÉtudiant Un,one@example.org\nStudent Two,two@example.org\n"


def roster(folder, text, encoding="utf-8"):
    (folder / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(folder / "roster.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";") + ";\n;\n", "cp1252"),
        ("Class list, spring\n\n" + CLEAN.replace("student,", " STUDENT , "), "utf-8"),
        ('"","Name"\n"1","Étudiant Un"\n"2","Student\xa0Two "\n"3","Student Two"\n', "utf-8"),
        ("First name,Last name,Groups\nÉtudiant,Un,a\nStudent,Two,b", "utf-8"),
        ("Étudiant Un\nStudent Two\n", "utf-8"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text, encoding):
    assert [student.name for student in roster(tmp_path, text, encoding)] == NAMES


@pytest.mark.parametrize(("name", "encoding"), [("학생하나", "cp949"), ("Студент Один", "cp1251")])
def test_other_code_pages(tmp_path, name, encoding):
    assert roster(tmp_path, f"student\n{name}\n", encoding)[0].name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nc,d\n", "line 1: cannot tell which column"),
        ("student\n", "lists no students"),
        ('student\n"Student One\nStudent Two\n', "quote"),
        ("PK\x03\x04", "Office file"),
    ],
)
def test_an_unusable_roster_says_why(tmp_path, text, message):
    with pytest.raises(TutorError, match=message):
        roster(tmp_path, text)


def test_canvas_gradebook(tmp_path):
    students = roster(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        '"Un, Étudiant",1001,7,one,A\n"Two, Student",1002,8,two,A\n'
        '"Two, Student",1003,9,three,A\n"Student, Test",1004,,x,A\n',
    )
    one, two, three = students
    assert identify(Owner("unetudiant", "1001", "canvas"), students) == [one]
    assert identify(Owner("twostudent", "1003", "canvas"), students) == [three]
    assert identify(Owner("renamed", "1002", "canvas"), students) == [two]
    assert identify(Owner("Student Two"), students) == [two, three]
    assert identify(Owner("three"), students) == [three]
    assert identify(Owner("Someone Else", "1001", "moodle"), students) == []


def test_moodle_worksheet_with_hidden_names(tmp_path):
    students = roster(tmp_path, "Identifier,Status\nParticipant 11,x\nParticipant 12,x\n")
    assert identify(Owner("Participant", "12", "moodle"), students) == [students[1]]


def test_it_adds_the_absent_and_flags_the_unknown(tmp_path):
    for name in ("etudiant_un", "visitor"):
        work(tmp_path / "class" / name)
    roster(tmp_path, CLEAN)
    rows = graded(tmp_path / "class", tmp_path / "out", roster=tmp_path / "roster.csv")
    assert {name: (row["score"], row["problem"]) for name, row in rows.items()} == {
        "Étudiant Un": ("3", ""),
        "Student Two": ("0", "Nothing was handed in."),
        "visitor": ("3", "Not on the roster."),
    }


@given(st.lists(st.sampled_from([*'",;\t\n\r é#', "student", "id", "First name"])))
def test_any_text_is_read_or_refused_cleanly(tmp_path_factory, parts):
    with suppress(TutorError):
        assert all(s.name for s in roster(tmp_path_factory.getbasetemp(), "".join(parts)))
