"""What decides a student's row besides one log: attempts, hand marks, copies, and old files."""

import json
import os
import random
import subprocess
import sys

import pytest

from class_work import RUBRIC, edit, files_of, graded, lay_out, packed, run_grading, table, work
from event_files import read_events, scalars, write_events
from tutor import TutorError
from tutor.classroom.grading.signs import Trace, as_one, common_sources, impossible_values
from tutor.logs import load_log

slow = pytest.mark.slow
BY_HAND = RUBRIC + (
    "      - {by_hand: why, worth: 2}\n  essay:\n    checks:\n      - {by_hand: style, worth: 1}\n"
)


@slow
@pytest.mark.parametrize(("attempt", "score"), [("best", "3"), ("latest", "1")])
def test_two_attempts_make_one_row(tmp_path, attempt, score, snapshot):
    files = {
        "onestudent_1001_51_lesson-9.zip": packed(),
        "Student One-lesson-9.zip": packed(loss=0.4),
        "Lab_two_attempt_2026-03-03-17-00-00_a.zip": packed(loss=0.4),  # its log is the older one
        "Lab_two_attempt_2026-03-03-11-00-00_a.zip": packed(),
        "three/a.zip": packed(),
        "three/a (1).zip": packed(loss=0.4),
    }
    rows = graded(lay_out(tmp_path / "class", files), tmp_path / "out", attempt=attempt)
    assert [row["score"] for row in rows.values()] == [score] * 3
    assert rows["onestudent"]["id"] == "1001"
    assert [row["problem"] for row in rows.values()] == snapshot


@slow
def test_marks_by_hand_are_kept(tmp_path):
    cells = [("code", "x = '<b>mine</b>'"), ("code", 'check_exercise("9.10", "logs/9.10")')]
    notebook = {"cells": [{"cell_type": k, "source": t, "metadata": {}} for k, t in cells]}
    files = {"a.zip": packed(files={"n.ipynb": json.dumps(notebook)}), "b.zip": None}
    folder, out = lay_out(tmp_path / "class", files), tmp_path / "out"
    marks = out / "grades-by-hand.csv"
    assert not run_grading(folder, out, BY_HAND)[1]
    assert "x = &#39;&lt;b&gt;mine" in (out / "grades.html").read_text("utf-8")
    edit(marks, "points", "1,5", student="a", check="9.10: why")
    edit(marks, "comment", "-Say more.", student="a", check="9.10: why")
    edit(marks, "points", "1", student="a", check="essay: style")
    edit(marks, "points", "2", student="b", check="9.10: why")
    edit(marks, "points", "NA", student="b", check="essay: style")  # as R writes an empty cell
    (folder / "b.zip").rename(tmp_path / "b.zip")
    assert graded(folder, out, BY_HAND)["a"]["score"] == "5.5"
    (tmp_path / "b.zip").rename(folder / "b.zip")
    rows = graded(folder, out, BY_HAND, roster="name,login\nOne,a\nTwo,b\n")
    assert [(row["score"], bool(row["problem"])) for row in rows.values()] == [
        ("5.5", False),
        ("5", True),
    ]
    assert "</i> -Say more." in (out / "grades-feedback/One.html").read_text("utf-8")
    assert len(table(marks)) == 4
    edit(marks, "points", "3", student="Two", check="9.10: why")
    with pytest.raises(TutorError, match=r"line 4: .*from 0 to 2"):
        graded(folder, out, BY_HAND, roster="name,login\nOne,a\nTwo,b\n")
    with pytest.raises(TutorError, match="marks by hand must not count"):
        graded(folder, out, BY_HAND.replace("Falling", "Rising"), force=True)


@slow
def test_a_mark_by_hand_never_moves_to_another_student(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"One.zip": None, "Two.zip": None}), tmp_path / "out"
    graded(folder, out, BY_HAND, roster="name,id\nOne,1\nTwo,2\n")
    edit(out / "grades-by-hand.csv", "points", "2", student="One", check="9.10: why")
    rows = graded(folder, out, BY_HAND, roster="name,id\nOne,2\nTwo,1\n")
    assert rows["Two"]["score"] == "3"
    assert [row["student"] for row in table(out / "grades-by-hand.csv") if row["points"]] == ["One"]


@slow
def test_the_course_systems_id_stands_in_for_the_rosters(tmp_path):
    folder = lay_out(tmp_path / "class", {"Student One_21_assignsubmission_file/": None})
    assert graded(folder, tmp_path / "out", roster="Student One\n")["Student One"]["id"] == "21"


@pytest.mark.parametrize(
    ("tag", "values", "is_impossible"),
    [
        ("accuracy", [7], True),
        ("val_accuracy", [0.5, 1.5], True),
        ("accuracy/accuracy", [-0.1], True),
        ("cross_entropy", [0, 0], True),
        ("cross_entropy", [2, -1], True),
        ("accuracy", [9.8, 97], False),
        ("accuracy", [0, 1], False),
        ("loss", [1, 0, -3], False),
        ("accuracy/summaries/max", [7], False),
    ],
)
def test_impossible_values(tmp_path, tag, values, is_impossible):
    write_events(tmp_path, scalars(tag, values))
    assert bool(list(impossible_values(load_log(tmp_path)))) == is_impossible


@slow
def test_shifted_times_are_flagged_and_equal_values_are_not(tmp_path):
    clock = random.Random(0)
    for name in ("honest", "source"):
        events, now = scalars("loss", [1 / step for step in range(1, 13)]), 1.7e9
        for event in events:
            event.wall_time = now = now + clock.uniform(0.01, 0.012)
        file = write_events(tmp_path / "class" / name / "9.1/train", events)
    events = read_events(file)
    for event in events:
        event.wall_time += 86_400.123
    write_events(tmp_path / "class/copier/9.1/train", events, version=None, time=5)
    rows = graded(tmp_path / "class", tmp_path / "out")
    assert rows["honest"]["problem"] == ""
    assert "source" in rows["copier"]["problem"]
    assert "copier" in rows["source"]["problem"]


def test_short_logs_tell_together():
    def hand_in(digest, start, between):
        starts = [start + seconds for seconds in (0, 2.345678, 5.123456, between)]
        return as_one([Trace("", f"{digest}{at}", [0.0003], at) for at in starts])

    traces = [hand_in("a", 1.7e9, 9.87654), hand_in("b", 1.8e9, 9.87654), hand_in("c", 1e9, 9.9)]
    assert [sorted(pair) for pair in common_sources(traces)] == [[0, 1]]


@pytest.mark.parametrize("tick", [1e-6, 1 / 64, 1])
def test_a_large_honest_class_on_equal_machines_is_not_flagged(tick):
    clock, usual = random.Random(0), [2e-5, 3e-4, 3e-4, 0.02, 0.5] * 4

    def gaps(length):
        return [round(gap * clock.gauss(1, 0.02) / tick) * tick for gap in usual[:length]]

    traces = [Trace("", str(n), gaps(clock.choice([2, 5, 20]))) for n in range(1000)]
    assert not list(common_sources(traces))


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
