"""The scalars of one log that the class page overlays."""

import re
from itertools import islice

from tutor.classroom.rubric.reading import Exercise
from tutor.logs import Log
from tutor.patterns import matching

MAX_POINTS = 100
MAX_CURVES = 12  # for one folder
_WORTH_SEEING = re.compile(r"loss|entropy|acc|psnr", re.IGNORECASE)

# By folder, run and tag: the steps and the values.
Curves = dict[tuple[str, str, str], tuple[list[int], list[float]]]


def curves_of(folder: str, exercises: list[Exercise], log: Log) -> Curves:
    """The curves that the checks look at, then losses and accuracies, each thinned."""
    scalars = {
        (run.name, tag): series
        for run in log.runs.values()
        for tag, series in run.series.items()
        if series.kind == "scalar" and len(series) > 1
    }
    patterns = [
        pair for exercise in exercises for check in exercise.checks for pair in check.curves
    ]
    checked = [
        (run, tag)
        for runs, tags in patterns
        for run, tag in scalars
        if matching(runs, [run]) and matching(tags, [tag])
    ]
    others = [(run, tag) for run, tag in scalars if _WORTH_SEEING.search(tag.rpartition("/")[2])]
    curves: Curves = {}
    for run, tag in islice(dict.fromkeys(checked + others), MAX_CURVES):
        steps, values = scalars[run, tag].steps, scalars[run, tag].scalars()
        kept = sorted({i * (len(steps) - 1) // (MAX_POINTS - 1) for i in range(MAX_POINTS)})
        curves[folder, run, tag] = [steps[i] for i in kept], [values[i] for i in kept]
    return curves
