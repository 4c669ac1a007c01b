"""Runs a lesson in its real kernel, as a student would."""

import base64
import io
import os
import shutil
from contextlib import contextmanager, suppress
from typing import NamedTuple

import yaml
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import v4
from PIL import Image

import tutor
from demos import ROOT
from tutor.classroom.author.kernels import kernel_manager
from tutor.classroom.lessons.notebooks import KERNELS, edition

WHOLE = bool(os.getenv("TUTOR_LESSONS_AS_WRITTEN"))
# Code that remembers the notebook's variables under a key, and code that goes back to them.
REMEMBER = {
    "python": "globals().setdefault('_kept', {})[KEY] = dict(globals())",
    "r": "assign(paste0('.kept', KEY), as.list(globalenv()))",
}
GO_BACK = {
    "python": (
        "for _name in [name for name in globals() if not name.startswith('_')]:\n"
        "    del globals()[_name]\n"
        "globals().update({k: v for k, v in _kept[KEY].items() if not k.startswith('_')})"
    ),
    "r": "rm(list = ls()); invisible(list2env(get(paste0('.kept', KEY)), globalenv()))",
}


class Answer(NamedTuple):
    exercise: str
    name: str
    is_right: bool
    code: str


def answers(lesson, language):
    """Other answers than the solution, which notebooks/answers/ gives as edits, or whole.

    From lesson 3 on, each trains a network. So a mistake of both languages is tried in Python.
    """
    skips_shared = language == "r" and lesson.number > 2 and not WHOLE
    file = ROOT / "tests/python/notebooks/answers" / f"{lesson.number:02}.yml"
    listed = yaml.safe_load(file.read_text("utf-8"))
    for solution in solutions(lesson, language):
        for entry in listed[solution.exercise]:
            code = _edited(solution.code, entry.get(language, {}))
            if language in entry and not (skips_shared and "wrong" in entry and "python" in entry):
                name = entry.get("wrong") or entry["right"]
                yield Answer(solution.exercise, name, "right" in entry, code)


def _edited(code, edits):
    if isinstance(edits, str):
        return edits
    for old, new in edits.items():
        assert old in code, f"There is no {old!r} in:\n{code}"
        code = code.replace(old, new)
    return code


def solutions(lesson, language):
    cells = edition(lesson, language, solutions=True)
    return [Answer(c.exercise, "solution", True, c.text) for c in cells if c.role == "solution"]


@contextmanager
def kernel(language, folder):
    """Gives a function that runs code in a new kernel.

    It fails on an error, on a warning, and on a see-through plot, which a dark theme would hide.
    """
    folder.mkdir(parents=True, exist_ok=True)
    notebook = v4.new_notebook()

    def run(code, *, warns=False):
        notebook.cells.append(v4.new_code_cell(code))
        outputs = client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1).outputs
        noise = "".join(output.text for output in outputs if output.get("name") == "stderr")
        assert warns or not noise.strip(), f"This {language} cell warned:\n{code}\n\n{noise}"
        for png in filter(None, (output.get("data", {}).get("image/png") for output in outputs)):
            plot = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA")
            assert plot.getpixel((0, 0))[3] == 255, f"This plot has no background:\n{code}"
        return outputs

    with kernel_manager(KERNELS[language]["name"]) as manager:
        client = NotebookClient(notebook, manager, timeout=600, startup_timeout=300)
        with client.setup_kernel(cwd=str(folder), cleanup_kc=True):
            yield run


def verdict(exercise, folder):
    return tutor.check_exercise(exercise, folder / "logs" / exercise)


def sections(cells):
    """Each code cell, with the heading of its section."""
    heading = ""
    for cell in cells:
        if cell.is_code:
            yield heading, cell
        elif cell.text.startswith("## "):
            heading = cell.text.splitlines()[0]


def run_every_answer(lesson, language, folder):
    """Runs the student's notebook, then each other answer and solution, all in one kernel.

    Every answer starts from the variables that the notebook had just before its exercise, and
    what it defines is then forgotten. Gives each answer with a copy of its log, and leaves the
    solutions' logs in the folder.
    """
    cells = [cell for cell in edition(lesson, language) if cell.is_code]
    tried = []
    with kernel(language, folder) as run:

        def try_out(answer):
            go_back = GO_BACK[language].replace("KEY", repr(answer.exercise))
            run(go_back)
            run(answer.code)
            run(go_back)
            log, copy = folder / "logs" / answer.exercise, folder / "tried" / str(len(tried))
            if log.exists():
                shutil.copytree(log, copy)
            tried.append((answer, copy))

        for cell in cells:
            if cell.role == "starter":
                run(REMEMBER[language].replace("KEY", repr(cell.exercise)))
                try_out(Answer(cell.exercise, "starter", False, cell.text))
            else:
                run(cell.text, warns=cell.warns)
        for answer in [*answers(lesson, language), *solutions(lesson, language)]:
            try_out(answer)
        run(cells[-1].text)  # hand_in(), now with solved exercises
    return tried


def run_solved_notebook(lesson, language, folder):
    with kernel(language, folder) as run:
        for _, cell in sections(edition(lesson, language, solutions=True)):
            run(cell.text, warns=cell.warns)


def carry_on_after_a_restart(lesson, language, folder):
    """Starts a new kernel in a folder where the lesson was solved before.

    The student first runs only the set-up and the solved cells, most of which must fail. Then
    they do as the lesson says, and run the solved notebook from the top.
    """
    cells = list(sections(edition(lesson, language, solutions=True)))
    worked = set()
    with kernel(language, folder) as run:
        for heading, cell in cells:
            if heading == "## Set-up":
                run(cell.text)
        for answer in solutions(lesson, language):
            with suppress(CellExecutionError):
                run(answer.code, warns=True)
                worked.add(answer.exercise)
            result = verdict(answer.exercise, folder)
            assert result.passed, f"A cell that failed has cost its log:\n{result}"
        for heading, cell in cells:
            is_extra = heading.endswith("(optional)") or "launch_board(" in cell.text.split("\n")[0]
            if WHOLE or not (is_extra or cell.exercise in worked):
                run(cell.text, warns=cell.warns)
    for exercise in lesson.exercises:
        assert (result := verdict(exercise, folder)).passed, f"{language}:\n{result}"
