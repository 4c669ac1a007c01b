"""Try an assignment: its solutions must pass every check, and its starters must not."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from tutor.classroom.author.assignment import Assignment
from tutor.classroom.author.kernels import run_cells
from tutor.classroom.author.whole_rubric import logs_in, whole_rubric, with_solutions
from tutor.classroom.lessons.source import NAMES, Block
from tutor.classroom.rubric.editions import student_edition
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import Rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.errors import TutorError
from tutor.text import printable


class FailedTrial(TutorError):
    """The assignment ran, and its marks came out wrong. That is exit status 1 rather than 2."""


def try_out(
    assignment: Assignment, languages: list[str], scratch: Path, say: Callable[[str], object]
) -> Rubric:
    """The whole rubric, with the curves of the first language's solutions, and the tags of all."""
    rubric, logs = None, []
    for language in languages:
        say(f"Running the {NAMES[language]} solutions...")
        cells = assignment.cells(language, solutions=True)
        solved = _run(assignment, cells, language, scratch / f"{language}-solutions")
        logs.append(logs_in(assignment, solved))
        rubric = rubric or whole_rubric(assignment, logs[0])
        results = _results(assignment, rubric, solved)
        _refuse(_unmet(assignment, language, results))
        say(f"  They earn {_marks(rubric, results)}.")
    assert rubric is not None
    rubric = with_solutions(assignment, rubric, logs)
    for language in languages:
        for number, (what, cells) in enumerate(_unsolved_editions(assignment, language)):
            say(f"Running the {NAMES[language]} {what}s...")
            folder = _run(assignment, cells, language, scratch / f"{language}-{number}", go_on=True)
            results = _results(assignment, rubric, folder)
            _refuse(
                f"{assignment.source}: line {cell.line}: this {what} passes every check of "
                f"exercise {cell.exercise}. Change it, or add a check that it fails."
                for cell in cells
                if cell.role in ("starter", "wrong") and results[str(cell.exercise)].passed
            )
            if number == 0:
                say(f"  They earn {_marks(rubric, results)}.")
    return rubric


def _unsolved_editions(assignment: Assignment, language: str) -> Iterator[tuple[str, list[Block]]]:
    """The starters, then the solutions with each exercise's first wrong answer, and so on."""
    yield "starter", assignment.cells(language, solutions=False)
    wrong = [b for b in assignment.lesson.blocks if (b.role, b.language) == ("wrong", language)]
    while wrong:
        turn = {block.exercise: block for block in reversed(wrong)}
        wrong = [block for block in wrong if turn[block.exercise] is not block]
        cells = assignment.cells(language, solutions=True)
        yield "wrong answer", [turn.get(c.exercise, c) if c.role else c for c in cells]


def _run(
    assignment: Assignment, cells: list[Block], language: str, folder: Path, *, go_on: bool = False
) -> Path:
    """In a folder that holds what a student's holds."""
    folder.mkdir()
    for name, path in assignment.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    public = student_edition(whole_rubric(assignment))
    (folder / assignment.rubric_name).write_text(public, encoding="utf-8")
    if stop := run_cells(cells, language, folder, go_on=go_on):
        line = f" line {stop.cell.line}:" if stop.cell.line else ""
        _refuse(iter([f"{assignment.source}:{line} this cell failed: {stop.reason}."]))
    return folder


def _results(assignment: Assignment, rubric: Rubric, folder: Path) -> dict[str, ExerciseResult]:
    results = {}
    for name, path in assignment.log_dirs.items():
        result = check_folder(rubric.exercises[name], folder / path)
        if result.problem and not (folder / path).exists():
            result = replace(result, problem=f"It wrote no folder {path}.")
        results[name] = result
    return results


def _unmet(
    assignment: Assignment, language: str, results: dict[str, ExerciseResult]
) -> Iterator[str]:
    for name, result in results.items():
        own = [b for b in assignment.lesson.blocks if b.exercise == name]
        cell = next((b for b in own if (b.language, b.role) == (language, "solution")), own[0])
        who = f"the {NAMES[language]} solution of {name} ({assignment.source}, line {cell.line})"
        if result.problem:
            yield f"{assignment.rubric.place(name)}: {who} cannot be checked. {result.problem}"
            continue
        for index, line in enumerate(result.lines):
            if line.passed is False:
                place = assignment.rubric.place(name, index)
                yield f"{place}: {who} fails this check. Found: {line.found}."


def _marks(rubric: Rubric, results: dict[str, ExerciseResult]) -> str:
    by_hand = sum(c.worth or 0 for e in rubric.exercises.values() for c in e.by_hand.values())
    score = sum(result.score for result in results.values())
    rest = f", and up to {by_hand:g} more by hand" if by_hand else ""
    return f"{score:g} of {rubric.max_score - by_hand:g} points{rest}"


def _refuse(mistakes: Iterator[str]) -> None:
    if lines := [printable(mistake) for mistake in mistakes]:
        raise FailedTrial("\n".join([*lines, "Nothing was written."]))
