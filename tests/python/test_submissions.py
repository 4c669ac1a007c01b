"""Whose work is whose, in the folders and zips that instructors really get."""

import unicodedata

import pytest

from class_work import zipped
from tutor import TutorError
from tutor.classroom.grading.submissions import find_submissions


@pytest.fixture(params=["folder", "zip", "wrapped zip", "wrapped folder"])
def find(request, tmp_path):
    def students(*names):
        prefix = "week 3/" if "wrapped" in request.param else ""
        files = {prefix + name: b"" for name in names} | {"__MACOSX/._x": b"", ".DS_Store": b""}
        path = tmp_path / "class"
        if "zip" in request.param:
            path.write_bytes(zipped(files))
        else:
            for name in files:
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).touch()
        return {one.owner[:2]: len(one.names) for one in find_submissions(path, ["3.1"], [])[1]}

    return students


def test_canvas(find):
    assert find(
        "onestudent_1001_5001_lesson-3.zip",
        "onestudent_1001_5002_lesson_3_2027_notes.ipynb",
        "onestudent_1002_5003_lesson-3-1.zip",
        "twostudent_LATE_1003_5004_lesson-3.zip",
        "학생_1004_text.html",
        "student_10_1005_5005_a.txt",
        "LATE_anon_x7Kq2_5006_lesson-3.zip",
    ) == {
        ("onestudent", "1001"): 2,
        ("onestudent", "1002"): 1,
        ("twostudent", "1003"): 1,
        ("학생", "1004"): 1,
        ("student_10", "1005"): 1,
        ("anon_x7Kq2", "x7Kq2"): 1,
    }


def test_moodle(find):
    assert find(
        "Student One_11_assignsubmission_file_/lesson-3.zip",
        "Student One_11_assignsubmission_onlinetext_/onlinetext.html",
        "Студент Два_12_assignsubmission_file/lesson-3.zip",
        "Student Three_13_assignsubmission_file_lesson-3.zip",
        "Participant_14_assignsubmission_file/logs/3.1/x",
    ) == {
        ("Student One", "11"): 2,
        ("Студент Два", "12"): 1,
        ("Student Three", "13"): 1,
        ("Participant", "14"): 1,
    }


def test_plain_names_among_the_instructors_own_files(find):
    assert find(
        *("s.one/logs/x", "s.one.zip", "s2.ZIP", "s3-lesson-3 (1).zip", "s4.tar.gz", "s5.ipynb"),
        *("roster.csv", "rubric.yml", "Thumbs.db", "old.csv", "old.html", "old-feedback/s2.html"),
    ) == {("s.one", ""): 2, ("s2", ""): 1, ("s3", ""): 1, ("s4", ""): 1, ("s5", ""): 1}


def test_a_scheme_that_only_resembles_canvas_merges_nobody(find):
    assert len(find(*(f"cs_101_2027000{n}_work.zip" for n in range(3)))) == 3


def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path):
    for name in ("logs/3.1", "work"):
        (tmp_path / "student_01" / name).mkdir(parents=True)
    assert [one.owner.name for one in find_submissions(tmp_path, [], [])[1]] == ["student_01"]


def test_one_students_zip_is_a_class_of_one(tmp_path):
    path = tmp_path / "student_01-lesson-3.zip"
    path.write_bytes(zipped({"logs/3.1/x": b"", "logs/3.2/x": b""}))
    assert [one.owner.name for one in find_submissions(path, [], [])[1]] == ["student_01"]


def test_an_export_left_zipped_in_a_folder(tmp_path):
    (tmp_path / "export.zip").write_bytes(zipped({"a_101_501_x.zip": b"", "b_102_502_x.zip": b""}))
    assert [one.owner.name for one in find_submissions(tmp_path, [], [])[1]] == ["a", "b"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["Étudiant Un", "Schüler Zwei"]),
        ("cp949", ["학생하나", "학생둘"]),
        ("cp866", ["Студент Один", "Студент Два"]),
        ("gbk", ["学生一", "学生二"]),
        ("cp932", ["学生いち", "学生に"]),
        ("utf-8", ["학생하나", "Étudiant Un"]),
    ],
)
def test_names_from_windows_and_macos(tmp_path, encoding, names):
    form, slash = ("NFD", "/") if encoding == "utf-8" else ("NFC", "\\")
    files = {unicodedata.normalize(form, name) + f"{slash}logs{slash}x": b"" for name in names}
    (tmp_path / "class.zip").write_bytes(zipped(files, encoding))
    found = find_submissions(tmp_path / "class.zip", [], [])[1]
    assert {one.owner.name for one in found} == set(names)


def test_a_class_that_cannot_be_read(tmp_path):
    (tmp_path / "class.zip").write_text("<html>Please log in</html>")
    for name in ("class.zip", "nowhere"):
        with pytest.raises(TutorError, match="Cannot read .* one folder or zip for each student"):
            find_submissions(tmp_path / name, [], [])
