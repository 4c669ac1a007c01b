"""Checks on scalars, histograms, images, audio and text."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, ConfigDict

from tutor.classroom.rubric import measures, media
from tutor.classroom.rubric.check import MissingError
from tutor.classroom.rubric.conditions import OnNumber, OnValue, Origin, shown
from tutor.classroom.rubric.demands import Behaves, Demand, Measured, Multiples
from tutor.classroom.rubric.follows import Follows
from tutor.classroom.rubric.measures import FINITENESS, TRENDS, Measure
from tutor.classroom.rubric.runs import CheckOfEachRun
from tutor.classroom.rubric.schema import Amount, Mistake, Several, Text, Truth, as_number, one_of
from tutor.locales import later, say
from tutor.logs import Log, Run, Series
from tutor.text import listing


class SummaryCheck(CheckOfEachRun):
    """The key `kind` gives patterns for tags. Each of `measure_keys` takes a condition."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, OnNumber]  # the measures that are not fields

    kind: ClassVar[str]
    measure_keys: ClassVar[dict[str, Measure]]
    tags: OnNumber | None = None  # how many tags match

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(dict.fromkeys([*super().known_keys(), *cls.measure_keys]))

    @property
    def _patterns(self) -> tuple[str, ...]:
        return self.written[self.kind]

    def _demands(self) -> list[Demand]:
        return [each for key, value in self.written.items() for each in self._asked(key, value)]

    def _asked(self, key: str, value: Any) -> list[Demand]:
        """What one key asks of each tag."""
        return [Measured(self.measure_keys[key], value)] if key in self.measure_keys else []

    def _demand_of_run(self) -> str:
        plural = len(self._patterns) > 1
        subject = f"{self.kind}{'s' if plural else ''} {', '.join(self._patterns)}"
        parts = [f"the number of tags is {self.tags.describe()}"] if self.tags else []
        parts += [demand.describe() for demand in self._demands()]
        if parts:
            return f"{subject}: {'; '.join(parts)}"
        return f"{subject} {'are' if plural else 'is'} logged"

    def _faults_of_run(self, run: Run, log: Log) -> Iterator[str]:
        found: dict[str, Series] = {}
        for pattern in self._patterns:
            try:
                found |= {each.tag: each for each in measures.find_series(run, self.kind, pattern)}
            except MissingError as missing:
                if not self.tags:
                    yield missing.fault
        if self.tags and not self.tags.holds(len(found), Origin(log, run)):
            yield say("the matching tags are: {names}", names=listing(found, 5))
        for tag, series in found.items():
            for demand in self._demands():
                if fault := demand.evaluate(series, Origin(log, run, tag)):
                    is_named = (tag,) == self._patterns
                    yield fault if is_named else say("in {name}, {fault}", name=tag, fault=fault)


def _is_step(text: str) -> str:
    as_number(text)
    return text


def _is_pixel(text: str) -> str:
    if not re.fullmatch(r"\d{1,9} *, *\d{1,9}", text):
        raise Mistake('write a pixel as "ROW,COLUMN", with the quotes, as in "0,27".')
    return text


def _is_positive(number: float) -> float:
    if not number:
        raise Mistake("write a number above 0.")
    return number


class ScalarCheck(SummaryCheck):
    called, kind, measure_keys = "this scalar check", "scalar", measures.SCALAR
    scalar: Several[Text]
    at: dict[Annotated[Text, AfterValidator(_is_step)], OnNumber] = {}  # values by step
    trend: Annotated[str, one_of(TRENDS, "a trend")] | None = None
    finite: Truth | None = None  # whether no value is NaN or infinite
    multiple_of: Annotated[Amount, AfterValidator(_is_positive)] | None = None
    follows: Follows | None = None

    @property
    def curves(self) -> tuple[tuple[str, str], ...]:
        return tuple((run, tag) for run in self._run_patterns for tag in self.scalar)

    @property
    def lacks_curves(self) -> bool:
        return self.follows is not None and self.follows.curves is None

    def _demands(self) -> list[Demand]:
        return [*super()._demands(), self.follows] if self.follows else super()._demands()

    def _asked(self, key: str, value: Any) -> list[Demand]:
        if key == "at":
            return [Measured(_at_step(float(step)), each) for step, each in value.items()]
        if key == "trend":
            return [Behaves(TRENDS[value], measures.trend)]
        if key == "finite":
            return [Behaves(FINITENESS[value], measures.finiteness)]
        if key == "multiple_of":
            return [Multiples(value)]
        return super()._asked(key, value)


class ImageCheck(SummaryCheck):
    called, kind, measure_keys = "this image check", "image", measures.IMAGE
    image: Several[Text]
    pixels: dict[Annotated[Text, AfterValidator(_is_pixel)], OnNumber] = {}  # their brightness

    def _asked(self, key: str, value: Any) -> list[Demand]:
        if key == "pixels":
            return [Measured(_at_pixel(pixel), each) for pixel, each in value.items()]
        return super()._asked(key, value)


class TextCheck(SummaryCheck):
    called, kind, measure_keys = "this text check", "text", measures.TEXT
    text: Several[Text]
    last: OnValue | None = None
    all: OnValue | None = None
    any: OnValue | None = None


class HistogramCheck(SummaryCheck):
    called, kind, measure_keys = "this histogram check", "histogram", measures.HISTOGRAM
    histogram: Several[Text]


class AudioCheck(SummaryCheck):
    called, kind, measure_keys = "this audio check", "audio", measures.AUDIO
    audio: Several[Text]


class TagCheck(SummaryCheck):
    called, kind, measure_keys = "this tag check", "tag", measures.ANY_KIND
    tag: Several[Text]  # of any kind


def _at_step(step: float) -> Measure:
    def value(series: Series) -> float | None:
        by_step: dict[float, float] = dict(zip(series.steps, series.scalars(), strict=True))
        return by_step.get(step)

    return Measure(later("the value at step {0}"), value, place=(shown(step),))


def _at_pixel(pixel: str) -> Measure:
    row, column = map(int, pixel.split(","))
    label = later("the brightness at row {0}, column {1} (counted from 0)")
    return Measure(label, lambda series: media.pixel(series, row, column), place=(row, column))
