"""A mark by hand belongs to the answer that was read, and nothing typed is dropped."""

import csv
import io
import json

import pytest

from class_work import (
    RUBRIC,
    edit,
    graded,
    lay_out,
    notebook,
    packed,
    run_grading,
    table,
)
from tutor import TutorError

pytestmark = pytest.mark.slow
BY_HAND = RUBRIC + (
    "      - {by_hand: why, worth: 2}\n  essay:\n    checks:\n      - {by_hand: style, worth: 1}\n"
)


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
    assert ">-Say more.<" in (out / "grades-feedback/One.html").read_text("utf-8")
    assert len(table(marks)) == 4
    edit(marks, "points", "3", student="Two", check="9.10: why")
    with pytest.raises(TutorError, match=r"line 4: .*from 0 to 2"):
        graded(folder, out, BY_HAND, roster="name,login\nOne,a\nTwo,b\n")
    with pytest.raises(TutorError, match="marks by hand must not count"):
        graded(folder, out, BY_HAND.replace("Falling", "Rising"), force=True)


def test_a_mark_by_hand_never_moves_to_another_student(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"One.zip": None, "Two.zip": None}), tmp_path / "out"
    graded(folder, out, BY_HAND, roster="name,id\nOne,1\nTwo,2\n")
    edit(out / "grades-by-hand.csv", "points", "2", student="One", check="9.10: why")
    rows = graded(folder, out, BY_HAND, roster="name,id\nOne,2\nTwo,1\n")
    assert rows["Two"]["score"] == "3"
    assert [row["student"] for row in table(out / "grades-by-hand.csv") if row["points"]] == ["One"]


@pytest.fixture
def marked(tmp_path):
    """A class of one, whose answer got 2 points. And a way to grade it again."""
    folder, out = tmp_path / "class", tmp_path / "out"
    export = "Student,ID,Section,Falling losses (7)\nOne,1,A,\n"

    def grade(rubric=RUBRIC + "      - {by_hand: why, worth: 2}\n"):
        row = graded(folder, out, rubric, gradebook=export)["One"]
        return row["score"], table(out / "grades-canvas.csv")[0]["Falling losses (7)"]

    lay_out(folder, {"One.zip": packed(files=notebook("Because."))})
    grade()
    edit(out / "grades-by-hand.csv", "points", "2")
    edit(out / "grades-by-hand.csv", "comment", "Well said.")
    assert grade() == ("5", "5.00")
    return folder, out, grade


@pytest.mark.parametrize(("column", "value", "score"), [("confirm", "", 5), ("points", "1", 4)])
def test_a_mark_waits_when_its_answer_changes(marked, column, value, score):
    folder, out, grade = marked
    lay_out(folder, {"One.zip": packed(files=notebook("Because.", added=["Or not."]))})
    assert grade() == grade() == ("3", "")
    (row,) = table(out / "grades-by-hand.csv")
    assert (row["points"], row["comment"]) == ("2", "Well said.")
    assert "answer has changed" in row["confirm"]
    assert "Well said" not in (out / "grades-feedback/One.html").read_text("utf-8")
    assert "Or not." in (out / "grades.html").read_text("utf-8")
    edit(out / "grades-by-hand.csv", column, value)
    assert grade() == grade() == (str(score), f"{score}.00")


def test_a_mark_waits_when_its_worth_changes(marked):
    _, out, grade = marked
    less = RUBRIC + "      - {by_hand: why, worth: 1}\n"
    assert grade(less) == grade(less) == ("3", "")
    assert "was worth 2" in table(out / "grades-by-hand.csv")[0]["confirm"]
    edit(out / "grades-by-hand.csv", "points", "1")
    assert grade(less) == ("4", "4.00")


def test_a_mark_stays_when_the_same_answer_comes_again(marked):
    folder, _, grade = marked
    lay_out(folder, {"One (1).zip": packed(files=notebook("Because."))})
    assert grade() == ("5", "5.00")


def test_without_a_notebook_a_mark_belongs_to_the_files(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a/": None, "a/essay.pdf": b"1"}), tmp_path / "out"
    graded(folder, out, BY_HAND)
    edit(out / "grades-by-hand.csv", "points", "1", check="essay: style")
    assert graded(folder, out, BY_HAND)["a"]["exercise_essay"] == "1"
    (folder / "a/essay.pdf").write_bytes(b"2")
    assert "waits to be confirmed: essay" in graded(folder, out, BY_HAND)["a"]["problem"]


def test_all_that_was_typed_is_kept(marked):
    folder, out, grade = marked
    file, comment = out / "grades-by-hand.csv", "Two things:\n1.\xa0x  =  2\n```\ny\n```"
    edit(file, "comment", comment)
    edit(file, "", "ask about the extension")
    edit(file, "seen", "NA")
    edit(file, "penalty", "-1")
    file.write_text("# Marked on Monday\n" + file.read_text("utf-8"), "utf-8")
    lay_out(folder, {"One.zip": packed(files=notebook("Changed."))})
    grade()
    remark, header, row = csv.reader(io.StringIO(file.read_text("utf-8-sig")))
    assert remark == ["# Marked on Monday"]
    assert row[header.index("comment")] == comment
    assert header[-3:] == ["", "seen", "penalty"]
    assert row[-3:] == ["ask about the extension", "NA", "-1"]


def test_a_mark_of_version_1_waits_if_no_page_shows_what_was_read(marked):
    _, out, grade = marked
    old = "student,id,check,points,out_of,comment,version\nOne,1,9.10: why,2,2,,1\n"
    (out / "grades-by-hand.csv").write_text(old)
    (out / "grades.html").unlink()
    assert grade() == ("3", "")
    assert "Cannot tell which answer" in table(out / "grades-by-hand.csv")[0]["confirm"]


def test_a_mark_for_nothing_waits_when_a_hand_in_comes(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"One.zip": None}), tmp_path / "out"
    graded(folder, out, BY_HAND, roster="One\nTwo\n")
    with open(out / "grades-by-hand.csv", "a", encoding="utf-8") as file:
        file.write("Two,,essay: style,1,1,Said it aloud.\n")
    assert graded(folder, out, BY_HAND, roster="One\nTwo\n")["Two"]["score"] == "1"
    lay_out(folder, {"Two.zip": None})
    assert (
        "waits to be confirmed"
        in graded(folder, out, BY_HAND, roster="One\nTwo\n")["Two"]["problem"]
    )


def test_a_student_called_na_gets_a_mark(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"NA.zip": None}), tmp_path / "out"
    graded(folder, out, BY_HAND)
    edit(out / "grades-by-hand.csv", "points", "1", check="essay: style")
    assert graded(folder, out, BY_HAND)["NA"]["score"] == "4"


def test_a_mark_whose_hand_in_is_gone_is_told_of_and_comes_back(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"a.zip": None, "b.zip": None}), tmp_path / "out"
    graded(folder, out, BY_HAND, roster="a\nb\n")
    edit(out / "grades-by-hand.csv", "points", "1", student="b", check="essay: style")
    (folder / "b.zip").rename(tmp_path / "b.zip")
    grades, _, said = run_grading(folder, out, BY_HAND, roster="a\nb\n")
    assert (grades["score"], "there is no hand-in of b now" in said) == ([3, 0], True)
    (tmp_path / "b.zip").rename(folder / "b.zip")
    assert graded(folder, out, BY_HAND, roster="a\nb\n")["b"]["score"] == "4"


def test_a_mark_of_version_1_without_a_hand_in_can_be_confirmed(tmp_path):
    old = "student,id,check,points,out_of,comment,version\nb,,9.10: why,2,2,oral,1\n"
    lay_out(tmp_path, {"class/a.zip": None, "out/grades-by-hand.csv": old.encode()})
    folder, out = tmp_path / "class", tmp_path / "out"
    assert "waits to be confirmed" in graded(folder, out, BY_HAND, roster="a\nb\n")["b"]["problem"]
    edit(out / "grades-by-hand.csv", "confirm", "", student="b")
    assert graded(folder, out, BY_HAND, roster="a\nb\n")["b"]["score"] == "2"
