"""`dead-units` and `saturated`: hidden units that lie where their slope is zero."""

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.layers import Layer, Snapshot
from tutor.checks.diagnose.network.wording import Observation, Observations
from tutor.logs.set_up import WEIGHTS_MOVED

_ROLES = ("dead", "zeros", "activations")


def hidden_layers(evidence: Evidence) -> list[Layer]:
    """Those with logged activations. Inputs and probabilities may look dead or saturated."""
    active = [layer for layer in evidence.layers if any(map(layer.get, _ROLES))]
    if evidence.has_record:
        record = evidence.record
        ends = {output.layer for output in record.outputs if output.activation != "relu"}
        acting = {layer.name for layer in record.layers if layer.activation} - ends
        return [layer for layer in active if layer.name in acting]
    active = [x for x in active if not tags.words(x.name.rpartition("/")[2]) & tags.PASSIVE]
    return [layer for layer in active if not _may_be_probabilities(layer, active, evidence)]


def _may_be_probabilities(layer: Layer, active: list[Layer], evidence: Evidence) -> bool:
    known = tensor.looks[-1].numbers if (tensor := layer.get("activations")) else {}
    if layer.get("dead") or not (known.get("min", -1) >= 0 and 0 < known.get("max", 0) <= 1.0001):
        return False
    found, weighted = tags.words(layer.name), evidence.layers_with("weights")
    is_last = layer is (weighted[-1] if layer in weighted else active[-1])
    return "hidden" not in found and bool(is_last or found & tags.FINAL)


def dead(evidence: Evidence) -> Observations:
    """Healthy ReLUs give zero for most inputs, so zeros count for less than dead units."""
    found = []
    for layer in hidden_layers(evidence):
        role = next(role for role in _ROLES if layer.get(role))
        alive = limit.LIVE_UNITS if role == "dead" else limit.LIVE_VALUES.given(evidence.thrives)
        tensor = layer.tensors[role]
        if _share_off(tensor.looks[-1]) >= 1 - alive and (
            role == "dead" or not evidence.has_record
        ):
            found.append((layer, tensor, role, tensor.since(_share_off, 1 - alive)))
    moved = evidence.progress(WEIGHTS_MOVED)
    for layer, tensor, role, step in found:
        facts, share = evidence.facts_of(layer), _share_off(tensor.looks[-1])
        is_born = (facts.dead_units or 0) > share / 2 if facts else step == tensor.looks[0].step
        if moved and not is_born and sum(moved.values) < limit.LEAST_GAIN:
            continue  # no step killed them: the signal is so faint that any bias switches it off
        is_last = any(output.layer == layer.name for output in evidence.record.outputs)
        yield Observation(
            "dead",
            tensor,
            layer.get("activations"),
            fix="last" if is_last else "born" if is_born else "leaky" if facts else "fix",
            step=step,
            layer=layer.name,
            label=layer.label,
            share=share,
            about="units" if role == "dead" else "activations",
            others=[other.label for other, *_ in found[1:]],
        )


def _share_off(look: Snapshot) -> float:
    """The share of a ReLU's values that are zero; 0 for any other activation."""
    known = look.numbers
    if share := known.get("dead", known.get("zeros")):
        return share / 100 if share > 1 else share
    low, high = known.get("min"), known.get("max")
    if high == 0 and not low or (look.size == 0 and "stddev" in known):
        return 1
    if look.histogram is None or low != 0 or len(look.histogram.counts) < 2:
        return 0
    if 0.99 < known["max"] <= 1:  # a softmax or a sigmoid
        return 0
    # The first bucket also holds small values, about as many as the second does.
    left, right, counts = look.histogram
    widths = right[0] - left[0], right[1] - left[1]
    small = counts[1] * min(1, widths[0] / widths[1]) if widths[1] > 0 else 0
    return (counts[0] - small) / sum(counts)


def saturated(evidence: Evidence) -> Observations:
    found = []
    for layer in hidden_layers(evidence):
        tensor, facts = layer.get("activations"), evidence.facts_of(layer)
        if not tensor or (facts and facts.activation not in ("sigmoid", "tanh")):
            continue
        # A network that has learned well may grow sure of itself, but it does not start so.
        is_born = _share_at_limits(tensor.looks[0]) >= 1 - limit.FREE_VALUES.otherwise
        free, last = limit.FREE_VALUES.given(evidence.thrives and not is_born), tensor.looks[-1]
        if (share := _share_at_limits(last)) < 1 - free:
            continue
        # Without the record, values that are mostly near 0 may be those of a softmax.
        if facts or not evidence.thrives or last.share(0, 0.5) < 1 - limit.FREE_VALUES.otherwise:
            found.append((layer, tensor, share, is_born, tensor.since(_share_at_limits, 1 - free)))
    for layer, tensor, share, is_born, step in found:
        yield Observation(
            "saturated",
            tensor,
            fix="born" if is_born else "fix",
            step=step,
            layer=layer.name,
            label=layer.label,
            share=share,
            low=-1 if tensor.looks[-1].numbers["min"] < 0 else 0,
            others=[other.label for other, *_ in found[1:]],
        )


def _share_at_limits(look: Snapshot) -> float:
    """The share in the outer bucket, of thirty, at each end of a sigmoid's or a tanh's range."""
    if not look.histogram:
        return 0
    low, high = look.numbers["min"], look.numbers["max"]
    if not 0.99 <= max(-low, high) <= 1.0001:  # another activation, or none of it is at a limit
        return 0
    bottom = -1 if low < 0 else 0
    edge = (1 - bottom) / 30
    # PyTorch's buckets are a tenth wide near 1, so an outer bucket counts whole.
    first_ends, last_starts = look.histogram.right[0], look.histogram.left[-1]
    lower = max(bottom + edge, first_ends if first_ends < bottom + 0.1 else bottom)
    upper = min(1 - edge, last_starts if last_starts > 0.9 else 1)
    return look.share(-2, lower) + look.share(upper, 2)
