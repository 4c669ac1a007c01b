"""Training and validation curves whose steps count different things, such as batches and epochs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from tutor.checks.diagnose.findings import Finding, Severity, likewise
from tutor.checks.diagnose.headline import importance
from tutor.checks.diagnose.tags import HELD_OUT, TRAINING, words
from tutor.checks.diagnose.writers import advice
from tutor.locales import phrase, sentences
from tutor.logs import Log, Run, Series

_SIDES = "|".join(sorted(TRAINING | HELD_OUT))
_ROLE = re.compile(rf"(?<![a-z])({_SIDES})(?![a-z])|[\W_]", re.IGNORECASE)
LEAST_RATIO = 3


class RunSeries(NamedTuple):
    run: Run
    series: Series


def axis_findings(log: Log) -> Iterator[Finding]:
    by_runs: dict[tuple[str, str], list[tuple[RunSeries, RunSeries]]] = {}
    for pair in _pairs(log):
        short, long = sorted(pair, key=lambda curve: curve.series.steps[-1])
        if _counts_slower(short.series, long.series):
            by_runs.setdefault((short.run.name, long.run.name), []).append((short, long))
    for pairs in by_runs.values():
        yield _finding(*min(pairs, key=lambda pair: importance(pair[0].series)), len(pairs))


def _pairs(log: Log) -> Iterator[tuple[RunSeries, RunSeries]]:
    """Curves whose runs and tags differ only in words such as train and validation."""
    groups: dict[tuple[str, str], tuple[list[RunSeries], list[RunSeries]]] = {}
    for run in log.runs.values():
        experiment = _ROLE.sub("", run.name)
        for tag, series in run.series.items():
            if series.kind == "scalar" and len(series) > 1:
                sides = groups.setdefault((experiment, _ROLE.sub("", tag)), ([], []))
                is_held_out = words(f"{run.name.rpartition('/')[2]}/{tag}") & HELD_OUT
                sides[bool(is_held_out)].append(RunSeries(run, series))
    for trained, held_out in groups.values():
        yield from product(trained[:4], held_out[:4])


def _counts_slower(short: Series, long: Series) -> bool:
    """At the moment of its last point, the other curve was at a far higher step."""
    if long.steps[-1] < LEAST_RATIO * (short.steps[-1] + 1) or short.steps[0] < 0:
        return False
    if not (short.only_rises and long.only_rises):
        return False  # the findings about steps that go back come first
    is_one_by_one = short.steps[-1] - short.steps[0] == len(short) - 1
    if short.wall_times[0] > long.wall_times[-1] and not is_one_by_one:
        return False  # some early checkpoints were evaluated afterwards
    reached = bisect_right(long.wall_times, short.wall_times[-1])
    return reached > 0 and long.steps[reached - 1] >= LEAST_RATIO * (short.steps[-1] + 1)


def _finding(short: RunSeries, long: RunSeries, total: int) -> Finding:
    shares_a_chart = short.series.tag == long.series.tag
    other = f"run '{long.run.name}'" if shares_a_chart else f"'{long.series.tag}'"
    message = (
        f"Its steps end at {short.series.steps[-1]:,}, while those of {other} go on to "
        f"{long.series.steps[-1]:,}. They count different things, probably epochs here and "
        "batches there. "
    )
    severity: Severity
    if shares_a_chart:
        severity = "warning"
        message += "TensorBoard draws both on one axis, which squeezes this curve to the left edge."
    else:
        severity = "note"
        message += "So a step in one chart is not the same moment as that step in the other."
    step = advice(
        short.run,
        tensorflow=phrase(
            "Give both the same counter, such as step=optimizer.iterations in tf.summary.scalar()."
        ),
        pytorch=phrase("Give both the same counter, as global_step in writer.add_scalar()."),
        other=phrase("Give both the same counter."),
    )
    meanwhile = phrase(
        "To read this log as it is, set the horizontal axis to Wall in TensorBoard's settings."
    )
    fix = sentences(step, meanwhile)
    message += likewise(total)
    plots = tuple((curve.run.name, curve.series.tag) for curve in (short, long))
    return Finding("step-axes-differ", severity, *plots[0], message, fix, plots=plots)
