"""`follows`: a curve must stay near the solution's, which `tutor assign` records in the rubric."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, model_validator

from tutor.classroom.rubric.conditions import Origin, shown
from tutor.classroom.rubric.schema import Amount, Mistake, Model, Number, Text
from tutor.logs import Run, Series
from tutor.logs.restarts import standing
from tutor.patterns import matching

MAX_POINTS = 1000  # recorded of one curve
Step = Annotated[Number, AfterValidator(lambda number: int(number))]
Curve = dict[Step, Number]
Recording = dict[Text, dict[Text, Curve]]  # by run and tag


class Follows(Model):
    called = "'follows'"
    within: Amount = 0  # the distance that is allowed
    rtol: Amount = 0  # and this share of the solution's value on top of it
    from_step: Number = -math.inf  # earlier steps are left out
    curves: Recording | None = None  # None until they are recorded

    @model_validator(mode="wrap")
    @classmethod
    def _says_how_near(cls, data: Any, validate: Any) -> Any:
        if not isinstance(data, dict):
            raise Mistake("say how near the curve must stay, as in 'follows: {within: 0.05}'.")
        follows = validate(data)
        if "within" not in data and "rtol" not in data:
            raise Mistake("say how near the curve must stay, with 'within' or 'rtol'.")
        return follows

    def describe(self) -> str:
        limit = shown(self.within)
        if self.rtol:
            share = f"{self.rtol * 100:g}%"
            limit = f"{limit} plus {share}" if self.within else share
        start = f" from step {self.from_step:.0f} on" if math.isfinite(self.from_step) else ""
        return f"it stays within {limit} of the solution's curve{start}"

    def evaluate(self, series: Series, origin: Origin) -> str | None:
        """It follows the solution's run of the same name, or any if there is no such run."""
        by_run = self.curves or {}
        name = origin.run.name if origin.run else "."
        runs = [by_run[name]] if name in by_run else by_run.values()
        mine: Curve = dict(zip(series.steps, series.scalars(), strict=True))
        found = [self._departure(mine, run[series.tag]) for run in runs if series.tag in run]
        if not found:
            return "no curve of the solution is recorded for it"
        return found[0] if all(found) else None

    def _departure(self, mine: Curve, solution: Curve) -> str | None:
        steps = [step for step in solution if step >= self.from_step]
        for step in steps:
            if step not in mine:
                return f"it has no point at step {step}"
            limit = self.within + (self.rtol + 1e-6) * abs(solution[step])  # logs hold float32
            if not abs(mine[step] - solution[step]) <= limit:
                return f"it is too far away at step {step}, with the value {shown(mine[step])}"
        return None if steps else "the solution's curve has no points to compare"


def record(runs: list[Run], patterns: tuple[str, ...]) -> Recording:
    """The curves of these scalars that stay finite."""
    curves: Recording = {}
    for run in runs:
        scalars = [tag for tag, series in run.series.items() if series.kind == "scalar"]
        for tag in (tag for pattern in patterns for tag in matching(pattern, scalars)):
            series = standing(run, run.series[tag])
            points = list(zip(series.steps, series.scalars(), strict=True))
            kept = points[:: len(points) // MAX_POINTS + 1] + points[-1:]
            if all(math.isfinite(value) for _, value in kept):
                curve: Curve = {step: float(f"{value:.8g}") for step, value in kept}
                curves.setdefault(run.name, {})[tag] = curve
    return curves
