"""`saturated`: a layer's tanh or sigmoid units lie at their limits, where the slope is zero."""

from collections.abc import Callable
from statistics import median

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.layers import Look
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.units import active_layers, gives_probabilities
from tutor.checks.diagnose.network.wording import also, illness, percent


def saturated(training: Training) -> Finding | None:
    found = []
    for layer in active_layers(training):
        tensor = layer.get("activations")
        if not tensor or not tensor.looks[-1].histogram:
            continue
        if gives_probabilities(layer, training) or any(
            k.numbers["max"] > 1.0001 for k in tensor.looks
        ):
            continue
        last = tensor.looks[-1]
        if last.numbers["min"] >= 0 and last.numbers["mean"] < 0.21 and training.thrives:
            continue  # mostly near 0, as the softmax of a second output is
        shares = [_share_at_limits(look) for look in tensor.looks]
        # A network that has learned well may grow sure of itself, but it does not start so.
        limit = (
            0.7 if training.is_stuck or shares[0] >= 0.75 else 0.97 if training.thrives else 0.85
        )
        if median(shares[-3:]) >= limit or (shares[-1] >= limit and training.is_stuck):
            found.append((tensor.since(_at_least(min(limit, 0.8))), layer, tensor, shares[-1]))
    if not found:
        return None
    step, layer, tensor, share = found[0]
    limits = "-1 and 1 of tanh" if tensor.looks[-1].numbers["min"] < 0 else "0 and 1 of the sigmoid"
    message = (
        f"The units of {layer.label} are saturated from step {step}. At the end {percent(share)} "
        f"of its activations lie at the limits {limits}, where almost no gradient passes."
        + also([other for _, other, *_ in found[1:]])
    )
    fix = (
        "Scale the inputs to about 1, and start with smaller weights, such as Glorot's. If it "
        "began during training, lower the learning rate. ReLU does not saturate."
    )
    return illness("saturated", message, fix, step, tensor, layer=layer)


def _at_least(limit: float) -> Callable[[Look], bool]:
    return lambda look: _share_at_limits(look) >= limit


def _share_at_limits(look: Look) -> float:
    """The share in the outer thirtieth of each end of a sigmoid's or a tanh's range."""
    low, high = look.numbers["min"], look.numbers["max"]
    if not look.histogram or low < -1.0001 or high > 1.0001:
        return 0
    if high < 0.99 and low > -0.99:  # a ReLU with small values, or a sigmoid that is all off
        return float(low > 0 and high < 0.03)
    bottom = -1 if low < 0 else 0
    edge = (1 - bottom) / 30
    # PyTorch's buckets are a tenth wide near 1, so an outer bucket counts whole.
    first_ends, last_starts = look.histogram.right[0], look.histogram.left[-1]
    lower = max(bottom + edge, first_ends if first_ends < bottom + 0.1 else bottom)
    upper = min(1 - edge, last_starts if last_starts > 0.9 else 1)
    return look.share(-2, lower) + look.share(upper, 2)
