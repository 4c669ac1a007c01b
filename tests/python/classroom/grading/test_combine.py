"""One grade from several attempts."""

import os

import pytest

from class_work import (
    edit,
    files_of,
    graded,
    lay_out,
    notebook,
    packed,
    run_grading,
    zipped,
)
from event_files import scalars, write_events

pytestmark = pytest.mark.slow
BROKEN = packed()[:-30]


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
    folder, roster = lay_out(tmp_path / "class", files), "Student One\nthree\ntwo\n"
    rows = graded(folder, tmp_path / "out", attempt=attempt, roster=roster)
    assert [row["score"] for row in rows.values()] == [score] * 3
    assert rows["Student One"]["id"] == "1001"
    assert [row["problem"] for row in rows.values()] == snapshot


def test_the_course_systems_id_stands_in_for_the_rosters(tmp_path):
    folder = lay_out(tmp_path / "class", {"Student One_21_assignsubmission_file/": None})
    assert graded(folder, tmp_path / "out", roster="Student One\n")["Student One"]["id"] == "21"


@pytest.mark.parametrize(
    ("attempt", "shown", "other"), [("best", "Old", "New"), ("latest", "New", "Old")]
)
def test_the_page_shows_the_answer_of_the_attempt_that_counts(tmp_path, attempt, shown, other):
    files = {"on time/One.zip": packed(files=notebook("Old answer"))}
    files["late/One.zip"] = packed(answer=0, files=notebook("New answer"))
    graded(lay_out(tmp_path / "class", files), tmp_path, roster="One\n", attempt=attempt)
    page = (tmp_path / "grades.html").read_text("utf-8")
    assert (f"{shown} answer" in page, f"{other} answer" in page) == (True, False)


def test_a_notebook_beside_the_zip_is_read(tmp_path):
    files = {"one_1_51_a.zip": packed(), "one_1_52_lab.ipynb": notebook("Beside")["lab.ipynb"]}
    assert graded(lay_out(tmp_path / "class", files), tmp_path)["one"]["problem"] == ""
    assert "Beside" in (tmp_path / "grades.html").read_text("utf-8")


def test_an_emailed_copy_of_an_upload_is_no_second_attempt(tmp_path):
    folder = lay_out(tmp_path / "class", dict.fromkeys(["one_1_51_a.zip", "One.zip"], packed()))
    assert graded(folder, tmp_path, roster="One\n")["One"]["problem"] == ""


@pytest.mark.parametrize(
    ("broken", "good", "hours_later", "complains"),
    [
        ("one_1_51_a.zip", "one_1_52_a.zip", 0, False),
        ("one_1_52_a.zip", "one_1_51_a.zip", 0, True),
        ("one_1_51_a.zip", "One.zip", 5, False),  # a new download still holds the broken one
        ("One.zip", "One (1).zip", -5, False),
        ("One (1).zip", "one_1_51_a.zip", 5, True),
        ("One/a.zip", "One/b.zip", 0, False),
        ("One/a.zip", "One/b.zip", 5, True),
        ("B/One_1_assignsubmission_file_a.zip", "A/One_1_assignsubmission_file_a.zip", 5, True),
    ],
)
def test_a_good_zip_after_a_broken_one_ends_the_complaint(
    tmp_path, broken, good, hours_later, complains
):
    folder = lay_out(tmp_path / "class", {broken: BROKEN, good: packed()})
    saved = (folder / good).stat().st_mtime + 3600 * hours_later
    os.utime(folder / broken, (saved, saved))
    row = graded(folder, tmp_path, roster="One\n")["One"]
    assert (row["score"], "broken zip" in row["problem"]) == ("3", complains)
    assert ("is broken" in (tmp_path / "grades-feedback/One.html").read_text("utf-8")) == complains


def test_a_zip_of_one_exercise_does_not_stand_in_for_a_broken_one(tmp_path):
    write_events(tmp_path / "9.10", scalars("answer", [63]))
    files = {"One/9.10.zip": zipped(files_of(tmp_path / "9.10")), "One/9.1.zip": BROKEN}
    row = graded(lay_out(tmp_path / "class", files), tmp_path / "out")["One"]
    assert (row["score"], "9.1.zip is a broken zip" in row["problem"]) == ("1", True)


def test_two_accounts_with_one_name_are_not_settled(tmp_path):
    folder = lay_out(tmp_path / "class", dict.fromkeys(["one_11_51_a.zip", "one_12_52_a.zip"]))
    assert "Two accounts fit" in graded(folder, tmp_path, roster="One\n")["One"]["problem"]


def test_without_a_roster_an_email_may_be_from_an_account(tmp_path):
    files = dict.fromkeys(["onestudent_11_51_a.zip", "Student One.zip"])
    folder, out = lay_out(tmp_path / "class", files), tmp_path / "out"
    assert "same student as onestudent?" in graded(folder, out)["Student One"]["problem"]
    edit(out / "grades-matching.csv", "student", "Student One", hand_in="Student One.zip")
    assert [row["problem"] for row in graded(folder, out).values()] == ["", ""]
    edit(out / "grades-matching.csv", "student", "onestudent", hand_in="Student One.zip")
    assert list(graded(folder, out)) == ["onestudent"]


def test_the_class_page_shows_lateness_and_leaves_strangers_out_of_the_mean(tmp_path):
    files = {"one_LATE_1_51_a.zip": packed(), "two_2_52_a.zip": packed(loss=0.4)}
    files["visitor.zip"] = packed(loss=0.4, answer=0)
    said = run_grading(lay_out(tmp_path / "class", files), tmp_path, roster="One\nTwo\n")[2]
    page = " ".join((tmp_path / "grades.html").read_text("utf-8").split())
    assert "Graded 2 submissions: mean 2.0 of 3" in said
    assert "Their mean is 2.0" in page
    assert "says the course system: One. No points" in page


@pytest.mark.parametrize(("hours_later", "complains"), [(-5, True), (0, True), (5, False)])
def test_a_zip_with_less_work_must_be_later_than_the_broken_one(tmp_path, hours_later, complains):
    write_events(tmp_path / "own/logs/9.10", scalars("answer", [63]))
    part = zipped(files_of(tmp_path / "own") | {"tutor-hand-in.json": '{"version": 1}'})
    folder = lay_out(tmp_path / "class", {"one_1_51_a.zip": BROKEN, "One.zip": part})
    saved = (folder / "One.zip").stat().st_mtime + 3600 * hours_later
    os.utime(folder / "One.zip", (saved, saved))
    assert ("broken" in graded(folder, tmp_path, roster="One\n")["One"]["problem"]) == complains


@pytest.mark.parametrize("is_inside", [False, True])
def test_a_broken_zip_beside_one_with_less_work_counts_but_its_data_does_not(tmp_path, is_inside):
    write_events(tmp_path / "own/logs/9.10", scalars("answer", [63]))
    part = files_of(tmp_path / "own") | {"tutor-hand-in.json": '{"version": 1}'}
    files = {"One/a.zip": zipped(part), "One/b.zip": BROKEN}
    if is_inside:
        files = {"One.zip": zipped(part | {"logs/9.10/data.zip": BROKEN})}
    row = graded(lay_out(tmp_path / "class", files), tmp_path, roster="One\n")["One"]
    assert ("broken" in row["problem"]) != is_inside
