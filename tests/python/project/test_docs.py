"""Runs the commands and examples that the docs show, and checks their links."""

import os
import re
import runpy
import shlex
import shutil
import subprocess

import pytest

import tutor
from demos import ROOT, train
from event_files import scalars, write_events
from tutor.cli import COMMANDS
from tutor.training.flags import FIELDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These pages' code is the source itself, is run by test_from_tensorflow_1.py, or opens each lesson.
CODE_RUN_ELSEWHERE = {"side-by-side.md", "from-tensorflow-1.md", "writing-lessons.md"}
# These run the tests, install, change the checkout or never end. Each has a test of its own.
COMMAND_RUN_ELSEWHERE = re.compile(
    r"python3 run.py (--extras )?(demo|lab|test|site|clean)|python3 -m http"
    r"|pip install|tutor board|pytest|python (tools|benchmarks)/"
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return [page for page in pages if language == "sh" or page.name not in CODE_RUN_ELSEWHERE]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    mine = train(folder / "mine").summaries_dir
    shutil.copytree(mine, folder / "theirs")
    (folder / "theirs" / "test").rename(folder / "theirs" / "validation")
    for name in ("python", "r"):
        shutil.copytree(mine, folder / "tmp" / "mnist_logs" / name)
    for name in ("logs/old", "logs/new", "logs/3.1", "submissions/student_01/logs/3.1"):
        write_events(folder / name, scalars("loss", [3, 2, 1]))
    for name in ("theirs", "submissions"):
        shutil.make_archive(folder / name, "zip", folder / name)
    shutil.copy(ROOT / "notebooks" / "rubrics" / "03.yml", folder / "my-rubric.yml")
    shutil.copy(ROOT / "mnist_summaries.R", folder)
    (folder / "roster.csv").write_text("student\nstudent_01\n")
    return folder


@pytest.fixture
def here(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "here"))


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("sh"), ids=lambda page: page.name)
def test_commands(page, here):
    for line in "".join(blocks(page, "sh")).splitlines():
        line = line.removeprefix("python3 run.py exec ")
        if not COMMAND_RUN_ELSEWHERE.match(line):
            result = subprocess.run(
                shlex.split(line, comments=True), capture_output=True, text=True
            )
            differ_on_purpose = "mine theirs" in line
            assert result.returncode in (0, int(differ_on_purpose)), (line, result)
            assert "Traceback" not in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("python"), ids=lambda page: page.name)
def test_python_examples(page, here):
    names = {"tutor": tutor, "check_exercise": tutor.check_exercise}
    for code in blocks(page, "python"):
        exec(code, names)
    if "board" in names:
        names["board"].stop()


@pytest.mark.slow
def test_r_examples(examples, tmp_path):
    script = ["library(tutor)", "options(warn = 2)"]
    for page in pages_with("r"):
        folder = shutil.copytree(examples, tmp_path / page.stem)
        script += [f'setwd("{folder.as_posix()}")', *blocks(page, "r")]
    (tmp_path / "examples.R").write_text("\n".join(script), "utf-8")
    result = subprocess.run(["Rscript", tmp_path / "examples.R"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text("utf-8")


def test_the_side_by_side_page_and_the_demos_copies_are_the_source():
    tool = runpy.run_path(os.fspath(ROOT / "tools" / "side_by_side.py"))
    for path, text in tool["generated"]().items():
        assert path.read_text("utf-8") == text, "Run tools/side_by_side.py"


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_readmes_code_is_the_twins(language):
    (shown,) = re.findall(rf"^~~~{language}\n(.*?)^~~~", PAGES[0].read_text("utf-8"), re.M | re.S)
    source = "".join((ROOT / "docs" / "side-by-side.md").read_text("utf-8").split())
    assert all("".join(part.split()) in source for part in shown.split("..."))


def test_both_languages_have_the_same_public_names_and_the_docs_list_them():
    in_r = re.findall(r"^export\((\w+)\)", (ROOT / "NAMESPACE").read_text(), re.M)
    assert {*in_r, "TutorError"} == set(tutor.__all__)
    listed = set(re.findall(r"`(\w+)", (ROOT / "docs" / "commands.md").read_text("utf-8")))
    assert {*tutor.__all__, *COMMANDS} <= listed
    flags = re.findall(r"`--(\w+)`", (ROOT / "docs" / "demo.md").read_text("utf-8"))
    assert set(flags) == {*FIELDS, "log_dir"}
