"""Regenerates the student notebooks, and the docs' TensorFlow 1 table, from notebooks/source.

usage: python3 run.py exec python tools/notebooks.py [LESSON_NUMBER...]
"""

import re
import sys
from pathlib import Path

from tutor.classroom.lessons.notebooks import as_ipynb, edition
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson
from tutor.errors import TutorError

ROOT = Path(__file__).parent.parent
TABLE = re.compile(r"^\| TensorFlow 1 \| today .*\n(\|.*\n)*", re.MULTILINE)


def copy_table(source: Path, page: Path) -> None:
    if table := TABLE.search(source.read_text(encoding="utf-8")):
        page.write_bytes(TABLE.sub(lambda _: table[0], page.read_text(encoding="utf-8")).encode())


def main(numbers: list[int]) -> None:
    for path in lesson_paths():
        if numbers and int(path.name[:2]) not in numbers:
            continue
        lesson = read_lesson(path)
        copy_table(path, ROOT / "docs" / "from-tensorflow-1.md")
        for language in LANGUAGES:
            target = ROOT / "notebooks" / language / f"{lesson.name}.ipynb"
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(as_ipynb(edition(lesson, language), language).encode())


if __name__ == "__main__":
    try:
        main([int(number) for number in sys.argv[1:]])
    except TutorError as error:
        sys.exit(str(error))
