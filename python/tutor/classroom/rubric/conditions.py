"""Conditions on one value: `63`, `adam`, `{at_least: 0.9}`, `{above: {run: train, of: last}}`."""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tutor.classroom.rubric.check import MissingError, find_runs
from tutor.classroom.rubric.measures import SCALAR, SERIES, find_series
from tutor.classroom.rubric.nodes import YamlNode
from tutor.logs import Log, Run

_BOUNDS = {
    "above": operator.gt,
    "below": operator.lt,
    "at_least": lambda value, bound: value >= bound or _close(value, bound),
    "at_most": lambda value, bound: value <= bound or _close(value, bound),
}
_KEYS = [*_BOUNDS, "about", "within", "not", "one_of", "contains"]
_REFERABLE = {name: measure for name, measure in (SERIES | SCALAR).items() if measure.is_number}


class Place(NamedTuple):
    """Where a value came from, which is where a reference to another value starts."""

    log: Log
    run: Run | None = None
    tag: str | None = None


Test = Callable[[Any], bool]


class Condition(NamedTuple):
    says: str
    at: Callable[[Place], Test]  # looks up references, once for any number of values

    def holds(self, value: Any, place: Place) -> bool:
        return self.at(place)(value)


ANYTHING = Condition("anything", lambda place: lambda value: True)


def read_condition(node: YamlNode, *, numeric: bool = True) -> Condition:
    """With `numeric=False` the value may be text or a truth too, or be left empty."""
    if node.is_empty and not numeric:
        return ANYTHING
    if not node.is_mapping:
        return _equal(node, numeric)
    if any(key.text() == "of" for key, _ in node.entries()):
        return _compare("", node, _close)
    parts = list(_parts(node, numeric))
    if not parts:
        node.fail("this condition is empty. Write a value, or one like {at_least: 1}.")
    return _combine(parts, " and ", all)


def _parts(node: YamlNode, numeric: bool) -> Iterator[Condition]:
    fields = node.fields(_KEYS, "a condition")
    if ("about" in fields) != ("within" in fields):
        node.fail("'about' and 'within' go together, as in {about: 0.5, within: 0.05}.")
    for key, value in fields.items():
        if key in _BOUNDS:
            yield _compare(key.replace("_", " ") + " ", value, _BOUNDS[key])
        elif key == "about":
            yield _about(value, fields["within"].number())
        elif key == "not":
            yield _opposite(read_condition(value, numeric=numeric))
        elif key == "one_of":
            choices = [read_condition(item, numeric=numeric) for item in value.items()]
            yield _combine(choices, " or ", any)
        elif key == "contains" and numeric:
            value.fail("'contains' is for text, and this measure is a number.")
        elif key == "contains":
            yield _contains(value.texts())


def _equal(node: YamlNode, numeric: bool) -> Condition:
    if numeric:
        return _compare("", node, _close)
    text = node.text()

    def test(value: Any) -> bool:
        if isinstance(value, bool | str):
            return text == value or text.casefold() == str(value).strip().casefold()
        try:
            return _is_number(value) and _close(value, float(text))
        except ValueError:
            return False

    return Condition(text, lambda place: test)


def _contains(words: list[str]) -> Condition:
    def test(value: Any) -> bool:
        return isinstance(value, str) and all(w.casefold() in value.casefold() for w in words)

    return Condition("text with " + " and ".join(f"'{w}'" for w in words), lambda place: test)


def _about(node: YamlNode, distance: float) -> Condition:
    return _compare(f"within {shown(distance)} of ", node, lambda a, b: abs(a - b) <= distance)


def _opposite(inner: Condition) -> Condition:
    def at(place: Place) -> Test:
        test = inner.at(place)
        return lambda value: value is not None and value == value and not test(value)  # nor NaN

    return Condition(f"not {inner.says}", at)


def _combine(parts: list[Condition], word: str, how: Callable[[Any], bool]) -> Condition:
    def at(place: Place) -> Test:
        tests = [part.at(place) for part in parts]
        return lambda value: how(test(value) for test in tests)

    return Condition(word.join(part.says for part in parts), at)


def _compare(word: str, node: YamlNode, relation: Callable[[float, float], bool]) -> Condition:
    says, find = _reference(node) if node.is_mapping else _constant(node.number())

    def at(place: Place) -> Test:
        bound = find(place)
        return lambda value: _is_number(value) and relation(value, bound)

    return Condition(word + says, at)


def _constant(number: float) -> tuple[str, Callable[[Place], float]]:
    return shown(number), lambda place: number


def _reference(node: YamlNode) -> tuple[str, Callable[[Place], float]]:
    fields = node.fields(["of", "run", "scalar", "times", "plus"], "a number from the log")
    if "of" not in fields:
        node.fail("say which measure to take, as in {run: train, of: last}.")
    measure = _REFERABLE[fields["of"].choice(_REFERABLE, "a measure of a scalar")]
    run_name, tag = (fields[key].text() if key in fields else None for key in ("run", "scalar"))
    times = fields["times"].number() if "times" in fields else 1
    plus = fields["plus"].number() if "plus" in fields else 0

    def find(place: Place) -> float:
        run = place.run if place.run and not run_name else find_runs(place.log, run_name or "*")[0]
        try:
            series = find_series(run, "scalar", tag or place.tag or "*")[0]
        except MissingError as missing:
            raise MissingError(f"to compare with run {run.name}: {missing}") from None
        return measure.of(series) * times + plus

    says = (f"{shown(times)} times " if times != 1 else "") + measure.label
    says += (f" of {tag}" if tag else "") + (f" in run {run_name}" if run_name else "")
    return says + (f" {'plus' if plus > 0 else 'minus'} {shown(abs(plus))}" if plus else ""), find


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _close(value: float, other: float) -> bool:
    """Logs hold float32, in which 0.9 is 0.89999998. Whole numbers, such as steps, are exact."""
    return value == other if isinstance(value, int) else math.isclose(value, other, rel_tol=1e-6)


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return (
            "NaN"
            if math.isnan(value)
            else f"{value:.0f}"
            if 1e6 <= value < 1e15
            else f"{value:.6g}"
        )
    if isinstance(value, str):
        return f"'{value if len(value) <= 80 else value[:77] + '...'}'"
    return "missing" if value is None else str(value)
