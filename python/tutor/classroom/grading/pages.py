"""A feedback page for each student, and one page about the class."""

import math
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tutor.classroom.grading.combine import Grade
from tutor.classroom.grading.outputs import PAGE_MARK, Outputs, title_of
from tutor.classroom.grading.privacy import Privacy
from tutor.classroom.rubric.reading import WHOLE, Rubric
from tutor.text import listing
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


def feedback_page(rubric: Rubric, grade: Grade, privacy: Privacy, names_nobody: bool) -> str:
    """A page that a whole group will see names nobody."""
    is_named = grade.is_matched and not names_nobody  # a file's name may hold any student's
    return render(
        "feedback.html",
        title=f"Feedback for {grade.student.label}" if is_named else "Feedback",
        grade=grade,
        results=[privacy.shown_to(grade.student, result) for result in grade.results.values()],
        rubric=rubric,
        mark=PAGE_MARK,
    )


def class_page(rubric: Rubric, grades: list[Grade], pages: list[Path], outputs: Outputs) -> str:
    handed_in = [grade for grade in grades if grade.matches and grade.is_matched]
    scores = [grade.score for grade in handed_in] or [0]
    needs = [(grade, reasons) for grade in grades if (reasons := _reasons(grade))]
    return render(
        "class.html",
        title=f"Class results: {title_of(rubric)}",
        grades=grades,
        needs=sorted(needs, key=lambda need: (not need[0].matches, need[0].score)),
        links={
            grade: quote(os.fsencode(f"{page.parent.name}/{page.name}"))
            for grade, page in zip(grades, pages, strict=True)
        },
        handed_in=len(handed_in),
        mean=statistics.fmean(scores),
        median=statistics.median(scores),
        by_exercise={
            name: [grade.results[name] for grade in handed_in] for name in rubric.exercises
        },
        mistakes=_mistakes(handed_in),
        plots=_plots(handed_in),
        outputs=outputs,
        rubric=rubric,
        mark=PAGE_MARK,
    )


def _reasons(grade: Grade) -> list[str]:
    """Why this student needs the instructor: each problem, and the first failed checks."""
    reasons, unstarted = list(grade.troubles), []
    for name, result in grade.results.items():
        if result.problem:
            unstarted.append(name)
        elif failed := next((check for check in result.checks if not check.passed), None):
            reasons.append(f"{name} fails the check “{failed.check}”: {failed.found}.")
    if unstarted and grade.counted:
        reasons.append(f"No log for {listing(unstarted)}.")
    return reasons


def _mistakes(grades: list[Grade]) -> list[Mistake]:
    """Each attempt counts for its first failed check, since the later ones often follow from it."""
    found: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for grade in grades:
        for name, result in grade.results.items():
            if result.is_judged and not (result.passed or result.problem):
                line = next(line for line in result.lines if not (line.passed or line.by_hand))
                found[name, line.says, line.hint].append(line.found)
    mistakes = []
    for (name, says, hint), instead in found.items():
        commonest = Counter(instead).most_common(1)[0][0]
        mistakes.append(Mistake(len(instead), name, says, commonest, hint))
    return sorted(mistakes, key=lambda m: (-m.students, m.exercise))[:MOST_MISTAKES]


def _plots(grades: list[Grade]) -> list[dict[str, object]]:
    """The curves that most students have, taking turns among the exercises."""
    lines = defaultdict(list)
    for grade in grades:
        for log in grade.logs:
            style = FULL_MARKS if all(log.results.values()) else FEWER
            for key, (steps, values) in log.curves.items():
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
    for style, steps, values, _ in sorted(lines, key=lambda line: line.style):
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
