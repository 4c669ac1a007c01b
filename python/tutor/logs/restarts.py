"""The one restart rule: which points a resumed run has replaced."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tutor.logs.model import Restart, Run
from tutor.logs.series import Series


class Restarts:
    """A START event at step N replaces the run's earlier points from N on.

    This is the rule of TensorBoard's Python loader, which takes a run's first START for its birth.
    """

    def __init__(self, events: Sequence[Restart]) -> None:
        self.events = events[1:]
        self.positions = [restart.position for restart in self.events]
        # For each restart, the lowest step of it and of all that follow it.
        self._floors = list(accumulate((r.step for r in reversed(self.events)), min))[::-1]

    def __bool__(self) -> bool:
        return bool(self.events)

    def keep(self, step: int, position: int) -> bool:
        following = bisect_right(self.positions, position)
        return following == len(self._floors) or step < self._floors[following]


def standing(run: Run, series: Series, from_step: float = -math.inf) -> Series:
    """The series as an unbroken run would have written it, from `from_step` on. It may be empty."""
    restarts = Restarts(run.restarts)
    if not restarts and from_step == -math.inf:
        return series
    return series.where(lambda step, position: step >= from_step and restarts.keep(step, position))
