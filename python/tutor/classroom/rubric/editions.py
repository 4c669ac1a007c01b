"""Write a rubric again: whole and with what the solutions wrote, or as students may see it.

Both are dumps of the models, so no comment or anchor carries a hidden check along.
"""

from collections.abc import Mapping
from typing import Any

import yaml

from tutor.classroom.rubric.check import Check, MissingError
from tutor.classroom.rubric.conditions import Anything, Constant, Word
from tutor.classroom.rubric.follows import record
from tutor.classroom.rubric.reading import VERSION, Exercise, Rubric
from tutor.classroom.rubric.schema import Model
from tutor.classroom.rubric.subjects import EitherCheck
from tutor.classroom.rubric.summary_checks import ScalarCheck
from tutor.logs import Log


def whole_edition(rubric: Rubric, folders: Mapping[str, str], logs: Mapping[str, Log]) -> str:
    """`folders` and the solutions' `logs`, whose curves it records, are by exercise."""
    exercises = {}
    for name, exercise in rubric.exercises.items():
        checks = list(exercise.all_checks)
        if name in logs:
            checks = [_with_curves(check, logs[name]) for check in checks]
        exercises[name] = _heading(exercise) | {"folder": folders[name], "checks": checks}
        if exercise.solution:
            exercises[name]["solution"] = exercise.solution
    return _text(rubric, exercises)


def student_edition(rubric: Rubric) -> str:
    """Of a check that is left out, only its marks remain, as part of `withheld`."""
    exercises = {}
    for name, exercise in rubric.exercises.items():
        kept = [c for c in exercise.all_checks if not (c.hidden or c.lacks_curves)]
        gone = [c for c in exercise.all_checks if c.hidden or c.lacks_curves]
        withheld = sum(check.worth or 0 for check in gone)
        if any(check.worth is None for check in gone):
            withheld += exercise.shared
        exercises[name] = _heading(exercise) | {"folder": exercise.folder}
        if gone:
            exercises[name]["withheld"] = round(withheld, 6)
        if kept:
            exercises[name]["checks"] = kept
    return _text(rubric, exercises)


def written_by(log: Log) -> dict[str, list[str]]:
    """The tags of each run that has any, as the key `solution` holds them."""
    return {name: list(run.series) for name, run in log.runs.items() if run.series}


def _with_curves(check: Check, solution: Log) -> Check:
    if isinstance(check, EitherCheck):
        return check.with_keys(either=tuple(_with_curves(c, solution) for c in check.either))
    if isinstance(check, ScalarCheck) and check.follows and check.lacks_curves:
        try:
            curves = record(check.chosen_runs(solution), check.scalar)
        except MissingError:
            curves = {}  # the solution will then fail this check
        return check.with_keys(follows=check.follows.with_keys(curves=curves))
    return check


def _heading(exercise: Exercise) -> dict[str, Any]:
    words = {"title": exercise.title, "hint": exercise.hint}
    return {key: text for key, text in words.items() if text} | {"points": exercise.points}


def _text(rubric: Rubric, exercises: dict[str, Any]) -> str:
    top = _plain({"version": VERSION, "title": rubric.title, "exercises": exercises})
    return yaml.safe_dump(
        top, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )


def _plain(value: Any) -> Any:
    """As an instructor would write it: `5` for 5.0, and `train` for a lone name."""
    if isinstance(value, Model | Anything | Word | Constant):
        return _plain(value.written)
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, tuple) and len(value) == 1 and isinstance(value[0], str):
        return value[0]
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, float) and str(value).endswith(".0"):
        return int(value)
    return value
