"""Facts about one exercise's log that the instructor should see. None of them changes a score.

A wrong flag on honest work is worse than none, so each rule is silent where it could be wrong.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from tutor.classroom.rubric.reading import Exercise
from tutor.classroom.rubric.result import ExerciseResult
from tutor.logs import Log, Run, Series
from tutor.text import printable, some_quoted

MOST_ACCURACY = 100  # it may be a percentage, and a low one among many classes
LEAST_PERCENTAGE = 8  # in work that passes; guessing among ten classes gives 10
FEWEST_MISSING = 10  # a solution may log a few tags that its task does not ask for
ROUND_DIGITS = 3  # of a typed number; a computed float32 has about seven
FEWEST_ROUND = 10  # points of a curve; a few can be round by design
FLOAT32_ROUNDING = 2e-7  # relative; twice what storing a number can change it
RELATIVE_SLACK = 0.01  # a mean in half precision has two or three right digits
ABSOLUTE_SLACK = 0.001  # a small number is often added before a root or a logarithm
MOST_GROUPS = 16  # of variable_summaries to read; the demo has 8, and a deep network hundreds

# Any other word makes a tag something else: regularization_loss, accuracy_gap, grad_acc.
_PLAIN_WORD = re.compile(r"train(ing)?|val(id|idation)?|test|eval|epoch|batch|metrics|")
_MEASURES = {
    "accuracy": re.compile(r"(sparse )?(categorical |binary )?acc(uracy)?"),
    "cross entropy": re.compile(r"(loss )?(sparse )?(categorical |binary )?cross ?entropy( loss)?"),
    "loss": re.compile("loss"),
}
ByMeasure = dict[str, list[Series]]  # the curves of all runs


def flags_of(exercise: Exercise, log: Log, result: ExerciseResult) -> list[str]:
    """At most one sentence of each kind. `log` is the log in the exercise's folder."""
    curves, flags = _curves(log), []
    if fact := next(_impossible_values(curves, result.passed), None):
        flags.append(f"Impossible values in {exercise.name}: {fact}.")
    if result.passed and (fact := _missing_tags(exercise, log, curves)):
        flags.append(f"{exercise.name} passes, but {fact}.")
    if fact := next(_contradictions(log), None):
        flags.append(f"Summaries in {exercise.name} contradict each other: {fact}.")
    return [printable(flag) for flag in flags]


def _curves(log: Log) -> ByMeasure:
    curves = defaultdict(list)
    for run in log.runs.values():
        for tag, series in run.series.items():
            words = dict.fromkeys(re.split(r"[\W_]+", tag.lower()))  # each once: accuracy/accuracy
            name = " ".join(word for word in words if not _PLAIN_WORD.fullmatch(word))
            for measure, pattern in _MEASURES.items():
                if series.kind == "scalar" and pattern.fullmatch(name):
                    curves[measure].append(series)
    return curves


def _impossible_values(curves: ByMeasure, has_passed: bool) -> Iterator[str]:
    for series in curves["accuracy"] if has_passed else []:
        if 1 + ABSOLUTE_SLACK < (best := max(series.scalars())) < LEAST_PERCENTAGE:
            yield f"'{series.tag}' peaks at {best:g}, which is no share and no good percentage"
    for measure, most in [("accuracy", MOST_ACCURACY), ("cross entropy", math.inf)]:
        for series in curves[measure]:
            for value in filter(math.isfinite, series.scalars()):
                if not -ABSOLUTE_SLACK <= value <= most + ABSOLUTE_SLACK:
                    yield f"'{series.tag}' is {value:g}"
    losses = curves["cross entropy"] + curves["loss"]
    is_last_only = not curves["cross entropy"] and all(len(series) < 2 for series in losses)
    if not is_last_only and not any(any(series.scalars()) for series in losses):
        yield f"'{losses[0].tag}' is 0 at every step"  # an exact fit ends at 0, but starts above


def _missing_tags(exercise: Exercise, log: Log, curves: ByMeasure) -> str:
    """Students and Keras choose names, so any run will do, and any tag makes up for another."""
    wanted = dict.fromkeys(chain.from_iterable(exercise.solution.values()))
    found = {tag for run in log.runs.values() for tag in run.series}
    missing = [tag for tag in wanted if tag not in found]
    fact = f"lacks {len(missing)} of the {len(wanted)} tags that the solution writes"
    fact += f" ({some_quoted(missing, 2)})"
    shortfall = len(wanted) - len(found)
    if shortfall >= FEWEST_MISSING and shortfall > len(wanted) / 2:
        return fact
    if shortfall > 0:
        for series in filter(_is_round, curves["cross entropy"] + curves["loss"]):
            return f"{fact}, and no value of '{series.tag}' has more than {ROUND_DIGITS} digits"
    return ""


def _is_round(series: Series) -> bool:
    values = series.scalars()
    if len(values) < FEWEST_ROUND or len(set(values)) == 1:
        return False
    rounded = ((value, float(f"{value:.{ROUND_DIGITS}g}")) for value in values)
    return all(math.isclose(*pair, rel_tol=FLOAT32_ROUNDING) for pair in rounded)


def _contradictions(log: Log) -> Iterator[str]:
    tags = ((run, tag) for run in log.runs.values() for tag in run.series)
    groups = ((run, tag) for run, tag in tags if tag.split("/")[-2:] == ["summaries", "mean"])
    for run, tag in islice(groups, MOST_GROUPS):
        scope = tag.removesuffix("/mean")
        place = f"'{scope}'" if run.name == "." else f"'{scope}' in the run '{run.name}'"
        for step, fact in _contradictions_in(run, scope):
            yield f"at step {step}, {place} has {fact}"


def _contradictions_in(run: Run, scope: str) -> Iterator[tuple[int, str]]:
    """Among the five summaries of one tensor."""
    tags = [f"{scope}/{name}" for name in ("mean", "stddev", "min", "max")]
    four = [run.series[tag] for tag in tags if tag in run.series]
    if len(four) < len(tags) or not all(_pairs_with(one, four[0], "scalar") for one in four):
        return
    histogram, steps = run.series.get(f"{scope}/histogram"), four[0].steps
    for index in (0, -1):  # numbers that were made up seldom agree at both ends
        mean, stddev, low, high = values = [series.value(index) for series in four]
        if not all(value is not None and math.isfinite(value) for value in values):
            continue
        slack = ABSOLUTE_SLACK + RELATIVE_SLACK * max(abs(low), abs(high))
        extremes = f"but min {low:g} and max {high:g}"
        if not low - slack <= mean <= high + slack:
            yield steps[index], f"mean {mean:g}, {extremes}"
        if not 0 <= stddev <= high - low + slack:  # not half the range: R's sd() divides by n - 1
            yield steps[index], f"stddev {stddev:g}, {extremes}"
        # A histogram may be of a sample, so it need not reach the extremes or fit the mean.
        if histogram and _pairs_with(histogram, four[0], "histogram"):
            for left, right, count in zip(*(histogram.value(index) or ()), strict=True):
                if count > 0 and (right < low - slack or left > high + slack):
                    yield steps[index], f"a histogram's bucket at {left:g}, {extremes}"


def _pairs_with(series: Series, mean: Series, kind: str) -> bool:
    """Where steps repeat or differ, two points of one step may be of different tensors."""
    return series.kind == kind and series.steps == mean.steps and mean.only_rises
