"""`vanishing-gradients`: almost nothing of the gradient reaches the first layers."""

from collections.abc import Sequence
from statistics import median

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.layers import Layer, Tensor
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import illness, number

FIX = (
    "Use ReLU in place of sigmoid or tanh, and start the weights at the usual size (He or "
    "Glorot). Then try fewer layers, batch normalization or skip connections."
)


def vanishing_gradients(training: Training) -> Finding | None:
    if training.findings.keys() & {"dead-units", "exploding", "collapsed"}:
        return None  # each stops the gradient in its own way, and has its own cure
    # Adam can make up for small gradients, so a network that learns is allowed much smaller ones.
    limit = 1e-2 if training.is_stuck else 1e-5 if training.thrives else 2e-3
    # An embedding's gradient is zero but for the few rows that a batch uses.
    layers = [
        x for x in training.layers_with("gradients") if x.name and "emb" not in x.name.lower()
    ]
    if len(layers) > 2 or (len(layers) == 2 and training.is_stuck):
        return _by_gradients(layers, limit)
    return _by_weights(training, limit) or _by_total(training)


def _late_size(tensor: Tensor) -> float:
    return median(look.size for look in tensor.looks[len(tensor.looks) // 2 :])


def _by_gradients(layers: list[Layer], limit: float) -> Finding | None:
    sizes = [_late_size(layer.tensors["gradients"]) for layer in layers]
    unordered = len(layers) > 2 and "weights" not in layers[0].tensors
    if unordered and sizes[-1] < limit * sizes[0]:  # hooks log the last layer first
        layers, sizes = layers[::-1], sizes[::-1]
    first, last = layers[0], layers[-1]
    strong = last.tensors["gradients"]
    # With tiny weights all kernels get tiny gradients, and only the last biases do not.
    biases = last.get("bias gradients")
    if biases and _late_size(biases) > 10 * sizes[-1]:
        strong, limit = biases, limit / 5
    weak, reference = first.tensors["gradients"], _late_size(strong)
    # Gradients that are exactly zero, beside ordinary ones, were cut off and did not fade.
    fades = sizes[0] > 0 or any(0 < size < limit * reference for size in sizes)
    if not (fades and sizes[0] < limit * reference):
        return None
    step = weak.since(lambda look: look.size < 3 * limit * reference)
    message = (
        f"The gradients vanish on their way back to {first.label}, from step {step}. They are "
        f"about {number(sizes[0])} there and {number(reference)} in {last.label}, so the first "
        "layers hardly learn."
    )
    return illness("vanishing-gradients", message, FIX, step, weak, strong, layer=first)


def _by_weights(training: Training, limit: float) -> Finding | None:
    layers = training.layers_with("weights", looks=2)
    if len(layers) < 3 or training.thrives:
        return None
    moves = [_move([layer.get("weights", 2), layer.get("biases", 2)]) for layer in layers]
    if not (
        moves[0] < limit * moves[-1] and any(0 < move < 3 * limit * moves[-1] for move in moves)
    ):
        return None
    first, last = layers[0].tensors["weights"], layers[-1].tensors["weights"]
    step = first.looks[0].step
    message = (
        f"The gradients seem to vanish on their way back to {layers[0].label}, from step {step}. "
        f"Its weights move by about {number(moves[0])} in the whole run, and those of "
        f"{layers[-1].label} by {number(moves[-1])}."
    )
    return illness("vanishing-gradients", message, FIX, step, first, last, layer=layers[0])


def _move(tensors: Sequence[Tensor | None]) -> float:
    """Of the extremes, if they are known: a histogram's mean jumps when a value changes bucket."""
    moves = [0.0]
    for first, *later in (tensor.looks for tensor in tensors if tensor):
        known = first.numbers.keys() & {"min", "max"} or first.numbers.keys()
        moves += [abs(look.numbers[k] - first.numbers[k]) for look in later for k in known]
    return max(moves)


def _by_total(training: Training) -> Finding | None:
    """One norm for the whole network."""
    for layer in training.layers_with("gradients"):
        tensor = layer.tensors["gradients"]
        if training.is_stuck and 0 < (size := _late_size(tensor)) < 1e-6:
            step = tensor.since(lambda look: look.size < 1e-5)
            message = (
                f"The gradients of {layer.label} vanish from step {step}. They are about "
                f"{number(size)}, although the network has not learned."
            )
            return illness("vanishing-gradients", message, FIX, step, tensor, layer=layer)
    return None
