"""An exercise's last log survives a cell that fails."""

import os
import shutil
import subprocess
import sys
import time

import pytest

import tutor
from demos import posix_only
from event_files import scalars, write_events
from full_disk import run_without_room
from tutor.disk import FREE_SPACE


@pytest.fixture(autouse=True)
def solved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_events("logs/8.1/slow", scalars("loss", [2, 1]))


def files(folder):
    records = (".lock", ".attempt")
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in records)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}


@pytest.mark.parametrize("error", [NameError, KeyboardInterrupt])
def test_a_failure_brings_back_the_last_log(tmp_path, error):
    before = files(tmp_path)
    with pytest.raises(error), tutor.attempt("8.1"):
        assert not (tmp_path / "logs/8.1").exists()
        write_events("logs/8.1/fast", scalars("loss", [3]))
        raise error
    assert files(tmp_path) == before


def test_an_attempt_that_finishes_replaces_it(tmp_path):
    with tutor.attempt("8.1"):
        new = write_events(tmp_path / "logs/8.1/fast", scalars("loss", [3]))
    assert list(files(tmp_path)) == [new]


def test_a_first_attempt_that_fails_leaves_its_log_to_look_at(tmp_path):
    with pytest.raises(NameError), tutor.attempt("8.2"):
        new = write_events(tmp_path / "logs/8.2", scalars("loss", [3]))
        raise NameError
    assert new.exists()


@pytest.mark.slow
def test_the_check_finds_the_last_log_after_the_kernel_has_died(tmp_path):
    before = files(tmp_path / "logs/8.1")
    code = "import os, tutor\nwith tutor.attempt('8.1'): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert not (tmp_path / "logs/8.1").exists()
    assert "did not finish" in tutor.check_exercise("8.1", "logs/8.1").hint
    assert files(tmp_path / "logs/8.1") == before


@pytest.mark.slow
def test_the_check_says_that_the_kernel_died_in_a_first_attempt():
    code = (
        "import os, shutil, time, tutor\n"
        "with tutor.attempt('8.2'):\n"
        "    time.sleep(0.05)  # so that its files are newer than its record\n"
        "    shutil.copytree('logs/8.1/slow', 'logs/8.2', copy_function=shutil.copy)\n"
        "    os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert "did not finish. Read" in tutor.check_exercise("8.2", "logs/8.2").hint


@pytest.mark.slow
def test_a_log_written_after_a_dead_attempt_was_ended_is_not_blamed_on_it():
    code = "import os, tutor\nwith tutor.attempt('8.1'): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    tutor.hand_in(8)
    new = write_events("logs/8.1/fast", scalars("loss", [3]))
    os.utime(new, (time.time() + 5, time.time() + 5))
    assert "did not finish" not in tutor.check_exercise("8.1", "logs/8.1").hint


def test_a_check_inside_an_attempt_sees_the_new_log():
    with tutor.attempt("8.1"):
        write_events("logs/8.1/fast", scalars("loss", [3]))
        tutor.check_exercise("8.1", "logs/8.1")
    assert set(tutor.read_log("logs/8.1")["run"]) == {"fast"}


def test_an_attempt_inside_another_is_refused(tmp_path):
    before = files(tmp_path)
    with pytest.raises(tutor.TutorError), tutor.attempt("8.1"), tutor.attempt("8.1"):
        pass
    assert files(tmp_path) == before


@pytest.mark.parametrize("name", ["", ".", "..", "../logs", "logs/8.1", "/", "8.1\\.."])
def test_only_a_folder_directly_in_the_logs_can_be_emptied(name):
    with pytest.raises(tutor.TutorError):
        tutor.attempt(name)


OTHER_KERNEL = """
import pathlib, sys, tutor
with tutor.attempt("8.1"):
    pathlib.Path("logs/8.1").mkdir()
    pathlib.Path("logs/8.1/live").write_text("so far")
    print("running", flush=True)
    sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_first", [False, True])
def test_a_second_kernel_leaves_a_running_attempt_alone(tmp_path, is_first):
    if is_first:
        shutil.rmtree("logs")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OTHER_KERNEL], **pipes) as other:
        assert other.stdout.readline().strip() == b"running"
        before = files(tmp_path)
        assert "still writing" in str(tutor.check_exercise("8.1", "logs/8.1"))
        with pytest.raises(tutor.TutorError, match="still writing the log of 8.1"):
            tutor.hand_in(8)
        with pytest.raises(tutor.TutorError, match="running already"), tutor.attempt("8.1"):
            pass
        assert files(tmp_path) == before
    assert list(files(tmp_path)) == [tmp_path / "logs/8.1/live"]
    assert "still writing" not in str(tutor.check_exercise("8.1", "logs/8.1"))


WITHOUT_ROOM = {
    "before": "fill_disk()\nwith tutor.attempt('8.1'): pass",
    "during": """
tutor.load_tensorflow()
import tensorflow as tf
with tutor.attempt('8.1'), tf.summary.create_file_writer('logs/8.1').as_default():
    fill_disk()
    tf.summary.scalar('loss', 1, 0)""",
}


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("when", WITHOUT_ROOM)
def test_a_full_disk_is_named_and_costs_no_log(tmp_path, when):
    before = files(tmp_path)
    last = run_without_room(WITHOUT_ROOM[when], tmp_path, 10).strip().splitlines()[-1]
    assert "TutorError" in last and last.endswith(": File too large. " + FREE_SPACE)
    assert files(tmp_path) == before
