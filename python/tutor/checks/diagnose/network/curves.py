"""A loss or a score over time. It may have a million points, so nothing here loops over them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import gt
from statistics import median

from tutor.checks.diagnose.loaders import kept_by_rust
from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.tags import CurveKind
from tutor.locales import phrase
from tutor.logs import Series


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def scatter(values: Sequence[float]) -> float:
    """The deviation of the noise. Three neighbours would lie on a line but for it."""
    middles = range(1, len(values) - 1, max(1, len(values) // 200))
    bends = [abs(values[i - 1] - 2 * values[i] + values[i + 1]) for i in middles]
    return 0.6 * median(bends) if bends else 0.0


def guessing_loss(share: float) -> float:
    """The lowest cross entropy of one constant answer that is right this often."""
    if not 0 < share < 1:
        return 0
    if share < 0.5:
        return -math.log(share)
    return -share * math.log(share) - (1 - share) * math.log(1 - share)


@dataclass
class Curve:
    run: str
    tag: str
    kind: CurveKind
    held_out: bool
    steps: Sequence[int]
    values: list[float]  # finite ones only; an accuracy lies from 0 to 1
    breaks_at: int | None  # the step from which it is never finite again
    seams: set[int]  # the steps to which the log went back

    @classmethod
    def read(cls, run: str, series: Series, kind: CurveKind, held_out: bool) -> "Curve":
        steps: Sequence[int] = series.steps
        values, kept, seams, breaks_at = series.scalars(), kept_by_rust(series), set(), None
        if len(kept) < len(steps):
            seams = set(compress(steps[1:], map(gt, steps, steps[1:])))
            steps, values = [steps[i] for i in kept], [values[i] for i in kept]
        if not math.isfinite(sum(values)):
            finite = list(compress(range(len(values)), map(math.isfinite, values)))
            after = finite[-1] + 1 if finite else 0
            breaks_at = steps[after] if after < len(steps) else None
            steps, values = [steps[i] for i in finite], [values[i] for i in finite]
        if kind in ("accuracy", "score") and max(values, default=0) > 1.001:
            values = [value / 100 for value in values] if max(values) <= 100.1 else []
        return cls(run, series.tag, kind, held_out, steps, values, breaks_at, seams)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def plot(self) -> tuple[str, str]:
        return self.run, self.tag

    @property
    def is_loss(self) -> bool:
        return self.kind not in ("accuracy", "score")

    @property
    def measure(self) -> str:
        if self.is_loss:
            # Translators: these three fill in {curve.measure}.
            return phrase("loss")
        return phrase("accuracy") if self.kind == "accuracy" else phrase("score")

    @cached_property
    def noise(self) -> float:
        return scatter(self.values)

    @cached_property
    def lowest(self) -> float:
        return min(self.values)

    @cached_property
    def highest(self) -> float:
        return max(self.values)

    @property
    def quarter(self) -> int:
        return max(1, len(self) // 4)

    @cached_property
    def start(self) -> float:
        """The first value counts most: what follows it may be quick learning, or an explosion."""
        first, head = self.values[0], mean(self.values[: max(1, len(self) // 20)])
        return min(max(head, first - limit.SURE * self.noise), first + limit.SURE * self.noise)

    @cached_property
    def middle(self) -> float:
        """The level in the second quarter."""
        return mean(self.values[self.quarter : 2 * self.quarter] or self.values)

    @cached_property
    def end(self) -> float:
        """The level in the last quarter."""
        return mean(self.values[-self.quarter :])

    @property
    def last(self) -> list[float]:
        """The fewest final points that are more than one unlucky batch."""
        return self.values[-1:] if self.block == 1 else self.values[-5:]

    @property
    def gain(self) -> float:
        """From the start to the end. It is positive when the curve got better."""
        return self.start - self.end if self.is_loss else self.end - self.start

    @property
    def gain_error(self) -> float:
        return self.noise * math.sqrt(1 / max(1, len(self) // 20) + 1 / self.quarter)

    @property
    def improved(self) -> bool:
        return self.gain > max(limit.SURE * self.gain_error, limit.LEAST_GAIN * abs(self.start))

    @property
    def still_gains(self) -> bool:
        """It got better after its second quarter."""
        late = self.middle - self.end if self.is_loss else self.end - self.middle
        error = self.noise * math.sqrt(2 / self.quarter)
        return late > max(limit.SURE * error, limit.LEAST_GAIN * abs(self.middle))

    @property
    def has_grown(self) -> bool:
        return bool(self.values) and self.values[-1] > limit.GROWTH * abs(self.values[0])

    def is_still(self, since: int = 0) -> bool:
        """From the point with this index on, it does not move at all."""
        values = self.values[since:]
        return max(values) - min(values) <= limit.STILL * abs(values[-1])

    @property
    def starts_late(self) -> bool:
        """As after a resume or a second fit, so that its start is not the start of training."""
        return bool(self.seams) or self.steps[0] > max(self.steps[-1] / 4, 1)

    @property
    def block(self) -> int:
        return 1 if len(self) <= limit.MOST_EPOCHS else max(5, len(self) // 50)

    @cached_property
    def smooth(self) -> list[tuple[int, float]]:
        """The middle step and the mean of each block of points, up to the very last point."""
        size = self.block
        starts = range(len(self) % size, len(self), size)
        return [(self.steps[i + size // 2], mean(self.values[i : i + size])) for i in starts]

    @cached_property
    def best(self) -> tuple[int, float]:
        return (min if self.is_loss else max)(self.smooth, key=lambda point: point[1])

    @property
    def best_error(self) -> float:
        """How much of its best value may be luck."""
        return limit.SURE * self.noise / math.sqrt(self.block)

    def since(self, holds: Callable[[float], bool]) -> int:
        """The step from which a condition holds to the end, but for single noisy points."""
        index, size = len(self), self.block
        while index >= size and holds(mean(self.values[index - size : index])):
            index -= size
        index = min(index, len(self) - 1)
        while index > 0 and holds(self.values[index - 1]):
            index -= 1
        while index < len(self) - 1 and not holds(self.values[index]):
            index += 1
        return self.steps[index]
