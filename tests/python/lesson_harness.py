"""Runs a lesson in its real kernel, as a student would."""

import shutil
from contextlib import contextmanager

from nbclient import NotebookClient
from nbformat import v4

import tutor
from tutor.classroom.lessons.notebooks import KERNELS, edition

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


@contextmanager
def kernel(language, folder):
    """Gives a function that runs code in a new kernel. It fails on an error or a warning."""
    folder.mkdir(parents=True, exist_ok=True)
    notebook = v4.new_notebook()
    client = NotebookClient(
        notebook,
        kernel_name=KERNELS[language]["name"],
        timeout=600,
        startup_timeout=300,
        resources={"metadata": {"path": str(folder)}},
    )

    def run(code, *, warns=False):
        notebook.cells.append(v4.new_code_cell(code))
        outputs = client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1).outputs
        noise = "".join(output.text for output in outputs if output.get("name") == "stderr")
        assert warns or not noise.strip(), f"This {language} cell warned:\n{code}\n\n{noise}"

    with client.setup_kernel():
        yield run


def verdict(exercise, folder):
    return tutor.check_exercise(exercise, folder / "logs" / exercise)


def run_as_written(lesson, language, folder, *, solutions):
    """Runs one notebook from top to bottom, and nothing else."""
    with kernel(language, folder) as run:
        for cell in edition(lesson, language, solutions=solutions):
            if cell.is_code:
                run(cell.text, warns=cell.warns)
    for exercise in lesson.exercises:
        result = verdict(exercise, folder)
        assert result.passed == solutions, f"{language}:\n{result}"


def run_every_answer(lesson, language, folder):
    """Runs the student's notebook, then each wrong answer and solution, all in one kernel.

    Every answer starts from the variables that the notebook had just before its exercise, and
    what it defines is then forgotten. The solutions' logs are left in the folder.
    """
    cells = [cell for cell in edition(lesson, language) if cell.is_code]
    with kernel(language, folder) as run:

        def attempt(answer):
            key = repr(answer.exercise)
            run(GO_BACK[language].replace("KEY", key))
            shutil.rmtree(folder / "logs" / answer.exercise, ignore_errors=True)
            run(answer.text)
            result = verdict(answer.exercise, folder)
            assert result.passed == (answer.role == "solution"), (
                f"The {language} {answer.role} answer:\n{answer.text}\n\nwas judged so:\n{result}"
            )
            run(GO_BACK[language].replace("KEY", key))

        for cell in cells:
            if cell.role == "starter":
                run(REMEMBER[language].replace("KEY", repr(cell.exercise)))
                attempt(cell)
            else:
                run(cell.text, warns=cell.warns)
        for role in ("wrong", "solution"):
            for block in lesson.blocks:
                if block.exercise and (block.language, block.role) == (language, role):
                    attempt(block)
        run(cells[-1].text)  # hand_in(), now with solved exercises
