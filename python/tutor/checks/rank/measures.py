"""Choose the one measure by which all trainings of a log are ranked."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.loaders import kept_by_rust
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.trainings import (
    SPLITS,
    Split,
    full_name,
    measure_name,
    split_of,
    split_words,
)
from tutor.errors import TutorError
from tutor.logs import Run, Series
from tutor.logs.restarts import standing
from tutor.logs.set_up import SetUp
from tutor.text import printable, some_quoted

# Which end is best for each kind of measure, in the order in which they are preferred.
_BEST = {"accuracy": "high", "error rate": "low", "score": "high", "error": "low"}
_BEST |= {"cross entropy": "low", "loss": "low", "precision or recall": "high"}
_NUMBERED = re.compile(r"(auc|precision|recall)(_\d+)?")
_OTHER_HELD_OUT = tags.HELD_OUT - tags.TEST - {"val", "valid", "validation"}
_WHOLE = 1.001  # the highest share, with room for rounding
_OTHER_UNIT = 2  # labels that spread this many times as far are not in the same unit


class Measure(NamedTuple):
    split: Split
    name: str

    def __str__(self) -> str:
        return self.name if self.split == "unnamed" else f"{self.split}/{self.name}"

    @property
    def kind(self) -> str | None:
        return _kind(self.name)

    @property
    def best(self) -> str | None:
        """Whether a low or a high value is good, if the name tells."""
        return _BEST.get(self.kind or "")


@dataclass
class MeasureCurve:
    """One measure of one training, step by step."""

    run: Run
    series: Series

    @cached_property
    def points(self) -> list[tuple[int, float]]:
        """Without those that a restart, or a step that came again, has replaced."""
        series = standing(self.run, self.series)
        values = series.scalars()
        return [(series.steps[index], values[index]) for index in kept_by_rust(series)]

    def best_point(self, best: str) -> tuple[int, float] | None:
        finite = (point for point in self.points if math.isfinite(point[1]))
        pick = min if best == "low" else max
        return pick(finite, key=lambda point: point[1], default=None)


MeasureCurves = dict[Measure, dict[str, MeasureCurve]]  # then by the training's folder


def read_curves(trainings: Sequence[Evidence]) -> MeasureCurves:
    found: MeasureCurves = {}
    own = {training.folder: _curves_of(training) for training in trainings}
    twice = {measure for each in own.values() for measure in each if len(each[measure]) > 1}
    for folder, curves in own.items():
        for measure, by_prefix in curves.items():
            for prefix, curve in by_prefix.items():
                name = prefix + measure.name if measure in twice else measure.name
                found.setdefault(Measure(measure.split, name), {})[folder] = curve
    return _without_numbers(found)


def _curves_of(training: Evidence) -> dict[Measure, dict[str, MeasureCurve]]:
    """Each measure's curves, by their prefix."""
    found: dict[Measure, dict[str, MeasureCurve]] = {}
    for run in training.runs:
        scalars = [series for series in run.series.values() if series.kind == "scalar"]
        for series in sorted(scalars, key=len):  # of two with one name, the longer one stays
            place = run.name, series.tag, training.folder
            measure = Measure(split_of(*place), measure_name(full_name(run.name, series.tag)))
            found.setdefault(measure, {})[_prefix(*place)] = MeasureCurve(run, series)
    return found


def _prefix(run_name: str, tag: str, training: str = ".") -> str:
    """It keeps `holdout_acc` apart from `val_acc`, if a training has both."""
    words = split_words(run_name, tag, training) & _OTHER_HELD_OUT
    return "".join(f"{word}_" for word in sorted(words))


def named_measure(by: str, curves: MeasureCurves) -> Measure:
    """`val_acc` and `validation/accuracy` name their data. `accuracy` takes the best there is."""
    asked, name = split_of(".", by), measure_name(by)
    splits = SPLITS if asked == "unnamed" else [asked]
    meant = [m for m in curves if m.split in splits and name in (m.name, measure_name(m.name))]
    exact = _prefix(".", by) + name
    measure = min(
        meant, key=lambda m: (SPLITS.index(m.split), m.name != exact, len(m.name)), default=None
    )
    if measure is None:
        raise TutorError(f"There is no measure '{printable(by)}'. The log has {listed(curves)}.")
    has_validation = any(each.split == "validation" for each in curves)
    if has_validation and measure.split == "test" and asked != "test":
        raise TutorError(
            f"The validation data has no '{printable(name)}', and a choice by test data spoils the "
            f"test. To do it anyway, name '{printable(str(measure))}'. "
            f"The log has {listed(curves)}."
        )
    return measure


def usual_measure(curves: MeasureCurves, trainings: Sequence[Evidence]) -> Measure | None:
    """On the best data there is: one that compares, that most have, and of a good kind."""
    splits = {m.split for m in curves if m.best or m.split == "validation"}
    split = min(splits, key=SPLITS.index, default=None)

    def drawbacks(measure: Measure) -> tuple:
        return (
            bool(obstacle(measure, curves, trainings)),
            -len(curves[measure]),
            list(_BEST).index(measure.kind or ""),
            len(measure.name),  # a longer name is often that of a part, or of a copy
        )

    known = [measure for measure in curves if measure.best and measure.split == split]
    return min(known, key=drawbacks, default=None)


def obstacle(measure: Measure, curves: MeasureCurves, trainings: Sequence[Evidence]) -> str | None:
    """Why the values of this measure cannot be compared."""
    own = [training for training in trainings if training.folder in curves[measure]]
    if measure.kind == "accuracy":
        return _against_accuracy(own, list(curves[measure].values()))
    if measure.kind in ("loss", "cross entropy", "error"):
        return _against_loss(own, is_total=measure.kind == "loss")
    return None


def listed(curves: MeasureCurves) -> str:
    """Held-out data first, and then losses and scores."""
    measures = sorted(curves, key=lambda m: (SPLITS.index(m.split), not m.best, len(m.name)))
    return some_quoted(map(str, measures), 12)


def _without_numbers(curves: MeasureCurves) -> MeasureCurves:
    """Keras calls a session's second AUC() `auc_1`. The numbers stay if a training has two."""
    plain = {
        m: Measure(m.split, match[1]) for m in curves if (match := _NUMBERED.fullmatch(m.name))
    }
    times = Counter((plain[measure], folder) for measure in plain for folder in curves[measure])
    twice = {measure.name for (measure, _), number in times.items() if number > 1}
    found: MeasureCurves = {}
    for measure, by_folder in curves.items():
        is_one = measure in plain and plain[measure].name not in twice
        found.setdefault(plain[measure] if is_one else measure, {}).update(by_folder)
    return found


def _against_accuracy(trainings: list[Evidence], curves: list[MeasureCurve]) -> str | None:
    if any(training.has_amounts for training in trainings):
        return "the labels are amounts, so an accuracy means nothing"
    values = [value for curve in curves for _, value in curve.points]
    if len(values) > len(curves) and min(values) == max(values):
        return "it never changes"
    tops = [point[1] for curve in curves if (point := curve.best_point("high"))]
    if tops and min(tops) <= _WHOLE < max(tops):
        return "some values go above 1, as percentages do, and others do not"
    return None


def _against_loss(trainings: list[Evidence], is_total: bool) -> str | None:
    if any(training.is_gan_or_agent for training in trainings):
        return "in a GAN or in reinforcement learning, a lower loss is not a better one"
    if is_total and len({_loss_of(each.record) for each in trainings if each.record.outputs}) > 1:
        return "the trainings have different losses or penalties"
    outputs = [pair for training in trainings for pair in training.outputs[:1]]
    spreads = [labels.sd for output, labels in outputs if output.is_distance]
    if spreads and max(spreads) > _OTHER_UNIT * min(spreads):
        return "the labels of the trainings have different scales"
    return None


def _loss_of(record: SetUp) -> str:
    """Equal for two trainings whose logged loss is the same formula."""
    losses = [(o.loss.removeprefix("sparse_"), o.loss_settings) for o in record.outputs]
    settings = [item for layer in record.layers for item in layer.settings.items()]
    penalties = {value for name, value in settings if name.endswith("_regularizer")}
    return str([losses, sorted(map(str, penalties))])


@lru_cache(maxsize=4096)
def _kind(name: str) -> str | None:
    words = tags.words(name)
    if len(words) > 1 and {"low", "high"} <= {_BEST.get(_kind(word) or "") for word in words}:
        return None  # `accuracy_loss` may be either
    if name in ("error", "error_rate"):  # to the diagnosis, this word is too vague for a loss
        return "error rate"
    kind = tags.curve_kind(name)
    if kind == "score" and words & {"precision", "recall"}:
        return "precision or recall"  # a useless model can have a perfect one
    return kind
