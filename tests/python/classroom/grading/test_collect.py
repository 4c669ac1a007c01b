"""What is a hand-in, and what is a section."""

import shutil
import unicodedata

import pytest

from class_work import CANVAS_ROSTER as CANVAS
from class_work import OWN_ROSTER as OWN
from class_work import edit, lay_out, packed, run_grading, whose, zipped
from tutor import TutorError


def found(tmp_path, files, **options):
    files = files if isinstance(files, dict) else dict.fromkeys(files)
    return whose(lay_out(tmp_path / "class", files), tmp_path / "out", **options)


@pytest.mark.parametrize("ending", ["/", ".zip", "-lesson-3.zip"])
def test_what_lies_above_a_student_of_the_roster_is_a_section(tmp_path, ending):
    paths = ["A/s_01", "A/s_02", "week 3/B/s_03", "s_04"]
    roster = "".join(f"{path[-4:]}\n" for path in paths)
    students = found(tmp_path, [path + ending for path in [*paths, "A/s_09"]], roster=roster)
    assert sorted(students.values()) == ["?", "s_01", "s_02", "s_03", "s_04"]


def test_a_zip_that_says_whose_it_is_needs_no_roster(tmp_path):
    files = {"Monday/a.zip": packed(name="One"), "Tuesday/b.zip": packed(name="Two")}
    files |= {"Tuesday/draft.zip": packed(), "Friday/Three-lesson-3.zip": packed()}
    expected = {"a.zip": "One", "b.zip": "Two", "draft.zip": "?", "Three-lesson-3.zip": "Three"}
    assert found(tmp_path, files) == expected


def test_what_is_left_over_is_one_hand_in_and_a_question_if_it_has_an_exercise_twice(tmp_path):
    paths = ["s1/draft.zip", "s1/improved.zip", "s2/mine/", "evening/s3/", "evening/s4/"]
    assert found(tmp_path, paths) == {"s1": "s1?", "s2": "s2", "evening": "evening?"}
    edit(tmp_path / "out/grades-matching.csv", "student", "several", hand_in="evening")
    edit(tmp_path / "out/grades-matching.csv", "student", "s1", hand_in="s1")
    for _ in range(2):
        assert found(tmp_path, []) == {name: name for name in ("s1", "s2", "s3", "s4")}


def test_a_pattern_can_name_the_sections(tmp_path):
    assert found(tmp_path, ["A/s1/", "A/s2.zip"], pattern="*/{name}") == {
        "s1": "s1",
        "s2.zip": "s2",
    }


def test_a_students_folder_is_one_hand_in_whatever_is_in_it(tmp_path):
    paths = ["Student One/draft.zip", "Student One/improved.zip", "Student Two/Student Three.zip"]
    assert found(tmp_path, paths, roster=OWN) == {"Student One": "Student One", "Student Two": "?"}


def test_a_run_with_a_students_name_is_no_hand_in(tmp_path):
    assert found(tmp_path, ["x/logs/Student One/"], roster=OWN) == {"x": "?"}


def test_an_upload_in_two_downloads_counts_once(tmp_path):
    first = {"onestudent_1001_51_a.zip": packed(), "twostudent_1002_52_a.zip": packed()}
    second = first | {"twostudent_1002_53_a.zip": packed(), "twostudent_7_54_a.zip": packed()}
    files = {"submissions.zip": zipped(first), "submissions (1).zip": zipped(second)}
    folder = lay_out(tmp_path / "class", files | {f"unzipped/{k}": v for k, v in first.items()})
    matching, *_ = run_grading(folder, tmp_path / "out", roster=CANVAS, match_only=True)
    assert sorted(path.rpartition("/")[2] for path in matching["hand_in"]) == sorted(second)


def test_a_class_of_one(tmp_path):
    lay_out(tmp_path / "class", {"student_01/": None, "student_01/work/x.py": b""})
    assert whose(tmp_path / "class", tmp_path / "out") == {"student_01": "student_01"}
    assert whose(tmp_path / "class/student_01", tmp_path / "out") == {"student_01": "student_01"}
    (tmp_path / "s2-lesson-3.zip").write_bytes(packed())
    assert whose(tmp_path / "s2-lesson-3.zip", tmp_path / "out") == {"s2-lesson-3.zip": "s2"}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["Étudiant Un", "Schüler Zwei"]),
        ("cp949", ["학생하나", "학생둘"]),
        ("cp866", ["Студент Один", "Студент Два"]),
        ("utf-8", ["학생하나", "Étudiant Un"]),
    ],
)
def test_names_from_windows_and_macos(tmp_path, encoding, names):
    form, slash = ("NFD", "/") if encoding == "utf-8" else ("NFC", "\\")
    files = {unicodedata.normalize(form, name) + f"{slash}logs{slash}x": b"" for name in names}
    (tmp_path / "class.zip").write_bytes(zipped(files, encoding))
    assert set(whose(tmp_path / "class.zip", tmp_path).values()) == set(names)


def test_a_class_that_cannot_be_read(tmp_path):
    (tmp_path / "class.zip").write_text("<html>Please log in</html>")
    for name in ("class.zip", "nowhere"):
        with pytest.raises(TutorError, match="Cannot read .* one folder or zip for each student"):
            whose(tmp_path / name, tmp_path / "out")


def test_the_zipped_folder_is_no_section_for_a_pattern(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"class/Tuesday/s1.zip": packed()}))
    assert whose(tmp_path / "class.zip", tmp_path, pattern="*/{name}") == {"s1.zip": "s1"}


def test_the_instructors_own_logs_do_not_make_the_class_one_student(tmp_path):
    files = {"./": None, "lesson-3.zip": packed(name="One"), "lesson-3 (1).zip": packed(name="Two")}
    assert sorted(found(tmp_path, files).values()) == ["?", "One", "Two"]


def test_a_section_with_a_students_id_for_a_name_is_asked_about(tmp_path):
    roster = "name,id,login\nOne,1,one\nTwo,2,second\n"
    assert found(tmp_path, ["1/second.zip"], roster=roster) == {"1": "One?"}


def test_a_zip_with_a_groups_name_and_one_members_work_is_asked_about(tmp_path):
    files = {"Red.zip": zipped({"Student One.zip": packed()})}
    assert found(tmp_path, files, roster=OWN) == {"Red.zip": "?"}


def test_several_does_not_pass_to_the_unzipped_copy(tmp_path):
    found(tmp_path, {"b.zip": zipped({"s1.zip": packed(), "s2.zip": packed()})})
    edit(tmp_path / "out/grades-matching.csv", "student", "several")
    shutil.unpack_archive(tmp_path / "class/b.zip", tmp_path / "class/b")
    assert found(tmp_path, []) == {"b": "b?", "s1.zip": "s1", "s2.zip": "s2"}
