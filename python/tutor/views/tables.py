"""A log's points as rows and columns, for data frames and for CSV."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from tutor.arguments import one_path, one_text
from tutor.checks.nearby import load_or_point_nearby
from tutor.errors import TutorError
from tutor.logs import Log, Series
from tutor.logs.values import decode, decode_scalars
from tutor.patterns import matching_any
from tutor.text import csv_cell, printable, some_quoted

Patterns = str | Iterable[str] | None
PLACE = ("run", "tag", "step", "wall_time")
COLUMNS = {
    "scalar": ("value",),
    "histogram": ("left", "right", "count"),
    "image": ("width", "height", "encoded"),
    "audio": ("label", "encoded"),
    "text": ("text",),
    "hparams": ("name", "value"),
}
_SPELLINGS = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}  # R and pandas both read these
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # not tab or newline


def load_for_table(path: str | os.PathLike[str], kind: str) -> Log:
    if not isinstance(kind, str) or kind not in COLUMNS:
        raise TutorError(f"The kind must be one of {', '.join(COLUMNS)}, not {kind!r}.")
    one_path(path, "log")
    log = load_or_point_nearby(path)
    if log.is_empty:
        why = [*damage_warnings(log), "Flush or close the writer, then try again."][0]
        raise TutorError(f"There is nothing to read in '{printable(log.path)}'. {why}")
    return log


def damage_warnings(log: Log) -> list[str]:
    return [
        printable(f"{file.path} cannot be read from byte {damage.offset}: {damage.reason}.")
        for file in log.damaged_files
        if (damage := file.damage)
    ]


def rows(log: Log, kind: str, patterns: Patterns = None) -> Iterator[tuple]:
    tags = _chosen_tags(log, kind, patterns)
    for run in log.runs.values():
        for series in run.series.values():
            if series.kind == kind and series.tag in tags:
                for row in _rows(series):
                    yield run.name, series.tag, *row


def columns(log: Log, kind: str, patterns: Patterns = None) -> dict[str, list]:
    table: dict[str, list] = {name: [] for name in PLACE + COLUMNS[kind]}
    for row in rows(log, kind, patterns):
        for column, cell in zip(table.values(), row, strict=True):
            column.append(cell)
    return table


def write_csv(log: Log, stream: IO[str]) -> int:
    """Writes the scalars, with enough digits to read back exactly. Gives the number of rows."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(PLACE + COLUMNS["scalar"])
    written = 0
    for run in log.runs.values():
        for series in run.series.values():
            if series.kind == "scalar":
                names = text_cell(run.name), text_cell(series.tag)
                writer.writerows(
                    (*names, step, number_cell(time), number_cell(value))
                    for step, time, value in _rows(series)
                )
                written += len(series)
    return written


def text_cell(text: str) -> str:
    return csv_cell(_CONTROLS.sub(lambda found: printable(found[0]), text))


def number_cell(number: float) -> str:
    text = repr(number)
    return _SPELLINGS.get(text, text)


def _chosen_tags(log: Log, kind: str, patterns: Patterns) -> set[str]:
    tags = {tag for run in log.runs.values() for tag, s in run.series.items() if s.kind == kind}
    if patterns is None:
        return tags
    is_several = isinstance(patterns, Iterable) and not isinstance(patterns, str)
    chosen = set()
    for pattern in patterns if is_several else [patterns]:
        if not (found := matching_any([one_text(pattern, "tags")], tags)):
            raise TutorError(
                f"No {kind} tag matches '{printable(str(pattern))}'. A pattern covers the whole "
                f"tag, as in '*loss*'. The log has {some_quoted(sorted(tags))}."
            )
        chosen.update(found)
    return chosen


def _rows(series: Series) -> Iterator[tuple]:
    for chunk in series.chunks():
        if series.kind == "scalar":
            yield from zip(chunk.steps, chunk.wall_times, decode_scalars(chunk.blobs), strict=True)
            continue
        for step, wall_time, blob in zip(chunk.steps, chunk.wall_times, chunk.blobs, strict=True):
            for cells in _cells(series, decode(series.kind, blob)):
                yield step, wall_time, *cells


def _cells(series: Series, value: Any) -> list[tuple]:
    if value is None:
        return []
    match series.kind:
        case "histogram":
            return list(zip(*value, strict=True))
        case "audio":
            return [(clip.label, clip.encoded) for clip in value]
        case "text":
            return [(text,) for text in value]
        case "hparams":
            return list(value.items()) if series.tag.endswith("session_start_info") else []
    return value
