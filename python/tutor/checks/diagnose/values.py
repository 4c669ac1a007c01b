"""Findings about single values: NaN, infinity, and what TensorBoard will not draw well."""

import math
import re
from collections.abc import Iterator

from tutor.checks.diagnose.findings import Finding, likewise
from tutor.checks.diagnose.headline import importance
from tutor.checks.diagnose.images import image_findings
from tutor.checks.diagnose.loaders import on_each_loader
from tutor.checks.diagnose.tags import SKIPS_STEPS
from tutor.checks.diagnose.writers import advice
from tutor.locales import joined, phrase, sentences
from tutor.logs import Histogram, Run, Series
from tutor.logs.values import FLOAT32

_BEST_SO_FAR = re.compile(r"best|lowest|highest|(?<![a-z])(min|max)(?![a-z])", re.IGNORECASE)
_OF_A_LAYER = re.compile(r"summaries|weight|kernel|bias|grad|activation", re.IGNORECASE)


def value_findings(run: Run) -> Iterator[Finding]:
    all_series = sorted(run.series.values(), key=importance)
    yield from _not_shown(run, all_series)
    yield from image_findings(run)


def _not_shown(run: Run, all_series: list[Series]) -> Iterator[Finding]:
    odd = [s for s in all_series if s.kind == "scalar" and (s.dtype not in (0, FLOAT32) or s.rank)]
    if odd:
        is_number = odd[0].value(0) is not None
        message = "It is not stored as one float32 number. " + on_each_loader(
            rust="lists the tag and draws nothing",
            python="draws it" if is_number else "cannot draw it either",
        )
        fix = advice(
            run,
            pytorch=phrase("Write it with writer.add_scalar(), without double_precision=True."),
            other=phrase("Write it with tf.summary.scalar(), which converts it."),
        )
        yield Finding(
            "not-shown", "warning", run.name, odd[0].tag, message + likewise(len(odd)), fix
        )


def non_finite(run: Run) -> Iterator[Finding]:
    """The rules on the network call this, as they may know the cause."""
    broken = [(s, *found) for s in run.series.values() if (found := _first_non_finite(s))]
    if not broken:
        return
    series, step, value = min(broken, key=lambda b: (importance(b[0]), b[1]))
    if math.isnan(value):
        message = phrase("It is NaN for the first time at step {step}.", step=step)
    else:
        message = phrase("It is infinite for the first time at step {step}.", step=step)
    earliest, at, _ = min(broken, key=lambda b: b[1])
    if at < step:
        before = phrase("'{tag}' went wrong before it, at step {step}.", tag=earliest.tag, step=at)
        message = sentences(message, before)
    causes = phrase(
        "The usual causes are a learning rate that is too high, log(0), a division by zero, or "
        "NaN in the data."
    )
    message = joined([sentences(message, causes), likewise(len(broken))], "")
    tool = advice(
        run,
        tensorflow=phrase(
            "tf.debugging.enable_check_numerics() names the first op that goes wrong."
        ),
        pytorch=phrase(
            "torch.autograd.set_detect_anomaly(True) names the op whose gradient goes wrong."
        ),
        other="",
    )
    remedy = phrase("Lower the learning rate, compute the loss from logits, and check the data.")
    fix = sentences(remedy, tool)
    yield Finding("non-finite", "error", run.name, series.tag, message, fix, step=step)


def _first_non_finite(series: Series) -> tuple[int, float] | None:
    """Its step and its value."""
    if series.kind == "scalar":
        values = series.scalars()
        if math.isfinite(sum(values)) or (series.tag == SKIPS_STEPS and _only_skips(values)):
            return None
        # A best value so far is infinite until there is a first one.
        is_unset = bool(_BEST_SO_FAR.search(series.tag) and not _OF_A_LAYER.search(series.tag))
        for index, value in enumerate(values):
            is_unset = is_unset and math.isinf(value)
            if not (math.isfinite(value) or is_unset) and series.value(index) is not None:
                return series.steps[index], value
    # Weights do not recover from NaN, so the last histogram tells whether to decode them all.
    elif series.kind == "histogram" and _bad_edge(series.value(-1)) is not None:
        for step, histogram in zip(series.steps, series.values(), strict=True):
            if (edge := _bad_edge(histogram)) is not None:
                return step, edge
    return None


def _only_skips(values: list[float]) -> bool:
    """The loss is logged beside it, and would show a training that is really broken."""
    return any(map(math.isfinite, values[-2:]))


def _bad_edge(histogram: Histogram | None) -> float | None:
    edges = histogram.left + histogram.right if histogram else []
    return next((edge for edge in edges if not math.isfinite(edge)), None)
