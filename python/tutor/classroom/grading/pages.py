"""A feedback page for each student, and one page about the class."""

import math
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tutor.classroom.grading.outputs import PAGE_MARK, Outputs, title_of
from tutor.classroom.grading.privacy import Privacy
from tutor.classroom.grading.rows import Row
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.reading import WHOLE, Rubric
from tutor.views.pages import render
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


def feedback_page(rubric: Rubric, row: Row, privacy: Privacy, is_shared: bool = False) -> str:
    """A page that a whole group will see names nobody."""
    is_named = row.is_matched and not is_shared  # a file's name may hold any student's
    return render(
        "feedback.html",
        title=f"Feedback for {row.student.label}" if is_named else "Feedback",
        row=row,
        results=[privacy.shown_to(row.student, result) for result in row.results.values()],
        rubric=rubric,
        mark=PAGE_MARK,
    )


def class_page(rubric: Rubric, rows: list[Row], pages: list[Path], outputs: Outputs) -> str:
    handed_in = [row for row in rows if row.attempts]
    scores = [row.score for row in handed_in] or [0]
    needs = [(row, reasons) for row in rows if (reasons := _reasons(row))]
    return render(
        "class.html",
        title=f"Class results: {title_of(rubric)}",
        rows=rows,
        needs=sorted(needs, key=lambda need: (not need[0].attempts, need[0].score)),
        links={
            row: quote(os.fsencode(f"{page.parent.name}/{page.name}"))
            for row, page in zip(rows, pages, strict=True)
        },
        handed_in=len(handed_in),
        mean=statistics.fmean(scores),
        median=statistics.median(scores),
        by_exercise={name: [row.results[name] for row in handed_in] for name in rubric.exercises},
        mistakes=_mistakes(rubric, rows),
        plots=_plots(rows),
        outputs=outputs,
        rubric=rubric,
        mark=PAGE_MARK,
    )


def _reasons(row: Row) -> list[str]:
    """Why this student needs the instructor: each problem, and the first failed checks."""
    reasons, unstarted = list(row.troubles), []
    for name, result in row.results.items():
        if result.problem:
            unstarted.append(name)
        elif failed := next((check for check in result.checks if not check.passed), None):
            reasons.append(f"{name} fails the check “{failed.check}”: {failed.found}.")
    if unstarted and row.marks.folders:
        reasons.append(f"No log for {listing(unstarted)}.")
    return reasons


def _mistakes(rubric: Rubric, rows: list[Row]) -> list[Mistake]:
    """Each attempt counts for its first failed check, since the later ones often follow from it."""
    found: dict[tuple[str, int], list[str]] = defaultdict(list)
    for row in rows:
        for name, result in row.results.items():
            if result.is_judged and not (result.passed or result.problem):
                index = [check.passed for check in result.checks].index(False)
                found[name, index].append(result.checks[index].found)
    mistakes = []
    for (name, index), instead in found.items():
        check = rubric.exercises[name].checks[index]
        commonest = Counter(instead).most_common(1)[0][0]
        mistakes.append(Mistake(len(instead), name, check.describe(), commonest, check.hint))
    return sorted(mistakes, key=lambda m: (-m.students, m.exercise))[:MOST_MISTAKES]


def _plots(rows: list[Row]) -> list[dict[str, object]]:
    """The curves that most students have, taking turns among the exercises."""
    lines = defaultdict(list)
    for row in rows:
        for folder in row.marks.folders.values():
            style = FULL_MARKS if all(folder.results.values()) else FEWER
            for key, (steps, values) in folder.curves.items():
                lines[key].append(Line(style, steps, values))
    by_folder: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for key in sorted(lines, key=lambda key: -len(lines[key])):
        shown = by_folder[key[0]]
        if len(lines[key]) > 1 or not shown or len(lines[shown[0]]) == 1:  # not one's odd runs
            shown.append(key)
    keys = [key for shown in by_folder.values() for key in shown]
    chosen = sorted(keys, key=lambda key: by_folder[key[0]].index(key))[:MOST_PLOTS]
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
