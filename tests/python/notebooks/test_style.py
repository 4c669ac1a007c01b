"""What can be told of the lessons, and of their pictures on the site, without running them."""

import json
import re
import subprocess
from itertools import pairwise

import nbformat
import pytest
import yaml
from nbclient.exceptions import CellExecutionError

from demos import ROOT
from lesson_harness import answers, kernel
from tutor.classroom.lessons.notebooks import as_ipynb, edition
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson
from tutor.errors import TutorError

REGENERATE = "Run: python3 run.py exec python tools/notebooks.py"
STEP = "**In TensorBoard.**"
OPENS_BOARD = {
    "python": re.compile(r'board = tutor\.launch_board\("([^"]+)"\)'),
    "r": re.compile(r'launch_board\("([^"]+)"\)'),
}
ASKS_FOR_FILTER = {
    "runs": r"box under \*\*Runs|filter (the|for) runs",
    "tags": r"\*\*Filter tags|filter (the|for) tags",
}
SENDS_TO_BOARD = re.compile(
    r"TensorBoard|HParams|\bchart\b|\blook at (it|its|`)"
    r"|\*\*(Scalars|Histograms|Distributions|Images|Graphs)\*\*"
)


@pytest.fixture(params=lesson_paths(), ids=lambda path: path.stem)
def lesson(request):
    return read_lesson(request.param)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_committed_notebook_matches_its_source(lesson, language):
    committed = (ROOT / "notebooks" / language / f"{lesson.name}.ipynb").read_text("utf-8")
    assert committed == as_ipynb(edition(lesson, language), language), REGENERATE
    nbformat.validate(nbformat.reads(committed, as_version=4))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_committed_notebook_has_a_source(language):
    committed = sorted(path.stem for path in (ROOT / "notebooks" / language).glob("*.ipynb"))
    assert committed == [path.stem for path in lesson_paths()]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_lesson_has_the_house_shape(lesson, language):
    cells = edition(lesson, language)
    prose = "\n".join(cell.text for cell in cells if not cell.is_code)
    assert prose.startswith(f"# Lesson {lesson.number}: ")
    assert "**Predict.**" in prose
    assert "**In TensorBoard.**" in prose
    assert "**Core path.**" in prose
    assert "**After a restart.**" in prose
    assert ("**R note.**" in prose) == (language == "r")
    assert "{{" not in prose
    assert len(lesson.exercises) >= 3
    assert re.findall(r"^### Exercise (\S+):", prose, re.MULTILINE) == lesson.exercises
    assert f"hand_in({lesson.number}" in [cell for cell in cells if cell.is_code][-1].text
    assert all("why" in exception for exception in lesson.exceptions.values())


def test_the_rubric_has_the_lessons_exercises(lesson):
    rubric = (ROOT / "notebooks" / "rubrics" / f"{lesson.number:02}.yml").read_text("utf-8")
    assert list(yaml.safe_load(rubric)["exercises"]) == lesson.exercises


def test_every_exercise_has_a_wrong_answer(lesson):
    found = [answer for language in LANGUAGES for answer in answers(lesson, language)]
    assert {answer.exercise for answer in found if not answer.is_right} == set(lesson.exercises)


def test_an_exercise_touches_its_log_only_inside_an_attempt(lesson):
    for block in (block for block in lesson.blocks if block.role in ("starter", "solution")):
        if block.is_code:
            before, opening, _ = block.text.partition(f'attempt("{block.exercise}"')
            assert opening, block.text
            statements = [line for line in before.splitlines() if not line.startswith(" ")]
            assert not any("logs/" in line for line in statements), block.text


def test_the_skipped_sections_are_the_optional_ones(lesson):
    prose = "\n".join(block.text for block in lesson.blocks if not block.is_code)
    skipped = re.findall(r"\d+", "".join(re.findall(r"You can skip sections? ([^,]*),", prose)))
    assert skipped == re.findall(r"^## (\d+)\. .* \(optional\)$", prose, re.MULTILINE)


def opened_by(cell, language):
    """The log that a cell opens, if that is all that it does."""
    found = cell.is_code and OPENS_BOARD[language].fullmatch(cell.text)
    return found[1] if found else None


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_step_in_tensorboard_follows_the_cell_that_opens_it(lesson, language):
    for before, cell in pairwise(edition(lesson, language)):
        if STEP in cell.text:
            assert opened_by(before, language), cell.text
            assert cell.text.startswith(STEP) and cell.text.count(STEP) == 1, cell.text
        assert cell.is_code or "in a new cell" not in cell.text


def exercises_of(cells):
    """Each exercise's name, with its cells from the heading on."""
    found, name = {}, None
    for cell in cells:
        if not cell.is_code and cell.text.startswith("#"):
            heading = re.match(r"### Exercise (\S+):", cell.text)
            name = heading[1] if heading else None
        if name:
            found.setdefault(name, []).append(cell)
    return found


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_exercise_that_needs_tensorboard_opens_its_own_log(lesson, language):
    for name, cells in exercises_of(edition(lesson, language)).items():
        task = "\n".join(cell.text for cell in cells if not cell.is_code)
        opened = {opened_by(cell, language) for cell in cells}
        if lesson.number == 8 or SENDS_TO_BOARD.search(task):  # lesson 8 is about the dashboard
            assert f"logs/{name}" in opened, task


def test_both_languages_open_the_same_boards(lesson):
    in_python, in_r = (
        [log for cell in edition(lesson, language) if (log := opened_by(cell, language))]
        for language in LANGUAGES
    )
    assert in_python == in_r


@pytest.fixture
def tools_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")


def test_a_step_names_the_tab_and_the_filters_of_its_picture(lesson, tools_on_the_path):
    from website import screenshots

    for step, view in zip(screenshots.steps(lesson), screenshots.views(lesson), strict=True):
        assert f"**{view['tab']}**" in step.text.lower()
        for key in ("runs", "tags", "run"):
            assert key not in view or f"`{view[key]}`" in step.text
        for key, wording in ASKS_FOR_FILTER.items():
            assert key in view or not re.search(wording, step.text), step.text


def test_each_picture_has_a_caption_of_its_own():
    listed = yaml.safe_load((ROOT / "tools" / "website" / "screenshots.yml").read_bytes())
    captions = [view["caption"] for views in listed.values() for view in views]
    assert len(set(captions)) == len(captions)


def test_outputs_on_the_site_lose_the_builders_folder(tmp_path, tools_on_the_path):
    from website import results

    folder = tmp_path.resolve() / "과제"
    outputs = json.dumps([f"Saved {folder / 'model.keras'}"])
    assert json.loads(results.without_paths(outputs, [folder])) == ["Saved model.keras"]


@pytest.mark.slow
def test_the_sites_build_tells_of_a_failing_cell_without_colour_codes(tmp_path, tools_on_the_path):
    from website import results

    source = tmp_path / "01-failing.md"
    source.write_text("---\nversion: 1\n---\n\n```python\n1 / 0\n```\n", "utf-8")
    with pytest.raises(TutorError, match="ZeroDivisionError") as caught:
        results.of_lesson(source, tmp_path)
    assert "\x1b" not in str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_mistake_in_the_demo_is_told_briefly_and_keeps_the_last_log(language, tmp_path):
    cells = edition(read_lesson(lesson_paths()[8]), language)
    (run_demo,) = [cell.text for cell in cells if cell.is_code and "own_error" in cell.text]
    (starter,) = [cell.text for cell in cells if (cell.role, cell.exercise) == ("starter", "9.3")]
    imports = {
        "python": "import re, shutil, subprocess, sys, tutor; from pathlib import Path",
        "r": "library(tutor)",
    }
    last_log = tmp_path / "logs" / "9.3" / "events.out.tfevents.1"
    last_log.parent.mkdir(parents=True)
    last_log.touch()
    with kernel(language, tmp_path) as run:
        run(imports[language])
        run(run_demo)
        for script in (tmp_path / "my-demo").glob("mnist_summaries.*"):
            code = script.read_text("utf-8")
            script.write_text(code.replace(" layer1(x)", " extra(layer1(x))"), "utf-8")
        with pytest.raises(CellExecutionError) as caught:
            run(starter)
    assert "extra(layer1(x))" in caught.value.evalue
    assert len(caught.value.evalue.splitlines()) <= 8, caught.value.evalue
    assert last_log.exists()


def assert_succeeds(*command, stdin=None, cwd=ROOT):
    result = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr


def test_ruff_accepts_the_solutions(lesson):
    """The linters' own run covers the student notebooks, which are committed."""
    notebook = as_ipynb(edition(lesson, "python", solutions=True), "python")
    for task in (["check"], ["format", "--diff"]):
        assert_succeeds("ruff", *task, "--stdin-filename", f"{lesson.name}.ipynb", stdin=notebook)


def write_r_code(folder):
    for lesson in map(read_lesson, lesson_paths()):
        code = [block.text for block in lesson.blocks if block.is_code and block.language == "r"]
        (folder / f"{lesson.name}.R").write_text("\n\n".join(code) + "\n", "utf-8")


SHADOWED = """
packages <- c("base", "stats", "utils", "graphics", "grDevices")
taken <- setdiff(unlist(lapply(packages, getNamespaceExports)), c("step", "weights", "labels"))
faults <- character()
for (file in list.files(pattern = "R$")) {
  tokens <- subset(getParseData(parse(file, keep.source = TRUE)), terminal)
  is_field <- c("", head(tokens$text, -1)) == "$"
  is_given <- tokens$token == "SYMBOL" & c(tokens$text[-1], "") %in% c("<-", "in") & !is_field
  found <- intersect(tokens$text[is_given | tokens$token == "SYMBOL_FORMALS"], taken)
  if (length(found) > 0) faults <- c(faults, paste(file, toString(found)))
}
if (length(faults) > 0) stop("Names of base R are reused: ", toString(faults))
"""


@pytest.mark.slow
def test_the_r_code_reuses_no_name_of_base_r(tmp_path):
    """But for three words that TensorFlow's own vocabulary needs."""
    write_r_code(tmp_path)
    assert_succeeds("Rscript", "-", stdin=SHADOWED, cwd=tmp_path)


@pytest.mark.slow
def test_lintr_accepts_the_starters_and_solutions(tmp_path):
    write_r_code(tmp_path)
    # object_usage_linter cannot follow `%as% tape`, and starters leave variables unused.
    linters = "linters_with_defaults(line_length_linter(100), object_usage_linter = NULL)"
    (tmp_path / ".lintr").write_text(f"linters: {linters}\n", "utf-8")
    lint = "found <- lintr::lint_dir(); print(found); quit(status = as.integer(length(found) > 0))"
    assert_succeeds("Rscript", "-e", lint, cwd=tmp_path)
