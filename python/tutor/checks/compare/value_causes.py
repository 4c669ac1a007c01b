"""Likely causes that the values reveal. Each looks at a tag's first points, before the two
trainings have drifted apart."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any

from tutor.checks.compare.points import Pair
from tutor.checks.compare.result import Cause
from tutor.checks.compare.sides import A, B
from tutor.checks.compare.values import show_number
from tutor.logs import Histogram
from tutor.logs.values import decode

_DROPOUT = re.compile("drop|keep", re.IGNORECASE)
_PARAMETERS = re.compile("weight|kernel|bias", re.IGNORECASE)
_DROPOUT_FIX = (
    "tf.nn.dropout and Keras's Dropout take the share to drop: pass rate = 1 - keep probability."
)


def value_causes(pairs: list[Pair]) -> Iterator[Cause]:
    unequal = sorted((p for p in pairs if p.unequal), key=lambda pair: pair.first_unequal or 0)
    for pair in unequal[:200]:
        if pair.a.kind == "scalar":
            yield from _from_scalars(pair, _first_values(pair, 20))
        elif pair.a.kind == "image":
            yield from _transposed(pair)
    earliest = [pair for pair in unequal if pair.first_unequal == unequal[0].first_unequal]
    yield from _hidden_drop_rate(pairs, earliest)
    yield from _rounding(earliest)


def _first_values(pair: Pair, most: int, step: int | None = None) -> list[tuple[Any, Any]]:
    """The first values at steps that both have, or at one step."""
    shared = ((a[1], b[1]) for a, b in pair.aligned() if a and b and step in (None, a[0]))
    decoded = [(decode(pair.a.kind, a), decode(pair.a.kind, b)) for a, b in islice(shared, most)]
    return [(a, b) for a, b in decoded if a is not None and b is not None]


def _from_scalars(pair: Pair, values: list[tuple[float, float]]) -> Iterator[Cause]:
    if not values or not all(math.isfinite(a + b) for a, b in values):
        return
    tag, (first_a, first_b) = pair.a.tag, values[0]
    if _DROPOUT.search(tag) and all(abs(a + b - 1) < 1e-6 for a, b in values):
        yield Cause(
            "drop-rate",
            f"'{tag}' is {first_a:.6g} in {A} and {first_b:.6g} in {B}, which add up to 1: one "
            "program uses the drop rate where the other uses the keep probability.",
            _DROPOUT_FIX,
        )
    elif kept := _running_side(values):
        yield Cause(
            "running-mean",
            f"In {kept}, each value of '{tag}' is the mean of all the other log's values so far.",
            "A Keras metric adds up until it is reset. Call its reset_state() after you log it.",
        )
    elif ratio := _constant_ratio(values):
        larger, smaller = (B, A) if abs(ratio) > 1 else (A, B)
        factor = ratio if abs(ratio) > 1 else 1 / ratio
        yield Cause(
            "constant-ratio",
            f"'{tag}' starts out {factor:.4g} times as large in {larger} as in {smaller}.",
            "Check the scale of the initial values, such as their stddev."
            if _PARAMETERS.search(tag)
            else "A constant ratio suggests a sum against a mean (over the batch or the classes), "
            "or a percentage. Check reduce_sum, reduce_mean and their axes.",
        )
    elif late := _lagging_side(values):
        yield Cause(
            "steps-off-by-one",
            f"The steps are off by one: {late} has each value of '{tag}' one point later.",
            "Write the summary on the same side of the update in both loops, and count the "
            "steps from the same number.",
        )


def _constant_ratio(values: list[tuple[float, float]]) -> float | None:
    """B over A. A loss that is summed also changes the training, so its first value must do."""
    values = [(a, b) for a, b in values if a or b]
    if not values or not all(values[0]):
        return None
    first_a, first_b = values[0]
    ratio = first_b / first_a
    if not 1e-12 < abs(ratio) < 1e12 or abs(abs(ratio) - 1) < 0.05:
        return None
    if len({a for a, _ in values}) >= 3 and all(_near(a * ratio, b, 1e-4) for a, b in values):
        return ratio
    factor = max(ratio, 1 / ratio)
    is_whole = factor > 1.5 and _near(factor, round(factor), min(1e-5, 0.005 / factor))
    is_typed = _near(first_a, float(f"{first_a:.4g}"), 1e-7)  # 0.2 over 0.1 is mere chance
    return ratio if is_whole and not is_typed else None


def _running_side(values: list[tuple[float, float]]) -> str | None:
    a, b = zip(*values, strict=True)
    for side, means, own in ((A, a, b), (B, b, a)):
        expected = [total / number for number, total in enumerate(accumulate(own), 1)]
        fits = all(_near(x, y, 1e-4) for x, y in zip(means, expected, strict=True))
        if fits and sum(not _near(x, y, 1e-3) for x, y in values) > 1:
            return side
    return None


def _lagging_side(values: list[tuple[float, float]]) -> str | None:
    a, b = zip(*values, strict=True)
    if len(set(a)) < 4:
        return None
    return B if a[:-1] == b[1:] else A if b[:-1] == a[1:] else None


def _transposed(pair: Pair) -> Iterator[Cause]:
    import numpy as np

    from tutor.logs.media import pixels

    def refilled(rows: np.ndarray, columns: np.ndarray) -> bool:
        """Whether the numbers of one, read row by row, fill the other column by column."""
        return np.array_equal(rows.ravel(), columns.ravel(order="F"))

    def swapped(a: np.ndarray, b: np.ndarray) -> bool:
        return np.array_equal(a.swapaxes(0, 1), b) or refilled(a, b) or refilled(b, a)

    for images_a, images_b in _first_values(pair, 1, pair.first_unequal):
        both = [
            (pixels(a.encoded), pixels(b.encoded))
            for a, b in islice(zip(images_a, images_b, strict=False), 16)
        ]
        arrays = [(a, b) for a, b in both if a is not None and b is not None]
        unequal = [(a, b) for a, b in arrays if not np.array_equal(a, b)]
        if not unequal:
            return
        found = all(swapped(a, b) for a, b in unequal)
        if not found and len({(a.shape, b.shape) for a, b in arrays}) == 1:
            batch_a, batch_b = (np.stack(side) for side in zip(*arrays, strict=True))
            found = refilled(batch_a, batch_b) or refilled(batch_b, batch_a)
        if found:
            yield Cause(
                "transposed-image",
                f"The pictures of '{pair.a.tag}' are transposed: R fills arrays in column-major "
                "order, and TensorFlow and NumPy in row-major order.",
                "In R, reshape with tf$reshape() or reticulate::array_reshape(), not with "
                "array(), matrix() or dim<-.",
            )


def _hidden_drop_rate(pairs: list[Pair], earliest: list[Pair]) -> Iterator[Cause]:
    """Both log keep probability p, but one passes it as the rate, and so keeps 1 - p.

    Dropout scales what it keeps, so activations after it grow by the root of p / (1 - p).
    """
    spreads = [pair for pair in earliest if pair.a.kind == "histogram"]
    if not spreads:
        return
    run, step = spreads[0].run, spreads[0].first_unequal
    logged = [
        p for p in pairs if p.run == run and p.a.kind == "scalar" and _DROPOUT.search(p.a.tag)
    ]
    keeps = [a for pair in logged[:5] for a, b in _first_values(pair, 1, step) if a == b]
    firsts = {pair.a.tag: both for pair in spreads[:200] for both in _first_values(pair, 1, step)}
    if any(sum(a.counts) != sum(b.counts) for a, b in firsts.values()):
        return  # the layers have other sizes
    growths = {tag: (_size(b) + 1e-30) / (_size(a) + 1e-30) for tag, (a, b) in firsts.items()}
    if any(_PARAMETERS.search(t) and not _near(g, 1, 0.2) for t, g in growths.items()):
        return  # the weights differ that much themselves
    for keep in (keep for keep in keeps if 0 < keep < 1 and abs(keep - 0.5) > 0.19):
        expected = math.sqrt(max(keep, 1 - keep) / min(keep, 1 - keep))
        for tag, growth in growths.items():
            factor = max(growth, 1 / growth) if growth else 0
            if _near(factor, expected, 0.25):
                yield Cause(
                    "drop-rate",
                    f"Both logs give the dropout setting as {show_number(keep)}, yet '{tag}' "
                    f"starts out {factor:.1f} times as wide in {'AB'[growth > 1]}. That happens "
                    "when one program uses the drop rate where the other uses the keep "
                    "probability.",
                    _DROPOUT_FIX,
                )


def _size(histogram: Histogram) -> float:
    """The root mean square."""
    buckets = [((left + right) / 2, abs(n)) for left, right, n in zip(*histogram, strict=True)]
    total = sum(n for _, n in buckets)
    return math.sqrt(sum(x * x * n for x, n in buckets) / total) if total else 0


def _rounding(earliest: list[Pair]) -> Iterator[Cause]:
    scalars = [pair for pair in earliest if pair.a.kind == "scalar"][:200]
    values = [both for pair in scalars for both in _first_values(pair, 1, pair.first_unequal)]
    if values and all(_near(a, b, 1e-5) for a, b in values):
        yield Cause(
            "rounding",
            "The first scalars that differ do so only in their last digits, as happens with "
            "another processor or another order of additions. Training can magnify that.",
            "If that is expected, compare with a tolerance, such as rtol 1e-4.",
        )


def _near(a: float, b: float, tolerance: float) -> bool:
    return math.isclose(a, b, rel_tol=tolerance)
