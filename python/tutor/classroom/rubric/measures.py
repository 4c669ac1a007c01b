"""What a rubric can measure in one tag's points."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from tutor.classroom.rubric import media
from tutor.classroom.rubric.check import MissingError, UnusableError
from tutor.locales import later, say, translated
from tutor.logs import Run, Series
from tutor.logs.restarts import standing
from tutor.patterns import matching
from tutor.text import listing

FLAT = 0.01  # a smaller relative change is no trend
TRENDS = {"rises": later("it rises"), "falls": later("it falls"), "flat": later("it is flat")}
FINITENESS = {True: later("it stays finite"), False: later("it has NaN or infinite values")}


class Measure(NamedTuple):
    label: str
    of: Callable[[Series], Any]
    which: str = ""  # "every" or "some", if `of` gives a list: the values that must fit
    place: tuple[object, ...] = ()  # a step, or a row and a column, for the label's {0} and {1}

    def describe(self) -> str:
        return self.label.format(*self.place)

    def translated_label(self) -> str:
        return translated(self.label).format(*self.place)


def find_series(run: Run, kind: str, pattern: str) -> list[Series]:
    """The kind `tag` stands for any kind."""
    available = {tag: series for tag, series in run.series.items() if kind in ("tag", series.kind)}
    if tags := matching(pattern, available):
        return [_with_points(run, available[tag]) for tag in tags]
    if "*" not in pattern and pattern in run.series:
        words = {"tag": pattern, "found": run.series[pattern].kind, "wanted": kind}
        raise UnusableError(say("{tag} is logged as {found}, not as {wanted}", **words))
    word = pattern.strip("*").rpartition("/")[2].casefold()
    likely_first = sorted(available, key=lambda tag: word not in tag.casefold())
    lack = say("there is no {kind} {tag}", kind=kind, tag=pattern)
    have = say("the tags of that kind are: {names}", names=listing(likely_first, 5))
    raise MissingError(f"{lack}; {have}" if available else lack)


def _with_points(run: Run, series: Series) -> Series:
    if len(counted := standing(run, series)):
        return counted
    raise MissingError(say("a restart replaced every point of {tag}", tag=series.tag))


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
        return later("it has no trend")
    if math.isclose(start, end, rel_tol=FLAT):
        return TRENDS["flat"]
    return TRENDS["rises" if end > start else "falls"]


def finiteness(series: Series) -> str:
    return FINITENESS[all(map(math.isfinite, series.scalars()))]


def _gaps(series: Series) -> list[int]:
    return [b - a for a, b in pairwise(series.steps)]


# The keys of the checks on each kind of summary. Each takes a condition.
ANY_KIND = {
    "points": Measure(later("the number of points"), len),
    "steps": Measure(later("the number of different steps"), lambda s: len(set(s.steps))),
    "first_step": Measure(later("the first step"), lambda s: s.steps[0]),
    "last_step": Measure(later("the last step"), lambda s: s.steps[-1]),
    "step_gap": Measure(later("gap between steps"), _gaps, "every"),
}
SCALAR = ANY_KIND | {
    "first": Measure(later("the first value"), lambda s: s.scalars()[0]),
    "last": Measure(later("the last value"), lambda s: s.scalars()[-1]),
    "min": Measure(later("the lowest value"), _of_values(min)),
    "max": Measure(later("the highest value"), _of_values(max)),
    "mean": Measure(later("the mean"), _of_values(_mean)),
    "all": Measure(later("value"), Series.scalars, "every"),
    "any": Measure(later("value"), Series.scalars, "some"),
    "values": Measure(later("the number of different values"), _of_values(lambda v: len(set(v)))),
    "turns": Measure(later("the number of turns up or down"), _of_values(_turns)),
    "change": Measure(
        later("the last value minus the first"), lambda s: s.scalars()[-1] - s.scalars()[0]
    ),
    "ratio": Measure(later("the last value divided by the first"), _ratio),
    "step_of_min": Measure(later("the step of the lowest value"), _step_of(min)),
    "step_of_max": Measure(later("the step of the highest value"), _step_of(max)),
}
HISTOGRAM = ANY_KIND | {
    "count": Measure(later("the number of values"), lambda s: sum(media.decoded(s).counts)),
    "min": Measure(later("the lowest value"), lambda s: media.decoded(s).left[0]),
    "max": Measure(later("the highest value"), lambda s: media.decoded(s).right[-1]),
    "mean": Measure(later("the last mean"), lambda s: media.moments_of(s, -1)[0]),
    "stddev": Measure(later("the last standard deviation"), lambda s: media.moments_of(s, -1)[1]),
    "first_mean": Measure(later("the first mean"), lambda s: media.moments_of(s, 0)[0]),
    "first_stddev": Measure(
        later("the first standard deviation"), lambda s: media.moments_of(s, 0)[1]
    ),
}
IMAGE = ANY_KIND | {
    "count": Measure(later("the number of images"), lambda s: len(media.decoded(s))),
    "values": Measure(later("the number of different images"), media.different_images),
    "width": Measure(later("the width"), lambda s: media.picture_of(s).width),
    "height": Measure(later("the height"), lambda s: media.picture_of(s).height),
    "channels": Measure(
        later("the number of channels"), lambda s: len(media.picture_of(s).getbands())
    ),
    "brightness": Measure(later("the mean brightness"), media.brightness_of),
}
AUDIO = ANY_KIND | {
    "count": Measure(later("the number of clips"), lambda s: len(media.decoded(s))),
    "seconds": Measure(later("the length in seconds"), media.seconds_of),
    "sample_rate": Measure(later("the sample rate"), lambda s: media.sound_of(s).framerate),
    "channels": Measure(later("the number of channels"), lambda s: media.sound_of(s).nchannels),
}
TEXT = ANY_KIND | {
    "last": Measure(later("the last text"), lambda s: media.texts_of(s)[-1]),
    "all": Measure(later("text"), media.texts_of, "every"),
    "any": Measure(later("text"), media.texts_of, "some"),
    "words": Measure(later("the number of words"), lambda s: len(media.texts_of(s)[-1].split())),
}
