"""Shows a ranking that is already made: as text, as CSV, and as the curves for `plot()`."""

import csv
import unicodedata
from typing import IO, Any

from tutor.checks.diagnose.trainings import SPLITS
from tutor.checks.rank import FIXED_COLUMNS, Ranking
from tutor.checks.rank.measures import Measure
from tutor.text import count, printable
from tutor.views.files import begins_with
from tutor.views.tables import number_cell, text_cell

IS_RANKING = begins_with(r"run,.*?,finding,measure\r?\n")
MOST_SETTINGS = 8  # that a terminal or a page shows
_WIDEST_SETTING = 40


def as_text(ranking: Ranking) -> str:
    columns, left_out = shown_columns(ranking)
    padded = []
    for name, cells in columns.items():
        cells = [printable(name), *cells]
        width = max(map(_width, cells))
        gaps = [" " * (width - _width(cell)) for cell in cells]
        if is_numbers(name, ranking.columns[name]):
            padded.append([gap + cell for gap, cell in zip(gaps, cells, strict=True)])
        else:
            padded.append([cell + gap for gap, cell in zip(gaps, cells, strict=True)])
    lines = [*ranking.notes, "", *("  ".join(row).rstrip() for row in zip(*padded, strict=True))]
    if left_out:
        lines += ["", f"Left out: {count(left_out, 'more setting')}. With -o FILE you get all."]
    return "\n".join(lines)


def shown_columns(ranking: Ranking) -> tuple[dict[str, list[str]], int]:
    """The cells as a reader sees them, and the number of settings that were left out."""
    left_out = [name for name in ranking.columns if name not in FIXED_COLUMNS][MOST_SETTINGS:]
    columns = {
        name: [_shown(value, is_setting=name not in FIXED_COLUMNS) for value in values]
        for name, values in ranking.columns.items()
        if name not in left_out
    }
    return columns, len(left_out)


def is_numbers(name: str, values: list) -> bool:
    return name != "finding" and {type(value) for value in values} <= {int, float, type(None)}


def write_csv(ranking: Ranking, stream: IO[str]) -> None:
    """The file has no sentences, so its last column names the measure."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(text_cell, [*ranking.columns, "measure"]))
    for row in zip(*ranking.columns.values(), strict=True):
        writer.writerow(map(_csv_cell, [*row, str(ranking.measure or "")]))


def curves(ranking: Ranking) -> list[dict[str, Any]]:
    """The measure on the data that ranks, and on the training data. R gets the same."""
    if ranking.measure is None:
        return []
    split, name = ranking.measure
    found = []
    for each in (s for s in SPLITS if s in (split, "training", "unnamed")):
        by_folder = ranking.curves.get(Measure(each, name), {})
        for row in ranking.rows:
            label = printable(row.name if each == "unnamed" else f"{row.name} ({each})")
            about = {"tag": printable(name), "label": label, "training": row.name, "split": each}
            own = [by_folder[t.folder] for t in row.trainings if t.folder in by_folder]
            for curve in (curve for curve in own if curve.points):
                steps = [float(step) for step, _ in curve.points]
                values = [value for _, value in curve.points]
                found.append(about | {"steps": steps, "values": values})
    return found


def _shown(value: Any, is_setting: bool) -> str:
    if value is None:
        return ""
    text = f"{value:.5g}" if isinstance(value, float) else printable(str(value))
    if is_setting and len(text) > _WIDEST_SETTING:
        return text[: _WIDEST_SETTING - 3] + "..."
    return text


def _width(text: str) -> int:
    """A Korean or Chinese letter takes two places in a terminal."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def _csv_cell(value: Any) -> str:
    if value is None:
        return ""
    return text_cell(value) if isinstance(value, str) else number_cell(value)
