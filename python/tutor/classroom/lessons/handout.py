"""Hands out the lessons."""

import os
from pathlib import Path

from tutor import bundled
from tutor.classroom.lessons.notebooks import as_ipynb, as_qmd, edition
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson
from tutor.errors import TutorError

FORMATS = {"ipynb": as_ipynb, "qmd": as_qmd}


def copy_lessons(
    dir: str | os.PathLike[str],
    *,
    language: str | None = None,
    solutions: bool = False,
    format: str = "ipynb",
) -> list[Path]:
    """Put the lessons in `dir/python` and `dir/r`, and return the files that are new.

    A file that is there already stays as it is, so a student's work is never lost.

    Args:
        dir: The folder, which is made if need be.
        language: "python" or "r". The default is both.
        solutions: Hand out the solved lessons instead, in `dir/python-solutions` and
            `dir/r-solutions`, where running them cannot replace the student's own logs.
        format: "ipynb" for Jupyter, or "qmd" for Quarto and RStudio.
    """
    if language is not None and str(language).lower() not in LANGUAGES:
        raise TutorError(f"There are no lessons in {language!r}. Choose 'python' or 'r'.")
    if str(format) not in FORMATS:
        raise TutorError(f"There is no lesson format {format!r}. Choose 'ipynb' or 'qmd'.")
    lessons = [read_lesson(path) for path in lesson_paths()]
    if not lessons:
        raise TutorError(f"The lessons are missing from {bundled.NOTEBOOKS}. Reinstall tutor.")
    written = []
    for chosen in [language.lower()] if language else LANGUAGES:
        folder = Path(os.path.expanduser(dir), f"{chosen}-solutions" if solutions else chosen)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for lesson in lessons:
                path = folder / f"{lesson.name}.{format}"
                text = FORMATS[format](edition(lesson, chosen, solutions=solutions), chosen)
                if _write_if_absent(path, text):
                    written.append(path)
        except OSError as error:
            raise TutorError(
                f"Cannot put the lessons in {str(folder)!r}: {error.strerror}. "
                "Choose a folder that you can write to, on a disk with room."
            ) from None
    return written


def _write_if_absent(path: Path, text: str) -> bool:
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(text.encode())
    except BaseException:
        path.unlink()  # the next call would take half a notebook for the student's work
        raise
    return True
