"""`frozen-weights`: a layer's weights do not change at all."""

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.layers import Layer, Tensor
from tutor.checks.diagnose.network.names import words
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import also, illness, number

FIX = (
    "Check that the layer is trainable, that the optimizer was given its variables, that nothing "
    "stops the gradient on its way, and that the update is applied with a learning rate above 0. "
    "Weights also stay as they are when their inputs are all zero."
)
_BORROWED = {"backbone", "base", "pretrained", "embedding", "embeddings", "target"}


def frozen_weights(training: Training) -> Finding | None:
    layers = training.layers_with("weights", looks=2)
    frozen = [layer for layer in layers if _is_frozen(layer, layers, training)]
    if not frozen:
        return None
    layer, weights = frozen[0], frozen[0].tensors["weights"]
    end = weights.looks[-1]
    step = weights.since(lambda look: look.distance(end) == 0)
    if end.size == 0:
        message = (
            f"The weights of {layer.label} are all 0 from step {step} to step {end.step}. When "
            "weights start at zero, no gradient gets through them."
        )
        fix = "Start the weights at small random values. Only biases may start at zero."
        return illness(
            "frozen-weights", message + also(frozen[1:]), fix, step, weights, layer=layer
        )
    if training.findings.keys() & {"dead-units", "saturated", "vanishing-gradients", "exploding"}:
        return None  # they are not frozen: they get no gradient
    message = (
        f"The weights of {layer.label} do not change from step {step} to step {end.step}. Their "
        f"size stays at exactly {number(end.size)}.{also(frozen[1:])}"
    )
    is_base = len(frozen) < len(layers) and frozen == layers[: len(frozen)]
    from_start = step == weights.looks[0].step
    borrowed = is_base and from_start and not training.is_stuck and any(map(_was_trained, frozen))
    named = training.is_contest or all(words(layer.name) & _BORROWED for layer in frozen)
    if borrowed or (named and len(frozen) < len(layers) and not training.is_stuck):
        message += " This is in order if they were trained before, and you froze them on purpose."
        return illness("frozen-weights", message, FIX, step, weights, layer=layer, severity="note")
    return illness("frozen-weights", message, FIX, step, weights, training.loss, layer=layer)


def _is_frozen(layer: Layer, layers: list[Layer], training: Training) -> bool:
    weights, biases = layer.tensors["weights"], layer.get("biases", 2)
    if _change(weights, 0) == 0:
        start = 0
    elif len(weights.looks) >= 5 and _change(weights, -3) == 0:
        start = -3  # it stopped on the way
    else:
        return False
    # A very low rate can also leave a histogram as it was, but not while others move far.
    others = max(_change(other.tensors["weights"], start) for other in layers)
    if others > 0.01 or training.is_stuck:
        return True
    return start == 0 and not (biases and _change(biases, 0)) and (others == 0 or bool(biases))


def _change(tensor: Tensor, start: int) -> float:
    """From one look to the end, as a share of the values' size."""
    *earlier, end = tensor.looks[start:]
    return max(end.distance(look) for look in earlier) / (end.size or 1)


def _was_trained(layer: Layer) -> bool:
    """New biases are all the same, and new weights are often spread evenly between two limits."""
    weights, biases = layer.tensors["weights"].looks[-1], layer.get("biases")
    if biases is None:
        return _has_long_tails(layer)
    known = biases.looks[-1].numbers
    if known.get("min", 0) == known.get("max", 1) or known.get("stddev", known.get("norm")) == 0:
        return False
    if weights.histogram is None:
        return True
    low, high = weights.numbers["min"], weights.numbers["max"]
    return not (abs(low + high) < 0.03 * high and weights.share(0.9 * low, 0.9 * high) < 0.94)


def _has_long_tails(layer: Layer) -> bool:
    """No usual way to start weights gives a value six deviations from zero."""
    known = layer.tensors["weights"].looks[-1].numbers
    return max(-known.get("min", 0), known.get("max", 0)) > 6 * known.get("stddev", float("inf"))
