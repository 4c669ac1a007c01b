"""What can be told of every lesson without running it."""

import re
import subprocess

import nbformat
import pytest
import yaml

from demos import ROOT
from lesson_harness import answers
from tutor.classroom.lessons.notebooks import as_ipynb, edition
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson

REGENERATE = "Run: python3 run.py exec python tools/notebooks.py"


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
