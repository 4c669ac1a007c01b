"""Reads digits from CSV as Excel, R and pandas save it: a label and 784 pixels a row."""

import codecs
import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tutor.errors import TutorError
from tutor.training.data_files import read_bytes

LABEL_NAMES = {"label", "labels", "class", "digit", "target", "y"}
Row = tuple[int, list[str]]  # a line's number and its cells


def read_csv(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The images and the labels."""
    rows = _rows(path)
    header: list[str] = []
    table: list[np.ndarray] = []
    for line, cells in rows:
        if not table and _is_header(cells):
            header = cells
        elif cells != header:  # files joined end to end repeat their header
            table.append(_numbers(cells, line, path))
            if len(cells) != len(table[0]) or len(cells) not in (785, 786):
                raise TutorError(
                    f"Line {line} of {path} has {len(cells)} values, but each row needs a label "
                    "and 784 pixels. Is the file truncated, or are its labels missing?"
                )
    if not table:
        raise TutorError(f"{path} has no row with a label and 784 pixels. Save it again as CSV.")
    return _split(np.stack(table), header, path)


def _rows(path: Path) -> Iterator[Row]:
    """The table's rows, without titles above it, comments, empty rows or empty outer columns."""
    content = read_bytes(path)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TutorError(f"{path} is a workbook or a zip. Save it as CSV, or unpack it.")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = content.decode("utf-16" if wide else "utf-8-sig", errors="replace").splitlines()
    sample = "".join(lines[:30])
    # Decimal commas can outnumber the separator, so the comma is tried after the others.
    separator = next((each for each in ";\t|," if sample.count(each) >= 783), " ")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    started = False
    try:
        for cells in reader:
            while cells and not cells[-1].strip(" \x1a"):
                cells.pop()
            while cells and not cells[0].strip():
                cells.pop(0)
            started = started or len(cells) > 100
            if started and cells and not cells[0].startswith("#" if len(cells) < 100 else "\0"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise TutorError(f"Line {reader.line_num} of {path} is not CSV. Save it again.") from error


def _is_header(cells: list[str]) -> bool:
    names = sum(not re.fullmatch(r"[-+\d.,eE\s]*", cell) for cell in cells)
    return names > len(cells) / 2 or {"700", "701", "702"} <= set(cells)  # columns named 0, 1, 2...


def _numbers(cells: list[str], line: int, path: Path) -> np.ndarray:
    try:
        return np.array(cells, np.float32)
    except ValueError:
        pass
    numbers = []
    for column, cell in enumerate(cells, start=1):
        try:
            numbers.append(float(cell.replace(",", ".")))
        except ValueError:
            raise TutorError(
                f"Line {line} of {path} has {cell[:40]!r} in column {column}, where a number "
                "belongs. Correct the cell, or remove the line."
            ) from None
    return np.array(numbers, np.float32)


def _split(table: np.ndarray, header: list[str], path: Path) -> tuple[np.ndarray, np.ndarray]:
    if table.shape[1] == 786:
        if len(np.unique(table[:, 0])) < len(table):
            raise TutorError(
                f"{path} has 786 columns, and the first is not row numbers. "
                "Keep only the label and the 784 pixels."
            )
        table = table[:, 1:]
    names = [name.strip("# ").lower() for name in header[-785:]]
    named = [column for column, name in enumerate(names) if name in LABEL_NAMES]
    if named:
        column = named[0]
    else:
        # The label is first, unless that column looks like a blank corner pixel and the last not.
        column = 784 if not table[:, 0].any() and table[:, 784].any() else 0
    return np.delete(table, column, axis=1), table[:, column]
