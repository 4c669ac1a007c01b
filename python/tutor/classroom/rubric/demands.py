"""What a check can ask of one tag's points. Each `evaluate` gives the fault, or None."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tutor.classroom.rubric.conditions import Condition, Origin, shown
from tutor.classroom.rubric.follows import Follows
from tutor.classroom.rubric.measures import Measure
from tutor.locales import say, translated
from tutor.logs import Series


class Measured(NamedTuple):
    measure: Measure
    condition: Condition

    def describe(self) -> str:
        subject = f"{self.measure.which} {self.measure.describe()}".lstrip()
        return f"{subject} is {self.condition.describe()}"

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        label, value = self.measure.translated_label(), self.measure.of(series)
        if not self.measure.which:
            if self.condition.holds(value, origin):
                return None
            return say("{measure} is {value}", measure=label, value=shown(value))
        fits = self.condition.evaluate(value, origin)
        if self.measure.which == "some":
            if any(fits):
                return None
            last = shown(value[-1])
            return say("no {measure} fits; the last is {value}", measure=label, value=last)
        if not value:
            return say("there is only one point, so no {measure}", measure=label)
        if all(fits):
            return None
        return say("one {measure} is {value}", measure=label, value=shown(value[fits.index(False)]))


class Behaves(NamedTuple):
    wanted: str  # such as "it rises"
    behaviour_of: Callable[[Series], str]

    def describe(self) -> str:
        return self.wanted

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        found = self.behaviour_of(series)
        return None if found == self.wanted else translated(found)


class Multiples(NamedTuple):
    unit: float

    def describe(self) -> str:
        return f"every value is a multiple of {shown(self.unit)}"

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        wrong = [value for value in series.scalars() if not self._fits(value)]
        return say("one value is {value}", value=shown(wrong[0])) if wrong else None

    def _fits(self, value: float) -> bool:
        return math.isfinite(value) and abs(math.remainder(value, self.unit)) <= 1e-6 * abs(value)


Demand = Measured | Behaves | Multiples | Follows
