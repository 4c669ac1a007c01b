"""The small CSV files that grading writes and the instructor edits. Regrading keeps the edits."""

from pathlib import Path

from tutor.classroom.grading.names import key
from tutor.classroom.grading.tables import CsvFile, CsvReader, TableRow, csv_text, number_in
from tutor.text import csv_cell, printable
from tutor.views.files import check_output, replacing

VERSION = 1
Record = dict[str, str]  # a row's cells by column, with any columns that the instructor added


class Sheet:
    def __init__(self, path: Path, what: str, columns: list[str], reader: CsvReader) -> None:
        self.path, self.columns = path, [*columns, "version"]
        self.file: CsvFile | None = None
        self.records: list[tuple[TableRow, Record]] = []
        if path.exists() and path.stat().st_size:
            own = {key(column): column for column in self.columns}
            self.file = reader.read(path, what, lambda cell: key(cell) in own)
            self._read(self.file, [own.get(key(cell), cell) for cell in self.file.header.texts])

    def _read(self, file: CsvFile, header: list[str]) -> None:
        for row in file.rows:
            record = {name: row.get(at) for at, name in enumerate(header) if name}
            record = {name: "" if text == "NA" else text for name, text in record.items()}  # by R
            if (number_in(record.get("version", "")) or 0) > VERSION:
                file.fail(row, f"this is version {record['version']} of the file. Update tutor.")
            if any(row.texts[len(header) :]):
                file.fail(row, f"it has too many cells. Quote text that has a '{file.delimiter}'.")
            self.records.append((row, record))
        if missing := [column for column in self.columns[:-1] if column not in header]:
            advice = "Put it back, or move the file away and tutor grade writes a new one."
            file.fail(file.header, f"the column '{missing[0]}' is missing. {advice}")
        self.columns += [name for name in header if name and name not in self.columns]

    def write(self, records: list[Record]) -> None:
        """Leaves the file alone if it says the same already: it may be open in Excel."""

        def cells(record: Record) -> list[str]:
            record = record | {"version": str(VERSION)}
            return [printable(record.get(column, "")) for column in self.columns]

        rows = [cells(record) for record in records]
        if sorted(rows) != sorted(cells(record) for _, record in self.records):
            with replacing(check_output(self.path, lambda _: True)) as file:
                file.write("\ufeff" + csv_text(map(csv_cell, row) for row in [self.columns, *rows]))


def as_read(text: str) -> str:
    """What `text` is after a sheet was written and read again."""
    return TableRow(0, [csv_cell(printable(text))]).get(0)
