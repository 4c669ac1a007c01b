"""Write all that grading gives, and sum it up. All is made before any old file is replaced."""

import statistics
from pathlib import Path

from tutor.classroom.grading.combine import Grade
from tutor.classroom.grading.feedback_zip import feedback_zip, is_feedback_zip
from tutor.classroom.grading.gradebook import Gradebook
from tutor.classroom.grading.outputs import Outputs, ResultTable
from tutor.classroom.grading.privacy import Privacy
from tutor.classroom.rubric.reading import Rubric
from tutor.text import count, first_few, listing, printable
from tutor.views.files import check_output, replacing

MOST_PROBLEMS = 10


def check_uploads(book: Gradebook, outputs: Outputs) -> None:
    """The copy looks like any export. It is ours if our zip of feedback lies beside it."""
    table, pages = _uploads(book.system, outputs)
    check_output(pages, is_feedback_zip, force=outputs.force, inputs=outputs.inputs)
    check_output(table, lambda _: pages.exists(), force=outputs.force, inputs=outputs.inputs)


def _uploads(system: str, outputs: Outputs) -> tuple[Path, Path]:
    return outputs.beside(f"{system.lower()}.csv"), outputs.beside(f"{system.lower()}-feedback.zip")


def export(
    rubric: Rubric, grades: list[Grade], book: Gradebook | None, outputs: Outputs
) -> tuple[ResultTable, list[str], bool]:
    """Gives the table, what to tell the instructor, and whether nothing needs them."""
    from tutor.classroom.grading.pages import class_page, feedback_page  # matplotlib is slow

    privacy = Privacy([grade.student for grade in grades if grade.is_matched], rubric)

    def page(grade: Grade, names_nobody: bool = False) -> str:
        return feedback_page(rubric, grade, privacy, names_nobody)

    paths = outputs.feedback_paths([grade.student.label for grade in grades])
    texts = dict(zip(paths, map(page, grades), strict=True))
    texts[outputs.class_page] = class_page(rubric, grades, paths, outputs)
    files = {path: text.encode(errors="backslashreplace") for path, text in texts.items()}
    lines, is_whole = _summary(rubric, grades, outputs), True
    places = {"Grades": outputs.table, "Class page": outputs.class_page}
    places["Feedback"] = outputs.feedback
    if book:
        copy, archive = _uploads(book.system, outputs)
        text, notes, is_whole = book.filled(grades, rubric.max_score)
        files[copy] = text.encode()
        files[archive], missed = feedback_zip(book, grades, page)
        lines += notes
        if missed:
            names = listing(grade.student.label for grade in missed)
            lines.append(f"  The zip to hand back has no page for: {names}.")
            lines.append("  They uploaded no file, are in question, or differ from their group.")
        places |= {"To upload": copy, "To hand back": archive}
    for system in ("Canvas", "Moodle"):
        old = _uploads(system, outputs)[0]
        if old.exists() and old not in files and old not in outputs.inputs:
            lines.append(f"{old} is from an earlier grading. Name the gradebook to renew it.")
    for path, data in files.items():
        with replacing(path, binary=True) as file:
            file.write(data)
    table = _table(rubric, grades)
    outputs.write_table(table)
    outputs.remove_pages_but(paths)
    lines += [f"{label + ':':<13} {path}" for label, path in places.items()]
    return table, lines, is_whole and not any(table["problem"])


def _table(rubric: Rubric, grades: list[Grade]) -> ResultTable:
    # A bare 3.1 would turn into a number or a date in Excel, and 3.10 into 3.1.
    points = {f"exercise_{n}": [g.results[n].score for g in grades] for n in rubric.exercises}
    return {
        "student": [grade.student.label for grade in grades],
        "score": [grade.score for grade in grades],
        "max_score": [rubric.max_score] * len(grades),
        **points,
        "problem": [grade.problem for grade in grades],
        "id": [printable(grade.id) for grade in grades],
        "submission": [printable("; ".join(grade.files)) for grade in grades],
    }


def _summary(rubric: Rubric, grades: list[Grade], outputs: Outputs) -> list[str]:
    scores = [grade.score for grade in grades if grade.matches and grade.is_matched]
    mean = f": mean {statistics.fmean(scores):.1f} of {rubric.max_score:g}" if scores else ""
    lines = [f"Graded {count(len(scores), 'submission')}{mean}."]
    if unmatched := sum(not grade.is_matched for grade in grades):
        lines.append(f"Not counted in that: {count(unmatched, 'hand-in')} without a student.")
    if troubled := sorted((g for g in grades if g.troubles), key=lambda grade: not grade.matches):
        lines.append(f"{count(len(troubled), 'row')} with a problem:")
        told = (f"{grade.student.label}: {' '.join(grade.troubles)}" for grade in troubled)
        lines += [f"  {line}" for line in first_few(told, MOST_PROBLEMS)]
    judged = [name for name, exercise in rubric.exercises.items() if exercise.checks]
    has_logs = any(attempt.marks.runs for grade in grades for attempt in grade.attempts)
    if judged and has_logs and not any(grade.counted for grade in grades):
        lines.append("For logs that are not in exercise folders, write a rubric with 'folder: .'.")
    if unpassed := [name for name in judged if not any(g.results[name].passed for g in grades)]:
        lines.append(f"Nobody passed {listing(unpassed)}. The class page shows what was found.")
    if waiting := [grade.student.label for grade in grades if grade.unconfirmed]:
        lines.append(
            f"Marks by hand wait to be confirmed for: {listing(waiting)}. The column confirm in "
            f"{outputs.by_hand} says why."
        )
    if unmarked := sum(bool(grade.never_marked) for grade in grades):
        lines.append(
            f"Still to mark by hand: {count(unmarked, 'student')}. Read their answers on the class "
            f"page, write the points into {outputs.by_hand}, and grade again."
        )
    return lines
