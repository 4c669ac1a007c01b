"""What a rubric can measure in one tag's points."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from tutor.classroom.rubric import media
from tutor.classroom.rubric.check import MissingError, UnusableError, listing
from tutor.logs import Run, Series
from tutor.logs.restarts import standing
from tutor.patterns import matching

FLAT = 0.01  # a smaller relative change is no trend


class Measure(NamedTuple):
    label: str
    of: Callable[[Series], Any]
    holds: str = "number"  # or "text"; "every" or "some" mean that `of` gives a list

    @property
    def is_number(self) -> bool:
        return self.holds == "number"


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


def _ends(series: Series) -> tuple[float, float]:
    values = series.scalars()
    return values[0], values[-1]


def _change(series: Series) -> float:
    first, last = _ends(series)
    return last - first


def _ratio(series: Series) -> float:
    first, last = _ends(series)
    return last / first if first else math.nan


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
    return (
        "is flat" if math.isclose(start, end, rel_tol=FLAT) else "rises" if end > start else "falls"
    )


SERIES = {
    "points": Measure("the number of points", len),
    "steps": Measure("the number of different steps", lambda series: len(set(series.steps))),
    "first_step": Measure("the first step", lambda series: series.steps[0]),
    "last_step": Measure("the last step", lambda series: series.steps[-1]),
    "step_gap": Measure(
        "gap between steps", lambda s: [b - a for a, b in pairwise(s.steps)], "every"
    ),
}
SCALAR = {
    "first": Measure("the first value", lambda series: _ends(series)[0]),
    "last": Measure("the last value", lambda series: _ends(series)[1]),
    "min": Measure("the lowest value", _of_values(min)),
    "max": Measure("the highest value", _of_values(max)),
    "mean": Measure("the mean", _of_values(_mean)),
    "all": Measure("value", Series.scalars, "every"),
    "any": Measure("value", Series.scalars, "some"),
    "values": Measure("the number of different values", _of_values(lambda v: len(set(v)))),
    "turns": Measure("the number of turns up or down", _of_values(_turns)),
    "change": Measure("the last value minus the first", _change),
    "ratio": Measure("the last value divided by the first", _ratio),
    "step_of_min": Measure("the step of the lowest value", _step_of(min)),
    "step_of_max": Measure("the step of the highest value", _step_of(max)),
}
BY_KIND = {
    "tag": {},
    "scalar": SCALAR,
    "histogram": {
        "count": Measure("the number of values", lambda series: sum(media.decoded(series).counts)),
        "min": Measure("the lowest value", lambda series: media.decoded(series).left[0]),
        "max": Measure("the highest value", lambda series: media.decoded(series).right[-1]),
        "mean": Measure("the last mean", lambda series: media.moments_of(series, -1)[0]),
        "stddev": Measure(
            "the last standard deviation", lambda series: media.moments_of(series, -1)[1]
        ),
        "first_mean": Measure("the first mean", lambda series: media.moments_of(series, 0)[0]),
        "first_stddev": Measure(
            "the first standard deviation", lambda s: media.moments_of(s, 0)[1]
        ),
    },
    "image": {
        "count": Measure("the number of images", lambda series: len(media.decoded(series))),
        "width": Measure("the width", lambda series: media.picture_of(series).width),
        "height": Measure("the height", lambda series: media.picture_of(series).height),
        "channels": Measure(
            "the number of channels", lambda s: len(media.picture_of(s).getbands())
        ),
        "brightness": Measure("the mean brightness", media.brightness_of),
    },
    "audio": {
        "count": Measure("the number of clips", lambda series: len(media.decoded(series))),
        "seconds": Measure("the length in seconds", media.seconds_of),
        "sample_rate": Measure("the sample rate", lambda series: media.sound_of(series).framerate),
        "channels": Measure(
            "the number of channels", lambda series: media.sound_of(series).nchannels
        ),
    },
    "text": {
        "last": Measure("the last text", lambda series: media.texts_of(series)[-1], "text"),
        "all": Measure("text", media.texts_of, "every"),
        "any": Measure("text", media.texts_of, "some"),
        "words": Measure(
            "the number of words", lambda series: len(media.texts_of(series)[-1].split())
        ),
    },
}
