"""`follows`: a curve must stay near the solution's, which `tutor assign` records in the rubric."""

import math
from typing import NamedTuple

from tutor.classroom.rubric.check import Fields, MissingError
from tutor.classroom.rubric.conditions import Place, shown
from tutor.classroom.rubric.nodes import YamlNode
from tutor.classroom.rubric.runs import read_run_choice
from tutor.logs import Log, Series
from tutor.logs.restarts import standing
from tutor.patterns import matching

MAX_POINTS = 1000  # recorded of one curve
Curve = dict[int, float]  # values by step
Recording = dict[str, dict[str, Curve]]  # by run and tag


class Reference(NamedTuple):
    within: float
    rtol: float
    from_step: float
    curves: Recording | None

    @property
    def says(self) -> str:
        limits = [shown(self.within)] * bool(self.within or not self.rtol)
        limits += [f"{self.rtol * 100:g}%"] * bool(self.rtol)
        start = f" from step {self.from_step:.0f} on" if math.isfinite(self.from_step) else ""
        return f"it stays within {' plus '.join(limits)} of the solution's curve{start}"

    def fault(self, series: Series, place: Place) -> str | None:
        """It follows the solution's run of the same name, or any if there is no such run."""
        by_run = self.curves or {}
        name = place.run.name if place.run else "."
        runs = [by_run[name]] if name in by_run else by_run.values()
        mine = dict(zip(series.steps, series.scalars(), strict=True))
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


def read_reference(node: YamlNode) -> Reference:
    if not node.is_mapping:
        node.fail("say how near the curve must stay, as in 'follows: {within: 0.05}'.")
    fields = node.fields(["within", "rtol", "from_step", "curves"], "'follows'")
    if not {"within", "rtol"} & set(fields):
        node.fail("say how near the curve must stay, with 'within' or 'rtol'.")
    within, rtol = (fields[key].amount() if key in fields else 0.0 for key in ("within", "rtol"))
    start = fields["from_step"].number() if "from_step" in fields else -math.inf
    if "curves" not in fields:
        return Reference(within, rtol, start, None)
    curves = {
        run.text(): {
            tag.text(): {int(step.number()): value.number() for step, value in points.entries()}
            for tag, points in tags.entries()
        }
        for run, tags in fields["curves"].entries()
    }
    return Reference(within, rtol, start, curves)


def record(fields: Fields, log: Log) -> Recording:
    """The solution's curves that a check looks at. If it has none, the check will fail."""
    try:
        runs = read_run_choice(fields).runs(log)
    except MissingError:
        return {}
    curves: Recording = {}
    for run in runs:
        scalars = [tag for tag, series in run.series.items() if series.kind == "scalar"]
        for tag in (tag for each in fields["scalar"].texts() for tag in matching(each, scalars)):
            series = standing(run, run.series[tag])
            points = list(zip(series.steps, series.scalars(), strict=True))
            kept = points[:: len(points) // MAX_POINTS + 1] + points[-1:]
            if all(math.isfinite(value) for _, value in kept):
                curve = {step: float(f"{value:.8g}") for step, value in kept}
                curves.setdefault(run.name, {})[tag] = curve
    return curves
