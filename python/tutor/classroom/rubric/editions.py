"""Write a rubric again: whole and with the solution's curves, or as students may see it.

Both are written from the parsed rubric, so no comment or anchor carries a hidden check along.
"""

from collections.abc import Mapping
from typing import Any

import yaml

from tutor.classroom.rubric import references
from tutor.classroom.rubric.nodes import YamlNode
from tutor.classroom.rubric.reading import VERSION, Exercise, Rubric
from tutor.logs import Log


class _Dumper(yaml.SafeDumper):
    """Writes each value as the instructor spelled it."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    yaml.ScalarNode, lambda dumper, node: dumper.represent_scalar(node.tag, node.value, node.style)
)


def whole_edition(rubric: Rubric, folders: Mapping[str, str], logs: Mapping[str, Log]) -> str:
    """`folders` and the solutions' `logs` are by exercise."""
    exercises = {}
    for name, exercise in rubric.exercises.items():
        checks = [_plain(check.node, logs.get(name)) for check in exercise.all_checks if check.node]
        exercises[name] = _heading(exercise) | {"folder": folders[name], "checks": checks}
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
            exercises[name]["checks"] = [_plain(check.node) for check in kept if check.node]
    return _text(rubric, exercises)


def _heading(exercise: Exercise) -> dict[str, Any]:
    words = {"title": exercise.title, "hint": exercise.hint}
    return {key: text for key, text in words.items() if text} | {"points": exercise.points}


def _plain(node: YamlNode, solution: Log | None = None) -> Any:
    if node.is_list:
        return [_plain(YamlNode(node.file, item), solution) for item in node.raw.value]
    if not node.is_mapping:
        return node.raw
    fields = {key.text(): value for key, value in node.entries()}
    plain = {key: _plain(value, solution) for key, value in fields.items()}
    if solution and {"scalar", "follows"} <= set(plain) and "curves" not in plain["follows"]:
        plain["follows"]["curves"] = references.record(fields, solution)
    return plain


def _text(rubric: Rubric, exercises: dict[str, Any]) -> str:
    top = {"version": VERSION, "title": rubric.title, "exercises": exercises}
    return yaml.dump(
        top, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )
