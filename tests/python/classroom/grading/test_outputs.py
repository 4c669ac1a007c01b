"""What grading writes names nobody else, and replaces nothing that it should not."""

import os
import subprocess
import sys

import pytest

from class_work import (
    RUBRIC,
    files_of,
    graded,
    lay_out,
    work,
)
from event_files import scalars, write_events
from tutor import TutorError

slow = pytest.mark.slow


@slow
@pytest.mark.parametrize(
    "runs",
    [("student_beta", "beta-2", "20270002"), ("MyBetaRun", "beta2", "s20270002", "xstudentbeta")],
)
def test_a_feedback_page_names_nobody_else(tmp_path, runs):
    folder = tmp_path / "class"
    lay_out(folder, {"Student Alpha/from Student Beta.zip": b"PK", "Student Beta/": None})
    for run in runs:
        write_events(folder / "Student Alpha/logs/9.1" / run, scalars("loss", [1]))
    roster = "name,id\nStudent Alpha,20270001\nStudent Beta,20270002\n"
    assert "Beta" in graded(folder, tmp_path, roster=roster)["Student Alpha"]["problem"]
    page = (tmp_path / "grades-feedback/Student_Alpha.html").read_text("utf-8").lower()
    assert "the runs are" in page
    assert "beta" not in page
    assert "20270002" not in page


@slow
def test_nothing_is_lost(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a/": None, "b/": None}), tmp_path / "out"
    graded(folder, out)
    kept = [out / "grades.csv", out / "grades.html", out / "grades-feedback/a.html"]
    for path in kept:
        path.chmod(0o600)
    graded(folder, out, RUBRIC + "  9.3: {checks: {runs: [train]}}\n")
    assert {path.stat().st_mode & 0o777 for path in kept} == {0o600}
    before = [path.read_bytes() for path in kept]
    for rubric in (RUBRIC.replace("9.1", "8.1"), RUBRIC.replace("Falling", "Rising")):
        with pytest.raises(TutorError, match="another lesson"):
            graded(folder, out, rubric)
    with pytest.raises(TutorError, match="also an input"):
        graded(folder, out, roster=out / "grades.csv", force=True)
    assert [path.read_bytes() for path in kept] == before
    assert "exercise_8.1" in graded(folder, out, RUBRIC.replace("9.1", "8.1"), force=True)["a"]


@slow
@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
def test_a_full_temporary_folder_leaves_the_old_grades(tmp_path):
    import resource

    folder, out = tmp_path / "class", tmp_path / "out"
    work(folder / "a")
    (folder / "a/large.bin").write_bytes(bytes(2_000_000))
    graded(folder, out)
    before = files_of(out)
    done = subprocess.run(
        [sys.executable, "-m", "tutor", "grade", folder, "--rubric", "rubric.yml"],
        cwd=out,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "TMPDIR" in done.stderr) == (2, True)
    assert files_of(out) == before
