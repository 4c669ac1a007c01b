"""Runs a lesson in both kernels and photographs TensorBoard. Each result is kept for next time."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat

from tutor.classroom.lessons.notebooks import KERNELS
from tutor.classroom.lessons.source import LANGUAGES, Block, Lesson, read_lesson
from tutor.errors import TutorError
from tutor.text import without_colours
from website import ROOT, screenshots

# A page has no live TensorBoard and no answers, so these calls would show nothing of use.
NOT_RUN = re.compile(r"(\w+ (=|<-) )?(tutor\.)?(launch_board|hand_in)\(.*\)")
BOARDS = "boards"  # holds a copy of the log for each step in TensorBoard: 0, 1, ...


def cells(lesson: Lesson, language: str) -> list[Block]:
    code = [block for block in lesson.blocks if block.is_code and block.language == language]
    return [block for block in code if not block.exercise and not NOT_RUN.fullmatch(block.text)]


def of_lesson(path: Path, cache: Path) -> Path:
    """A folder with the pictures, and each cell's outputs in `python.json` and `r.json`."""
    lesson = read_lesson(path)
    code = {language: _code(lesson, language) for language in LANGUAGES}
    texts = [text for language in LANGUAGES for text in code[language].values()]
    folder = cache / f"{lesson.name}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:10]}"
    for language in LANGUAGES:
        if not (folder / f"{language}.json").exists():
            print(f"Running {lesson.name} in {language}", flush=True)
            ran = _run(code[language], language, folder / language)
            outputs = json.dumps([ran[cell.line] for cell in cells(lesson, language)])
            outputs = without_paths(outputs, [folder / language, ROOT])
            (folder / f"{language}.json").write_text(outputs, encoding="utf-8")
    screenshots.take(lesson, folder / "python" / BOARDS, folder)
    return folder


def without_paths(outputs: str, folders: list[Path]) -> str:
    """In JSON text, makes the paths below these folders relative, as a lesson writes them."""
    for folder in folders:
        prefix = json.dumps(f"{folder.resolve()}{os.sep}").strip('"')
        outputs = outputs.replace(prefix, "")
    return outputs


def _code(lesson: Lesson, language: str) -> dict[int, str]:
    """What to run, by its line in the source.

    Where a step opens TensorBoard, Python copies the log. So the step's picture has the runs
    that a student has at that point, and none of the later ones.
    """
    code = {cell.line: cell.text for cell in cells(lesson, language)}
    if language == "python":
        for number, step in enumerate(screenshots.steps(lesson)):
            copy = f"{BOARDS}/{number}"
            code[step.cell_line] = f"import shutil; shutil.copytree({step.log!r}, {copy!r})"
    return dict(sorted(code.items()))


def _run(code: dict[int, str], language: str, folder: Path) -> dict[int, Any]:
    """Runs the code in a new kernel and an empty folder, and gives each cell's outputs."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    notebook = folder / "cells.ipynb"
    new = nbformat.v4.new_notebook(metadata={"kernelspec": KERNELS[language]})
    new.cells = [nbformat.v4.new_code_cell(text) for text in code.values()]
    nbformat.write(new, notebook)
    command = [sys.executable, str(ROOT / "tools" / "run_notebook.py")]
    if any("trax" in text for text in code.values()):
        command = [sys.executable, str(ROOT / "run.py"), "--extras", "exec", *command]
    result = subprocess.run([*command, notebook], capture_output=True, encoding="utf-8")
    if result.returncode:
        said = without_colours(result.stderr)
        raise TutorError(f"A cell failed in {notebook}:\n{said[-2000:]}")
    ran = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return {line: cell["outputs"] for line, cell in zip(code, ran, strict=True)}
