"""Reads digits from CSV as Excel, R and pandas save it: a label and 784 pixels a row."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tutor.errors import TutorError
from tutor.training.data_files import read_bytes

LABEL_NAMES = {"label", "labels", "class", "digit", "target", "y"}


def read_csv(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The images and the labels."""
    header: list[str] = []
    rows: list[np.ndarray] = []
    for line, cells in _rows(path):
        if cells == header or (not rows and _is_header(cells)):  # joined files repeat theirs
            header = cells
            continue
        if not rows:
            width = len(cells)
            named = _named_columns(header, width)
            columns = named or [column for column, cell in enumerate(cells) if cell.strip()]
        if len(columns) not in (785, 786) or len(cells) <= max(columns) or any(cells[width:]):
            raise TutorError(
                f"Line {line} of {path} has {sum(map(bool, cells))} values, but each row needs a "
                "label and 784 pixels. Is the file truncated, a cell empty, or the labels missing?"
            )
        rows.append(_numbers(cells, columns, f"Line {line} of {path}"))
    if not rows:
        raise TutorError(f"{path} has no row with a label and 784 pixels. Save it again as CSV.")

    table = np.stack(rows)
    if table.shape[1] == 786:
        if len(np.unique(table[:, 0])) < len(table):
            raise TutorError(
                f"{path} has 786 columns, and the first is not row numbers. "
                "Keep only the label and the 784 pixels."
            )
        table = table[:, 1:]
    # Unnamed, the label is first, unless that column is a blank corner pixel and the last is not.
    if not named and not table[:, 0].any() and table[:, 784].any():
        return table[:, :784], table[:, 784]
    return table[:, 1:], table[:, 0]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row and its line number, without titles above the table, comments or empty rows."""
    content = read_bytes(path)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TutorError(f"{path} is a workbook or a zip. Save it as CSV, or unpack it.")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    lines = text.rstrip("\x1a").splitlines()
    sample = "".join(lines[:30])
    # Decimal commas can outnumber the separator, so the comma is tried after the others.
    separator = next((each for each in ";\t|," if sample.count(each) >= 783), " ")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    started = False
    try:
        for cells in reader:
            filled = len(cells) - cells.count("")
            started = started or filled > 100
            if started and filled and (filled > 100 or not cells[0].startswith(("#", "```"))):
                yield reader.line_num, cells
    except csv.Error as error:
        raise TutorError(f"Line {reader.line_num} of {path} is not CSV. Save it again.") from error


def _is_header(cells: list[str]) -> bool:
    names = sum(not re.fullmatch(r"[-+\d.,eE\s]*", cell) for cell in cells)
    return names > len(cells) / 2 or {"700", "701", "702"} <= set(cells)  # named 0, 1, 2, ...


def _named_columns(header: list[str], width: int) -> list[int]:
    """The label's column and then the pixels' in order, where the header says which they are."""
    # R's write.table has no name for its first column, the row names.
    names = [""] * (width == len(header) + 1) + [name.strip("# ").lower() for name in header]
    labels = [column for column, name in enumerate(names) if name in LABEL_NAMES]
    alike = defaultdict(list)  # pixel1, pixel2, ... or 1x1, 1x2, ...
    for column, name in enumerate(names):
        numbers = [int(number) for number in re.findall(r"\d{1,9}", name)]
        alike[re.sub(r"\d+", "0", name)].append((numbers, column))
    pixels = next((sorted(group) for group in alike.values() if len(group) == 784), None)
    return [labels[0], *(column for _, column in pixels)] if labels and pixels else []


def _numbers(cells: list[str], columns: list[int], where: str) -> np.ndarray:
    try:
        return np.array([cells[column] for column in columns], np.float32)
    except ValueError:
        pass  # a decimal comma, or a mistake to point at
    numbers = []
    for column in columns:
        try:
            numbers.append(float(cells[column].replace(",", ".")))
        except ValueError:
            raise TutorError(
                f"{where} has {cells[column][:40]!r} in column {column + 1}, where a number "
                "belongs. Correct the cell, or remove the line."
            ) from None
    return np.array(numbers, np.float32)
