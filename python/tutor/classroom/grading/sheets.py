"""The CSV files that grading writes and the instructor edits. What they type stays as typed."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from tutor.classroom.grading.students import key
from tutor.classroom.grading.tables import Row, Table, TableReader, csv_text, number_in, tidy
from tutor.text import csv_cell, printable
from tutor.views.files import check_output, replacing

VERSION = 2
_NEW_IN_VERSION_2 = ("content", "confirm", "answer")


class Sheet:
    def __init__(self, path: Path, what: str, columns: list[str], reader: TableReader) -> None:
        own = {key(column): column for column in [*columns, "version"]}
        self.path = path
        self.table = Table(str(path), Row(1, list(own.values())), True, [], [])
        if path.exists() and path.stat().st_size:
            self.table = reader.read(path, what, lambda cell: key(cell) in own)
        header, self.rows = self.table.header, self.table.rows
        self._before = [list(row.cells) for row in self.rows]
        self._at = {own[key(text)]: at for at, text in enumerate(header.texts) if key(text) in own}
        missing = [column for column in own.values() if column not in self._at]
        self._check(missing)
        for column in missing:
            self._at[column] = len(header.cells)
            header.cells.append(column)
        for row in self.rows:
            row.cells = (row.cells + [""] * len(header.cells))[: len(header.cells)]

    def _check(self, missing: list[str]) -> None:
        table = self.table
        for row in self.rows:
            version = row.get(self._at["version"]) if "version" in self._at else ""
            if any(row.texts[len(table.header.cells) :]):
                table.fail(row, "it has too many cells. Put quotes around text that has a comma.")
            if (number_in(version) or 0) > VERSION:
                table.fail(row, f"this is version {version} of the file. Update tutor.")
        for column in missing:
            if column not in (*_NEW_IN_VERSION_2, "version"):
                advice = "Put it back, or move the file away and tutor grade writes a new one."
                table.fail(table.header, f"the column '{column}' is missing. {advice}")

    def typed(self, row: Row, column: str) -> str:
        cell = row.cells[self._at[column]]
        return "" if cell.strip() == "NA" else cell  # R writes an empty cell so

    def get(self, row: Row, column: str) -> str:
        return tidy(self.typed(row, column))

    def has_notes(self, row: Row, columns: Collection[str]) -> bool:
        """Whether something stands in these columns, or in one that the instructor added."""
        ours = {at for column, at in self._at.items() if column not in columns}
        return any(cell.strip() for at, cell in enumerate(row.cells) if at not in ours)

    def set(self, row: Row, **cells: str) -> None:
        for column, text in (cells | {"version": str(VERSION)}).items():
            row.cells[self._at[column]] = csv_cell(printable(text))

    def new_row(self) -> Row:
        return Row(0, [""] * len(self.table.header.cells))

    def save(self, rows: list[Row]) -> None:
        """Leaves the file alone if it says the same already: it may be open in Excel."""
        if sorted(row.cells for row in rows) != sorted(self._before):
            everything = [*self.table.others, self.table.header, *rows]
            with replacing(check_output(self.path, lambda _: True)) as file:
                file.write("\ufeff" + csv_text(row.cells for row in everything))


def as_read(text: str) -> str:
    """What `text` is after a sheet was saved and read again."""
    return tidy(csv_cell(printable(text)))


def code_of(facts: object) -> str:
    """A short digest for a cell. The letter keeps Excel from taking it for a number."""
    return "x" + hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]
