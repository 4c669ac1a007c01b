"""`vanishing-gradients` and `frozen-weights`: weights that the training does not reach."""

from itertools import pairwise, takewhile

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.layers import Layer
from tutor.checks.diagnose.network.wording import Observation, Observations


def equal_start(evidence: Evidence) -> Observations:
    """Units that start equal get equal gradients, unless the next layer tells them apart."""
    weighted = [layer for layer in evidence.record.layers if layer.input_size is not None]
    for layer, after in pairwise(weighted):
        if (
            layer.equal_weights
            and layer.trainable
            and (after.equal_weights or layer.dead_units == 1)
        ):
            yield Observation("equal-start", layer=layer.name)


def vanishing(evidence: Evidence) -> Observations:
    """By the gradients, or where none are logged, by how far the weights move."""
    faded = limit.FADED.given(evidence.thrives)
    role = "gradients" if evidence.layers_with("gradients") else "weights"
    # An embedding's gradient is zero but for the few rows that a batch uses.
    layers = [x for x in evidence.layers_with(role) if x.name and "emb" not in x.name.lower()]
    if len(layers) < (2 if role == "gradients" else 3):
        return
    sizes = [x.tensors[role].late_size if role == "gradients" else _move(x) for x in layers]
    if len(layers) > 2 and "weights" not in layers[0].tensors and sizes[-1] < faded * sizes[0]:
        layers, sizes = layers[::-1], sizes[::-1]  # PyTorch's hooks log the last layer first
    first, last = layers[0], layers[-1]
    # With tiny weights all kernels get tiny gradients, and only the last biases do not.
    known = evidence.facts_of(last)
    may_be_tiny = len(layers) > 2 and not (known and (known.input_size or 0) > limit.TINY_VALUES)
    biases = last.get("bias gradients") if may_be_tiny else None
    strong = max(sizes[-1], biases.late_size if biases else 0)
    # Small inputs give a kernel small gradients too, but its biases get all that arrives.
    if (arrives := first.get("bias gradients")) and arrives.late_size >= faded * strong:
        return
    # Gradients that are exactly zero, beside ordinary ones, were cut off and did not fade.
    if sizes[0] < faded * strong and any(0 < size < faded * strong for size in sizes):
        facts = {"first": first, "last": last, "weak": sizes[0], "strong": strong, "about": role}
        tensors = first.tensors[role], last.tensors[role]
        yield Observation(
            "vanishing", *tensors, step=tensors[0].looks[0].step, layer=first.name, **facts
        )


def _move(layer: Layer) -> float:
    """Of the extremes, if they are known: a histogram's mean jumps when a value changes bucket."""
    moves = [0.0]
    for tensor in filter(None, [layer.get("weights"), layer.get("biases")]):
        first, *later = tensor.looks
        known = first.numbers.keys() & {"min", "max"} or first.numbers.keys()
        moves += [abs(look.numbers[k] - first.numbers[k]) for look in later for k in known]
    return max(moves)


def only_zeros(evidence: Evidence) -> Observations:
    """No gradient passes a dead layer, and the next has only zeros to weigh. Its biases go on."""
    if evidence.thrives or evidence.layers_with("activations"):
        return
    layers = [layer for layer in evidence.layers_with("weights", 2) if layer.get("biases", 2)]
    still = list(takewhile(lambda layer: not layer.tensors["weights"].change(-2), layers))
    since = -2 if any(layer.tensors["weights"].change() for layer in still) else 0
    moving = [bool(layer.tensors["biases"].change(since)) for layer in still]
    if len(still) > 1 and moving[-1] and not any(moving[:-1]):
        *_, layer, after = still
        weights, facts = layer.tensors["weights"], {"label": layer.label, "after": after}
        if weights.looks[-1].size:
            yield Observation(
                "only-zeros", weights, step=weights.still_since, layer=layer.name, **facts
            )


def frozen(evidence: Evidence) -> Observations:
    layers = evidence.layers_with("weights", looks=2)
    found = [layer for layer in layers if _is_frozen(layer, layers)]
    if not found:
        return
    layer, weights, facts = found[0], found[0].tensors["weights"], evidence.facts_of(found[0])
    is_switched_off = facts and not facts.trainable
    # New biases all have one value. A layer that has no others to show may have been trained.
    biases = [tensor.looks[-1].numbers for x in found if (tensor := x.get("biases"))]
    is_new = biases and all(known.get("stddev", known.get("norm")) == 0 for known in biases)
    is_base = found == layers[: len(found)] and len(found) < len(layers) and not weights.change()
    if not weights.looks[-1].size:
        fix = "zero"
    elif is_base and (not is_new or (is_switched_off and evidence.thrives)):
        fix = "base"
    else:
        fix = "switched-off" if is_switched_off else "fix"
    yield Observation(
        "frozen",
        weights,
        fix=fix,
        step=weights.still_since,
        layer=layer.name,
        severity="note" if fix == "base" else "warning",
        label=layer.label,
        others=[other.label for other in found[1:]],
    )


def _is_frozen(layer: Layer, layers: list[Layer]) -> bool:
    """A very low rate can also leave a histogram as it was, but then no other moves far."""
    weights, biases = layer.tensors["weights"], layer.get("biases", 2)
    since = -3 if len(weights.looks) > limit.FEWEST_POINTS else 0  # it may stop on the way
    if weights.change(since) or (biases and biases.change(since)):
        return False
    others = (other.tensors["weights"] for other in layers)
    has_moved = any(w.change(since) > limit.LEAST_GAIN * w.looks[-1].size for w in others)
    return has_moved or not weights.change()
