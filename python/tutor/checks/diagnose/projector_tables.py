"""The projector's tables of points and of labels, checked by TensorBoard's rules."""

import io
from collections.abc import Iterator

from tutor.locales import phrase
from tutor.logs import Source, limits
from tutor.logs.projector import label_count

MOST_POINTS = 100_000  # the projector loads no more, so it counts no further


class ProjectorError(Exception):
    """Its arguments are a finding's message and fix."""


def lines(file: Source) -> Iterator[str]:
    with io.TextIOWrapper(file.open(), "utf-8", newline="\n") as text:
        try:
            yield from iter(lambda: text.readline(limits.PROJECTOR_LINE), "")
        except UnicodeDecodeError:
            message = f"{file.path} is not in UTF-8, so the Projector tab cannot load it."
            raise ProjectorError(message, phrase("Save it again as UTF-8.")) from None


def count_rows(table: Source) -> int:
    rows = width = 0
    for number, line in enumerate(lines(table), 1):
        if line := line.rstrip("\n"):
            rows, width = rows + 1, width or line.count("\t") + 1
            if line.count("\t") + 1 != width or not _are_numbers(line if rows <= 1000 else "0"):
                raise ProjectorError(
                    f"Line {number:,} of {table.path} is not a row of numbers like the rest, so "
                    "the Projector tab cannot load.",
                    phrase(
                        "Write one point on each line, with tabs between its numbers, and no "
                        "header, row names or BOM."
                    ),
                )
    if not rows:
        raise ProjectorError(f"{table.path} is empty.", phrase("Write one point on each line."))
    return rows


def _are_numbers(line: str) -> bool:
    try:
        return bool([float(cell) for cell in line.split("\t")])
    except ValueError:
        return False


def check_labels(file: Source, points: int) -> None:
    labels = label_count(lines(file))
    if min(labels, MOST_POINTS) == min(points, MOST_POINTS):
        return
    has_columns = "\t" in next(lines(file), "")
    if labels == points + 1 and not has_columns:
        fix = phrase(
            "A file with one column takes no header. If it has one, delete the first line."
        )
    elif labels == points - 1 and has_columns:
        fix = phrase(
            "A file with several columns needs a header. Add a first line that names them."
        )
    else:
        fix = phrase(
            "Write one label for each point. Blank lines do not count, so name padding too."
        )
    raise ProjectorError(
        f"There are {points:,} points, but {file.path} has {labels:,} labels. The Projector tab "
        "stops with 'Error merging metadata'.",
        fix,
    )
