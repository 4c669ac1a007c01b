"""Which activations belong to hidden units. Inputs and probabilities may look dead or saturated."""

from tutor.checks.diagnose.network import names
from tutor.checks.diagnose.network.layers import Layer
from tutor.checks.diagnose.network.reading import Training


def active_layers(training: Training) -> list[Layer]:
    """Those with logged activations, but for inputs, and layers that only hand values on."""
    return [
        layer
        for layer in training.layers
        if any(layer.get(role) for role in ("dead", "zeros", "activations", "sums"))
        and not names.words(layer.name.rpartition("/")[2]) & names.PASSIVE
        and not _is_input(layer, training)
    ]


def _is_input(layer: Layer, training: Training) -> bool:
    tensor = layer.get("activations", looks=2)
    if not tensor or layer is not training.layers[0] or "weights" in layer.tensors:
        return False
    first, last = tensor.looks[0], tensor.looks[-1]
    return first.distance(last) == 0 and first.size > 0 and bool(training.layers_with("weights"))


def is_output(layer: Layer, training: Training) -> bool:
    found = names.words(layer.name)
    if found & names.FINAL or "hidden" in found:
        return "hidden" not in found
    weighted = training.layers_with("weights")
    if layer in weighted:
        return layer is weighted[-1]
    # With the weights `fc1` and `fc2`, the activations `sigmoid1` are hidden ones.
    number = layer.name[len(layer.name.rstrip("0123456789")) :]
    if number and number == str(len(weighted) - 1):
        return False
    active = active_layers(training)
    return layer is active[-1] and not (len(active) == 1 and not weighted and training.is_stuck)


def gives_probabilities(layer: Layer, training: Training) -> bool:
    """They are meant to lie near 0 and 1."""
    known = tensor.looks[-1].numbers if (tensor := layer.get("activations")) else {}
    bounded = known.get("min", -1) >= 0 and 0 < known.get("max", 0) <= 1.0001
    return bounded and "dead" not in layer.tensors and is_output(layer, training)
