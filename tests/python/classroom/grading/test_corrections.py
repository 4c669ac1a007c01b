"""The matching file. A correction belongs to a hand-in's content."""

import shutil

import pytest

from class_work import CANVAS_ROSTER as CANVAS
from class_work import OWN_ROSTER as OWN
from class_work import edit, lay_out, packed, run_grading, table, whose, zipped
from tutor import TutorError


def test_corrections_are_kept(tmp_path, snapshot):
    folder, out = tmp_path / "class", tmp_path / "out"
    file = out / "grades-matching.csv"
    lay_out(folder, dict.fromkeys(["a.zip", "studnet one.zip", "Student Two.zip", "x.zip"]))
    assert run_grading(folder, out, roster=OWN, match_only=True)[2] == snapshot
    edit(file, "student", "20270003 + student one", hand_in="a.zip")
    edit(file, "student", "Student One", hand_in="Student Two.zip")
    edit(file, "student", "skip", hand_in="x.zip")
    edit(file, "student", "Red", hand_in="studnet one.zip")
    (folder / "x.zip").rename(tmp_path / "x.zip")
    run_grading(folder, out, roster=OWN, match_only=True)
    (tmp_path / "x.zip").rename(folder / "x.zip")
    _, is_well, said = run_grading(folder, out, roster=OWN, match_only=True)
    assert (is_well, said) == (True, snapshot)
    assert {row["version"] for row in table(file)} == {"2"}
    for column, value, error in [("student", "Studnet", "not on the"), ("version", "3", "Update")]:
        edit(file, column, value, hand_in="a.zip")
        before = file.read_bytes()
        with pytest.raises(TutorError, match=rf"line \d: .*{error}"):
            run_grading(folder, out, roster=OWN)
        assert file.read_bytes() == before


def test_writing_the_guess_confirms_it(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"red_1001_51_a.zip": None}), tmp_path / "out"
    assert not run_grading(folder, out, roster=CANVAS, match_only=True)[1]
    edit(out / "grades-matching.csv", "student", "One, Student")
    assert run_grading(folder, out, roster=CANVAS, match_only=True)[1]


@pytest.mark.parametrize("moved", ["late/a.zip", "renamed.zip", "unzipped"])
def test_a_correction_follows_its_hand_in(tmp_path, moved):
    folder = lay_out(tmp_path / "class", {"a.zip": None, "late/Student Two.zip": None})
    out = tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "Student One", hand_in="a.zip")
    if moved == "unzipped":
        shutil.unpack_archive(folder / "a.zip", folder / moved)
    else:
        shutil.copy(folder / "a.zip", folder / moved)
    (folder / "a.zip").write_bytes(packed())
    whose(folder, out, roster=OWN)
    rows = {row["hand_in"]: row["student"] for row in table(out / "grades-matching.csv")}
    assert rows == {moved: "Student One", "late/Student Two.zip": "Student Two", "a.zip": ""}


def test_a_correction_follows_its_hand_in_into_a_new_folder(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a.zip": None, "b.zip": None}), tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "Student One", hand_in="a.zip")
    edit(out / "grades-matching.csv", "student", "skip", hand_in="b.zip")
    whose(folder, out, roster=OWN)
    (folder / "email").mkdir()
    for name in ("a.zip", "b.zip"):
        (folder / name).rename(folder / "email" / name)
    assert whose(folder, out, roster=OWN) == {"a.zip": "Student One", "b.zip": "skip"}


def test_a_correction_does_not_pass_to_another_file_under_its_name(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a.zip": None}), tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "Student One")
    before = (folder / "a.zip").read_bytes()
    (folder / "a.zip").write_bytes(packed())
    assert whose(folder, out, roster=OWN) == {"a.zip": "?"}
    assert "kept but not used" in run_grading(folder, out, roster=OWN, match_only=True)[2]
    (folder / "a.zip").write_bytes(before)
    assert whose(folder, out, roster=OWN) == {"a.zip": "Student One"}


@pytest.mark.parametrize(
    "names",
    [("Student One.zip", "Student Two.zip"), ("onestudent_1_5_a.zip", "twostudent_2_6_a.zip")],
)
def test_skipping_a_copy_leaves_the_original(tmp_path, names):
    folder, out = lay_out(tmp_path / "class", dict.fromkeys(names, packed())), tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "skip", hand_in=names[1])
    for _ in range(2):
        assert whose(folder, out, roster=OWN) == {names[0]: "Student One", names[1]: "skip"}


def test_a_correction_of_version_1_follows_a_course_systems_entry(tmp_path):
    download = zipped({"onestudent_1001_51_a.zip": packed(), "twostudent_1002_52_a.zip": packed()})
    old = "hand_in,student,found,why,version\nonestudent_1001_51_a.zip,skip,,your correction,1\n"
    lay_out(tmp_path, {"class/submissions.zip": download, "out/grades-matching.csv": old.encode()})
    found = whose(tmp_path / "class", tmp_path / "out", roster=CANVAS)
    assert list(found.values()) == ["skip", "Two, Student (1002)"]


def test_a_skip_does_not_pass_to_the_equal_file_that_was_kept(tmp_path):
    files = dict.fromkeys(["dup.zip", "Student One.zip"], packed())
    folder, out = lay_out(tmp_path / "class", files), tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "skip", hand_in="dup.zip")
    (folder / "dup.zip").unlink()
    (folder / "Monday").mkdir()
    (folder / "Student One.zip").rename(folder / "Monday/Student One.zip")
    assert whose(folder, out, roster=OWN) == {"Student One.zip": "Student One"}


def test_a_correction_holds_for_the_unzipped_copy_but_not_for_a_friends(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a.zip": None}), tmp_path / "out"
    whose(folder, out, roster=OWN)
    edit(out / "grades-matching.csv", "student", "Student One")
    shutil.unpack_archive(folder / "a.zip", folder / "a")
    shutil.copy(folder / "a.zip", folder / "Student Two.zip")
    expected = {"a": "Student One", "a.zip": "Student One", "Student Two.zip": "Student Two"}
    assert whose(folder, out, roster=OWN) == whose(folder, out, roster=OWN) == expected


def test_skipping_a_file_of_data_does_not_split_a_folder_that_has_it_too(tmp_path):
    files = dict.fromkeys(["data.zip", "s1/data.zip"], zipped({"x.bin": b"1"})) | {"s1/": None}
    folder, out = lay_out(tmp_path / "class", files), tmp_path / "out"
    whose(folder, out)
    edit(out / "grades-matching.csv", "student", "skip", hand_in="data.zip")
    assert whose(folder, out) == {"data.zip": "skip", "s1": "s1"}
