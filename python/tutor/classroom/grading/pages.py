"""A feedback page for each student, and one page about the class."""

import math
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from tutor.classroom.grading.outputs import PAGE_MARK, Outputs
from tutor.classroom.grading.rows import Row
from tutor.classroom.rubric.reading import WHOLE, Rubric
from tutor.views.pages import render, save_page
from tutor.views.plots import Line, curve_plot

MOST_MISTAKES = 10
MOST_PLOTS = 12
FAR = 4
FULL_MARKS, FEWER = 0, 1  # styles of line


class Mistake(NamedTuple):
    students: int
    exercise: str
    check: str
    found: str  # what most of them had instead
    hint: str


def write_pages(rubric: Rubric, rows: list[Row], outputs: Outputs) -> None:
    common = {"rubric": rubric, "mark": PAGE_MARK}
    paths = outputs.new_feedback_pages([row.student for row in rows])
    for row, path in zip(rows, paths, strict=True):
        title = f"Feedback for {row.student}"
        save_page(path, render("feedback.html", title=title, row=row, **common))
    scores = [row.score for row in rows if row.files]
    page = render(
        "class.html",
        title=f"Class results: {rubric.title}" if rubric.title else "Class results",
        rows=rows,
        links=[quote(os.fsencode(f"{path.parent.name}/{path.name}")) for path in paths],
        handed_in=len(scores),
        mean=statistics.fmean(scores),
        median=statistics.median(scores),
        by_exercise={n: [r.marks.results[n] for r in rows if r.files] for n in rubric.exercises},
        mistakes=_mistakes(rubric, rows),
        plots=_plots(rubric, rows),
        **common,
    )
    save_page(outputs.class_page, page)


def _mistakes(rubric: Rubric, rows: list[Row]) -> list[Mistake]:
    """Each attempt counts for its first failed check, since the later ones often follow from it."""
    found: dict[tuple[str, int], list[str]] = defaultdict(list)
    for row in rows:
        for name, result in row.marks.results.items():
            if not (result.passed or result.problem):
                index = [check.passed for check in result.checks].index(False)
                found[name, index].append(result.checks[index].found)
    mistakes = []
    for (name, index), instead in found.items():
        check = rubric.exercises[name].checks[index]
        commonest = Counter(instead).most_common(1)[0][0]
        mistakes.append(Mistake(len(instead), name, check.says, commonest, check.hint))
    return sorted(mistakes, key=lambda m: (-m.students, m.exercise))[:MOST_MISTAKES]


def _plots(rubric: Rubric, rows: list[Row]) -> list[dict[str, object]]:
    """The curves that most students have, taking turns among the exercises."""
    lines = defaultdict(list)
    for row in rows:
        failed = {e.folder for e in rubric.exercises.values() if not row.marks.results[e.name]}
        for key, (steps, values) in row.marks.curves.items():
            lines[key].append(Line(FEWER if key[0] in failed else FULL_MARKS, steps, values))
    by_folder = defaultdict(list)
    for key in sorted(lines, key=lambda key: -len(lines[key])):
        by_folder[key[0]].append(key)
    chosen = sorted(lines, key=lambda key: by_folder[key[0]].index(key))[:MOST_PLOTS]
    return [
        {
            "place": "/".join(part for part in (folder, run) if part != WHOLE),
            "tag": tag,
            "students": len(lines[folder, run, tag]),
            "image": curve_plot(_near_the_rest(lines[folder, run, tag]), crowd=True),
        }
        for folder, run, tag in sorted(chosen)
    ]


def _near_the_rest(lines: list[Line]) -> list[Line]:
    """One exploded loss or endless run would flatten everyone's curves. NaN is not drawn."""
    first, last = _bounds([line.steps for line in lines])
    low, high = _bounds([line.values for line in lines])
    near = []
    for style, steps, values in sorted(lines, key=lambda line: line.style):
        points = [(s, v) for s, v in zip(steps, values, strict=True) if first <= s <= last]
        kept = [value if low <= value <= high else math.nan for _, value in points]
        near.append(Line(style, [step for step, _ in points], kept))
    return near


def _bounds(columns: list[Sequence[float]]) -> tuple[float, float]:
    """The range that a typical student covers, and FAR times as much on each side."""
    finite = [kept for column in columns if (kept := list(filter(math.isfinite, column)))]
    low = statistics.median_low(map(min, finite or [[0.0]]))
    high = statistics.median_high(map(max, finite or [[0.0]]))
    margin = FAR * (high - low) or math.inf
    return low - margin, high + margin
