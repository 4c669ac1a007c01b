"""What a rubric can measure in one tag's points."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from tutor.classroom.rubric import media
from tutor.classroom.rubric.check import MissingError, UnusableError
from tutor.logs import Run, Series
from tutor.logs.restarts import standing
from tutor.patterns import matching
from tutor.text import listing

FLAT = 0.01  # a smaller relative change is no trend
TRENDS = {"rises": "rises", "falls": "falls", "flat": "is flat"}
FINITENESS = {True: "stays finite", False: "has NaN or infinite values"}


class Measure(NamedTuple):
    label: str
    of: Callable[[Series], Any]
    which: str = ""  # "every" or "some", if `of` gives a list: the values that must fit


def find_series(run: Run, kind: str, pattern: str) -> list[Series]:
    """The kind `tag` stands for any kind."""
    available = {tag: series for tag, series in run.series.items() if kind in ("tag", series.kind)}
    if tags := matching(pattern, available):
        return [_with_points(run, available[tag]) for tag in tags]
    if "*" not in pattern and pattern in run.series:
        raise UnusableError(f"{pattern} is logged as {run.series[pattern].kind}, not as {kind}")
    word = pattern.strip("*").rpartition("/")[2].casefold()
    likely_first = sorted(available, key=lambda tag: word not in tag.casefold())
    have = f"the {kind} {'names' if kind == 'tag' else 'tags'} are: {listing(likely_first, 5)}"
    raise MissingError(f"there is no {kind} {pattern}" + (f"; {have}" if available else ""))


def _with_points(run: Run, series: Series) -> Series:
    if len(counted := standing(run, series)):
        return counted
    raise MissingError(f"a restart replaced every point of {series.tag}")


def _of_values(function: Callable[[list[float]], float]) -> Callable[[Series], float]:
    def measure(series: Series) -> float:
        values = series.scalars()
        return math.nan if any(map(math.isnan, values)) else function(values)

    return measure


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _ratio(series: Series) -> float:
    values = series.scalars()
    return values[-1] / values[0] if values[0] else math.nan


def _step_of(pick: Callable[[list[float]], float]) -> Callable[[Series], float]:
    def measure(series: Series) -> float:
        best = _of_values(pick)(series)
        return best if math.isnan(best) else series.steps[series.scalars().index(best)]

    return measure


def _turns(values: list[float]) -> int:
    rises = [b > a for a, b in pairwise(values) if a != b]
    return sum(a != b for a, b in pairwise(rises))


def trend(series: Series) -> str:
    values = series.scalars()
    quarter = max(len(values) // 4, 1)
    start, end = _mean(values[:quarter]), _mean(values[-quarter:])
    if len(set(series.steps)) < 2 or not math.isfinite(end - start):
        return "has no trend"
    if math.isclose(start, end, rel_tol=FLAT):
        return "is flat"
    return "rises" if end > start else "falls"


def finiteness(series: Series) -> str:
    return FINITENESS[all(map(math.isfinite, series.scalars()))]


def _gaps(series: Series) -> list[int]:
    return [b - a for a, b in pairwise(series.steps)]


# The keys of the checks on each kind of summary. Each takes a condition.
ANY_KIND = {
    "points": Measure("the number of points", len),
    "steps": Measure("the number of different steps", lambda s: len(set(s.steps))),
    "first_step": Measure("the first step", lambda s: s.steps[0]),
    "last_step": Measure("the last step", lambda s: s.steps[-1]),
    "step_gap": Measure("gap between steps", _gaps, "every"),
}
SCALAR = ANY_KIND | {
    "first": Measure("the first value", lambda s: s.scalars()[0]),
    "last": Measure("the last value", lambda s: s.scalars()[-1]),
    "min": Measure("the lowest value", _of_values(min)),
    "max": Measure("the highest value", _of_values(max)),
    "mean": Measure("the mean", _of_values(_mean)),
    "all": Measure("value", Series.scalars, "every"),
    "any": Measure("value", Series.scalars, "some"),
    "values": Measure("the number of different values", _of_values(lambda v: len(set(v)))),
    "turns": Measure("the number of turns up or down", _of_values(_turns)),
    "change": Measure("the last value minus the first", lambda s: s.scalars()[-1] - s.scalars()[0]),
    "ratio": Measure("the last value divided by the first", _ratio),
    "step_of_min": Measure("the step of the lowest value", _step_of(min)),
    "step_of_max": Measure("the step of the highest value", _step_of(max)),
}
HISTOGRAM = ANY_KIND | {
    "count": Measure("the number of values", lambda s: sum(media.decoded(s).counts)),
    "min": Measure("the lowest value", lambda s: media.decoded(s).left[0]),
    "max": Measure("the highest value", lambda s: media.decoded(s).right[-1]),
    "mean": Measure("the last mean", lambda s: media.moments_of(s, -1)[0]),
    "stddev": Measure("the last standard deviation", lambda s: media.moments_of(s, -1)[1]),
    "first_mean": Measure("the first mean", lambda s: media.moments_of(s, 0)[0]),
    "first_stddev": Measure("the first standard deviation", lambda s: media.moments_of(s, 0)[1]),
}
IMAGE = ANY_KIND | {
    "count": Measure("the number of images", lambda s: len(media.decoded(s))),
    "width": Measure("the width", lambda s: media.picture_of(s).width),
    "height": Measure("the height", lambda s: media.picture_of(s).height),
    "channels": Measure("the number of channels", lambda s: len(media.picture_of(s).getbands())),
    "brightness": Measure("the mean brightness", media.brightness_of),
}
AUDIO = ANY_KIND | {
    "count": Measure("the number of clips", lambda s: len(media.decoded(s))),
    "seconds": Measure("the length in seconds", media.seconds_of),
    "sample_rate": Measure("the sample rate", lambda s: media.sound_of(s).framerate),
    "channels": Measure("the number of channels", lambda s: media.sound_of(s).nchannels),
}
TEXT = ANY_KIND | {
    "last": Measure("the last text", lambda s: media.texts_of(s)[-1]),
    "all": Measure("text", media.texts_of, "every"),
    "any": Measure("text", media.texts_of, "some"),
    "words": Measure("the number of words", lambda s: len(media.texts_of(s)[-1].split())),
}
