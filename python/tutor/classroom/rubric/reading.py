"""Read a rubric file into exercises and their checks."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from tutor import bundled
from tutor.classroom.rubric import (
    comparison_checks,
    file_checks,
    graph_checks,
    measures,
    run_checks,
    summary_checks,
)
from tutor.classroom.rubric.check import Check, Fields, Work
from tutor.classroom.rubric.nodes import Node, parse_yaml
from tutor.classroom.user_files import read_text
from tutor.errors import TutorError
from tutor.text import printable

VERSION = 1
WHOLE = "."  # the folder that stands for a whole submission
NUMBERED = re.compile(r"(\d+)\.\d+")


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    points: float
    hint: str
    folder: str
    checks: list[Check]


@dataclass(frozen=True)
class Rubric:
    file: str
    text: str
    title: str
    exercises: dict[str, Exercise]

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises.values()), 6)


def load_rubric(lesson: int | str | None, rubric: str | os.PathLike[str] | None) -> Rubric:
    """The instructor's own file if one is named, or else the lesson's."""
    if rubric is not None:
        return parse_rubric(read_text(rubric, "rubric"), os.fspath(rubric))
    files = {int(path.stem): path for path in (bundled.NOTEBOOKS / "rubrics").glob("[0-9]*.yml")}
    number = lesson_number(lesson)
    if number not in files:
        known = ", ".join(map(str, sorted(files)))
        raise TutorError(f"There is no lesson {number}. The lessons are {known}.")
    return parse_rubric(read_text(files[number], "rubric"), files[number].name)


def lesson_number(lesson: object) -> int:
    found = re.fullmatch(r"(\d{1,6})(\.0)?", str(lesson))
    if found is None:
        raise TutorError(f"A lesson is a whole number such as 3, not {printable(repr(lesson))}.")
    return int(found[1])


def parse_rubric(text: str, file: str) -> Rubric:
    root = parse_yaml(text, file)
    version = next((value for key, value in root.entries() if key.text() == "version"), None)
    if version and version.number() != VERSION:  # before its keys, which another version may add to
        advice = "Update tutor." if version.number() > VERSION else f"Write 'version: {VERSION}'."
        version.fail(f"this is version {version.text()}, and tutor reads {VERSION}. {advice}")
    fields = root.fields(["version", "title", "exercises"], "a rubric")
    if version is None:
        root.fail(f"a rubric needs the line 'version: {VERSION}'.")
    if "exercises" not in fields or not fields["exercises"].entries():
        root.fail("a rubric needs 'exercises:', with at least one exercise under it.")
    exercises = [_exercise(name, node) for name, node in fields["exercises"].entries()]
    return Rubric(file, text, _words(fields, "title"), {e.name: e for e in exercises})


def _exercise(key: Node, node: Node) -> Exercise:
    name = key.text()
    fields = node.fields(["title", "points", "hint", "folder", "checks"], "an exercise")
    if "checks" not in fields:
        key.fail(f"exercise {name} needs 'checks:', with a list of checks under it.")
    points = fields["points"].number() if "points" in fields else 1.0
    if points < 0:
        fields["points"].fail("points cannot be negative.")
    folder = name if NUMBERED.fullmatch(name) else WHOLE
    if "folder" in fields:
        folder = fields["folder"].text().replace("\\", "/").removeprefix("./").rstrip("/") or WHOLE
        if folder != WHOLE and ({"", ".", ".."} & set(folder.split("/")) or ":" in folder):
            fields["folder"].fail("name a folder inside the submission, such as 3.1 or logs/cnn.")
    checks = [_check(item) for item in fields["checks"].items()]
    return Exercise(name, _words(fields, "title"), points, _words(fields, "hint"), folder, checks)


def _check(node: Node) -> Check:
    keys = [key for key, _ in node.entries()]
    subjects = [key for key in keys if key.text() in _SUBJECTS]
    if len(subjects) > 1:
        first, second = subjects[0].text(), subjects[1].text()
        subjects[1].fail(f"this check has both '{first}' and '{second}'. Start a new one with '-'.")
    if not subjects:
        known = {"hint", "says", *(key for _, keys in _SUBJECTS.values() for key in keys)}
        for key in keys:
            if key.text() not in known:
                key.choice(_SUBJECTS, "something that a check can look at")
        node.fail(f"this check has no subject. Add one of: {', '.join(_SUBJECTS)}.")
    subject = subjects[0].text()
    read, own_keys = _SUBJECTS[subject]
    fields = node.fields([subject, *own_keys, "hint", "says"], f"this {subject} check")
    check = read(fields)
    says, hint = _words(fields, "says"), _words(fields, "hint")
    return replace(check, says=says or check.says, hint=hint or check.hint)


def _read_either(fields: Fields) -> Check:
    choices = [_check(item) for item in fields["either"].items()]

    def faults(work: Work) -> Iterator[str]:
        found = [choice.find_faults(work) for choice in choices]
        if all(found):
            yield from dict.fromkeys(first for first, *_ in found)

    says = "; or ".join(choice.says for choice in choices)
    curves = tuple(curve for choice in choices for curve in choice.curves)
    return Check(says, faults, choices[0].hint, curves)


def _words(fields: Fields, key: str) -> str:
    """Optional prose, on one line."""
    return (
        " ".join(fields[key].text().split()) if key in fields and not fields[key].is_empty else ""
    )


_SUBJECTS: dict[str, tuple[Callable[[Fields], Check], list[str]]] = {
    "runs": (run_checks.read_runs, ["count"]),
    **{
        kind: (partial(summary_checks.read_summary, kind), summary_checks.keys(kind))
        for kind in measures.BY_KIND
    },
    "graph": (graph_checks.read_graph, ["run"]),
    "hparams": (run_checks.read_hparams, ["run", "distinct"]),
    "projector": (file_checks.read_projector, file_checks.PROJECTOR_MEASURES),
    "file": (file_checks.read_file, ["count", "content"]),
    "same": (partial(comparison_checks.read_comparison, "same"), comparison_checks.KEYS),
    "different": (partial(comparison_checks.read_comparison, "different"), comparison_checks.KEYS),
    "inspect": (run_checks.read_inspect, ["run", "allow"]),
    "either": (_read_either, []),
}
