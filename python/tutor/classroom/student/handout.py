"""Hands out the lessons."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from tutor import bundled
from tutor.arguments import PathLike, one_flag, one_path
from tutor.classroom.lessons.choices import chosen_languages, notebook_text
from tutor.classroom.lessons.colab import checked_address
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import lesson_paths, read_lesson
from tutor.classroom.lessons.translation import NOTICE, PAGES, Translator
from tutor.errors import TutorError
from tutor.locales import phrase, shown, speaking
from tutor.text import count
from tutor.views.files import write_if_absent


def copy_lessons(
    dir: PathLike,
    *,
    language: str | None = None,
    solutions: bool = False,
    format: str = "ipynb",
    install_from: str | None = None,
    locale: str | None = None,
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
        locale: "ko", "ru" or "es", for translated lessons, with the glossary and first steps.
            Beside a lesson in another language, the new one gets a name like `01-graphs-ko.ipynb`.
    """
    root, solutions = one_path(dir, "dir"), one_flag(solutions, "solutions")
    languages = chosen_languages(language, format)
    address = checked_address(install_from, languages)
    lessons = [read_lesson(path) for path in lesson_paths()]
    if not lessons:
        raise TutorError(f"The lessons are missing from {bundled.NOTEBOOKS}. Reinstall tutor.")
    texts: dict[Path, str] = {}
    pages: dict[Path, str] = {}
    if locale is not None:
        translator = Translator(locale)
        lessons = [translator.lesson(lesson) for lesson in lessons]
        pages = {root / name: (bundled.DOCS / name).read_text("utf-8") for name in PAGES}
        pages = {path: translator.page(text) for path, text in pages.items()}
        if translator.missing:
            missing = count(len(translator.missing), "paragraph")
            logging.getLogger("tutor").warning(f"Not translated yet, and in English: {missing}.")
    for chosen in languages:
        folder = root / (f"{chosen}-solutions" if solutions else chosen)
        for lesson in lessons:
            cells = edition(lesson, chosen, solutions=solutions, locale=locale)
            text = notebook_text(cells, chosen, format, address, {})
            texts[folder / f"{lesson.name}.{format}"] = text
    if locale is not None:
        return _write_translated(texts | pages, translator)
    return [path for path, text in texts.items() if write_if_absent(path, text)]


def _write_translated(texts: dict[Path, str], translator: Translator) -> list[Path]:
    """A file in another language may hold work, so the translation goes beside it."""
    written, beside = [], []
    for path, text in texts.items():
        if path.is_file() and not _is_translated(path, translator):
            copy = path.with_stem(f"{path.stem}-{translator.locale}")
            if write_if_absent(copy, text):
                _make_older(copy, path)
                beside.append(copy)
        elif write_if_absent(path, text):
            written.append(path)
    if beside:
        _tell_of_copies(beside[0], translator.locale)
    return written + beside


def _is_translated(path: Path, translator: Translator) -> bool:
    """Each translation has the notice under its title."""
    with suppress(OSError):
        return translator.paragraph(NOTICE).encode() in path.read_bytes()
    return False


def _make_older(copy: Path, original: Path) -> None:
    """`hand_in` may go by the last notebook that was saved, which must not be an unused copy."""
    before = original.stat().st_mtime - 2
    with suppress(OSError):
        os.utime(copy, (before, before))


def _tell_of_copies(example: Path, locale: str) -> None:
    """In English too, as an instructor may hand out a language that they do not read."""
    with speaking(locale):
        text = phrase(
            "This folder already has lessons in another language. They stay as they are, with "
            "your work. The translations are beside them, with names such as {name}. "
            "Copy your answers over before you run an exercise there.",
            name=example.name,
        )
    for line in dict.fromkeys([text, shown(text)]):
        logging.getLogger("tutor").warning(line)
