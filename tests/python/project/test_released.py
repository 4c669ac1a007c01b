"""Programs written for earlier releases still run, and what those stored still opens whole."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import tutor
from demos import ROOT, finish, manifest, snapshot, start
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import read_lesson
from tutor.cli import main

RELEASED = ROOT / "tests" / "released" / "6e257af"
SECOND = RELEASED.with_name("a22c51b")


def stored(name):
    return json.loads((RELEASED / name).read_text(encoding="utf-8"))


def fields(value, path=""):
    """The path and type of each field in some JSON."""
    if isinstance(value, dict):
        return {field for key, part in value.items() for field in fields(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for part in value for field in fields(part, f"{path}[]")}
    return {(path, float if type(value) is int else type(value))}  # JSON has one kind of number


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, RELEASED / "program.py"],
        ["Rscript", RELEASED / "program.R", RELEASED / "rubric.yml"],
    ],
    ids=["python", "r"],
)
def test_a_program_that_uses_every_public_name(tmp_path, command):
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.stdout.endswith("The program ran to its end.\n"), result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("language", ["python", "r"])
def test_a_run_resumes_as_if_unbroken(tmp_path, language):
    run = shutil.copytree(RELEASED / "run", tmp_path / "run")
    flags = manifest(run)["flags"]
    out, _ = finish(start(language, run, resume=True, max_steps=25, hidden_units=2))
    assert "Resuming after step 11." in out
    flags = {name: value for name, value in flags.items() if value != ""}
    tutor.train_mnist(**flags | {"summaries_dir": tmp_path / "whole", "max_steps": 25})
    # Another processor wrote the first steps, and may have rounded them in another way.
    result = tutor.validate_logs(run, tmp_path / "whole", level="values", rtol=1e-3, atol=1e-5)
    assert result.ok, str(result)


def test_a_hand_in_gets_the_same_grades(tmp_path):
    (tmp_path / "class").mkdir()
    shutil.copy(RELEASED / "student_01-lesson-9.zip", tmp_path / "class")
    (tmp_path / "roster.csv").write_text("name\nstudent_01\nstudent_02\n")
    grades = shutil.copy(RELEASED / "grades.csv", tmp_path / "grades.csv")  # to be regraded
    tutor.grade_submissions(
        tmp_path / "class",
        rubric=RELEASED / "rubric.yml",
        roster=tmp_path / "roster.csv",
        output=grades,
    )
    before, now = (
        path.read_text("utf-8").splitlines() for path in (RELEASED / "grades.csv", grades)
    )
    assert now[:2] == before[:2]
    assert now[2].startswith("student_02,0,3,0,0,")


@pytest.mark.parametrize("language", ["python", "r"])
@pytest.mark.parametrize("kind", ["student", "solutions"])
def test_a_lesson_source_gives_the_same_cells(language, kind):
    cells = edition(read_lesson(RELEASED / "09-lesson.md"), language, solutions=kind == "solutions")
    assert [cell.text for cell in cells] == stored("09-lesson.json")[f"{language} {kind}"]


def test_the_json_keeps_its_fields(tmp_path, capsys):
    run = str(RELEASED / "run")
    longer = tutor.train_mnist(resume_from=run, summaries_dir=tmp_path, max_steps=13).summaries_dir
    capsys.readouterr()
    for words, status in [(["inspect", run], 0), (["validate", run, longer, "--level=values"], 1)]:
        assert main([*words, "--json"]) == status
        now, before = json.loads(capsys.readouterr().out), stored(f"{words[0]}.json")
        assert now["version"] == before["version"]
        assert fields(now) >= fields(before)


@pytest.fixture
def second(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SECOND, tmp_path / "second"))


def test_regrading_keeps_the_correction_and_the_marks_by_hand(second):
    options = {"rubric": "week/instructor/lab.yml", "roster": "roster.csv"}
    tutor.grade_submissions("class", output="output/grades.csv", **options)
    for name in ("grades.csv", "grades-matching.csv", "grades-by-hand.csv"):
        before, now = (pd.read_csv(f"{folder}/output/{name}") for folder in (SECOND, "."))
        before = before.drop(columns="version", errors="ignore")
        pd.testing.assert_frame_equal(now[before.columns], before)
    with open("output/grades-feedback/Student_Two.html", encoding="utf-8") as page:
        assert "Comment for Student Two." in page.read()


def test_a_stored_mark_waits_if_the_stored_page_shows_another_answer(second):
    page = Path("output/grades.html")
    start, found, rest = page.read_text("utf-8").partition("<summary>Student Two</summary>")
    page.write_text(start + found + rest.replace("</pre>", " Another.</pre>"), "utf-8")
    options = {"rubric": "week/instructor/lab.yml", "roster": "roster.csv"}
    grades = tutor.grade_submissions("class", output="output/grades.csv", **options)
    assert list(grades.exercise_explain) == [1.5, 0, 0]


def test_a_hand_in_still_gives_back_its_logs(second):
    shutil.copy("class/upload.zip", "lab.zip")
    result = tutor.hand_in(rubric="week/student/python/lab.yml")
    assert (result.kept, result.passed) == (["doubling"], {"doubling": True})


def test_a_rebuild_knows_the_files_of_the_earlier_build(second):
    with open("lab.md", "a", encoding="utf-8") as source:
        source.write("\nOne more paragraph.\n")
    tutor.build_assignment("lab.md", "week", run=False)
    with open("week/student/python/lab.ipynb", encoding="utf-8") as notebook:
        assert "One more paragraph." in notebook.read()
    with open("week/instructor/lab.yml", "rb") as rubric:  # with the curves that it had recorded
        assert rubric.read() == (SECOND / "week/instructor/lab.yml").read_bytes()


def test_a_replaced_run_can_be_got_back(tmp_path):
    (kept,) = SECOND.glob("replaced-*.zip")
    before = snapshot(SECOND)
    assert tutor.train_mnist(resume_from=kept, summaries_dir=tmp_path, max_steps=3).step == 3
    assert manifest(tmp_path)["flags"]["seed"] == 4
    assert tutor.read_log(tmp_path).query("tag == 'accuracy/accuracy'").step.tolist() == [1, 2, 3]
    assert snapshot(SECOND) == before


def test_the_callbacks_log_gives_the_same_numbers():
    now, before = tutor.read_log(SECOND / "callback"), pd.read_csv(SECOND / "callback.csv")
    for column in ("run", "tag", "step"):
        assert now[column].tolist() == before[column].tolist()
    assert now.value.tolist() == pytest.approx(before.value.tolist(), rel=1e-12)
    assert tutor.inspect_log(SECOND / "callback").healthy
