"""Where release 0.1.0 said `not-learning`. Only version 1 rubrics ask, so it must never change.

Today's rule, in network/stalled.py, sees more. Stored hand-ins must not lose marks by that.
"""

import math
import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from tutor.checks.diagnose.loaders import kept_by_rust
from tutor.logs import Log, Run, Series

MIN_POINTS = 8
GOOD_ACCURACY = 0.6  # clearly above guessing, even between two classes
SMALL_LOSS = 0.2  # a model may have learned all it can before its first point

_LOSS = {"loss", "crossentropy", "xent", "xentropy", "nll", "cost"}
_ACCURACY = {"accuracy", "acc"}
_HELD_OUT = {"val", "valid", "validation", "test", "eval", "evaluation", "dev"}
_NOT_THE_GOAL = {"weight", "weights", "scale", "std", "stddev", "max", "min", "grad", "time"}
_NOT_THE_GOAL |= {"gradient", "reg", "regularization", "l2", "kl", "best", "summaries"}
# In adversarial and reinforcement learning, healthy losses do not fall.
_CONTEST = {"gen", "generator", "disc", "discriminator", "gan", "adv", "critic", "actor", "policy"}
_CONTEST |= {"g", "d", "reward", "rewards", "rew", "return", "episode", "episodic", "td"}


class Trend(NamedTuple):
    """How a curve moved. `gain` is positive when it got better."""

    tag: str
    start: float
    end: float
    gain: float
    noise: float  # the standard error of `gain`
    still_gaining: bool
    exploded: bool  # for two points in a row, it was 20 times as bad as at the start
    steps: tuple[int, int]
    points: int

    @property
    def improved(self) -> bool:
        return self.gain > max(2.5 * self.noise, 0.01 * abs(self.start))

    @property
    def stalled(self) -> bool:
        """No gain, and too little noise to hide one."""
        clear = self.gain + 2 * self.noise < max(0.25 * abs(self.start), 0.1)
        resumed = self.steps[0] > self.steps[1] / 4
        return clear and not (self.improved or self.still_gaining or resumed)


def stalled_runs(log: Log) -> Iterator[str]:
    curves = {name: _goal_curves(run) for name, run in log.runs.items()}
    trained = {_family(name) for name in curves if _training_only(name, curves[name])}
    for name, series in curves.items():
        # A held-out loss that rises is overfitting, so it is judged only when there is no other.
        series = _training_only(name, series) if _family(name) in trained else series
        if _stalled_trend(series):
            yield name


def _words(name: str) -> set[str]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return set(re.findall(r"[a-z]+2?", re.sub(r"cross.entropy", "crossentropy", name)))


def _family(run_name: str) -> str:
    """train/ and validation/ belong to the folder that holds them."""
    parent, name = posixpath.split(run_name)
    return parent if _words(name) & {"train", "training", *_HELD_OUT} else run_name


def _goal_curves(run: Run) -> list[Series]:
    scalars = [(s, _words(s.tag)) for s in run.series.values() if s.kind == "scalar"]
    if any(words & _CONTEST for _, words in scalars):
        return []
    return [s for s, words in scalars if words & (_LOSS | _ACCURACY) and not words & _NOT_THE_GOAL]


def _training_only(run_name: str, series: list[Series]) -> list[Series]:
    folder = _words(posixpath.basename(run_name))
    return [s for s in series if not (folder | _words(s.tag)) & _HELD_OUT]


def _stalled_trend(all_series: list[Series]) -> Trend | None:
    losses: list[Trend] = []
    accuracies: list[Trend] = []
    for series in all_series:
        is_loss = bool(_words(series.tag) & _LOSS)
        if trend := _trend(series, -1 if is_loss else 1):
            (losses if is_loss else accuracies).append(trend)
    if any(a.end >= GOOD_ACCURACY * (100 if a.end > 1 else 1) for a in accuracies):
        return None
    for loss in losses:
        if loss.exploded and loss.end > max(loss.start / 2, SMALL_LOSS):
            return loss
    if any(accuracy.improved for accuracy in accuracies):
        return None
    if losses and all(loss.stalled for loss in losses):
        return next((loss for loss in losses if abs(loss.end) > SMALL_LOSS), None)
    # A loss also falls, for a while, when the model only learns to guess evenly.
    if not any(loss.still_gaining for loss in losses):
        return next((a for a in accuracies if a.stalled and a.points >= 30 and a.end > 0), None)
    return None


def _trend(series: Series, better: int) -> Trend | None:
    """Compares the start of the curve that TensorBoard shows with its last quarter."""
    kept, stored = kept_by_rust(series), series.scalars()
    values = [better * stored[index] for index in kept]
    if len(values) < MIN_POINTS or not math.isfinite(sum(map(abs, values))):
        return None
    # Neighbours differ by noise, not by trend. For normal noise, this is its deviation.
    scatter = 1.05 * median(abs(b - a) for a, b in pairwise(values))
    head, quarter = values[: max(1, len(values) // 20)], len(values) // 4
    # The first value counts most: what follows it may be quick learning, or an explosion.
    start = min(max(fmean(head), values[0] - 3 * scatter), values[0] + 3 * scatter)
    middle, end = fmean(values[quarter : 2 * quarter]), fmean(values[-quarter:])
    late_gain = max(3 * scatter * math.sqrt(2 / quarter), 0.01 * abs(middle))
    return Trend(
        tag=series.tag,
        start=better * start,
        end=better * end,
        gain=end - start,
        noise=scatter * math.sqrt(1 / len(head) + 1 / quarter),
        still_gaining=end - middle > late_gain and end > start,
        exploded=start < 0 and any(max(pair) < 20 * start for pair in pairwise(values)),
        steps=(series.steps[kept[0]], series.steps[kept[-1]]),
        points=len(values),
    )
