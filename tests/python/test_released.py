"""Programs written for release 0.1.0 still run, and what it stored still opens whole."""

import json
import shutil
import subprocess
import sys

import pytest

import tutor
from demos import ROOT, finish, manifest, start
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import read_lesson
from tutor.cli import main

RELEASED = ROOT / "tests" / "released"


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
