import os
import shutil
import time
from pathlib import Path

import pytest

from class_work import RUBRIC, work
from event_files import scalars, write_events
from tutor import TutorError, attempt, check_exercise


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


def test_it_says_when_no_cell_has_written_the_log_since_the_last_check(tmp_path):
    file = work(tmp_path)
    first, second = check(), check()
    assert (first.unchanged, second.unchanged) == (False, True)
    assert time.strftime("%H:%M:%S", time.localtime(file.stat().st_mtime)) in str(first)
    assert second.age in second._repr_html_()
    work(tmp_path)
    assert not check().unchanged


def test_a_log_from_before_a_restart_is_called_old(tmp_path):
    os.utime(work(tmp_path), (1e9, 1e9))
    assert check().unchanged


@pytest.mark.parametrize("loss", [0.1, 0.4], ids=["passed", "failed"])
def test_after_a_cell_fails_the_hint_says_so_until_the_log_is_written_again(tmp_path, loss):
    work(tmp_path, loss=loss)
    before = check()
    with pytest.raises(NameError), attempt("9.1"):
        raise NameError
    assert check().passed == before.passed
    assert "did not finish. This result is that of an earlier run." in check().hint
    with attempt("9.1"):
        work(tmp_path, loss=loss)
    assert "did not finish" not in check().hint


def test_a_first_attempt_that_fails_is_not_called_an_earlier_one(tmp_path):
    with pytest.raises(NameError), attempt("9.1"):
        work(tmp_path)
        raise NameError
    assert "did not finish. Read the cell's error" in check().hint


def test_a_deleted_log_is_not_said_to_be_unwritten():
    with attempt("9.10"):
        write_events("logs/9.10", scalars("loss", [1]))
    shutil.rmtree("logs/9.10")
    assert (check("9.10").problem, check("9.10").hint) == ("There is no folder logs/9.10 yet.", "")


def test_a_log_in_the_folder_of_all_logs_is_named():
    with attempt("9.10"):
        write_events("logs", scalars("loss", [1]))
    assert "was written into logs. This" in check("9.10").hint


def test_a_log_that_is_newer_than_the_failed_attempt_gets_its_own_hint(tmp_path):
    with pytest.raises(NameError), attempt("9.1"):
        raise NameError
    os.utime(work(tmp_path, loss=0.4), (time.time() + 5, time.time() + 5))
    assert check().hint == "Train for longer."


def test_a_mistyped_folder_is_named():
    write_events("logs/older", scalars("loss", [1]))
    with attempt("9.10"):
        write_events("logs/9,10/train", scalars("loss", [1]))
    assert str(check("9.10")).splitlines()[0].endswith("no log to check")
    assert check("9.10").hint == (
        "While your cell ran, a log was written into logs/9,10. This check reads only logs/9.10."
    )


def test_a_cell_that_wrote_nothing_is_told_apart_from_one_that_never_ran():
    assert "run the exercise's cell" in check("9.10").hint
    with attempt("9.10"):
        pass
    assert check("9.10").hint == "Your cell ran, and wrote no log into logs/9.10."


def test_a_damaged_record_of_the_attempt_is_left_out(tmp_path):
    with attempt("9.1"):
        work(tmp_path, loss=0.4)
    Path("logs/.9.1.attempt").write_bytes(b"\xff{")
    assert check().hint == "Train for longer."
