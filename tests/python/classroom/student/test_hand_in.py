import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from class_work import RUBRIC, graded, work
from event_files import scalars, write_events
from tutor import TutorError, hand_in
from tutor.classroom.answers import answers_in
from tutor.classroom.hand_in_format import MANIFEST
from tutor.classroom.lessons.notebooks import FORMATS, edition
from tutor.classroom.lessons.source import Block, Lesson

LESSON = Lesson(
    "09",
    [
        Block("setup()", True, "python"),
        Block("Solve it."),
        Block("given()", True, "python"),
        Block("mine = 1", True, "python", "starter", "9.1"),
        Block("Because.", exercise="9.1"),
        Block("other = 2", True, "python", "starter", "9.10"),
    ],
    {},
)


@pytest.fixture(autouse=True)
def student_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.yml").write_text(RUBRIC)


def save(name):
    Path(name).write_text(FORMATS[name.split(".")[1]](edition(LESSON, "python"), "python"))
    return Path(name)


def test_a_hand_in_holds_the_exercises_and_earns_what_it_says(tmp_path):
    file = work(tmp_path, answer=94.5)
    write_events(tmp_path / "logs/9/example", scalars("loss", [1]))
    file.with_name(".DS_Store").touch()
    result = hand_in(9, name="학생 01", id=20270040, rubric="r.yml")
    assert result.passed == {"9.1": True, "9.10": False}
    assert result.path.name == "학생 01-lesson-9.zip"
    with zipfile.ZipFile(result.path) as archive:
        names = [name.split("/events")[0] for name in archive.namelist()]
        manifest = json.loads(archive.read(MANIFEST))
    assert names == ["logs/9.1/train", "logs/9.10", MANIFEST]
    who = [manifest[key] for key in ("version", "name", "id", "lesson")]
    assert who == [1, "학생 01", "20270040", "9"]
    Path("class").mkdir()
    result.path.rename(Path("class", result.path.name))
    assert graded("class", tmp_path / "out")["학생 01"]["score"] == "2"


def test_hand_in_replaces_only_its_own_zip(tmp_path):
    assert hand_in(9, rubric="r.yml").path is None
    work(tmp_path)
    assert hand_in(9, rubric="r.yml").path == hand_in(9.0, rubric="r.yml").path
    Path("lesson-9.zip").write_text("my own")
    with pytest.raises(TutorError, match="lesson-9.zip"):
        hand_in(9, rubric="r.yml")
    assert Path("lesson-9.zip").read_text() == "my own"
    assert hand_in(9, name="../up", rubric="r.yml").path.parent == tmp_path
    with pytest.raises(TutorError, match="There is no folder"):
        hand_in(9, log_dir="lgos", rubric="r.yml")


@pytest.mark.parametrize("name", [None, "student_01"])
@pytest.mark.parametrize("mishap", ["deleted", "worse"])
def test_what_passed_before_is_kept(tmp_path, mishap, name):
    work(tmp_path, answer=0)
    hand_in(9, rubric="r.yml")
    shutil.rmtree("logs")
    work(tmp_path, loss=0.9)
    if mishap == "deleted":
        shutil.rmtree("logs/9.1")
    result = hand_in(9, name=name, rubric="r.yml")
    assert (result.passed, result.kept) == ({"9.1": True, "9.10": True}, ["9.1"])
    forced = hand_in(9, name=name, rubric="r.yml", force=True)
    assert (forced.passed, forced.kept) == ({"9.1": False, "9.10": True}, [])


def test_it_says_so_when_exercises_share_a_folder_and_one_no_longer_passes(tmp_path, snapshot):
    exercises = "{a: {checks: {runs: a}}, b: {points: 2, checks: {runs: b}}}"
    Path("r.yml").write_text(f"version: 1\nexercises: {exercises}")
    write_events(tmp_path / "logs/a", scalars("x", [1]))
    hand_in(rubric="r.yml")
    Path("logs/a").rename("logs/b")
    assert str(hand_in(rubric="r.yml")).replace(f"{tmp_path}{os.sep}", "") == snapshot


@pytest.mark.parametrize("name", ["work.ipynb", "work.qmd"])
def test_the_notebook_is_packed_and_its_answers_are_found(tmp_path, name):
    os.utime(save(f"older-{name}"), (1e9, 1e9))
    save(name)
    Path("notes.ipynb").write_text(v4.writes(v4.new_notebook()))
    work(tmp_path)
    result = hand_in(9, rubric="r.yml")
    assert result.notebook == name
    with zipfile.ZipFile(result.path) as archive:
        answers = answers_in(Path(archive.extract(name, "out")))
    assert answers["9.1"].endswith("mine = 1\n\nBecause.")
    assert answers["9.10"] == "other = 2"
    assert hand_in(9, rubric="r.yml", notebook=f"older-{name}").notebook == f"older-{name}"
    with pytest.raises(TutorError, match="notes.ipynb"):
        hand_in(9, rubric="r.yml", notebook="notes.ipynb")


def test_cells_that_the_student_added_are_part_of_the_answer():
    path = save("work.ipynb")
    notebook = v4.reads(path.read_text())
    notebook.cells[3:4] = [
        v4.new_code_cell("first"),
        notebook.cells[3],
        v4.new_markdown_cell("a remark"),
        v4.new_code_cell("last"),
    ]
    path.write_text(v4.writes(notebook))
    assert answers_in(path)["9.1"] == "first\n\nmine = 1\n\na remark\n\nlast\n\nBecause."


def test_the_download_link_is_relative_to_the_notebook(tmp_path, monkeypatch):
    work(tmp_path / "week 1")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "work.ipynb"))
    html = hand_in(9, name="a#&b", log_dir="week 1/logs", rubric="r.yml")._repr_html_()
    assert 'href="week%201/a%23%26b-lesson-9.zip" download="a#&amp;b-lesson-9.zip"' in html


KEYS = st.sampled_from(["cells", "source", "cell_type", "metadata", "tutor", "answer", "id"])
LEAVES = st.sampled_from([None, 1, "code", 'check_exercise("1", "x")'])


@given(
    st.recursive(LEAVES, lambda part: st.lists(part) | st.dictionaries(KEYS, part), max_leaves=9)
)
def test_any_json_gives_answers_as_text(tmp_path_factory, cell):
    path = tmp_path_factory.getbasetemp() / "any.ipynb"
    path.write_text(json.dumps({"cells": [cell]}))
    assert all(isinstance(text, str) for text in answers_in(path).values())
