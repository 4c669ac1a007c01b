"""Checks on scalars, histograms, images, audio and text."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tutor.classroom.rubric import measures, media
from tutor.classroom.rubric.check import (
    Check,
    Fields,
    MissingError,
    Work,
    in_runs,
    listing,
)
from tutor.classroom.rubric.conditions import Place, read_condition, shown
from tutor.classroom.rubric.measures import Measure
from tutor.classroom.rubric.nodes import Node
from tutor.logs import Run, Series

_SPECIAL = {"scalar": ["at", "trend", "finite"], "image": ["pixels"]}
_TRENDS = {"rises": "rises", "falls": "falls", "flat": "is flat"}


class Demand(NamedTuple):
    says: str
    fault: Callable[[Series, Place], str | None]


def keys(kind: str) -> list[str]:
    return ["run", "tags", *measures.SERIES, *measures.BY_KIND[kind], *_SPECIAL.get(kind, [])]


def read_summary(kind: str, fields: Fields) -> Check:
    patterns = fields[kind].texts()
    number = read_condition(fields["tags"]) if "tags" in fields else None
    demands = [demand for key, node in fields.items() for demand in _demands(kind, key, node)]

    def faults(run: Run, work: Work) -> Iterator[str]:
        found: dict[str, Series] = {}
        for pattern in patterns:
            try:
                found |= {series.tag: series for series in measures.find_series(run, kind, pattern)}
            except MissingError as missing:
                if number is None:
                    yield str(missing)
        if number and not number.holds(len(found), Place(work.log, run)):
            yield f"the matching tags are: {listing(found)}"
        for tag, series in found.items():
            for demand in demands:
                if fault := demand.fault(series, Place(work.log, run, tag)):
                    yield fault if [tag] == patterns else f"in {tag}, {fault}"

    subject = f"{kind}{'s' if len(patterns) > 1 else ''} {', '.join(patterns)}"
    parts = [f"the number of tags is {number.says}"] if number else []
    parts += [demand.says for demand in demands]
    logged = " are logged" if len(patterns) > 1 else " is logged"
    check = in_runs(fields, subject + (f": {'; '.join(parts)}" if parts else logged), faults)
    runs = fields["run"].text() if "run" in fields else "*"
    return replace(check, curves=tuple((runs, tag) for tag in patterns if kind == "scalar"))


def _demands(kind: str, key: str, node: Node) -> list[Demand]:
    if measure := (measures.SERIES | measures.BY_KIND[kind]).get(key):
        is_text = kind == "text" and key in ("last", "any", "all")
        return [_measured(measure, node, numeric=not is_text)]
    if key == "at":
        return [_measured(_at_step(step), value) for step, value in node.entries()]
    if key == "pixels":
        return [_measured(_at_pixel(place), value) for place, value in node.entries()]
    if key == "trend":
        return [_described(_TRENDS[node.choice(_TRENDS, "a trend")], measures.trend)]
    if key == "finite":
        return [_described(_FINITE[node.truth()], _finiteness)]
    return []


def _measured(measure: Measure, node: Node, *, numeric: bool = True) -> Demand:
    condition = read_condition(node, numeric=numeric)
    label = measure.label

    def fault(series: Series, place: Place) -> str | None:
        value, test = measure.of(series), condition.at(place)
        if measure.holds == "every":
            if not value:
                return f"there is only one point, so no {label}"
            return next((f"one {label} is {shown(v)}" for v in value if not test(v)), None)
        if measure.holds == "some":
            return (
                None
                if any(map(test, value))
                else f"no {label} fits; the last is {shown(value[-1])}"
            )
        return None if test(value) else f"{label} is {shown(value)}"

    subject = f"{measure.holds} {label}" if measure.holds in ("every", "some") else label
    return Demand(f"{subject} is {condition.says}", fault)


def _described(expected: str, describe: Callable[[Series], str]) -> Demand:
    def fault(series: Series, place: Place) -> str | None:
        found = describe(series)
        return None if found == expected else f"it {found}"

    return Demand(f"it {expected}", fault)


_FINITE = {True: "stays finite", False: "has NaN or infinite values"}


def _finiteness(series: Series) -> str:
    return _FINITE[all(map(math.isfinite, series.scalars()))]


def _at_step(node: Node) -> Measure:
    step = node.number()

    def value(series: Series) -> float | None:
        by_step: dict[float, float] = dict(zip(series.steps, series.scalars(), strict=True))
        return by_step.get(step)

    return Measure(f"the value at step {shown(step)}", value)


def _at_pixel(node: Node) -> Measure:
    found = re.fullmatch(r"(\d{1,9}) *, *(\d{1,9})", node.text())
    if found is None:
        node.fail('write a pixel as "ROW,COLUMN", with the quotes, as in "0,27".')
    row, column = map(int, found.groups())
    label = f"the brightness at row {row}, column {column} (counted from 0)"
    return Measure(label, lambda series: media.pixel(series, row, column))
