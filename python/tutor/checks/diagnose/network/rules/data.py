"""Mistakes in the inputs and the labels, from the record of the set-up."""

from itertools import pairwise, product

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.wording import Observation, Observations
from tutor.logs.set_up import Data, SetUp


def missing(evidence: Evidence) -> Observations:
    yield from _missing_in(evidence.record.data, "", evidence.record)


def missing_in_held_out(evidence: Evidence) -> Observations:
    if evidence.record.held_out:
        yield from _missing_in(evidence.record.held_out, "validation-", evidence.record)


def _missing_in(data: Data, part: str, record: SetUp) -> Observations:
    """A model may replace missing inputs, and a loss of the user's own may skip missing labels."""
    inputs, labels = (sum(x.missing for x in arrays if x) for arrays in (data.inputs, data.labels))
    if inputs and (layer := record.missing_reach):
        yield Observation(
            "missing", about=f"{part}inputs", total=inputs, layer=layer, severity="error"
        )
    if labels and any(output.loss != "own" for output in record.outputs):
        yield Observation("missing", about=f"{part}labels", total=labels, severity="error")


def one_label(evidence: Evidence) -> Observations:
    for _, labels in evidence.outputs:
        is_one = labels.low == labels.high or len(labels.shares) == 1
        if is_one and evidence.record.is_whole and labels.shape[0] >= limit.FEWEST_ROWS:
            yield Observation("one-label", rows=labels.shape[0])


def one_input(evidence: Evidence) -> Observations:
    inputs = evidence.record.data.inputs
    if (
        evidence.outputs
        and inputs
        and all(x and x.low == x.high and x.shape[0] > 1 for x in inputs)
    ):
        yield Observation("one-input", inputs=inputs[0])


def leak(evidence: Evidence) -> Observations:
    found, inputs = evidence.record.likeness, evidence.record.data.inputs
    if not found or any(labels.shape[0] < limit.FEWEST_ROWS for _, labels in evidence.outputs):
        return
    # In a sequence, recalling an earlier step can be the task itself.
    shapes = [array.shape for array in inputs[found.input : found.input + 1] if array]
    if any(len(shape) == 3 and found.column < (shape[1] - 1) * shape[2] for shape in shapes):
        return
    stands_out = found.unexplained <= limit.GIVES_AWAY and found.by_the_next > limit.ORDINARY_COLUMN
    has_classes = any(labels.shares for _, labels in evidence.outputs)
    if stands_out or (found.unexplained == 0 and (found.by_the_next or has_classes)):
        about = "one-of-several" if len(inputs) > 1 else None
        place = {"column": found.column, "from_1": found.column + 1, "input": found.input + 1}
        name, share = "leak" if found.by_the_next else "leaks", 1 - found.unexplained
        yield Observation(name, about=about, share=share, **place)


def large_inputs(evidence: Evidence) -> Observations:
    """Values that are far smaller than the inputs have been scaled, or are not those inputs."""
    layers = evidence.record.layers
    for inputs, (layer, after) in product(evidence.record.data.inputs, pairwise([*layers, None])):
        if not (inputs and layer and layer.input_size) or layer.kind == "Embedding":
            continue
        is_large = inputs.size > limit.LARGE_INPUTS and layer.input_size > inputs.size / 2
        if is_large and not (after and after.kind.endswith("Normalization") and evidence.thrives):
            fix = "pixels" if inputs.high == 255 else "whole" if inputs.whole else "fix"
            if layers[0].kind == "Normalization" and layer in layers[:2]:
                fix = "adapt"
            yield Observation("large-inputs", inputs=inputs, layer=layer.name, fix=fix)


def tiny_inputs(evidence: Evidence) -> Observations:
    for first in [layer for layer in evidence.record.layers if layer.input_size is not None][:1]:
        if 0 < (first.input_size or 0) < limit.TINY_VALUES and not evidence.thrives:
            yield Observation("tiny-inputs", size=first.input_size, layer=first.name)


def unscaled_labels(evidence: Evidence) -> Observations:
    for output, labels in evidence.outputs:
        is_odd = not limit.TINY_VALUES <= labels.size <= limit.LARGE_LABELS
        if is_odd and output.is_distance and not evidence.thrives:
            yield Observation("unscaled-labels", labels=labels, layer=output.layer)
