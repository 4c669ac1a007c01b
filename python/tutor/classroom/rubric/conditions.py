"""Conditions on one value: `63`, `adam`, `{at_least: 0.9}`, `{above: {run: train, of: last}}`."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, PlainValidator, model_validator

from tutor.classroom.rubric.check import MissingError, find_runs
from tutor.classroom.rubric.measures import SCALAR, find_series
from tutor.classroom.rubric.schema import (
    Mistake,
    Model,
    Number,
    Several,
    Text,
    as_number,
    as_text,
    one_of,
)
from tutor.classroom.rubric.yaml_text import EMPTY
from tutor.locales import say
from tutor.logs import Log, Run

_SINGLE_MEASURES = [name for name, measure in SCALAR.items() if not measure.which]
_BOUNDS = {
    "above": operator.gt,
    "below": operator.lt,
    "at_least": lambda value, bound: value >= bound or _close(value, bound),
    "at_most": lambda value, bound: value <= bound or _close(value, bound),
}


class Origin(NamedTuple):
    """Where a value came from. A number from the log is looked for there, unless it says where."""

    log: Log
    run: Run | None = None
    tag: str | None = None


class Condition(ABC):
    @abstractmethod
    def describe(self) -> str:
        """The words after "is"."""

    @abstractmethod
    def evaluate(self, values: list[Any], origin: Origin) -> list[bool]:
        """Whether each value meets it."""

    def holds(self, value: Any, origin: Origin) -> bool:
        return self.evaluate([value], origin)[0]


@dataclass(frozen=True)
class Anything(Condition):
    written = None

    def describe(self) -> str:
        return "anything"

    def evaluate(self, values: list[Any], origin: Origin) -> list[bool]:
        return [True for _ in values]


@dataclass(frozen=True)
class Word(Condition):
    """It stays text, because the logged value decides whether `0123` or `true` is text too."""

    written: str

    def describe(self) -> str:
        return self.written

    def evaluate(self, values: list[Any], origin: Origin) -> list[bool]:
        return [self._equals(value) for value in values]

    def _equals(self, value: Any) -> bool:
        if isinstance(value, bool | str):
            return self.written.casefold() == str(value).strip().casefold()
        try:
            return _is_number(value) and _close(value, float(self.written))
        except ValueError:
            return False


class Quantity(Condition):
    """A number. As a condition, it asks for an equal one."""

    @abstractmethod
    def number(self, origin: Origin) -> float: ...

    def evaluate(self, values: list[Any], origin: Origin) -> list[bool]:
        number = self.number(origin)
        return [_is_number(value) and _close(value, number) for value in values]


@dataclass(frozen=True)
class Constant(Quantity):
    written: float

    def describe(self) -> str:
        return shown(self.written)

    def number(self, origin: Origin) -> float:
        return self.written


class NumberFromLog(Model, Quantity):
    called = "a number from the log"
    of: Annotated[str, one_of(_SINGLE_MEASURES, "a measure of a scalar")] = ""
    run: Text = ""  # by default, the run that is checked
    scalar: Text = ""  # by default, the tag that is checked
    times: Number = 1
    plus: Number = 0

    @model_validator(mode="after")
    def _needs_measure(self) -> Self:
        if not self.of:
            raise Mistake("say which measure to take, as in {run: train, of: last}.")
        return self

    def describe(self) -> str:
        says = SCALAR[self.of].label
        if self.times != 1:
            says = f"{shown(self.times)} times {says}"
        if self.scalar:
            says += f" of {self.scalar}"
        if self.run:
            says += f" in run {self.run}"
        if self.plus:
            says += f" {'plus' if self.plus > 0 else 'minus'} {shown(abs(self.plus))}"
        return says

    def number(self, origin: Origin) -> float:
        run = origin.run
        if self.run or run is None:
            run = find_runs(origin.log, self.run or "*")[0]
        try:
            series = find_series(run, "scalar", self.scalar or origin.tag or "*")[0]
        except MissingError as missing:
            fault = say("to compare with run {name}: {fault}", name=run.name, fault=missing)
            raise MissingError(fault) from None
        return SCALAR[self.of].of(series) * self.times + self.plus


def _as_quantity(data: Any) -> Quantity:
    if isinstance(data, dict):
        return NumberFromLog.model_validate(data)
    return Constant(as_number(data))


def _on_number(data: Any) -> Condition:
    if isinstance(data, dict) and "of" not in data:
        if "contains" in data:
            raise Mistake("'contains' is for text, and this measure is a number.", "contains")
        return NumberLimits.model_validate(data)
    return _as_quantity(data)


def _on_value(data: Any) -> Condition:
    if data is EMPTY:
        return Anything()
    if not isinstance(data, dict):
        return Word(as_text(data))
    return _as_quantity(data) if "of" in data else Limits.model_validate(data)


Bound = Annotated[Quantity, PlainValidator(_as_quantity)]
OnNumber = Annotated[Condition, PlainValidator(_on_number)]
OnValue = Annotated[Condition, PlainValidator(_on_value)]  # a number, text or a truth


class Limits(Model, Condition):
    """A value must meet all the keys that are given."""

    called = "a condition"
    above: Bound | None = None
    below: Bound | None = None
    at_least: Bound | None = None
    at_most: Bound | None = None
    about: Bound | None = None
    within: Number = 0  # the distance from `about`
    other_than: OnValue | None = Field(None, alias="not")
    one_of: Several[OnValue] = ()
    contains: Several[Text] = ()  # in any letter case

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.written:
            raise Mistake("this condition is empty. Write a value, or one like {at_least: 1}.")
        if ("about" in self.written) != ("within" in self.written):
            raise Mistake("'about' and 'within' go together, as in {about: 0.5, within: 0.05}.")
        return self

    def describe(self) -> str:
        parts = []
        for key, limit in self.written.items():
            if key == "about":
                parts.append(f"within {shown(self.within)} of {limit.describe()}")
            elif key == "one_of":
                parts.append(" or ".join(choice.describe() for choice in limit))
            elif key == "contains":
                parts.append("text with " + " and ".join(f"'{word}'" for word in limit))
            elif key != "within":
                parts.append(f"{key.replace('_', ' ')} {limit.describe()}")
        return " and ".join(parts)

    def evaluate(self, values: list[Any], origin: Origin) -> list[bool]:
        return [all(fits) for fits in zip(*self._by_key(values, origin), strict=True)]

    def _by_key(self, values: list[Any], origin: Origin) -> Iterator[list[bool]]:
        for key, limit in self.written.items():
            if key in _BOUNDS:
                bound = limit.number(origin)
                yield [_is_number(value) and _BOUNDS[key](value, bound) for value in values]
            elif key == "about":
                centre = limit.number(origin)
                yield [_is_number(value) and abs(value - centre) <= self.within for value in values]
            elif key == "not":  # a missing value or NaN does not meet this either
                pairs = zip(values, limit.evaluate(values, origin), strict=True)
                yield [value is not None and value == value and not fits for value, fits in pairs]
            elif key == "one_of":
                by_choice = [choice.evaluate(values, origin) for choice in limit]
                yield [any(fits) for fits in zip(*by_choice, strict=True)]
            elif key == "contains":
                yield [_has_words(value, limit) for value in values]


class NumberLimits(Limits):
    other_than: OnNumber | None = Field(None, alias="not")
    one_of: Several[OnNumber] = ()


def _has_words(value: Any, words: tuple[str, ...]) -> bool:
    return isinstance(value, str) and all(word.casefold() in value.casefold() for word in words)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _close(value: float, other: float) -> bool:
    """Logs hold float32, in which 0.9 is 0.89999998. Whole numbers, such as steps, are exact."""
    return value == other if isinstance(value, int) else math.isclose(value, other, rel_tol=1e-6)


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e6 <= value < 1e15 else f"{value:.6g}"
    if isinstance(value, str):
        return f"'{value if len(value) <= 80 else value[:77] + '...'}'"
    return say("missing") if value is None else str(value)
