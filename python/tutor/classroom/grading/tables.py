"""Tables as people, Excel and course systems save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NoReturn

from tutor.classroom.user_files import decoded, read_bytes
from tutor.decoding import SEPARATORS, separator_of
from tutor.errors import TutorError
from tutor.text import printable

MAX_BYTES = 20_000_000  # an export of 5,000 students and 500 columns fits
MAX_CELLS = 3_000_000  # of a workbook
HEADER_WITHIN = 30  # rows
ENCODING_FIX = "Save it as UTF-8, or name its encoding with the option --encoding, such as cp1250."
_REMARK = re.compile(r"#\s|sep=.?$|```\w*$")  # the last comes along when pasted from a page
IsHeader = Callable[[str], bool]


@dataclass(eq=False)
class Row:
    line: int
    cells: list[str]  # as they were written

    @cached_property
    def texts(self) -> list[str]:
        return [tidy(cell) for cell in self.cells]

    def get(self, column: int) -> str:
        return self.texts[column] if column < len(self.texts) else ""


@dataclass
class Table:
    name: str
    header: Row  # the first row, if none is known as a header
    has_header: bool
    rows: list[Row]
    others: list[Row]  # titles and remarks

    def fail(self, row: Row, message: str) -> NoReturn:
        raise TutorError(printable(f"{self.name}, line {row.line}: {message}"))


@dataclass
class TableReader:
    encoding: str | None = None
    say: Callable[[str], object] = print

    def read(self, path: Path, what: str, is_header: IsHeader) -> Table:
        """The header is the row with the most cells that `is_header`. A title may stand above."""
        name, data = printable(str(path)), read_bytes(path, what, MAX_BYTES)
        if path.suffix.lower() == ".xlsx":
            everything = _workbook_rows(data, name)
        else:
            text = decoded(data, name, what, self.encoding, self.say, ENCODING_FIX)
            everything = _csv_rows(text, name, is_header)
        filled = [row for row in everything if any(row.texts)]
        rows = [row for row in filled if not _REMARK.match(row.cells[0])] or [Row(1, [])]
        known = [sum(map(is_header, row.texts)) for row in rows[:HEADER_WITHIN]]
        top = known.index(max(known))
        widths = [sum(map(bool, row.texts)) for row in rows[: top + 1]]
        if known[top] == 1 and max(widths[:-1], default=0) >= max(widths[-1], 2):
            top = 0  # that is a student, whose name is also a header
        below = [row for row in rows[top + 1 :] if row.texts != rows[top].texts]  # on each page
        remarks = [row for row in filled if row.cells[0].startswith("# ")]
        return Table(name, rows[top], known[top] > 0, below, rows[:top] + remarks)


def _csv_rows(text: str, name: str, is_header: IsHeader) -> list[Row]:
    lines = re.split(r"\r\n?|\n", text)

    def known_cells(number: int) -> int:
        """The separator is not known yet, so each of the usual ones ends a cell here."""
        cells = re.split(f"[{SEPARATORS}]", lines[number])
        return sum(is_header(cell.strip(' "')) for cell in cells)

    filled = (n for n, line in enumerate(lines) if line.strip() and not _REMARK.match(line))
    top = max(islice(filled, HEADER_WITHIN), key=known_cells, default=0)
    separator = separator_of(lines, top, name)
    is_typed = f'{separator} "' in text  # a space before a quote
    reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=is_typed)
    rows, line, has_odd_quote = [], 1, text.count('"') % 2 == 1
    try:
        for cells in reader:
            if has_odd_quote and any("\n" in cell for cell in cells):
                raise csv.Error('a quote (") is opened and never closed')
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise TutorError(f"{name}, line {line}: {error}. Remove or close the quote.") from None
    return rows


def _workbook_rows(data: bytes, name: str) -> list[Row]:
    """Of the first sheet."""
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > 5 * MAX_BYTES:
            raise ValueError("it is too large")
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = book.worksheets[0]
            sheet.reset_dimensions()  # the stated size is often wrong
            rows, cells = [], 0
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                if (cells := cells + len(values) + 1) > MAX_CELLS:
                    raise ValueError("it is too large")
                rows.append(Row(line, ["" if value is None else str(value) for value in values]))
    except Exception as error:  # openpyxl passes on whatever its parts raise
        reason = printable(str(error))
        raise TutorError(f"Cannot read {name} as a workbook ({reason}). Save it as CSV.") from None
    if rows:  # each row ends at its last cell, but a header spans them all
        width = max(len(row.cells) for row in rows)
        for row in rows[:HEADER_WITHIN]:
            row.cells += [""] * (width - len(row.cells))
    return rows


def tidy(cell: str) -> str:
    """Without odd spaces, and without the ways to tell Excel that a cell is text."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    text = re.sub(r"^(\d+)\.0$", r"\1", text)  # an id that went through pandas
    return unquoted(text)


def unquoted(text: str) -> str:
    text = re.sub(r"""^'(?=\s*[=+\-@\d])|^="(.*)"$""", r"\1", text)
    return re.sub(r"""([;\n])'(?=[\s"]*[=+@-])""", r"\1", text)


def number_in(text: str) -> float | None:
    """The last comma or point is the decimal one, as in Canvas: `1.5`, `1,5` or `1,000.5`."""
    text = re.sub(r"[.,](?=\d{3}[.,])", "", unicodedata.normalize("NFKC", text))
    is_number = re.fullmatch(r"-?\d*[.,]?\d+([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
