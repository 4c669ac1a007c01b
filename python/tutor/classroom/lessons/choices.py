"""The notebook that someone asks for: in which language and format, and whether for Colab."""

from collections.abc import Mapping

from tutor.classroom.lessons.colab import colab_cell
from tutor.classroom.lessons.notebooks import FORMATS
from tutor.classroom.lessons.source import LANGUAGES, Block
from tutor.errors import TutorError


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
