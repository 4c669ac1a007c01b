"""A rubric and its exercises, and how they are read from a file."""

import os
import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from tutor import bundled
from tutor.arguments import PathLike, one_path
from tutor.classroom.rubric.check import Check
from tutor.classroom.rubric.schema import (
    Amount,
    Mistake,
    Model,
    Number,
    Prose,
    Several,
    Text,
    as_list,
    as_number,
    explain,
)
from tutor.classroom.rubric.subjects import AnyCheck, ByHandCheck
from tutor.classroom.rubric.upgrade import from_version_1
from tutor.classroom.rubric.yaml_text import error_at, find_mark, read_yaml
from tutor.classroom.user_files import read_text
from tutor.errors import TutorError
from tutor.text import printable

VERSION = 2  # upgrade.py turns version 1 into this one
WHOLE = "."  # the folder that stands for a whole submission
NUMBERED = re.compile(r"(\d+)\.\d+")


def _inner_folder(text: str) -> str:
    folder = text.replace("\\", "/").removeprefix("./").rstrip("/") or WHOLE
    if folder != WHOLE and ({"", ".", ".."} & set(folder.split("/")) or ":" in folder):
        raise Mistake("name a folder inside the submission, such as 3.1 or logs/cnn.")
    return folder


Folder = Annotated[Text, AfterValidator(_inner_folder)]
Tags = Annotated[list[Text], BeforeValidator(as_list)]


class Exercise(Model):
    called = "an exercise"
    name: str = Field("", exclude=True)  # its key in the rubric
    title: Prose = ""
    stated_points: Number | None = Field(None, alias="points")
    hint: Prose = ""  # for when there is no log, or the failed check has no hint
    stated_folder: Folder | None = Field(None, alias="folder")
    all_checks: Several[AnyCheck] = Field((), alias="checks")
    withheld: Amount | None = None  # in the students' edition, the marks of the checks it lacks
    solution: dict[Text, Tags] = {}  # the tags that the solution writes, by run; empty if unknown

    @model_validator(mode="after")
    def _points_add_up(self) -> Self:
        if self.stated_points is None or self.is_blank:
            return self
        if self.points < 0:
            raise Mistake("points cannot be negative.", "points")
        rest = round(self.points, 6) - self._own_marks
        if rest < 0 or (rest > 0 and not self._some_share):
            message = f"the checks are worth {self._own_marks:g} together, not {self.points:g}."
            raise Mistake(f"{message} Change one, or leave out 'points'.", "points")
        return self

    @property
    def is_blank(self) -> bool:
        return not self.all_checks and self.withheld is None

    @property
    def points(self) -> float:
        """The most that it can earn."""
        if self.stated_points is not None:
            return self.stated_points
        return self._own_marks + (1.0 if self._some_share else 0.0)

    @property
    def shared(self) -> float:
        """What the checks without marks of their own earn, when all of them pass."""
        own = sum(check.worth or 0 for check in self.all_checks)
        return round(self.points - own - (self.withheld or 0), 6)

    @property
    def _own_marks(self) -> float:
        return round(sum(check.worth or 0 for check in self.all_checks) + (self.withheld or 0), 6)

    @property
    def _some_share(self) -> bool:
        return any(check.worth is None for check in self.all_checks)

    @property
    def folder(self) -> str:
        return self.stated_folder or (self.name if NUMBERED.fullmatch(self.name) else WHOLE)

    @property
    def built_folder(self) -> str:
        """Its folder in the rubric that `tutor assign` builds."""
        return self.stated_folder or self.name

    @property
    def names_folder(self) -> bool:
        return self.stated_folder is not None

    @property
    def checks(self) -> list[Check]:
        """Those that look at the log."""
        return [check for check in self.all_checks if not isinstance(check, ByHandCheck)]

    @property
    def by_hand(self) -> dict[str, Check]:
        return {check.by_hand: check for check in self.all_checks if isinstance(check, ByHandCheck)}


def _named(exercises: dict[str, Exercise]) -> dict[str, Exercise]:
    for name, exercise in exercises.items():
        if exercise.is_blank:
            message = f"exercise {name} needs 'checks:', with a list of checks under it."
            raise Mistake(message, name, in_key=True)
        marks = [check.written.get("by_hand") for check in exercise.all_checks]
        for index, mark in enumerate(marks):
            if mark and mark in marks[:index]:
                message = f"exercise {name} has a mark named '{mark}' already. Rename one."
                raise Mistake(message, name, "checks", index)
    return {name: each.model_copy(update={"name": name}) for name, each in exercises.items()}


def _known_version(stated: Any) -> int:
    if (version := as_number(stated)) not in (1, 2):
        advice = "Update tutor." if version > VERSION else f"Write 'version: {VERSION}'."
        raise Mistake(f"this is version {stated.strip()}, and tutor reads 1 and 2. {advice}")
    return int(version)


class _Header(Model):
    """The version is read first, because a newer one may have other keys."""

    version: Annotated[int, PlainValidator(_known_version)] | None = None


class Rubric(_Header):
    called = "a rubric"
    file: str = Field("", exclude=True)  # its name, for messages
    text: str = Field("", exclude=True)  # the YAML from which it was read
    title: Prose = ""
    exercises: Annotated[dict[Text, Exercise], AfterValidator(_named)] = {}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.version is None:
            raise Mistake(f"a rubric needs the line 'version: {VERSION}'.")
        if not self.exercises:
            raise Mistake("a rubric needs 'exercises:', with at least one exercise under it.")
        return self

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises.values()), 6)

    def require_whole(self) -> None:
        """Refuses a rubric that would give wrong grades."""
        advice = "Grade with the rubric that `tutor assign` writes into instructor/."
        for name, exercise in self.exercises.items():
            if exercise.withheld is not None:
                message = f"this is the students' edition, which lacks checks. {advice}"
                raise self.error(message, name)
            for index, check in enumerate(exercise.all_checks):
                if check.lacks_curves:
                    message = f"the solution's curve is not recorded here. {advice} "
                    message += "It records the curves when it runs the solutions."
                    raise self.error(message, name, index)

    def error(self, message: str, exercise: str, check: int | None = None) -> TutorError:
        """A mistake in an exercise, or in its check with that index."""
        return error_at(self.file, self._mark(exercise, check), message)

    def place(self, exercise: str, check: int | None = None) -> str:
        return f"{self.file}, line {self._mark(exercise, check).line + 1}"

    def _mark(self, exercise: str, check: int | None) -> Any:
        if check is None:
            return find_mark(self.text, ["exercises", exercise], of_key=True)
        return find_mark(self.text, ["exercises", exercise, "checks", check])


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
    data = read_yaml(text, file)
    try:
        if isinstance(data, dict) and "version" in data:
            _Header.model_validate({"version": data["version"]})
        rubric = Rubric.model_validate(data)
    except ValidationError as failure:
        raise explain(failure, text, file) from None
    exercises = dict(rubric.exercises)
    if rubric.version == 1:
        for name, exercise in exercises.items():
            checks = tuple(map(from_version_1, exercise.all_checks))
            exercises[name] = exercise.model_copy(update={"all_checks": checks})
    return rubric.model_copy(
        update={"file": file, "text": text, "version": VERSION, "exercises": exercises}
    )
