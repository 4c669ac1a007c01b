"""An instructor's own assignment, from one source to the grades."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import nbformat
import pytest

from class_work import files_of
from demos import ROOT
from event_files import scalars, write_events
from tutor import TutorError, build_assignment, check_exercise, copy_lessons, grade_submissions
from tutor.classroom.author.kernels import run_cells
from tutor.classroom.lessons.source import Block
from tutor.classroom.rubric.reading import load_rubric
from tutor.cli import main

SOURCE = """\
---
version: 1
files: [start.txt, event_files.py]
---
# Halving <!-- SECRET note -->

```python
from event_files import scalars, write_events


def log(factor):
    start = float(open("start.txt").read())
    write_events("logs/decay", scalars("loss", [start * factor**step for step in range(4)]))
```

```python starter decay
log(1)
raise NotImplementedError
```

```python solution decay
log(0.5)  # SECRET
```

::: answer decay
:::

::: solution
SECRET reason.
:::
"""
RUBRIC = """\
version: 2
exercises:
  decay:
    checks:
      - {scalar: loss, trend: falls, worth: 2, hint: Make it fall.}
      - {scalar: loss, follows: {within: 0.01}, hidden: true, worth: 3, hint: SECRET hint}
      - {by_hand: why, worth: 1}  # SECRET comment
"""


def write_source(folder, source=SOURCE, rubric=RUBRIC):
    for name, text in {"hw 1.md": source, "hw 1.yml": rubric, "start.txt": "7.77"}.items():
        Path(folder, name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "tests/python/helpers/event_files.py", folder)
    return Path(folder, "hw 1.md")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    build_assignment(write_source(folder), folder)
    return folder


def code_of(notebook):
    cells = nbformat.read(notebook, 4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


@pytest.mark.slow
def test_nothing_hidden_reaches_students(built):
    student = files_of(built / "student")
    assert list(student) == [
        f"python/{name}" for name in ("event_files.py", "hw 1.ipynb", "hw 1.yml", "start.txt")
    ]
    for secret in (b"SECRET", b"3.885", b"follows", b"log(0.5)", b".: [loss]"):
        assert secret not in b"".join(student.values())
        assert secret in b"".join(files_of(built / "instructor").values())


@pytest.mark.slow
def test_a_build_without_a_run_keeps_what_was_recorded_only_while_it_holds(built):
    shutil.copytree(built, ".", dirs_exist_ok=True)
    for old, new, holds in [("Halving", "Halves", True), ("log(0.5)", "log(0.4)", False)]:
        build_assignment(write_source(".", SOURCE.replace(old, new)), ".", run=False)
        assert ("3.885" in Path("instructor/hw 1.yml").read_text()) == holds
        assert Path("instructor/hw 1-gradescope.zip").exists() == holds
        solution = load_rubric(None, "instructor/hw 1.yml").exercises["decay"].solution
        assert solution == ({".": ["loss"]} if holds else {})


@pytest.mark.slow
def test_a_student_hands_in_and_the_hidden_check_decides(built):
    for name, data in files_of(built / "student/python").items():
        Path(name).write_bytes(data)
    cells = [
        Block(text.replace("log(1)\nraise", "log(0.9)\n#"), True) for text in code_of("hw 1.ipynb")
    ]
    assert run_cells(cells, "python", Path.cwd(), go_on=False) is None
    seen = check_exercise("decay", "logs/decay", rubric="hw 1.yml")
    assert (seen.passed, seen.score, seen.max_score) == (True, 2, 6)
    Path("class").mkdir()
    Path("hw 1.zip").rename("class/student_01.zip")
    write_events("class/student_02/logs/decay", scalars("loss", [7.77, 3.885, 1.94, 0.97]))
    grades = grade_submissions("class", rubric=built / "instructor/hw 1.yml")
    assert list(grades["score"]) == [2, 5]
    for wrong in (built / "hw 1.yml", "hw 1.yml"):
        with pytest.raises(TutorError, match="instructor/"):
            grade_submissions("class", rubric=wrong)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs on Linux")
def test_the_autograder_gives_the_same_marks(built):
    with zipfile.ZipFile(built / "instructor/hw 1-gradescope.zip") as archive:
        archive.extractall("source")
    subprocess.run(["bash", "-n", "source/setup.sh"], check=True)
    # What setup.sh would download is here already.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "source/venv"], check=True)
    packages = sysconfig.get_path("purelib", "venv", vars={"base": "source/venv"})
    Path(packages, "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    absent = dict.fromkeys(["tensorflow", "keras", "nbclient", "matplotlib", "pandas"])
    Path(packages, "absent.pth").write_text(f"import sys; sys.modules.update({absent})")
    Path("source/run_autograder").rename("run_autograder")
    write_events("submission/logs/decay", scalars("loss", [7.77, 1, 1, 0]))
    subprocess.run(["bash", "run_autograder"], check=True, env=os.environ | {"PYTHONPATH": ""})
    results = json.loads(Path("results/results.json").read_text())
    assert results["score"] == 2
    assert [(t["score"], t["max_score"], t["visibility"]) for t in results["tests"]] == [
        (2, 2, "visible"),
        (0, 3, "after_published"),
    ]
    assert "SECRET" not in results["output"] + json.dumps(results["tests"][0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("log(0.5)", "log(2)"),
        ("log(0.5)", "log(half)"),
        ("log(1)", "log(0.5)"),
        ("::: answer", "```python wrong decay\nlog(0.5001)\n```\n::: answer"),
    ],
    ids=["weak solution", "broken solution", "solved starter", "right wrong answer"],
)
def test_a_trial_that_fails_names_the_line_and_writes_nothing(old, new, capsys, snapshot):
    assert main(["assign", write_source(".", SOURCE.replace(old, new)).name, "out"]) == 1
    assert capsys.readouterr().err == snapshot
    assert not Path("out").exists()


def test_mistakes_are_named_without_a_run(capsys, snapshot):
    def message(old, new):
        write_source(".", SOURCE.replace(old, new), RUBRIC.replace(old, new))
        assert main(["assign", "hw 1.md", "out"]) == 2
        return capsys.readouterr().err.strip()

    mistakes = [
        ("  decay:", "  decai:"),
        ("exercises:", "exercises:\n  other: {checks: {runs: a}}"),
        ("python solution decay", "python solution"),
        ("python solution decay", "r solution decay"),
        (" note -->", ""),
        ("[start.txt", "[hw 1.yml"),
        ("[start.txt", "[."),
        ("[start.txt", "[none.csv"),
    ]
    assert [message(*mistake) for mistake in mistakes] == snapshot
    assert not Path("out").exists()


def test_a_rebuild_keeps_what_someone_changed(capsys):
    build_assignment(write_source("."), "out", run=False, format="qmd")
    Path("out/student/python/notes.txt").write_text("mine")
    build_assignment("hw 1.md", "out", run=False)
    assert "student/python/notes.txt" in capsys.readouterr().out
    assert not Path("out/student/python/hw 1.qmd").exists()
    notebook = Path("out/student/python/hw 1.ipynb")
    notebook.write_text("changed")
    with pytest.raises(TutorError, match="hw 1.ipynb"):
        build_assignment("hw 1.md", "out", run=False)
    assert notebook.read_text() == "changed"
    assert notebook in build_assignment("hw 1.md", "out", run=False, force=True)


def test_an_editors_hidden_copies_are_not_handed_out():
    write_source(".", SOURCE.replace("[start.txt", "[data, .settings, start.txt"))
    hidden = [
        ".ipynb_checkpoints/a-checkpoint.csv",
        ".RData",
        ".a.csv.swp",
        "a.csv~",
        "A.BAK",
        "Thumbs.db",
    ]
    for name in [".settings", "data/a.csv", *(f"data/{name}" for name in hidden)]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("answer")
    build_assignment("hw 1.md", "out", run=False)
    given = [name for name, data in files_of(Path("out/student")).items() if data == b"answer"]
    assert given == ["python/.settings", "python/data/a.csv"]


@pytest.mark.parametrize("change", [shutil.move, shutil.copy])
def test_a_renamed_source_leaves_student_and_a_second_one_joins_it(change, capsys, monkeypatch):
    Path("first").mkdir()
    build_assignment(write_source("first"), "first/out", run=False)
    monkeypatch.chdir(shutil.move("first", "moved"))
    for suffix in (".md", ".yml"):
        change(f"hw 1{suffix}", f"hw 2{suffix}")
    build_assignment("hw 2.md", "out", run=False)
    first = {"hw 1.ipynb", "hw 1.yml"} if change is shutil.copy else set()
    expected = {"event_files.py", "start.txt", "hw 2.ipynb", "hw 2.yml", *first}
    assert set(os.listdir("out/student/python")) == expected
    assert Path("out/instructor/hw 1.yml").exists()
    moved = {Path(name).name for name in files_of(Path("out/instructor/withdrawn"))}
    assert moved == {"hw 1.ipynb", "hw 1.yml"} - first
    assert "hw 1." in capsys.readouterr().out


def test_a_source_in_another_folder_is_not_taken_for_renamed():
    Path("other").mkdir()
    build_assignment(write_source("other"), "out", run=False)
    shutil.rmtree("other")
    build_assignment(write_source(".").rename("hw 2.md"), "out", rubric="hw 1.yml", run=False)
    assert Path("out/student/python/hw 1.yml").exists()


@pytest.mark.parametrize("written", range(11))
def test_a_rebuild_that_was_interrupted_can_be_run_again(written, monkeypatch):
    def build(word, folder="out"):
        write_source(".", SOURCE.replace("Halving", word), RUBRIC.replace("Make", word))
        build_assignment("hw 1.md", folder, run=False)

    left = iter(range(written))

    def interrupt(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        os.replace(*arguments)

    build("First")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupt)
        build("Second")
    Path("out/student/python/.tutor-0123456789ab.part").write_text("left by kill -9")
    build("Third")
    build("Third", "fresh")
    assert files_of(Path("out")) == files_of(Path("fresh"))


def test_a_lessons_own_hand_in_gets_the_assignments_rubric():
    source = ROOT / "notebooks/source/01-graphs.md"
    build_assignment(source, "out", run=False, rubric=ROOT / "notebooks/rubrics/01.yml")
    assert code_of("out/student/r/01-graphs.ipynb")[-1] == 'hand_in(rubric = "01-graphs.yml")'
    ours = code_of(copy_lessons("ours", language="r")[0])
    assert len(code_of("out/student/r/01-graphs.ipynb")) == len(ours)


def test_the_example_never_replaces_a_file():
    build_assignment("cnn.md", "out", example=True, run=False)
    Path("cnn.yml").write_text("mine")
    with pytest.raises(TutorError, match="cnn.yml"):
        build_assignment("cnn.md", "out", example=True, run=False)
    assert Path("cnn.yml").read_text() == "mine"


@pytest.mark.parametrize("on_colab", [True, False])
@pytest.mark.parametrize(
    ("address", "for_pip"),
    [
        ("https://example.org/a/tutor@v1", "git+https://example.org/a/tutor@v1"),
        ("https://example.org/a/main.zip", "https://example.org/a/main.zip"),
        ('/content/my "drive"/$address', '/content/my "drive"/$address'),
    ],
)
def test_the_first_cell_installs_only_on_colab(monkeypatch, address, for_pip, on_colab):
    build_assignment(write_source("."), "out", run=False, install_from=address)
    commands = []

    def pip(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr("subprocess.run", pip)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setattr("os.environ", {"COLAB_RELEASE_TAG": "mock"} if on_colab else {})
    exec(code_of("out/student/python/hw 1.ipynb")[0], {})
    assert [command[-1] for command in commands] == [for_pip] * on_colab
    public = Path("out/student/python/hw 1.yml").read_text()
    assert (Path("hw 1.yml").read_text() == public) == on_colab


@pytest.mark.parametrize("address", ["tutor", "--index-url=x", "https://example.org/a.whl"])
def test_an_address_that_would_not_install_this_package_is_refused(address):
    with pytest.raises(TutorError, match="repository"):
        copy_lessons("out", install_from=address)
    assert not Path("out").exists()
