"""Read a rubric file into exercises and their checks."""

import os
import re
from dataclasses import dataclass

from tutor import bundled
from tutor.arguments import PathLike, one_path
from tutor.classroom.rubric.check import Criterion, Fields
from tutor.classroom.rubric.nodes import YamlNode, parse_yaml
from tutor.classroom.rubric.subjects import read_check, words
from tutor.classroom.rubric.upgrade import from_version_1
from tutor.classroom.user_files import read_text
from tutor.errors import TutorError
from tutor.text import printable

VERSION = 2  # upgrade.py turns version 1 into this one
WHOLE = "."  # the folder that stands for a whole submission
NUMBERED = re.compile(r"(\d+)\.\d+")


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    points: float  # the most that it can earn
    hint: str
    folder: str
    all_checks: list[Criterion]
    withheld: float | None  # in the students' edition, the marks of the checks that it lacks
    key: YamlNode  # where it stands in the file
    names_folder: bool
    solution: dict[str, list[str]]  # the tags that the solution writes, by run; empty if unknown

    @property
    def checks(self) -> list[Criterion]:
        """Those that look at the log."""
        return [check for check in self.all_checks if not check.by_hand]

    @property
    def by_hand(self) -> dict[str, Criterion]:
        return {check.by_hand: check for check in self.all_checks if check.by_hand}

    @property
    def shared(self) -> float:
        """What the checks without marks of their own earn, when all of them pass."""
        own = sum(check.worth or 0 for check in self.all_checks)
        return round(self.points - own - (self.withheld or 0), 6)


@dataclass(frozen=True)
class Rubric:
    file: str
    text: str
    title: str
    exercises: dict[str, Exercise]

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises.values()), 6)

    def require_whole(self) -> None:
        """Refuses a rubric that would give wrong grades."""
        advice = "Grade with the rubric that `tutor assign` writes into instructor/."
        for exercise in self.exercises.values():
            if exercise.withheld is not None:
                exercise.key.fail(f"this is the students' edition, which lacks checks. {advice}")
            for check in exercise.checks:
                if check.lacks_curves and check.node:
                    check.node.fail(
                        f"the solution's curve is not recorded here. {advice} "
                        "It records the curves when it runs the solutions."
                    )


def load_rubric(lesson: int | str | None, rubric: PathLike | None) -> Rubric:
    """The instructor's own file if one is named, or else the lesson's."""
    if rubric is not None:
        return parse_rubric(read_text(one_path(rubric, "rubric"), "rubric"), os.fspath(rubric))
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
    stated = next((value for key, value in root.entries() if key.text() == "version"), None)
    if stated and stated.number() not in (1, 2):  # before its keys, which a version may add to
        advice = "Update tutor." if stated.number() > VERSION else f"Write 'version: {VERSION}'."
        stated.fail(f"this is version {stated.text()}, and tutor reads 1 and 2. {advice}")
    fields = root.fields(["version", "title", "exercises"], "a rubric")
    if stated is None:
        root.fail(f"a rubric needs the line 'version: {VERSION}'.")
    if "exercises" not in fields or not fields["exercises"].entries():
        root.fail("a rubric needs 'exercises:', with at least one exercise under it.")
    listed = fields["exercises"].entries()
    if stated.number() == 1:
        listed = [(name, from_version_1(node)) for name, node in listed]
    exercises = [_exercise(name, node) for name, node in listed]
    return Rubric(file, text, words(fields, "title"), {e.name: e for e in exercises})


def _exercise(key: YamlNode, node: YamlNode) -> Exercise:
    name = key.text()
    keys = ["title", "points", "hint", "folder", "checks", "withheld", "solution"]
    fields = node.fields(keys, "an exercise")
    if "checks" not in fields and "withheld" not in fields:
        key.fail(f"exercise {name} needs 'checks:', with a list of checks under it.")
    items = fields["checks"].items() if "checks" in fields else []
    checks = [read_check(item) for item in items]
    for index, (item, check) in enumerate(zip(items, checks, strict=True)):
        if check.by_hand and check.by_hand in [other.by_hand for other in checks[:index]]:
            item.fail(f"exercise {name} has a mark named '{check.by_hand}' already. Rename one.")
    withheld = fields["withheld"].amount() if "withheld" in fields else None
    return Exercise(
        name,
        words(fields, "title"),
        _points(fields, checks, withheld or 0),
        words(fields, "hint"),
        _folder(name, fields),
        checks,
        withheld,
        key,
        "folder" in fields,
        _solution(fields),
    )


def _solution(fields: Fields) -> dict[str, list[str]]:
    runs = fields["solution"].entries() if "solution" in fields else []
    return {run.text(): tags.texts() for run, tags in runs}


def _points(fields: Fields, checks: list[Criterion], withheld: float) -> float:
    own = round(sum(check.worth or 0 for check in checks) + withheld, 6)
    some_share = any(check.worth is None for check in checks)
    if "points" not in fields:
        return float(own + some_share)
    points = fields["points"].number()
    if points < 0:
        fields["points"].fail("points cannot be negative.")
    if round(points, 6) < own or (round(points, 6) > own and not some_share):
        fields["points"].fail(
            f"the checks are worth {own:g} together, not {points:g}. Change one, or leave out "
            "'points'."
        )
    return points


def _folder(name: str, fields: Fields) -> str:
    if "folder" not in fields:
        return name if NUMBERED.fullmatch(name) else WHOLE
    folder = fields["folder"].text().replace("\\", "/").removeprefix("./").rstrip("/") or WHOLE
    if folder != WHOLE and ({"", ".", ".."} & set(folder.split("/")) or ":" in folder):
        fields["folder"].fail("name a folder inside the submission, such as 3.1 or logs/cnn.")
    return folder
