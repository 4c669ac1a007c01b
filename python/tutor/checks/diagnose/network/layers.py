"""Each layer's weights, gradients and activations. Only a few steps of each are ever decoded."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul
from statistics import median
from typing import NamedTuple

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.loaders import kept_by_rust
from tutor.locales import phrase
from tutor.logs import Histogram, Run, Series

LOOKS = 7


class Snapshot(NamedTuple):
    """A tensor at one step."""

    step: int
    numbers: dict[str, float]  # those of min, max, mean, stddev, norm, zeros and dead that we know
    histogram: Histogram | None = None

    @property
    def size(self) -> float:
        """How large its values are. Only tensors that are logged in the same way compare."""
        known = self.numbers
        if "stddev" in known:
            return math.hypot(known["stddev"], known.get("mean", 0))
        return abs(known.get("norm", max(map(abs, known.values()))))

    def share(self, low: float, high: float) -> float:
        """Of the values from `low` to `high`, as if each bucket's were spread evenly."""
        assert self.histogram
        inside = 0.0
        for left, right, count in zip(*self.histogram, strict=True):
            if low <= left and right <= high:
                inside += count
            elif left < high and low < right and left < right:
                inside += count * (min(right, high) - max(left, low)) / (right - left)
        return inside / sum(self.histogram.counts)

    def distance(self, other: "Snapshot") -> float:
        """Roughly how far the values moved. It is 0 only if nothing that was logged changed."""
        return max(abs(value - other.numbers[name]) for name, value in self.numbers.items())


@dataclass
class Tensor:
    """One histogram tag, or else the scalar tags that describe one tensor."""

    run: str
    sources: dict[str, Series]  # by statistic, or under "histogram"
    indices: Sequence[int]

    @property
    def plot(self) -> tuple[str, str]:
        return self.run, self.sources.get("stddev", next(iter(self.sources.values()))).tag

    def look(self, index: int) -> Snapshot | None:
        """None where a value is missing or not finite."""
        step = next(iter(self.sources.values())).steps[index]
        numbers = {name: series.value(index) for name, series in self.sources.items()}
        if histogram := numbers.pop("histogram", None):
            histogram, numbers = _describe(histogram)
        if not numbers or None in numbers.values() or not math.isfinite(sum(numbers.values())):
            return None
        return Snapshot(step, numbers, histogram)

    @cached_property
    def looks(self) -> list[Snapshot]:
        """From the first step to the last."""
        last = len(self.indices) - 1
        chosen = sorted({round(last * i / (LOOKS - 1)) for i in range(LOOKS)})
        return [look for i in chosen if (look := self.look(self.indices[i]))]

    @property
    def late_size(self) -> float:
        return median(look.size for look in self.looks[len(self.looks) // 2 :])

    def change(self, since: int = 0) -> float:
        """How far the values moved, from the look with this index to the last."""
        *earlier, end = self.looks[since:]
        return max(map(end.distance, earlier), default=0)

    def since(self, measure: Callable[[Snapshot], float], least: float) -> int:
        """The step from which a measure is at least this, if it is so at the end."""
        steps = next(iter(self.sources.values())).steps
        before = max((look.step for look in self.looks if measure(look) < least), default=-math.inf)

        def is_late(index: int) -> bool:
            look = steps[index] > before and self.look(index)
            return look is None or bool(look and measure(look) >= least)

        found = bisect_left(self.indices, True, key=is_late)
        return steps[self.indices[min(found, len(self.indices) - 1)]]

    @property
    def still_since(self) -> int:
        return self.since(lambda look: -look.distance(self.looks[-1]), 0)


@dataclass(eq=False)
class Layer:
    name: str
    tensors: dict[str, Tensor] = field(default_factory=dict)  # by role, "dead" or "zeros"

    @property
    def label(self) -> str:
        # Translators: these three fill in {label}, {first.label} and the like.
        if self.name.isdigit():
            return phrase("layer {number}", number=self.name)
        return phrase("layer '{name}'", name=self.name) if self.name else phrase("the network")

    def get(self, role: str, looks: int = 1) -> Tensor | None:
        """The tensor, if it was logged at enough steps."""
        tensor = self.tensors.get(role)
        return tensor if tensor and len(tensor.looks) >= looks else None


def read_layers(runs: Iterable[Run]) -> list[Layer]:
    """From input to output. Where several runs log one tensor, the first of them counts."""
    layers: dict[str, Layer] = {}
    for run in runs:
        for (name, role), sources in _sources(run).items():
            first = next(iter(sources.values()))
            sources = {key: series for key, series in sources.items() if len(series) == len(first)}
            # An older Keras 3 writes all layers under one tag, one after the other at each step.
            steps = first.steps
            many = bisect_right(steps, steps[0]) if not name and "histogram" in sources else 1
            if many > 1 and len(set(steps)) * many == len(steps):
                parts = {str(i + 1): range(i, len(first), many) for i in range(many)}
                found = {key: Tensor(run.name, sources, part) for key, part in parts.items()}
            else:
                found = {name: Tensor(run.name, sources, kept_by_rust(first))}
            for key, tensor in found.items():
                layers.setdefault(key, Layer(key)).tensors.setdefault(role, tensor)
    ordered = list(layers.values())
    if len({re.sub(r"\d+", "", name) for name in layers if name}) == 1:
        ordered.sort(key=lambda layer: [(len(n), n) for n in re.findall(r"\d+", layer.name)])
    return ordered


def _sources(run: Run) -> dict[tuple[str, str], dict[str, Series]]:
    found: dict[tuple[str, str], dict[str, Series]] = {}
    for tag, series in run.series.items():
        if series.kind not in ("scalar", "histogram") or not (place := tags.layer_and_role(tag)):
            continue
        layer, role = place
        statistic = "histogram" if series.kind == "histogram" else tags.statistic(tag)
        if not statistic and role == "gradients":
            statistic = "norm"
        if statistic in ("dead", "zeros") and role != "activations":
            continue
        if statistic:
            key = layer, statistic if statistic in ("dead", "zeros") else role
            found.setdefault(key, {}).setdefault(statistic, series)
    return {
        key: {"histogram": sources["histogram"]} if "histogram" in sources else sources
        for key, sources in found.items()
        # A gradient's mean is often 0, and one extreme weight may never move.
        if not (key[1].endswith("gradients") and sources.keys() == {"mean"})
        and not (key[1] == "weights" and sources.keys() <= {"min", "max"})
    }


def _describe(histogram: Histogram) -> tuple[Histogram, dict[str, float]]:
    left, right, counts = histogram
    total = sum(counts)
    if not total > 0 or min(counts) < 0:
        return histogram, {}
    if len(counts) == 1 and right[0] - left[0] == 1:  # how TensorFlow once wrote a single value
        left = right = [left[0] + 0.5]
    middles = [(a + b) / 2 for a, b in zip(left, right, strict=True)]
    mean = sum(map(mul, middles, counts)) / total
    offsets = [middle - mean for middle in middles]
    stddev = math.sqrt(sum(map(mul, map(mul, offsets, offsets), counts)) / total)
    numbers = {"min": left[0], "max": right[-1], "mean": mean, "stddev": stddev}
    return Histogram(left, right, counts), numbers
