"""The filled-in copies, read by the rules of Canvas's and Moodle's importers.

The rules are from canvas-lms (lib/gradebook_importer.rb, app/models/abstract_assignment.rb) and
moodle (mod/assign/feedback/offline and mod/assign/feedback/file/importziplib.php).
"""

import csv
import io
import re
import zipfile

import pytest

from class_work import RUBRIC, edit, lay_out, packed, run_grading, zipped
from tutor import TutorError

pytestmark = pytest.mark.slow
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Falling losses (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,6.00,(read only)
"One, Student",1001,007,one,A,9.00,,90
"Two, Student",1002,008,two,A,8.00,1.00,80
"Two, Student",3,009,three,B,7.00,,70
=1+1,1004,010,four,B,,EX,0
"Five, Student",1005,011,five,B,,2.00,0
"Student, Test",1006,,x,A,,,0
"""
WORKSHEETS = {
    "English": "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments",
    "German": "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Bewertung "
    "kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Kommentar",
}


def canvas_import(path):
    """The grade of each user id in each assignment id."""
    header, *rows = csv.reader(io.StringIO(path.read_bytes().decode()))
    assert header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]
    at = header.index("ID")
    assert header[at + 1 : at + 4] == ["SIS User ID", "SIS Login ID", "Section"]
    assert {len(row) for row in rows} == {len(header)}
    columns = {c: re.sub(r".* \((\d+)\)", r"\1", header[c]) for c in range(at + 4, len(header))}
    students = [row for row in rows if row[0] and "Points Possible" not in row[0]]
    return {name: {row[at]: row[c] for row in students} for c, name in columns.items()}


def canvas_comments(path):
    """The page that each pair of a user id and an attachment id gets."""
    with zipfile.ZipFile(path) as archive:
        return {
            tuple(filter(str.isdigit, name.split("_")))[:2]: zipfile.ZipFile(archive.open(name))
            .read("feedback.html")
            .decode()
            for name in archive.namelist()
        }


def moodle_import(path, grade, prefix):
    rows = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig")))
    found = {int(row[rows.fieldnames[0]][len(prefix) :]): row[grade] for row in rows}
    grades = {number: float(text.replace(",", ".")) for number, text in found.items() if text}
    return {number: value for number, value in grades.items() if 0 <= value <= 100}


@pytest.fixture
def download(tmp_path):
    files = {
        "onestudent_1001_51_lesson-9.zip": packed(loss=0.4),
        "Student One-lesson-9.zip": packed(),
        "twostudent_LATE_3_52_lesson-9.zip": packed(loss=0.4),
        "11_1004_53_lesson-9.zip": packed(),
    }
    return lay_out(tmp_path / "class", files)


def test_canvas(download, tmp_path, snapshot):
    out = tmp_path / "out"
    for _ in range(2):
        said = run_grading(download, out, gradebook=CANVAS)[2]
    assert said == snapshot
    assert (out / "gradebook.csv").read_text() == CANVAS
    before, after = canvas_import(out / "gradebook.csv"), canvas_import(out / "grades-canvas.csv")
    assert after == before | {"77": before["77"] | {"1001": "6.00", "3": "2.00"}}
    assert "\n'=1+1," in (out / "grades-canvas.csv").read_text()
    pages = canvas_comments(out / "grades-canvas-feedback.zip")
    assert list(pages) == [("1001", "51"), ("3", "52")]
    assert "3 of 3 points" in pages["1001", "51"]
    assert "1 of 3 points" in pages["3", "52"]


def test_canvas_with_semicolons_split_names_and_a_roster_of_groups(tmp_path):
    export = (
        "\ufeffLastName;FirstName;ID;SIS User ID;SIS Login ID;Section;Lab (9)\n"
        "    Points Possible;;;;;;1,50\nOne;Student;1;20270001;a;A;\nTwo;Student;2;20270002;b;A;\n"
        "Two;Student;3;20270003;c;A;\n"
    )
    roster = "name,id,group\nStudent Middle One,20270001,Red\n"
    roster += "Student Two,20270003,Red\nStudent Two,20270002,\n"
    lay_out(tmp_path / "class", {"red_1_51_a.zip": None})
    run_grading(tmp_path / "class", tmp_path, gradebook=export, roster=roster)
    assert canvas_import(tmp_path / "grades-canvas.csv") == {
        "9": {"1": "1.50", "2": "", "3": "1.50"}
    }
    (page,) = canvas_comments(tmp_path / "grades-canvas-feedback.zip").values()
    assert not re.search("One|Two", page)  # Canvas shows it to the whole group


def test_a_score_in_doubt_waits_for_the_answer(tmp_path):
    files = {
        "fix.zip": packed(name="Student One", id="008"),
        "twostudent_1002_52_a.zip": packed(loss=0.4),
        "twostudent_3_53_a.zip": packed(name="Student Five"),  # the account leaves no doubt
    }
    folder, out = lay_out(tmp_path / "class", files), tmp_path / "out"
    run_grading(folder, out, gradebook=CANVAS)
    before = canvas_import(out / "gradebook.csv")["77"]
    assert canvas_import(out / "grades-canvas.csv")["77"] == before | {"3": "6.00"}
    assert list(canvas_comments(out / "grades-canvas-feedback.zip")) == [("3", "53")]
    edit(out / "grades-matching.csv", "student", "1001", hand_in="fix.zip")
    said = run_grading(folder, out, gradebook=CANVAS)[2]
    after = {"1001": "6.00", "1002": "2.00", "3": "6.00"}
    assert canvas_import(out / "grades-canvas.csv")["77"] == before | after
    assert "(was 1.00)" in said


def test_the_column_is_never_guessed(download, tmp_path):
    out, export = tmp_path / "out", CANVAS.replace("Falling losses", "Lab 2")
    for options in ({}, {"assignment": "Lab"}):
        with pytest.raises(TutorError, match=r"Quiz \(5\), Lab 2 \(77\)"):
            run_grading(download, out, gradebook=export, **options)
    with pytest.raises(TutorError, match="neither Canvas"):
        run_grading(download, out, gradebook="name\nStudent One\n")
    run_grading(download, out, gradebook=export, assignment="lab 2")
    assert canvas_import(out / "grades-canvas.csv")["77"]["1001"] == "6.00"


@pytest.mark.parametrize(
    ("language", "prefix", "maximum", "grade"),
    [
        ("English", "Participant ", "100.00", "Grade"),
        ("German", "Teilnehmer/in", "100,00", "Bewertung"),
    ],
)
def test_moodle(tmp_path, language, prefix, maximum, grade):
    people = [("Student_One", "Red"), ("Student Two", "Red"), ("Student Two", ""), ("Absent", "")]
    lines = [
        f'{prefix}{11 + n},{name},s{n}@example.org,x,{group},,"{maximum}",Yes,-,-,- see me'
        for n, (name, group) in enumerate(people)
    ]
    files = {
        "Red_12_assignsubmission_file/a.zip": packed(),  # that number is the group's
        "Student Two_13_assignsubmission_file/a.zip": packed(loss=0.4),
    }
    worksheet = "\n".join([WORKSHEETS[language], *lines])
    run_grading(lay_out(tmp_path / "class", files), tmp_path, gradebook=worksheet)
    copy = tmp_path / "grades-moodle.csv"
    assert moodle_import(copy, grade, prefix) == {11: 100, 12: 100, 13: 33.33}
    header, first, *_ = copy.read_text("utf-8-sig").splitlines()
    assert header == WORKSHEETS[language]
    assert first.endswith(",Yes,-,-,- see me")
    with zipfile.ZipFile(tmp_path / "grades-moodle-feedback.zip") as archive:
        pages = {
            tuple(n.split("/")[0].split("_", 4)[1:]): archive.read(n) for n in archive.namelist()
        }
    assert list(pages) == [(n, "assignsubmission", "file") for n in ("12", "13")]
    assert b"3 of 3 points" in pages["12", "assignsubmission", "file"]
    assert b"Student" not in pages["12", "assignsubmission", "file"]
    assert b"1 of 3 points" in pages["13", "assignsubmission", "file"]


def moodle_pages(tmp_path, files, group, rubric=RUBRIC):
    worksheet = f"Identifier,Full name,{'Group' if group else 'Status'},Grade,Maximum grade\n"
    worksheet += "Participant 1,One,Red,,3.00\nParticipant 2,Two,Red,,3.00\n"
    worksheet += "Participant 3,Three,Blue,,3.00\n"
    run_grading(lay_out(tmp_path / "class", files), tmp_path, rubric, gradebook=worksheet)
    with zipfile.ZipFile(tmp_path / "grades-moodle-feedback.zip") as archive:
        return [name.split("_assign")[0] for name in archive.namelist()]


@pytest.mark.parametrize(("group", "pages"), [(True, []), (False, ["Three_3"])])
def test_moodle_never_gets_a_participants_number_for_a_groups(tmp_path, group, pages):
    assert moodle_pages(tmp_path, {"Three.zip": None}, group) == pages


def test_a_groups_page_never_holds_one_members_mark(tmp_path):
    rubric = RUBRIC + "      - {by_hand: why, worth: 2}\n"
    files = {"Red_3_assignsubmission_file/a.zip": packed()}
    assert moodle_pages(tmp_path, files, True, rubric) == ["Red_3"]
    edit(tmp_path / "grades-by-hand.csv", "comment", "You did none of it.", student="One")
    assert moodle_pages(tmp_path, files, True, rubric) == []


def test_a_group_members_page_waits_for_the_answer(tmp_path):
    folder = lay_out(tmp_path / "class", {"red_1001_51_a.zip": None})
    run_grading(folder, tmp_path, gradebook=CANVAS)
    page = (tmp_path / "grades-feedback/Five_Student.html").read_text("utf-8")
    assert "no mark yet" in page
    assert not re.search("no log to check|No hand-in|0 of 3", page)


@pytest.mark.parametrize("title", ["Falling losses quiz", "Lab"])
def test_a_guessed_column_is_filled_only_while_it_has_no_grades(download, tmp_path, title):
    export = f"Student,ID,Section,{title} (5)\n" + '"One, Student",1001,A,\nX,9,A,{}\n'
    with pytest.raises(TutorError, match="has grades already"):
        run_grading(download, tmp_path / "out", gradebook=export.format("2.00"))
    assert "1 score" in run_grading(download, tmp_path / "out", gradebook=export.format("N/A"))[2]


@pytest.mark.parametrize(
    ("upload", "cell", "why"),
    [
        (packed()[:-30], "9.00", "a file could not be read"),
        (zipped({}), "", "no logs were found"),
        (zipped({"9.1/solution.py": b""}), "", "no logs were found"),
        (zipped({"9.1/events.out.tfevents.1": b"junk" * 9}), "", "no logs were found"),
        (packed(), "N/A", "does not show them the assignment"),
    ],
)
def test_a_cell_is_left_alone(tmp_path, upload, cell, why):
    export = f"Student,ID,Section,Falling losses (7)\nOne,1,A,{cell}\n"
    folder = lay_out(tmp_path / "class", {"one_1_51_a.zip": upload})
    assert why in run_grading(folder, tmp_path, gradebook=export)[2]
    assert (tmp_path / "grades-canvas.csv").read_text() == export


def test_a_large_export_is_read(download, tmp_path):
    header = "Student,ID,Section," + ",".join(f"Quiz {n} ({n})" for n in range(90))
    rows = [f'"Family{n}, Given",{5000 + n},A' + ",100.00" * 90 for n in range(2000)]
    export = "\n".join([header, *rows])
    assert len(export) > 1_200_000
    options = {"gradebook": export, "assignment": "Quiz 7", "match_only": True}
    assert "and 1,980 more" in run_grading(download, tmp_path, **options)[2]


def test_moodle_gives_a_corrected_hand_ins_page_to_its_student(tmp_path):
    files = {"One_1_assignsubmission_file/": None, "Three.zip": None}
    moodle_pages(tmp_path, files, False)
    edit(tmp_path / "grades-matching.csv", "student", "Two", hand_in="One_1_assignsubmission_file")
    assert moodle_pages(tmp_path, {}, False) == ["Three_3", "Two_2"]


def test_with_hidden_names_a_groups_number_is_still_no_participants(tmp_path):
    worksheet = "Identifier,Status,Group,Grade,Maximum grade\n"
    worksheet += "Participant 1,x,Red,,3.00\nParticipant 2,x,Blue,,3.00\n"
    folder = lay_out(tmp_path / "class", {"Blue_1_assignsubmission_file/": None})
    run_grading(folder, tmp_path, gradebook=worksheet)
    assert moodle_import(tmp_path / "grades-moodle.csv", "Grade", "Participant ") == {2: 3}


def test_two_anonymous_uploads_that_name_one_student_get_no_page(tmp_path):
    names = ["anon_AAAAA_51_a.zip", "anon_BBBBB_52_a.zip"]
    folder = lay_out(tmp_path / "class", dict.fromkeys(names, packed(name="Student One")))
    assert "Two accounts" in run_grading(folder, tmp_path, gradebook=CANVAS)[2]
    assert canvas_comments(tmp_path / "grades-canvas-feedback.zip") == {}


def test_points_that_are_no_number_are_refused(download, tmp_path):
    with pytest.raises(TutorError, match="line 3: the points are '#REF!'"):
        run_grading(download, tmp_path / "out", gradebook=CANVAS.replace("6.00", "#REF!"))


@pytest.mark.parametrize(
    "roster", ["Visitor,007\n", "Visitor One,007\n", "Student Five,007\nStudent One,011\n"]
)
def test_an_id_alone_does_not_join_the_roster_to_the_gradebook(tmp_path, roster):
    folder = lay_out(tmp_path / "class", dict.fromkeys(["Visitor.zip", "Student Five.zip"]))
    said = run_grading(folder, tmp_path, roster=f"name,id\n{roster}", gradebook=CANVAS)[2]
    assert "The gradebook's One, Student has the id of the roster's" in said
    before = canvas_import(tmp_path / "gradebook.csv")
    assert canvas_import(tmp_path / "grades-canvas.csv") == before


def test_a_groups_page_never_goes_under_a_name_that_only_starts_alike(tmp_path):
    moodle_pages(tmp_path, {"Redwood_7_assignsubmission_file/": None}, True)
    edit(tmp_path / "grades-matching.csv", "student", "Red")
    assert moodle_pages(tmp_path, {}, True) == []


def test_an_entry_of_another_assignment_is_no_group(tmp_path):
    moodle_pages(tmp_path, {"One_41_assignsubmission_file/": None, "Two.zip": None}, False)
    edit(tmp_path / "grades-matching.csv", "student", "One", hand_in="One_41_assignsubmission_file")
    assert moodle_pages(tmp_path, {}, False) == ["One_1", "Two_2"]
