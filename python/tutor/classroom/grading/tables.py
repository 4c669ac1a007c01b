"""CSV files as people, Excel and course systems save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, NoReturn

from tutor.arguments import PathLike
from tutor.classroom.user_files import read_text
from tutor.decoding import SEPARATORS, separator_of
from tutor.errors import TutorError
from tutor.text import printable

Say = Callable[[str], object]
HEADER_WITHIN = 30  # rows
_COMMENT = re.compile(r"#\s|sep=.?$")


class TableRow(NamedTuple):
    line: int
    cells: list[str]  # as they were written

    def get(self, column: int) -> str:
        """Without odd spaces, and without the ways to tell Excel that a cell is text."""
        text = self.cells[column] if column < len(self.cells) else ""
        text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
        text = re.sub(r"^(\d+)\.0$", r"\1", text)  # an id that went through pandas
        return re.sub(r"""^'(?=[=+\-@\d])|^="(.*)"$""", r"\1", text).replace(";'", ";")

    @property
    def texts(self) -> list[str]:
        return [self.get(column) for column in range(len(self.cells))]


@dataclass
class CsvFile:
    name: str
    header: TableRow  # the first row, if none is known as a header
    rows: list[TableRow]
    has_header: bool
    delimiter: str

    def fail(self, row: TableRow, message: str) -> NoReturn:
        raise TutorError(printable(f"{self.name}, line {row.line}: {message}"))


@dataclass
class CsvReader:
    encoding: str | None = None
    say: Say = print

    def text(self, path: PathLike, what: str) -> str:
        fix = "Save it as UTF-8, or name its encoding with the option --encoding, such as cp1250."
        return read_text(path, what, self.encoding, self.say, fix)

    def read(self, path: PathLike, what: str, is_header: Callable[[str], bool]) -> CsvFile:
        """The header is the row with the most cells that `is_header`. A title may stand above."""
        text, name = self.text(path, what), printable(str(path))
        lines = re.split(r"\r\n?|\n", text)
        delimiter = separator_of(lines, _header_line(lines, is_header), name)
        rows = _rows(text, delimiter, name) or [TableRow(1, [])]
        known = [sum(map(is_header, row.texts)) for row in rows[:HEADER_WITHIN]]
        top = known.index(max(known))
        filled = [sum(map(bool, row.texts)) for row in rows[: top + 1]]
        if known[top] == 1 and max(filled[:-1], default=0) >= max(filled[-1], 2):
            top = 0  # that is a student, whose name is also a header
        header = rows[top]
        below = [row for row in rows[top + 1 :] if row.texts != header.texts]  # on each page
        file = CsvFile(name, header, below, known[top] > 0, delimiter)
        last = [file.header, *file.rows][-1]
        if text.count('"') % 2:
            for row in [*file.rows, last]:
                if any("\n" in cell for cell in row.cells):
                    file.fail(row, 'a quote (") is opened and never closed. Remove or close it.')
        return file


def _header_line(lines: list[str], is_header: Callable[[str], bool]) -> int:
    """Found before the separator is known, so each of the usual ones ends a cell here."""

    def known(number: int) -> int:
        return sum(
            is_header(cell.strip(' "')) for cell in re.split(f"[{SEPARATORS}]", lines[number])
        )

    filled = (n for n, line in enumerate(lines) if line.strip() and not _COMMENT.match(line))
    return max(islice(filled, HEADER_WITHIN), key=known, default=0)


def _rows(text: str, delimiter: str, name: str) -> list[TableRow]:
    is_typed = f'{delimiter} "' in text  # a space before a quote
    reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=is_typed)
    rows, line = [], 1
    try:
        for cells in reader:
            row = TableRow(line, cells)
            is_comment = _COMMENT.match(delimiter.join(cells))
            if any(row.texts) and not is_comment:
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise TutorError(f"{name}, line {line}: {error}. Look for an open quote.") from None
    return rows


def number_in(text: str) -> float | None:
    """The last comma or point is the decimal one, as in Canvas: `1.5`, `1,5` or `1,000.5`."""
    text = re.sub(r"[.,](?=\d{3}[.,])", "", unicodedata.normalize("NFKC", text))
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]?\d+", text) else None


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
