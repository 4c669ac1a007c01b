"""Checks on scalars, histograms, images, audio and text."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tutor.classroom.rubric import measures, media, runs
from tutor.classroom.rubric.check import (
    Criterion,
    Fields,
    MissingError,
    Work,
    listing,
)
from tutor.classroom.rubric.conditions import Place, read_condition, shown
from tutor.classroom.rubric.measures import Measure
from tutor.classroom.rubric.nodes import YamlNode
from tutor.classroom.rubric.references import read_reference
from tutor.logs import Run, Series

_SPECIAL = {"scalar": ["at", "trend", "finite", "multiple_of", "follows"], "image": ["pixels"]}
_TRENDS = {"rises": "rises", "falls": "falls", "flat": "is flat"}


class SeriesDemand(NamedTuple):
    says: str
    fault: Callable[[Series, Place], str | None]


def keys(kind: str) -> list[str]:
    return [*runs.KEYS, "tags", *measures.SERIES, *measures.BY_KIND[kind], *_SPECIAL.get(kind, [])]


def read_summary(kind: str, fields: Fields) -> Criterion:
    patterns = fields[kind].texts()
    number = read_condition(fields["tags"]) if "tags" in fields else None
    demands = [demand for key, node in fields.items() for demand in _demands(kind, key, node)]
    reference = read_reference(fields["follows"]) if "follows" in fields else None
    demands += [SeriesDemand(reference.says, reference.fault)] if reference else []

    def faults(run: Run, work: Work) -> Iterator[str]:
        found: dict[str, Series] = {}
        for pattern in patterns:
            try:
                found |= {series.tag: series for series in measures.find_series(run, kind, pattern)}
            except MissingError as missing:
                if number is None:
                    yield missing.fault
        if number and not number.holds(len(found), Place(work.log, run)):
            yield f"the matching tags are: {listing(found, 5)}"
        for tag, series in found.items():
            for demand in demands:
                if fault := demand.fault(series, Place(work.log, run, tag)):
                    yield fault if [tag] == patterns else f"in {tag}, {fault}"

    subject = f"{kind}{'s' if len(patterns) > 1 else ''} {', '.join(patterns)}"
    parts = [f"the number of tags is {number.says}"] if number else []
    parts += [demand.says for demand in demands]
    logged = " are logged" if len(patterns) > 1 else " is logged"
    check = runs.in_runs(fields, subject + (f": {'; '.join(parts)}" if parts else logged), faults)
    choice = runs.read_run_choice(fields)
    places = [choice.pattern or "*", *choice.other_names] if kind == "scalar" else []
    curves = tuple((place, tag) for place in places for tag in patterns)
    return replace(check, curves=curves, lacks_curves=bool(reference and reference.curves is None))


def _demands(kind: str, key: str, node: YamlNode) -> list[SeriesDemand]:
    if measure := (measures.SERIES | measures.BY_KIND[kind]).get(key):
        is_text = kind == "text" and key in ("last", "any", "all")
        return [_measured(measure, node, numeric=not is_text)]
    if key == "at":
        return [_measured(_at_step(step), value) for step, value in node.entries()]
    if key == "pixels":
        return [_measured(_at_pixel(place), value) for place, value in node.entries()]
    if key == "trend":
        expected = _TRENDS[node.choice(_TRENDS, "a trend")]
        return [_described(expected, measures.trend)]
    if key == "finite":
        return [_described(_FINITE[node.truth()], _finiteness)]
    if key == "multiple_of":
        return [_multiples(node)]
    return []


def _measured(measure: Measure, node: YamlNode, *, numeric: bool = True) -> SeriesDemand:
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
    return SeriesDemand(f"{subject} is {condition.says}", fault)


def _described(expected: str, describe: Callable[[Series], str]) -> SeriesDemand:
    def fault(series: Series, place: Place) -> str | None:
        found = describe(series)
        return None if found == expected else f"it {found}"

    return SeriesDemand(f"it {expected}", fault)


_FINITE = {True: "stays finite", False: "has NaN or infinite values"}


def _finiteness(series: Series) -> str:
    return _FINITE[all(map(math.isfinite, series.scalars()))]


def _multiples(node: YamlNode) -> SeriesDemand:
    unit = node.amount() or node.fail("write a number above 0.")

    def fits(value: float) -> bool:
        return math.isfinite(value) and abs(math.remainder(value, unit)) <= 1e-6 * abs(value)

    def fault(series: Series, place: Place) -> str | None:
        return next((f"one value is {shown(v)}" for v in series.scalars() if not fits(v)), None)

    return SeriesDemand(f"every value is a multiple of {shown(unit)}", fault)


def _at_step(node: YamlNode) -> Measure:
    step = node.number()

    def value(series: Series) -> float | None:
        by_step: dict[float, float] = dict(zip(series.steps, series.scalars(), strict=True))
        return by_step.get(step)

    return Measure(f"the value at step {shown(step)}", value)


def _at_pixel(node: YamlNode) -> Measure:
    found = re.fullmatch(r"(\d{1,9}) *, *(\d{1,9})", node.text())
    if found is None:
        node.fail('write a pixel as "ROW,COLUMN", with the quotes, as in "0,27".')
    row, column = map(int, found.groups())
    label = f"the brightness at row {row}, column {column} (counted from 0)"
    return Measure(label, lambda series: media.pixel(series, row, column))
