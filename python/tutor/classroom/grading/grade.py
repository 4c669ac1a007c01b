"""Grade a class: find the submissions, mark each, and write the table and the pages."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.classroom.grading.outputs import Outputs, Table
from tutor.classroom.grading.progress import progress_bar
from tutor.classroom.grading.roster import read_roster
from tutor.classroom.grading.rows import Row, make_rows
from tutor.classroom.grading.submissions import find_submissions
from tutor.classroom.grading.workers import mark_all
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.reading import Rubric, load_rubric
from tutor.errors import TutorError
from tutor.text import count, printable

if TYPE_CHECKING:
    import pandas

PathLike = str | os.PathLike[str]


def grade_submissions(
    submissions: PathLike,
    *,
    lesson: int | None = None,
    rubric: PathLike | None = None,
    roster: PathLike | None = None,
    output: PathLike = "grades.csv",
) -> "pandas.DataFrame":
    """Grade a class by a `lesson`'s rubric or by your own `rubric` file, and return the grades.

    `submissions` is a folder with one folder or zip for each student, or a zip of those. A
    `roster` CSV adds those who handed in nothing. Beside the CSV `output`, it writes a class page
    and a folder of feedback pages. No student's code is run, and no submission is changed.
    """
    import pandas

    with progress_bar() as report:
        table, summary = grade(submissions, lesson, rubric, roster, output, report)
    print(summary)
    return pandas.DataFrame(table)


def grade(
    submissions: PathLike,
    lesson: int | str | None,
    rubric_file: PathLike | None,
    roster_file: PathLike | None,
    output: PathLike,
    report: Callable[[int, int], object],
) -> tuple[Table, str]:
    """The table, and a summary for the console. `report` is told how many of how many are done."""
    if (lesson is None) == (rubric_file is None):
        raise TutorError("Name either a lesson or a rubric file of your own, and not both.")
    rubric = load_rubric(lesson, rubric_file)
    roster = None if roster_file is None else read_roster(roster_file)
    source, outputs = Path(os.path.expanduser(submissions)), Outputs(output)
    folders = {exercise.folder.partition("/")[0] for exercise in rubric.exercises.values()}
    files, found = find_submissions(source, folders, outputs.paths)
    if not found:
        raise TutorError(
            f"'{printable(os.fspath(submissions))}' holds no submissions. Name a folder with one "
            "folder or zip for each student, or a zip of those."
        )
    top = files.path.resolve()
    outputs.prepare([top / name for submission in found for name in submission.names])
    marks = {}
    report(0, len(found))
    with closing(mark_all(rubric, files, found)) as results:
        for index, result in results:
            marks[index] = result
            report(len(marks), len(found))
    rows = make_rows(rubric, [(one, marks[index]) for index, one in enumerate(found)], roster)
    table = _table(rubric, rows)
    outputs.write_table(table)
    from tutor.classroom.grading.pages import write_pages  # matplotlib is slow to load

    write_pages(rubric, rows, outputs)
    return table, _summary(rubric, rows, outputs)


def _table(rubric: Rubric, rows: list[Row]) -> Table:
    # A bare 3.1 would turn into a number or a date in Excel, and 3.10 into 3.1.
    points = {f"exercise_{name}": [row.points[name] for row in rows] for name in rubric.exercises}
    return {
        "student": [row.student for row in rows],
        "score": [row.score for row in rows],
        "max_score": [rubric.max_score] * len(rows),
        **points,
        "problem": [row.problem for row in rows],
        "id": [printable(row.id) for row in rows],
        "submission": [printable("; ".join(row.files)) for row in rows],
    }


def _summary(rubric: Rubric, rows: list[Row], outputs: Outputs) -> str:
    scores = [row.score for row in rows if row.files]
    troubled = [row for row in rows if row.problem]
    mean = sum(scores) / len(scores)
    lines = [f"Graded {count(len(scores), 'submission')}: mean {mean:.1f} of {rubric.max_score:g}."]
    if troubled:
        lines.append(f"{count(len(troubled), 'row')} with a problem:")
        lines += [f"  {row.student}: {row.problem}" for row in troubled[:10]]
        lines += [f"  and {len(troubled) - 10:,} more"] * (len(troubled) > 10)
    if not any(row.marks.has_logs for row in rows) and any(row.marks.fingerprints for row in rows):
        lines.append("For logs that are not in exercise folders, write a rubric with 'folder: .'.")
    if unpassed := [e for e in rubric.exercises if not any(row.marks.results[e] for row in rows)]:
        lines.append(f"Nobody passed {listing(unpassed)}. The class page shows what was found.")
    labels = ("Grades:    ", "Class page:", "Feedback:  ")
    lines += [f"{label} {path}" for label, path in zip(labels, outputs.paths, strict=True)]
    return "\n".join(map(printable, lines))
