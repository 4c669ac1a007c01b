"""The files that grading writes. It replaces its own earlier ones, and no others."""

import csv
import io
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tutor.classroom.grading.entries import disk_name
from tutor.classroom.user_files import storable
from tutor.errors import TutorError
from tutor.text import csv_cell, printable
from tutor.views.pages import save_page

Table = dict[str, list[Any]]  # columns by name
PAGE_MARK = "written by tutor grade, which may replace it"
_TABLE_MARK = "student,score,max_score"
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Outputs:
    """For grades.csv: that, grades.html and the folder grades-feedback."""

    def __init__(self, output: str | os.PathLike[str]) -> None:
        self.table = Path(os.path.expanduser(output))
        if self.table.suffix.lower() != ".csv":
            raise TutorError(f"The output's name must end in .csv: '{printable(str(output))}'.")
        self.class_page = self.table.with_suffix(".html")
        self.feedback = self.table.with_name(f"{self.table.stem}-feedback")
        self.paths = [self.table, self.class_page, self.feedback]

    def prepare(self, submissions: list[Path]) -> None:
        """Finds what would go wrong in writing, before the wait and not after it."""
        feedback = self.feedback.resolve()
        if inside := next((p for p in submissions if feedback.is_relative_to(p)), None):
            raise TutorError(printable(f"{inside} is a submission. Write the grades elsewhere."))
        for path, mark in ((self.table, _TABLE_MARK), (self.class_page, PAGE_MARK)):
            if path.exists() and not _is_ours(path, mark):
                raise TutorError(
                    printable(f"{path} exists, and tutor grade did not write it. ")
                    + "Move it, or choose another name for the output."
                )
        with _writing(self.table):
            self.table.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.table.parent).close()
        if self.table.exists():
            with _writing(self.table):
                open(self.table, "ab").close()  # Excel locks a file that it has open

    def write_table(self, table: Table) -> None:
        text = io.StringIO()
        rows = [list(table), *zip(*table.values(), strict=True)]
        csv.writer(text, lineterminator="\n").writerows(
            [_cell(value) for value in row] for row in rows
        )
        save_page(self.table, "\ufeff" + text.getvalue())  # the mark tells Excel that it is UTF-8

    def new_feedback_pages(self, students: list[str]) -> list[Path]:
        """Removes our earlier pages, and names one for each student that any system can store."""
        with _writing(self.feedback):
            self.feedback.mkdir(exist_ok=True)
            for page in self.feedback.glob("*.html"):
                if _is_ours(page, PAGE_MARK):
                    page.unlink()
        taken = {disk_name(name).casefold() for name in os.listdir(self.feedback)}
        pages = []
        for student in students:
            stem = re.sub(r"[^\w.()-]+", "_", student).strip("._-")[:50] or "student"
            stem = "_" + stem if _RESERVED_ON_WINDOWS.match(stem) else stem
            name, number = f"{stem}.html", 1
            while name.casefold() in taken:
                number += 1
                name = f"{stem}-{number}.html"
            taken.add(name.casefold())
            pages.append(self.feedback / storable(name))
        return pages


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TutorError(
            f"Cannot write {printable(str(path))}: {error.strerror}. "
            "Close it if it is open in Excel, or choose another output."
        ) from None


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return f"{value:.10g}"
    # An Excel that splits on semicolons ignores our quotes, and starts a cell after each one.
    return re.sub(r";(?=[\s\"]*[=+@-])", ";'", csv_cell(value))


def _is_ours(path: Path, mark: str) -> bool:
    try:
        with open(path, "rb") as file:
            start = file.read(1 << 16)
    except OSError:
        return False
    return not start or mark.encode() in start
