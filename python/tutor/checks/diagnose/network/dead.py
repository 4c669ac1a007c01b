"""`dead-units`: a layer's ReLUs give zero, whatever the input."""

from itertools import takewhile

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.layers import Layer, Look, Tensor
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.units import active_layers, gives_probabilities, is_output
from tutor.checks.diagnose.network.wording import also, illness, number, percent

FIX = (
    "Lower the learning rate, as one large step can switch a ReLU off for good. Check that the "
    "weights start random and the biases near zero, and that the inputs are scaled to about 1. "
    "A leaky ReLU cannot die."
)


def dead_units(training: Training) -> Finding | None:
    dead = []
    for layer in active_layers(training):
        if gives_probabilities(layer, training):
            continue
        # Healthy ReLUs are often zero for most inputs, so zeros count for less than dead units.
        role = next(r for r in ("dead", "zeros", "activations", "sums") if layer.get(r))
        limits = (0.5, 0.6, 0.75) if role == "dead" else (0.9, 0.93, 0.96)
        limit = limits[0 if training.is_stuck else 2 if training.thrives else 1]
        if role != "dead" and training.thrives and any(c.end > 0.96 for c in training.scores):
            limit = 0.99
        tensor = layer.tensors[role]
        may_be_sums = not training.thrives and not is_output(layer, training)

        def is_dead(look: Look, limit: float = limit, sums: bool = may_be_sums) -> bool:
            return _share_off(look, sums) >= limit

        if all(map(is_dead, tensor.looks[-2:] if len(tensor.indices) > 30 else tensor.looks[-1:])):
            share = _share_off(tensor.looks[-1], may_be_sums)
            dead.append((tensor.since(is_dead), layer, tensor, share, role))
    if not dead:
        return _dead_by_weights(training)
    step, layer, tensor, share, role = dead[0]
    what = "units are zero for every input" if role == "dead" else "activations are zero"
    message = (
        f"The ReLU units of {layer.label} are dead from step {step}. At the end {percent(share)} "
        f"of its {what}, and a unit that is always zero cannot learn."
        + also([other for _, other, *_ in dead[1:]])
    )
    return illness("dead-units", message, FIX, step, tensor, layer.get("activations"), layer=layer)


def _share_off(look: Look, may_be_sums: bool) -> float:
    """The share of a ReLU's values that are zero; 0 for any other activation."""
    known = look.numbers
    if share := known.get("dead", known.get("zeros")):
        return share / 100 if share > 1 else share
    low, high = known.get("min"), known.get("max")
    if high == 0 and not low or (look.size == 0 and "stddev" in known):
        return 1
    if look.histogram is None or low is None or high is None:
        return 0
    if low < 0:  # values before the ReLU; a tanh stays above -1
        return look.share(low, 0) if may_be_sums and low < -1.8 else 0
    if low > 0 or 0.99 < high <= 1:  # a softmax or a sigmoid
        return 0
    # The first bucket also holds small values, about as many as the second does.
    left, right, counts = look.histogram
    widths = [b - a for a, b in zip(left[:2], right[:2], strict=True)]
    small = counts[1] * min(1, widths[0] / widths[1]) if len(counts) > 1 and widths[1] > 0 else 0
    return (counts[0] - small) / sum(counts) if len(counts) > 1 else 0


def _dead_by_weights(training: Training) -> Finding | None:
    """No gradient passes a dead layer, and the next has only zeros to weigh. Its biases go on."""
    if training.thrives or any(layer.get("activations") for layer in active_layers(training)):
        return None
    layers = [layer for layer in training.layers_with("weights", 3) if layer.get("biases", 3)]
    still = list(takewhile(lambda layer: not _last_move(layer.tensors["weights"]), layers))
    if len(still) < 2 or any(layer.tensors["weights"].looks[-1].size == 0 for layer in still):
        return None
    *before, after = still
    if any(_last_move(layer.tensors["biases"]) for layer in before):
        return None
    layer = min(reversed(before), key=_mean_bias)
    if _mean_bias(layer) < -1:
        evidence = f"Its biases are about {number(_mean_bias(layer))}, which switches a ReLU off."
    elif _last_move(after.tensors["biases"]):
        layer = before[-1]
        evidence = (
            f"The biases of {after.label} still move, so that layer gets only zeros. The first "
            "dead layer may be an earlier one."
        )
    else:
        return None
    weights = layer.tensors["weights"]
    step = weights.since(lambda look: look.distance(weights.looks[-1]) == 0)
    message = (
        f"The units of {layer.label} seem to be dead from step {step}. From then on the weights "
        f"of the first {len(still)} layers do not change at all. {evidence}"
    )
    return illness("dead-units", message, FIX, step, weights, layer.get("biases"), layer=layer)


def _mean_bias(layer: Layer) -> float:
    return layer.tensors["biases"].looks[-1].numbers.get("mean", 0)


def _last_move(tensor: Tensor) -> float:
    return tensor.looks[-1].distance(tensor.looks[-2])
