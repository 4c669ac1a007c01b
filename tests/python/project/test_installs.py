"""The ways to install, each used outside the checkout: demo, validator, lessons, grading."""

import csv
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from demos import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.release]
WITHOUT_LINKS = {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "core.symlinks",
    "GIT_CONFIG_VALUE_0": "false",
}
RUBRIC = """
version: 2
exercises:
  learns:
    checks:
      - {run: test, scalar: accuracy/accuracy, last: {at_least: 0.3}}
"""
R_SESSION = """
library(tutor)
train_mnist(max_steps = 10, hidden_units = 50, summaries_dir = "class/student_01")
copy_demo("mine")
flags <- c("--max_steps=10", "--hidden_units=50", "--log_dir=copy")
rscript <- file.path(R.home("bin"), "Rscript")
said <- system2(rscript, c("mine/mnist_summaries.R", flags), stdout = TRUE)
stopifnot(endsWith(said[length(said)], 'in R, run tutor::launch_board("copy")'))
stopifnot(validate_logs("class/student_01", "copy", level = "values", graph = TRUE)$identical)
copy_lessons("korean", locale = "ko")
build_assignment("cnn.md", "week", example = TRUE, run = FALSE)
copy_lessons("lessons")
stopifnot(!check_exercise("1.1", "logs/1.1")$passed)
grade_submissions("class", rubric = "rubric.yml")
writeLines(reticulate::import("tutor")$`__file__`, "origin.txt")
"""


def run(*command, cwd, **variables):
    """Runs a command that can see the dependencies, but not this checkout's packages."""
    hidden = ("PYTHONPATH", "R_LIBS", "R_LIBS_USER", "TUTOR_RUN_PY")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    env |= WITHOUT_LINKS | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository with the files of this checkout, committed or not.

    As on Windows, its own files and those of each clone are made without links.
    """
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", "-q", cwd=folder)
    git = ["git", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email=t@example.org"]
    run(*git, "add", "--all", cwd=folder)
    run(*git, "commit", "-qm", "Test", cwd=folder)
    run("git", "reset", "-q", "--hard", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def tarball(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    run("R", "CMD", "build", repository, cwd=folder)
    return next(folder.glob("*.tar.gz"))


def assert_it_all_worked(folder):
    lessons = len(list((ROOT / "notebooks" / "source").glob("[0-9]*.md")))
    assert len(list((folder / "lessons").rglob("*.ipynb"))) == 2 * lessons >= 16
    assert "용어" in (folder / "korean" / "glossary.md").read_text("utf-8")
    assert len(list((folder / "week" / "student").rglob("*.ipynb"))) == 2
    with open(folder / "grades.csv", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["score"], row["problem"]) == ("student_01", row["max_score"], "")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_python_package(repository, tmp_path, source):
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    paths = sysconfig.get_paths("venv", vars={"base": tmp_path / "venv"})
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, tutor = Path(paths["scripts"], "python"), Path(paths["scripts"], "tutor")
    package = f"git+{repository.as_uri()}"
    if source == "wheel":  # by way of the source archive, so that this is checked too
        run(sys.executable, "-m", "build", "--outdir", tmp_path, repository, cwd=tmp_path)
        package = next(tmp_path.glob("*.whl"))
    run(python, "-m", "pip", "install", "--no-deps", package, cwd=tmp_path)

    flags = ["--max_steps=10", "--hidden_units=50", "--summaries_dir=class/student_01"]
    assert "python -m tutor board" in run(python, "-m", "tutor.mnist", *flags, cwd=tmp_path)
    run(tutor, "demo", "mine", cwd=tmp_path)
    run(python, "mine/mnist_summaries.py", *flags, "--log_dir=copy", cwd=tmp_path)
    logs = ["class/student_01", "copy"]
    assert "identical" in run(tutor, "validate", *logs, "--level=values", "--graph", cwd=tmp_path)
    run(tutor, "lessons", "korean", "--locale=ko", cwd=tmp_path)
    run(tutor, "assign", "cnn.md", "week", "--example", "--no-run", cwd=tmp_path)
    run(tutor, "lessons", "lessons", cwd=tmp_path)
    (tmp_path / "rubric.yml").write_text(RUBRIC)
    run(tutor, "grade", "class", "--rubric", "rubric.yml", "-o", "grades.csv", cwd=tmp_path)
    assert_it_all_worked(tmp_path)


@pytest.mark.parametrize("source", ["tarball", "git", "clone"])
def test_r_package(repository, tarball, tmp_path, source):
    library = tmp_path / "library"
    library.mkdir()
    if source == "tarball":
        run("R", "CMD", "INSTALL", tarball, cwd=tmp_path, R_LIBS=library)
    elif source == "clone":
        run("git", "clone", "-q", repository, "clone", cwd=tmp_path)
        run("R", "CMD", "INSTALL", "clone", cwd=tmp_path, R_LIBS=library)
    else:
        call = f'remotes::install_git("{repository.as_uri()}", dependencies = FALSE)'
        run("Rscript", "-e", call, cwd=tmp_path, R_LIBS=library)
    (tmp_path / "rubric.yml").write_text(RUBRIC)
    (tmp_path / "session.R").write_text(R_SESSION)
    run("Rscript", "session.R", cwd=tmp_path, R_LIBS=library)
    assert Path((tmp_path / "origin.txt").read_text().strip()).is_relative_to(library)
    assert_it_all_worked(tmp_path)


def test_r_cmd_check_runs_every_example_and_finds_nothing(tarball, tmp_path):
    options = ["--no-manual", "--no-tests", "--run-donttest"]  # testthat has its own run
    (tmp_path / "profile.R").write_text("options(repos = character())\n")  # no look-ups online
    said = run(
        "R", "CMD", "check", *options, tarball, cwd=tmp_path, R_PROFILE_USER=tmp_path / "profile.R"
    )
    assert "Status: OK" in said, said
    for page in (ROOT / "man").glob("*.Rd"):
        assert "\\examples{" in page.read_text(encoding="utf-8"), page
