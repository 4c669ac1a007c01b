"""What tutor itself leaves beside a log is not the student's work."""

import shutil
import zipfile

import tutor
from event_files import scalars, write_events

RUBRIC = "version: 2\nexercises: {1.1: {checks: [{runs: '*', count: 1}]}}"


def test_a_replaced_run_is_neither_handed_in_nor_graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.yml").write_text(RUBRIC)
    write_events("old/train", scalars("loss", [9]))
    write_events("logs/1.1/train", scalars("loss", [1]))
    shutil.make_archive("logs/1.1/replaced-1.tutor-0123abcd", "zip", "old")
    with zipfile.ZipFile(tutor.hand_in(rubric="r.yml").path) as packed:
        assert not any("replaced" in name for name in packed.namelist())
    shutil.copytree("logs", "class/student_01/logs")
    assert list(tutor.grade_submissions("class", rubric="r.yml").score) == [1]
