"""Runs a lesson in both kernels and photographs TensorBoard. Each result is kept for next time."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from tutor.classroom.lessons.notebooks import KERNELS
from tutor.classroom.lessons.source import LANGUAGES, Block, Lesson, read_lesson
from tutor.errors import TutorError
from website import ROOT, screenshots

# A page has no live TensorBoard and no answers, so these calls would show nothing of use.
NOT_RUN = re.compile(r"(\w+ (=|<-) )?(tutor\.)?(launch_board|hand_in)\(.*\)")


def cells(lesson: Lesson, language: str) -> list[Block]:
    code = [block for block in lesson.blocks if block.is_code and block.language == language]
    return [block for block in code if not block.exercise and not NOT_RUN.fullmatch(block.text)]


def of_lesson(path: Path, cache: Path) -> Path:
    """A folder with the pictures, and each cell's outputs in `python.json` and `r.json`."""
    lesson = read_lesson(path)
    code = [cell.text for language in LANGUAGES for cell in cells(lesson, language)]
    folder = cache / f"{lesson.name}-{hashlib.sha256(repr(code).encode()).hexdigest()[:10]}"
    for language in LANGUAGES:
        if not (folder / f"{language}.json").exists():
            print(f"Running {lesson.name} in {language}", flush=True)
            shutil.rmtree(folder / language, ignore_errors=True)
            (folder / language).mkdir(parents=True)
            notebook = folder / language / "cells.ipynb"
            _run(cells(lesson, language), language, notebook)
            ran = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
            outputs = json.dumps([cell["outputs"] for cell in ran])
            (folder / f"{language}.json").write_text(outputs, encoding="utf-8")
    screenshots.take(lesson, folder / "python" / "logs" / str(lesson.number), folder)
    return folder


def _run(code: list[Block], language: str, notebook: Path) -> None:
    new = nbformat.v4.new_notebook(metadata={"kernelspec": KERNELS[language]})
    new.cells = [nbformat.v4.new_code_cell(cell.text) for cell in code]
    nbformat.write(new, notebook)
    command = [sys.executable, str(ROOT / "tools" / "run_notebook.py")]
    if any("trax" in cell.text for cell in code):
        command = [sys.executable, str(ROOT / "run.py"), "--extras", "exec", *command]
    result = subprocess.run([*command, notebook], capture_output=True, encoding="utf-8")
    if result.returncode:
        raise TutorError(f"A cell failed in {notebook}:\n{result.stderr[-2000:]}")
