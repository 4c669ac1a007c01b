"""What the R functions call, where a result holds a table. R/tables.R makes the data frames.

reticulate would wrap an integer past 2^31, and it cannot carry None among numbers, a NUL, or an
undecodable file name. So a column goes as its type, its values, and where values are missing.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import tutor
from tutor.checks.diagnose import trainings
from tutor.views import tables

_NUMBERS = {"step", "first_step", "last_step", "points", "wall_time"}
_NUMBERS |= {"left", "right", "count", "width", "height"}
_DIFFERENCE_FIELDS = ("code", "run", "tag", "step", "a", "b", "message")
_TAG_FIELDS = ("run", "tag", "kind", "points", "first_step", "last_step")


def validate_logs(a: str | None, b: str | None, **options: Any) -> dict[str, Any]:
    result = tutor.validate_logs(a, b, **options)
    first = [result.first_divergence] if result.first_divergence else []
    return {
        "ok": result.ok,
        "identical": result.identical,
        "first_divergence": _table_of_fields(first, _DIFFERENCE_FIELDS),
        "differences": _table_of_fields(result.differences, _DIFFERENCE_FIELDS),
        "causes": _table_of_fields(result.causes, ("code", "message", "fix")),
        "notes": [_text(note) for note in result.notes],
        "compared": {name: float(number) for name, number in result.compared.items()},
        "text": str(result),
    }


def read_log(path: str, kind: str, tags: list[str] | None) -> dict[str, Any]:
    log = tables.load_for_table(path, kind)
    numbers = _NUMBERS | {"value"} if kind == "scalar" else _NUMBERS
    table = _table(tables.columns(log, kind, tags), numbers)
    return {"warnings": tables.damage_warnings(log), "table": table}


def trainings_and_splits(runs: list[str], tags: list[str]) -> dict[str, Any]:
    """What `plot()` needs to colour and to dash each curve."""
    found = trainings.trainings_and_splits(list(zip(runs, tags, strict=True)))
    folders, splits = [folder for folder, _ in found], [split for _, split in found]
    return {"table": _table({"training": folders, "split": splits})}


def compare_runs(path: str, by: str | None, best: str | None, group_seeds: bool) -> dict[str, Any]:
    from tutor.api.rank import rank_log
    from tutor.views.ranking import curves, is_numbers

    ranking = rank_log(path, by, best, group_seeds)
    table = {}
    for name, values in ranking.columns.items():
        if {type(value) for value in values} - {type(None)} == {bool}:
            table[_text(name)] = _typed("logical", values)
        else:
            table[_text(name)] = _typed(
                "double" if is_numbers(name, values) else "character", values
            )
    drawn = [curve | {"training": _text(curve["training"])} for curve in curves(ranking)]
    return {"table": table, "notes": ranking.notes, "curves": drawn}


def inspect_log(path: str) -> dict[str, Any]:
    from tutor.views.inspection import FINDING_FIELDS

    result = tutor.inspect_log(path)
    tags = [{"run": run["name"], **tag} for run in result.runs for tag in run["tags"]]
    return {
        "healthy": result.healthy,
        "findings": _table_of_fields(result.findings, FINDING_FIELDS),
        "tags": _table({name: [tag[name] for tag in tags] for name in _TAG_FIELDS}),
        "verdict": result.verdict,
        "judged": _table_by_run(result.judged, ("code", "run")),
        "not_judged": _table_by_run(result.not_judged, ("code", "run", "advice")),
        "text": str(result),
    }


def check_exercise(exercise: str, log_dir: str, **options: Any) -> dict[str, Any]:
    result = tutor.check_exercise(exercise, log_dir, **options)
    names = ("exercise", "title", "passed", "checks", "problem", "hint", "score", "max_score")
    return {name: getattr(result, name) for name in names} | {
        "checks": _table_of_fields(result.checks, ("check", "passed", "found")),
        "text": repr(result),
        "html": result._repr_html_(),
    }


def grade_submissions(console: list[Any], **options: Any) -> dict[str, Any]:
    """`console` has R's functions for printing, as the arguments of `Console`."""
    from tutor.classroom.grading.grade import Console, GradeOptions, grade

    columns, _ = grade(GradeOptions(**options), Console(*console))
    exercises = [name for name in columns if name.startswith("exercise_")]
    return {"table": _table(columns, {"score", "max_score", *exercises})}


def _table_of_fields(items: list[Any], names: Iterable[str]) -> dict[str, Any]:
    return _table({name: [getattr(item, name) for item in items] for name in names})


def _table_by_run(items: list[dict[str, Any]], names: Iterable[str]) -> dict[str, Any]:
    rows = [{**item, "run": run} for item in items for run in item["runs"] or [None]]
    return _table({name: [row[name] for row in rows] for name in names})


def _table(columns: Mapping[str, list], numbers: Collection[str] = _NUMBERS) -> dict[str, Any]:
    return {name: _column(name, values, numbers) for name, values in columns.items()}


def _column(name: str, values: list, numbers: Collection[str]) -> dict[str, Any]:
    if name == "encoded":
        return {"type": "raw", "values": [bytearray(value) for value in values]}
    if name == "passed":
        return _typed("logical", values)
    if name == "explains":
        values = [", ".join(codes) for codes in values]
    return _typed("double" if name in numbers else "character", values)


def _typed(kind: str, values: list) -> dict[str, Any]:
    missing = [index for index, value in enumerate(values, 1) if value is None]
    if kind == "logical":
        values = [bool(value) for value in values]
    elif kind == "double":
        values = [0.0 if value is None else float(value) for value in values]
    else:
        values = ["" if value is None else _text(str(value)) for value in values]
    return {"type": kind, "values": values, "missing": missing}


def _text(text: str) -> str:
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()
