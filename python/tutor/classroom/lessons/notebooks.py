"""Makes one language's edition of a lesson, as a Jupyter notebook or a Quarto document."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import nbformat
from nbformat import v4

from tutor.classroom.lessons.source import LANGUAGES, Block, Lesson

KERNELS = {
    "python": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "r": {"name": "ir", "display_name": "R", "language": "R"},
}
CHOICE = re.compile(r"\{\{(.*?)\|\|(.*?)\}\}", re.DOTALL)  # {{for Python||for R}}


def edition(
    lesson: Lesson,
    language: str,
    *,
    solutions: bool = False,
    folders: Mapping[str, str] | None = None,
    locale: str | None = None,
) -> list[Block]:
    """The cells that one reader sees, with a check after each exercise.

    `folders` is for exercises whose log is not in `logs/NAME`. `locale` is set in the set-up.
    """
    cells: list[Block] = []
    for block in lesson.blocks:
        if block.language not in (None, language):
            continue
        if block.role not in (None, "solution" if solutions else "starter"):
            continue
        if not block.is_code:
            text = CHOICE.sub(rf"\{LANGUAGES.index(language) + 1}", block.text)
            if block.exercise:  # a cell of prose that the student writes
                cells.append(replace(block, text=text))
                continue
            if cells and not (cells[-1].is_code or cells[-1].exercise):
                text = f"{cells.pop().text}\n\n{text}"
            cells += [Block(section) for section in _sections(text)]
            continue
        cells.append(block)
        if block.exercise:
            function = "tutor.check_exercise" if language == "python" else "check_exercise"
            folder = (folders or {}).get(block.exercise, f"logs/{block.exercise}")
            check = f"{function}({quoted(block.exercise)}, {quoted(folder)})"
            cells.append(replace(block, text=check, role=None))
    return _with_locale(cells, language, locale) if locale else cells


def _with_locale(cells: list[Block], language: str, locale: str) -> list[Block]:
    """The first code cell loads tutor, and is run again after each restart. The call ends it."""
    function = "tutor.set_locale" if language == "python" else "set_locale"
    first = next(index for index, cell in enumerate(cells) if cell.is_code)
    set_up = replace(cells[first], text=f"{cells[first].text}\n{function}({quoted(locale)})")
    return [*cells[:first], set_up, *cells[first + 1 :]]


def quoted(text: str) -> str:
    """A string in Python and in R."""
    return json.dumps(text, ensure_ascii=False)


def _sections(prose: str) -> Iterator[str]:
    """Splits prose before each heading, so that JupyterLab can fold the sections."""
    return (section.strip("\n") for section in re.split(r"\n\n(?=#{2,} )", prose))


def as_ipynb(cells: list[Block], language: str) -> str:
    kernel = KERNELS[language]
    notebook = v4.new_notebook(
        metadata={"kernelspec": kernel, "language_info": {"name": kernel["language"]}}
    )
    for number, cell in enumerate(cells, 1):
        new_cell = v4.new_code_cell if cell.is_code else v4.new_markdown_cell
        notebook.cells.append(new_cell(cell.text, id=f"cell-{number}"))
        if cell.exercise and not cell.is_code:
            notebook.cells[-1].metadata["tutor"] = {"answer": cell.exercise}
    return nbformat.writes(notebook) + "\n"


def as_qmd(cells: list[Block], language: str) -> str:
    engine = "jupyter: python3" if language == "python" else "engine: knitr"
    parts = [_in_quarto(cell, language) for cell in cells]
    return "\n\n".join([f"---\nformat: html\n{engine}\n---", *parts]) + "\n"


def _in_quarto(cell: Block, language: str) -> str:
    if cell.is_code:
        return f"```{{{language}}}\n{cell.text}\n```"
    if cell.exercise:
        return f"::: {{.answer exercise={quoted(cell.exercise)}}}\n{cell.text}\n:::"
    return cell.text


FORMATS = {"ipynb": as_ipynb, "qmd": as_qmd}
