"""What a check can ask of one tag's points. Each `evaluate` gives the fault, or None."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tutor.classroom.rubric.conditions import Condition, Origin, shown
from tutor.classroom.rubric.follows import Follows
from tutor.classroom.rubric.measures import Measure
from tutor.logs import Series


class Measured(NamedTuple):
    measure: Measure
    condition: Condition

    def describe(self) -> str:
        return f"{self.measure.which} {self.measure.label} is {self.condition.describe()}".lstrip()

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        label, value = self.measure.label, self.measure.of(series)
        if not self.measure.which:
            return None if self.condition.holds(value, origin) else f"{label} is {shown(value)}"
        fits = self.condition.evaluate(value, origin)
        if self.measure.which == "some":
            return None if any(fits) else f"no {label} fits; the last is {shown(value[-1])}"
        if not value:
            return f"there is only one point, so no {label}"
        return None if all(fits) else f"one {label} is {shown(value[fits.index(False)])}"


class Behaves(NamedTuple):
    wanted: str  # such as "rises"
    behaviour_of: Callable[[Series], str]

    def describe(self) -> str:
        return f"it {self.wanted}"

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        found = self.behaviour_of(series)
        return None if found == self.wanted else f"it {found}"


class Multiples(NamedTuple):
    unit: float

    def describe(self) -> str:
        return f"every value is a multiple of {shown(self.unit)}"

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        wrong = [value for value in series.scalars() if not self._fits(value)]
        return f"one value is {shown(wrong[0])}" if wrong else None

    def _fits(self, value: float) -> bool:
        return math.isfinite(value) and abs(math.remainder(value, self.unit)) <= 1e-6 * abs(value)


Demand = Measured | Behaves | Multiples | Follows
