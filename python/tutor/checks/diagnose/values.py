"""Findings about single values: NaN, infinity, and scalars that TensorBoard will not draw."""

import math
from collections.abc import Iterator

from tutor.checks.diagnose.findings import Finding, likewise
from tutor.logs import Histogram, Run, Series
from tutor.logs.values import FLOAT32


def value_findings(run: Run) -> Iterator[Finding]:
    scalars = [series for series in run.series.values() if series.kind == "scalar"]
    odd = [series for series in scalars if series.dtype not in (0, FLOAT32) or series.rank]
    if odd:
        message = (
            "It is not stored as one float32 number, so TensorBoard's default (Rust) loader "
            f"lists the tag and draws nothing.{likewise(len(odd))}"
        )
        fix = "Write it with tf.summary.scalar(), which converts it."
        yield Finding("not-shown", "warning", run.name, odd[0].tag, message, fix)

    broken = [(s, found) for s in run.series.values() if (found := _first_non_finite(s))]
    if broken:
        series, (step, value) = min(broken, key=lambda b: (b[0].kind != "scalar", b[1][0]))
        message = (
            f"It is {'NaN' if math.isnan(value) else 'infinite'} for the first time at step "
            f"{step}. The usual causes are a learning rate that is too high, log(0), a division "
            f"by zero, or NaN in the data.{likewise(len(broken))}"
        )
        fix = (
            "Lower the learning rate, compute the loss from logits, and check the data. "
            "tf.debugging.enable_check_numerics() names the first op that goes wrong."
        )
        yield Finding("non-finite", "error", run.name, series.tag, message, fix)


def _first_non_finite(series: Series) -> tuple[int, float] | None:
    """Its step and its value."""
    if series.kind == "scalar":
        values = series.scalars()
        if math.isfinite(sum(values)):
            return None
        for index, value in enumerate(values):
            if not math.isfinite(value) and series.value(index) is not None:
                return series.steps[index], value
    # Weights do not recover from NaN, so the last histogram tells whether to decode them all.
    elif series.kind == "histogram" and _bad_edge(series.value(-1)) is not None:
        for step, histogram in zip(series.steps, series.values(), strict=True):
            if (edge := _bad_edge(histogram)) is not None:
                return step, edge
    return None


def _bad_edge(histogram: Histogram | None) -> float | None:
    edges = histogram.left + histogram.right if histogram else []
    return next((edge for edge in edges if not math.isfinite(edge)), None)
