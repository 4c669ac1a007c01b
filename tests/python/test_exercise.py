import zipfile
from pathlib import Path

import pytest

from class_work import RUBRIC, graded, work
from event_files import scalars, write_events
from tutor import TutorError, check_exercise, hand_in


@pytest.fixture(autouse=True)
def student_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.yml").write_text(RUBRIC)


def check(name="9.1"):
    return check_exercise(name, f"logs/{name}", rubric="r.yml")


def test_it_says_what_passed_what_is_missing_and_a_hint(tmp_path):
    work(tmp_path, loss=0.4)
    assert check("9.10").passed
    assert not check()
    assert str(check()).splitlines()[:-1] == [
        "Exercise 9.1 (Train): not yet, 1 of 2 checks pass",
        "  [x] there is a run train",
        "  [ ] in run train, scalar loss: the last value is below 0.2",
        "      Found: the last value is 0.4",
        "  Hint: Train for longer.",
    ]


def test_unsolved_work_is_no_error(tmp_path):
    assert check().problem == "There is no folder logs/9.1 yet."
    Path("logs/9.1").mkdir(parents=True)
    assert "no event files" in check().problem
    file = write_events(tmp_path / "logs/9.1/train")
    assert "close it" in check().problem
    file.write_bytes(b"not an event file at all")
    assert "damaged" in check().problem
    assert not check().passed


def test_a_students_tag_stays_text(tmp_path):
    write_events(tmp_path / "logs/9.10", scalars("<script>\x1b[2J", [1]))
    assert "<script>\\x1b[2J" in str(check("9.10"))
    assert "&lt;script&gt;" in check("9.10")._repr_html_()


def test_a_wrong_name_is_an_error():
    with pytest.raises(TutorError, match="no exercise 9.2. The exercises are 9.1, 9.10"):
        check("9.2")
    with pytest.raises(TutorError, match='as in "3.2"'):
        check_exercise("logs/3.2", "3.2")


def test_a_hand_in_holds_the_exercises_and_earns_what_it_says(tmp_path):
    file = work(tmp_path, answer=94.5)
    write_events(tmp_path / "logs/9/example", scalars("loss", [1]))
    file.with_name(".DS_Store").touch()
    result = hand_in(9, name="학생 01", rubric="r.yml")
    assert result.passed == {"9.1": True, "9.10": False}
    assert str(result).endswith("학생 01-lesson-9.zip\nPassed: 9.1\nNot passed yet: 9.10")
    with zipfile.ZipFile(result.path) as archive:
        assert [name.split("/events")[0] for name in archive.namelist()] == [
            "logs/9.1/train",
            "logs/9.10",
        ]
    Path("class").mkdir()
    result.path.rename(Path("class", result.path.name))
    assert graded("class", tmp_path / "out")["학생 01"]["score"] == "2"


def test_hand_in_replaces_only_its_own_zip(tmp_path):
    assert hand_in(9, rubric="r.yml").path is None
    work(tmp_path)
    assert hand_in(9, rubric="r.yml").path == hand_in(9.0, rubric="r.yml").path
    Path("lesson-9.zip").write_text("my own")
    with pytest.raises(TutorError, match="not made by hand_in"):
        hand_in(9, rubric="r.yml")
    assert Path("lesson-9.zip").read_text() == "my own"
    assert hand_in(9, name="../up", rubric="r.yml").path.parent == tmp_path
    with pytest.raises(TutorError, match="There is no folder"):
        hand_in(9, log_dir="lgos", rubric="r.yml")
