"""The files that grading writes. It replaces only its own earlier ones for this lesson."""

import html
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tutor.arguments import PathLike, one_path
from tutor.classroom.grading.students import key
from tutor.classroom.grading.tables import csv_text
from tutor.classroom.grading.tree import disk_name
from tutor.classroom.rubric.reading import Rubric
from tutor.classroom.user_files import storable
from tutor.errors import TutorError
from tutor.text import csv_cell, printable
from tutor.views.files import begins_with, check_output
from tutor.views.pages import page_with, save_page

ResultTable = dict[str, list[Any]]  # a table, by the columns' names
PAGE_MARK = "written by tutor grade, which may replace it"
_is_our_page = page_with(PAGE_MARK)
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Outputs:
    """For grades.csv: that, grades.html, and all that starts with `grades-`."""

    def __init__(self, output: PathLike, inputs: list[Path], force: bool) -> None:
        self.table, self.inputs, self.force = one_path(output, "output"), inputs, force
        if self.table.suffix.lower() != ".csv":
            raise TutorError(f"The output's name must end in .csv: '{printable(str(output))}'.")
        self.class_page, self.feedback = self.table.with_suffix(".html"), self.beside("feedback")
        self.matching, self.by_hand = self.beside("matching.csv"), self.beside("by-hand.csv")

    def beside(self, ending: str) -> Path:
        return self.table.with_name(f"{self.table.stem}-{ending}")

    def check(self, rubric: Rubric) -> None:
        """Finds what would go wrong in writing, before the wait and not after it."""
        rule: Any = {"force": self.force, "inputs": self.inputs}
        check_output(self.table, begins_with('"?student"?(.)"?score"?\\1"?max_score'), **rule)
        check_output(self.class_page, _is_our_page, **rule)
        check_output(self.feedback / ".any", _is_our_page)
        for sheet in (self.matching, self.by_hand):
            if any(sheet.resolve() == source.resolve() for source in self.inputs):
                raise TutorError(printable(f"'{sheet}' is also an input. Choose another output."))
        if not (other := self._other_lesson(rubric)):
            return
        fault = printable(f"'{self.table}' holds the grades of another lesson ({other}). ")
        if not self.force:
            raise TutorError(
                f"{fault}Choose another output, or replace them with --force "
                "(force=True in Python, force = TRUE in R)."
            )
        if self.by_hand.exists():
            raise TutorError(
                f"{fault}Its marks by hand must not count for this one. Choose another output, "
                + printable(f"or move '{self.by_hand}' away. If only the rubric's title has ")
                + printable(f"changed, remove '{self.table}' instead.")
            )

    def _other_lesson(self, rubric: Rubric) -> str:
        """A rubric may gain and lose exercises between two gradings, but keeps its title."""
        header, head = _start(self.table).partition("\n")[0], _start(self.class_page)
        old, new = set(re.findall(r"exercise_([^,;\"]*)", header)), set(rubric.exercises)
        new = {re.split('[,;"]', name)[0] for name in new}
        found = re.search(r"<title>Class results: (.*?)</title>", head)
        title = html.unescape(found[1]) if found else ""
        if not old:
            return ""
        if title and key(title) != key(printable(title_of(rubric))):
            return title
        is_same = old & new and (title or old <= new or new <= old)
        return "" if is_same else f"exercises {', '.join(sorted(old))}"

    def refuse_inside(self, submissions: Iterable[Path]) -> None:
        feedback = self.feedback.resolve()
        if inside := next((path for path in submissions if feedback.is_relative_to(path)), None):
            raise TutorError(printable(f"{inside} is a submission. Write the grades elsewhere."))

    def write_table(self, table: ResultTable) -> None:
        rows = [list(table), *zip(*table.values(), strict=True)]
        text = csv_text(
            [csv_cell(value) if isinstance(value, str) else f"{value:.10g}" for value in row]
            for row in rows
        )
        save_page(self.table, "\ufeff" + text)  # the mark tells Excel that it is UTF-8

    def feedback_paths(self, students: list[str]) -> list[Path]:
        """A name for each student's page that any system can store, and no other file has."""
        others = set(self.feedback.glob("*")) - set(self._our_pages())
        taken = {disk_name(path.name).casefold() for path in others}
        pages = []
        for student in students:
            stem = re.sub(r'[\x00-\x20<>:"/\\|?*#%&=+;,\'`$!@^~{}\[\]]+', "_", student)
            stem = stem.strip("._-")[:50] or "student"
            stem = "_" + stem if _RESERVED_ON_WINDOWS.match(stem) else stem
            name, number = f"{stem}.html", 1
            while name.casefold() in taken:
                number += 1
                name = f"{stem}-{number}.html"
            taken.add(name.casefold())
            pages.append(self.feedback / storable(name))
        return pages

    def remove_pages_but(self, kept: list[Path]) -> None:
        files = {path.stat().st_ino for path in kept}  # macOS and Windows ignore a name's case
        for page in self._our_pages():
            if page.stat().st_ino not in files:
                page.unlink()

    def _our_pages(self) -> list[Path]:
        pages = self.feedback.glob("*.html")
        return [p for p in pages if p.is_file() and os.access(p, os.R_OK) and _is_our_page(p)]


def title_of(rubric: Rubric) -> str:
    return rubric.title or Path(rubric.file).stem


def _start(path: Path) -> str:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read(1 << 16)
    return ""
