"""Findings about the order of steps: going back, standing still, and two writers at once."""

import math
import posixpath
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tutor.checks.diagnose.findings import Finding, Severity, likewise
from tutor.checks.diagnose.headline import importance
from tutor.checks.diagnose.loaders import PythonLoader, kept_by_rust, on_each_loader
from tutor.checks.diagnose.tags import BOOKKEEPING
from tutor.checks.diagnose.writers import advice
from tutor.locales import phrase, sentences
from tutor.logs import EventFile, Log, Run, Series, set_up
from tutor.text import count


class Part(NamedTuple):
    """The points of a series that one file holds, by index."""

    file: EventFile
    start: int
    stop: int


def step_findings(log: Log, run: Run) -> Iterator[Finding]:
    loader = PythonLoader(run)
    # Losses come first, as a finding describes the first tag that has its fault.
    timed = sorted(filter(_has_steps, run.series.values()), key=importance)
    concurrent = _concurrent_writers(run, timed)
    if concurrent:
        yield concurrent
    back, stuck, repeated = [], [], []
    for series in timed:
        if series.only_rises:
            if loader.restarts and len(loader.kept(series)) < len(series):
                back.append(series)
        elif _is_stuck(run, series):
            stuck.append(series)
        elif _backward_points(run, series):
            back.append(series)
        elif not _is_evaluated_again(series):
            repeated.append(series)
    if back:
        yield _steps_go_back(log, run, back, loader, bool(concurrent and concurrent.tag))
    if stuck:
        yield _stuck_step(run, stuck, loader)
    if repeated:
        series = repeated[0]
        step = next(a for a, b in pairwise(series.steps) if a == b)
        message = f"It has several values at step {step}. {_hidden(series, loader)}"
        fix = phrase("If they mean different things, give each its own tag or its own run.")
        if "epoch_loss" in run.series and series.tag.endswith(("/histogram", "/image")):
            message += " Some older versions of Keras 3 give the weights of all layers one tag."
            fix = phrase("Update Keras, or log the layers with summaries_callback().")
        message += likewise(len(repeated))
        yield Finding("repeated-step", "note", run.name, series.tag, message, fix)


def _own_folder() -> str:
    return phrase("Give each run and each writer a folder of its own, such as logs/2/train.")


def _has_steps(series: Series) -> bool:
    """Hyperparameters, layouts and the record of the set-up are settings, and no curves."""
    is_a_setting = series.plugin in ("hparams", "custom_scalars") or series.tag == set_up.TAG
    return not is_a_setting and series.tag not in BOOKKEEPING


def _is_evaluated_again(series: Series) -> bool:
    """The Trainer's evaluate() repeats the last step of its training."""
    earlier = [step for step in series.steps if step != series.steps[-1]]
    return series.tag.startswith("eval/") and len(set(earlier)) == len(earlier)


def _parts(run: Run, series: Series) -> list[Part]:
    starts = [bisect_left(series.positions, file.positions.start) for file in run.files]
    parts = map(Part, run.files, starts, [*starts[1:], len(series)])
    return [part for part in parts if part.start < part.stop]


def _is_stuck(run: Run, series: Series) -> bool:
    """One writer gave three or more values to each step, and never went back."""
    from_keras = "epoch_loss" in run.series
    if from_keras and series.tag.endswith(("/histogram", "/image", "_vs_iterations")):
        return False  # some versions of Keras 3 give the kernels of all layers one tag
    steps = series.steps
    crowded = (b - a >= 3 * len(set(steps[a:b])) for _, a, b in _parts(run, series))
    several = series.kind == "scalar" or len(set(steps)) == 1
    return several and any(crowded) and all(a <= b for a, b in pairwise(steps))


def _backward_points(run: Run, series: Series) -> list[int]:
    """The indices of the points that start over. A repeated step alone does not count, ..."""
    steps = series.steps
    points = [index for index in range(1, len(steps)) if steps[index] < steps[index - 1]]
    if points or series.kind != "scalar":
        return points
    scalars = (other for other in run.series.values() if other.kind == "scalar")
    if all(min(other.steps) == max(other.steps) for other in scalars):
        return [part.start for part in _parts(run, series)[1:]]  # ... unless a one-step run reruns
    return []


def _hidden(series: Series, loader: PythonLoader) -> str:
    by_python = [series.steps[index] for index in loader.kept(series)]
    goes_back = any(b < a for a, b in pairwise(by_python))
    total = count(len(series), "point")

    def hides(kept: int) -> str:
        return (
            f"shows all {total}"
            if kept == len(series)
            else f"hides {len(series) - kept:,} of the {total}"
        )

    return on_each_loader(
        rust=hides(len(kept_by_rust(series))),
        python=hides(len(by_python)) + (", as a zig-zag" if goes_back else ""),
    )


def _stuck_step(run: Run, stuck: list[Series], loader: PythonLoader) -> Finding:
    series = stuck[0]
    steps = set(series.steps)
    if len(steps) == 1:
        message = f"Every value is at step {min(steps)}: no step was passed, or it never changed."
    else:
        message = f"Its values share only {len(steps):,} steps: perhaps the epoch was the step."
    message += f" {_hidden(series, loader)}{likewise(len(stuck))}"
    fix = advice(
        run,
        tensorflow=phrase(
            "Pass a step that rises with every value: "
            "tf.summary.scalar(name, value, step=step). "
            "Inside tf.function it must be a tensor or a tf.Variable."
        ),
        pytorch=phrase(
            "Pass a step that rises with every value: "
            "writer.add_scalar(name, value, global_step=step)."
        ),
        other=phrase("Pass a step that rises with every value."),
    )
    return Finding("stuck-step", "warning", run.name, series.tag, message, fix)


def _steps_go_back(
    log: Log, run: Run, back: list[Series], loader: PythonLoader, concurrent: bool
) -> Finding:
    unclean = [series for series in back if not _resumes_cleanly(log, run, series, loader)]
    series = (unclean or back)[0]
    steps, points = series.steps, _backward_points(run, series)
    severity: Severity = "warning"
    to_resume = phrase("To go on with a run, restore its newest checkpoint and its step.")
    fix = sentences(_own_folder(), to_resume)
    if not points:
        what, cause = "A restart event cuts it short", "a resume from an older checkpoint"
    else:
        index = points[0]
        what = f"After step {steps[index - 1]} comes step {steps[index]}"
        if len(points) > 1:
            what += f", and steps go back {count(len(points) - 1, 'more time')}"
        if concurrent:
            cause, fix = "two writers shared the folder", _own_folder()
        elif series.wall_times[index] < series.wall_times[index - 1]:
            cause, fix = "a file was copied in, or the names sort out of order", _own_folder()
        elif steps[index] > steps[0]:
            cause = "a resume from an older checkpoint"
        elif any(part.start == index for part in _parts(run, series)):
            cause = "the folder was reused for a new run"
        else:
            cause = "a writer was reused for a new run, or the step restarts with each epoch"
            fix = sentences(phrase("Count steps across all epochs."), _own_folder())
    if "epoch_loss" in run.series and all(other.tag.startswith("batch_") for other in back):
        cause = "Keras counts batches afresh in each fit(), even with initial_epoch"
        severity = "note"
        fix = phrase("Go by the epoch_ tags, or give each fit() a folder of its own.")
    elif not unclean:
        severity = "note"
        fix = phrase("None is needed: both loaders show the same, clean curve.")
    message = f"{what}: {cause}. {_hidden(series, loader)}{likewise(len(unclean or back))}"
    return Finding("steps-go-back", severity, run.name, series.tag, message, fix)


def _resumes_cleanly(log: Log, run: Run, series: Series, loader: PythonLoader) -> bool:
    """The writer announced each restart, and only the steps that it did again are hidden."""
    kept = loader.kept(series)
    if not loader.restarts or list(kept) != list(kept_by_rust(series)):
        return False
    from_demo = (posixpath.dirname(run.name) or ".") in log.manifests
    first_step = min(min(other.steps) for other in run.series.values())
    return from_demo or all(restart.step > first_step for restart in loader.restarts.events)


def _concurrent_writers(run: Run, timed: list[Series]) -> Finding | None:
    """Two files got points during the same time. That does most harm when they share a tag."""
    spans: dict[str, tuple[float, float]] = {}  # of each file's points; headers round their time
    for series in timed if len(run.files) > 1 else []:
        times = series.wall_times
        parts = sorted(_parts(run, series), key=lambda part: times[part.start])
        for file, a, b in parts:
            begin, end = spans.get(file.name, (math.inf, -math.inf))
            spans[file.name] = min(begin, times[a]), max(end, times[b - 1])
        for (first, a, b), (second, c, _) in pairwise(parts):
            is_copy = times[a] == times[c] and series.blob(a) == series.blob(c)
            if times[c] < times[b - 1] and not is_copy:
                message = (
                    f"{first.name} and {second.name} were written at the same time, by two "
                    "programs, workers or writers. TensorBoard takes them for one run, and "
                    "mixes or hides their points."
                )
                fix = sentences(
                    _own_folder(), phrase("Of several workers, let only the chief write.")
                )
                return Finding("concurrent-writers", "warning", run.name, series.tag, message, fix)
    for one, other in pairwise(sorted(spans, key=spans.__getitem__)):
        if spans[one][0] < spans[other][0] < spans[one][1]:
            message = f"{one} and {other} were written at the same time. " + on_each_loader(
                rust="follows both files", python="follows only the later file while it watches"
            )
            return Finding("concurrent-writers", "note", run.name, None, message, _own_folder())
    return None
