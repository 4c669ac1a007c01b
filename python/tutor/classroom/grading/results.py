"""Write all that grading gives, and sum it up. All is made before any old file is replaced."""

from pathlib import Path

from tutor.classroom.grading.console import Console
from tutor.classroom.grading.feedback_zip import feedback_zip, is_feedback_zip
from tutor.classroom.grading.gradebook import Gradebook
from tutor.classroom.grading.outputs import Outputs, Table
from tutor.classroom.grading.privacy import Privacy
from tutor.classroom.grading.rows import Row
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.reading import Rubric
from tutor.text import count, first_few, printable
from tutor.views.files import check_output, replacing

MOST_PROBLEMS = 10


def check_copies(book: Gradebook, outputs: Outputs) -> None:
    """The copy looks like any export. It is ours if our zip of feedback lies beside it."""
    table, pages = _copies(book, outputs)
    check_output(pages, is_feedback_zip, force=outputs.force, inputs=outputs.inputs)
    check_output(table, lambda _: pages.exists(), force=outputs.force, inputs=outputs.inputs)


def _copies(book: Gradebook, outputs: Outputs) -> tuple[Path, Path]:
    system = book.system.lower()
    return outputs.beside(f"{system}.csv"), outputs.beside(f"{system}-feedback.zip")


def write_results(
    rubric: Rubric, rows: list[Row], book: Gradebook | None, outputs: Outputs, console: Console
) -> tuple[Table, bool]:
    from tutor.classroom.grading.pages import class_page, feedback_page  # matplotlib is slow

    privacy = Privacy([row.student for row in rows if row.is_matched], rubric)

    def page(row: Row, is_shared: bool = False) -> str:
        return feedback_page(rubric, row, privacy, is_shared)

    paths = outputs.feedback_paths([row.student.label for row in rows])
    texts = dict(zip(paths, map(page, rows), strict=True))
    texts[outputs.class_page] = class_page(rubric, rows, paths, outputs)
    files = {path: text.encode(errors="backslashreplace") for path, text in texts.items()}
    lines, is_whole = _summary(rubric, rows, outputs), True
    places = {"Grades": outputs.table, "Class page": outputs.class_page}
    places["Feedback"] = outputs.feedback
    if book:
        copy, archive = _copies(book, outputs)
        text, notes, is_whole = book.filled(rows, rubric.max_score)
        files[archive], missed = feedback_zip(book.system, rows, page)
        files[copy] = text.encode()
        if missed:
            names = listing(row.student.label for row in missed)
            notes.append(f"  {book.system} cannot hand the feedback back to: {names}.")
        lines += notes
        places |= {"To upload": copy, "To hand back": archive}
    stale = [outputs.beside(f"{system}.csv") for system in ("canvas", "moodle")]
    for path in filter(Path.exists, set(stale) - files.keys() - set(outputs.inputs)):
        lines.append(f"{path} is from an earlier grading. Name the gradebook to renew it.")
    for path, data in files.items():
        with replacing(path, binary=True) as file:
            file.write(data)
    table = _table(rubric, rows)
    outputs.write_table(table)
    outputs.remove_pages_but(paths)
    console.say(*lines, *(f"{label + ':':<13} {path}" for label, path in places.items()))
    return table, is_whole and not any(table["problem"])


def _table(rubric: Rubric, rows: list[Row]) -> Table:
    # A bare 3.1 would turn into a number or a date in Excel, and 3.10 into 3.1.
    points = {f"exercise_{n}": [row.results[n].score for row in rows] for n in rubric.exercises}
    return {
        "student": [row.student.label for row in rows],
        "score": [row.score for row in rows],
        "max_score": [rubric.max_score] * len(rows),
        **points,
        "problem": [row.problem for row in rows],
        "id": [printable(row.id) for row in rows],
        "submission": [printable("; ".join(row.files)) for row in rows],
    }


def _summary(rubric: Rubric, rows: list[Row], outputs: Outputs) -> list[str]:
    scores = [row.score for row in rows if row.attempts]
    troubled = sorted((row for row in rows if row.troubles), key=lambda row: not row.attempts)
    mean = sum(scores) / (len(scores) or 1)
    lines = [f"Graded {count(len(scores), 'submission')}: mean {mean:.1f} of {rubric.max_score:g}."]
    if troubled:
        lines.append(f"{count(len(troubled), 'row')} with a problem:")
        told = (f"{row.student.label}: {' '.join(row.troubles)}" for row in troubled)
        lines += [f"  {line}" for line in first_few(told, MOST_PROBLEMS)]
    judged = [name for name, exercise in rubric.exercises.items() if exercise.checks]
    if judged and not any(r.marks.folders for r in rows) and any(r.marks.traces for r in rows):
        lines.append("For logs that are not in exercise folders, write a rubric with 'folder: .'.")
    if unpassed := [name for name in judged if not any(row.results[name] for row in rows)]:
        lines.append(f"Nobody passed {listing(unpassed)}. The class page shows what was found.")
    if waiting := sum(bool(row.unmarked) for row in rows):
        lines.append(
            f"Still to mark by hand: {count(waiting, 'student')}. Read their answers on the class "
            f"page, write the points into {outputs.by_hand}, and grade again."
        )
    return lines
