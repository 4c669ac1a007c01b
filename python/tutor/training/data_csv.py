"""Reads digits from CSV as Excel, R and pandas save it: a label and 784 pixels a row.

pandas reads the cells. Ours is what it cannot tell: where the table starts, whether it has a
header, which column is the label, and on which line of the file a mistake stands.
"""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from tutor.decoding import SEPARATORS, encoding_of, separator_of
from tutor.errors import TutorError
from tutor.training.data_files import read_bytes

LABEL_NAMES = {"label", "labels", "class", "digit", "target", "y"}


def read_csv(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The images and the labels."""
    lines, sep = _lines(path)
    header: list[str] = []
    while len(lines) and _is_header(first := [*_cells(lines[:1], sep, path, dtype=str).iloc[0]]):
        header, lines = first, lines[lines != lines.iloc[0]]  # joined files repeat theirs
    if not len(lines):
        raise TutorError(f"{path} has no row with a label and 784 pixels. Save it again as CSV.")
    named = _named_columns(header, len(first))
    columns = named or [column for column, cell in enumerate(first) if cell.strip()]
    parts = (_cells(lines[at : at + 2000], sep, path) for at in range(0, len(lines), 2000))
    table = np.concatenate([_numbers(part, columns, len(first), path) for part in parts])
    if table.shape[1] == 786 and len(np.unique(table[:, 0])) < len(table):
        raise TutorError(f"{path} has 786 columns. Keep only the label and the 784 pixels.")
    table = table[:, -785:]  # without row numbers
    # Unnamed, the label is first, unless that column is a blank corner pixel and the last is not.
    if not named and not table[:, 0].any() and table[:, 784].any():
        return table[:, :784], table[:, 784]
    return table[:, 1:], table[:, 0]


def _lines(path: Path) -> tuple[pd.Series, str]:
    """The lines by number, without titles, comments or empty rows, and their separator."""
    content = read_bytes(path)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TutorError(f"{path} is a workbook or a zip. Save it as CSV, or unpack it.")
    text = content.decode(encoding_of(content), "replace").lstrip("\ufeff").rstrip("\x1a")
    every = text.replace("\0", "?").splitlines() or [""]
    wide_at = [at for at, line in enumerate(every) if len(line) > 784 and line[0] != "#"]
    last = max(wide_at, default=0)  # the last row is no title and no header
    sep = separator_of(every[: last + 1], last, str(path), SEPARATORS + " ")
    lines = pd.Series(["", *every], dtype=object)
    trimmed = lines.str.strip(f'{sep} "')
    wide = trimmed.map(lambda line: line.count(sep) > 100)
    return lines[wide.cummax() & (wide | ~trimmed.str.match("#|```|$"))], sep


def _cells(lines: pd.Series, sep: str, path: Path, **options: object) -> pd.DataFrame:
    if len(lines) > 1:  # room for the longest line, so that _numbers can point at it
        options["names"] = range(min(max(line.count(sep) for line in lines) + 1, 10_000))
    options |= {"header": None, "skipinitialspace": True, "na_filter": False, "low_memory": False}
    try:
        cells = pd.read_csv(io.StringIO("\n".join(lines)), sep=sep, **options)
    except ValueError:
        raise TutorError(f"{path} has an open quote, or is not CSV. Save it again.") from None
    return cells.set_axis(lines.index[: len(cells)])


def _is_header(cells: list[str]) -> bool:
    names = sum(not re.fullmatch(r"[-+\d.,eE\s]*", cell) for cell in cells)
    return names > len(cells) / 2 or {"700", "701", "702"} <= set(cells)  # named 0, 1, 2, ...


def _named_columns(header: list[str], width: int) -> list[int]:
    """The label's column and then the pixels' in order, where the header says which they are."""
    # R's write.table has no name for its first column, the row names.
    names = [""] * (width == len(header) + 1) + [name.strip("# ").lower() for name in header]
    labels = [column for column, name in enumerate(names) if name in LABEL_NAMES]
    alike = pd.Series(names).groupby([re.sub(r"\d+", "0", name) for name in names]).groups
    pixels = [*next((group for group in alike.values() if len(group) == 784), [])]  # such as 1x2
    pixels.sort(key=lambda column: [int(each) for each in re.findall(r"\d{1,9}", names[column])])
    return [labels[0], *pixels] if labels and pixels and max(labels[0], *pixels) < width else []


def _numbers(cells: pd.DataFrame, columns: list[int], width: int, path: Path) -> np.ndarray:
    used = cells.reindex(columns=columns, fill_value="")
    wrong = cells.iloc[:, width:].ne("").any(axis=1) | used.iloc[:, -1:].eq("").any(axis=1)
    if len(columns) not in (785, 786) or wrong.any():
        raise TutorError(
            f"Line {wrong.idxmax()} of {path} has {cells.loc[wrong.idxmax()].ne('').sum()} values, "
            "but needs a label and 784 pixels. Is it cut off, a cell empty, or the labels missing?"
        )
    numbers = used.apply(_to_numbers).to_numpy(np.float32)
    for row, at in np.argwhere(np.isnan(numbers)):
        raise TutorError(
            f"Line {used.index[row]} of {path} has {str(used.iat[row, at])[:40]!r} in column "
            f"{columns[at] + 1}, where a number belongs. Correct the cell, or remove the line."
        )
    return numbers


def _to_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column
    text = column.astype(str).str.normalize("NFKC")  # full-width digits become plain ones
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce")
