"""Hands out the lessons."""

from collections.abc import Mapping
from pathlib import Path

from tutor import bundled
from tutor.arguments import PathLike, one_flag, one_path
from tutor.classroom.lessons.colab import checked_address, colab_cell
from tutor.classroom.lessons.notebooks import FORMATS, edition
from tutor.classroom.lessons.source import LANGUAGES, Block, lesson_paths, read_lesson
from tutor.errors import TutorError


def copy_lessons(
    dir: PathLike,
    *,
    language: str | None = None,
    solutions: bool = False,
    format: str = "ipynb",
    install_from: str | None = None,
) -> list[Path]:
    """Put the lessons in `dir/python` and `dir/r`, and return the files that are new.

    A file that is there already stays as it is, so a student's work is never lost.

    Args:
        dir: The folder, which is made if need be.
        language: "python" or "r". The default is both.
        solutions: Hand out the solved lessons instead, in `dir/python-solutions` and
            `dir/r-solutions`, where running them cannot replace the student's own logs.
        format: "ipynb" for Jupyter, or "qmd" for Quarto and RStudio.
        install_from: The address from which a notebook installs tutor when it is on Colab.
    """
    root, solutions = one_path(dir, "dir"), one_flag(solutions, "solutions")
    languages = chosen_languages(language, format)
    address = checked_address(install_from, languages)
    lessons = [read_lesson(path) for path in lesson_paths()]
    if not lessons:
        raise TutorError(f"The lessons are missing from {bundled.NOTEBOOKS}. Reinstall tutor.")
    written = []
    for chosen in languages:
        folder = root / (f"{chosen}-solutions" if solutions else chosen)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for lesson in lessons:
                path = folder / f"{lesson.name}.{format}"
                cells = edition(lesson, chosen, solutions=solutions)
                if write_if_absent(path, notebook_text(cells, chosen, format, address, {})):
                    written.append(path)
        except OSError as error:
            raise TutorError(
                f"Cannot put the lessons in {str(folder)!r}: {error.strerror}. "
                "Choose a folder that you can write to, on a disk with room."
            ) from None
    return written


def chosen_languages(language: str | None, format: str) -> list[str]:
    """Checks both options."""
    if language is not None and str(language).lower() not in LANGUAGES:
        raise TutorError(f"There are no lessons in {language!r}. Choose 'python' or 'r'.")
    if str(format) not in FORMATS:
        raise TutorError(f"There is no lesson format {format!r}. Choose 'ipynb' or 'qmd'.")
    return [language.lower()] if language else list(LANGUAGES)


def notebook_text(
    cells: list[Block], language: str, format: str, address: str | None, files: Mapping[str, str]
) -> str:
    """With an `address`, its first code installs tutor on Colab, and writes the `files` there."""
    if address:
        first = next((index for index, cell in enumerate(cells) if cell.is_code), 0)
        cells = [*cells[:first], colab_cell(language, address, files), *cells[first:]]
    return FORMATS[format](cells, language)


def write_if_absent(path: Path, text: str) -> bool:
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
