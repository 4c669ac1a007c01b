"""`exploding`: the loss, the gradients or the weights grow out of all proportion."""

import math
from statistics import median
from typing import NamedTuple

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.curves import Curve, mean
from tutor.checks.diagnose.network.layers import Layer, Tensor
from tutor.checks.diagnose.network.reading import GOOD_ACCURACY, Training
from tutor.checks.diagnose.network.wording import illness, number

HUGE_CROSS_ENTROPY = 30  # guessing among a million classes costs 14
FIX = (
    "Divide the learning rate by 10, and again if that is not enough. Then check that the inputs "
    "are scaled to about 1 and that the update subtracts the gradient, and clip the gradients."
)


class Growth(NamedTuple):
    step: int
    sentence: str
    source: Curve | Tensor
    layer: Layer | None = None


def exploding(training: Training) -> Finding | None:
    losses = [curve for curve in training.curves if curve.is_loss]
    # A held-out loss that rises alone is overfitting.
    losses = [loss for loss in losses if loss.held_out == losses[0].held_out]
    in_loss = next(filter(None, (_of_loss(loss, training) for loss in losses)), None)
    in_layer = _of_layers(training, certain=bool(in_loss))
    found = [growth for growth in (in_loss, in_layer) if growth]
    if not found:
        return None
    step = min(growth.step for growth in found)
    message = " ".join([f"Training explodes from step {step}.", *(g.sentence for g in found)])
    breaks_at = losses[0].breaks_at if losses else None
    if breaks_at is not None:
        message += f" From step {breaks_at} the loss is not finite."
    return illness(
        "exploding",
        message,
        FIX,
        step,
        *(growth.source for growth in found),
        layer=in_layer.layer if in_layer else None,
        severity="warning" if breaks_at is None else "error",
    )


def _of_loss(loss: Curve, training: Training) -> Growth | None:
    first = next((value for value in loss.values if value), 0)
    peak, last = loss.highest, median(loss.last)
    if first <= 0:
        return None
    accuracy = training.accuracy
    # A loss that is summed over an epoch grows too, but the accuracy is then good.
    excused = accuracy and median(accuracy.last) >= GOOD_ACCURACY and accuracy.gain > -0.1
    excused = excused and (peak < HUGE_CROSS_ENTROPY or loss.noise < 0.02 * last)
    is_part = loss is not training.curves[0] and loss.kind != "error" and loss is not training.loss
    times = 1e6 if training.is_contest else 100 if is_part or excused else 1
    # One easy batch at the start must not make all later ones look large.
    base = max(first, loss.start if loss.noise < first else 0)
    base = max(base, 0.2) if accuracy or first < 1e-3 else base
    late = loss.values[-min(loss.quarter, 200) :]
    ends_high = last > 4 * times * base and min(loss.last) > 1.5 * base
    ends_high &= min(late) > 1.5 * base or last > 10 * loss.middle
    breaks = loss.breaks_at is not None and max(loss.values[-3:]) > 4 * base
    # One hard batch is no explosion: in a long curve, the point after it must be high too.
    after = loss.values[min(loss.values.index(peak) + 1, len(loss) - 1)]
    spike = peak if loss.block == 1 else min(peak, max(after * 4, peak / 50))
    level = min(loss.end, last) if loss.block == 1 else mean(loss.values[-3 * loss.block :])
    never_recovers = spike > 20 * times * base and level > base / 2
    never_recovers &= loss.block == 1 or spike > 5 * loss.end
    if ends_high or breaks or never_recovers:
        index = next(i for i, value in enumerate(loss.values) if value > 3 * base)
        step = loss.steps[index]
        if ends_high and not never_recovers and peak < 20 * base:
            step = loss.since(lambda value: value > 2 * base)
        ending = "" if last == peak else f" It ends at {number(last)}."
        sentence = f"The loss starts at {number(first)}, and grows to {number(peak)}.{ending}"
        return Growth(step, sentence, loss)
    # With one point for each epoch, it may all have happened before the first point.
    swing = peak > 1e9 if loss.breaks_at is not None else first > 1e6 * max(1, min(loss.values[:3]))
    if swing or _too_large_to_classify(loss, training):
        sentence = f"The loss is already {number(first)} there, and ends at {number(last)}."
        return Growth(loss.steps[0], sentence, loss)
    return None


def _too_large_to_classify(loss: Curve, training: Training) -> bool:
    accuracy = training.accuracy
    classifies = loss.kind == "cross entropy" or (accuracy and loss is training.loss)
    if not classifies or loss.kind == "error" or loss.values[0] < HUGE_CROSS_ENTROPY:
        return False
    # A loss that is summed over examples is large too, but it is steady or it falls with learning.
    levels = [value for _, value in loss.smooth]
    erratic = any(b > 1.5 * a for a, b in zip(levels, levels[1:], strict=False))
    if accuracy is None:
        return erratic and loss.end > loss.start / 2
    weights = [layer.tensors["weights"].looks[-1] for layer in training.layers_with("weights")]
    is_mean = loss.tag == "epoch_loss" and loss.run.endswith("train")  # as Keras writes it
    if (is_mean and loss.end > 10) or any(w.histogram and w.size > 3 for w in weights):
        return True
    learned = accuracy.improved and accuracy.gain > 0.1 or accuracy.end >= GOOD_ACCURACY
    if learned:
        return loss.values[0] > 1e6
    return erratic or loss.end < loss.values[0] / 10 or loss.end > 1e5


def _of_layers(training: Training, certain: bool) -> Growth | None:
    """The tensor that grew most. `certain` says that the loss has exploded."""
    found = []
    for role, least in [("gradients", 100), ("weights", 10), ("activations", 1000)]:
        for layer in training.layers_with(role, looks=2):
            tensor = layer.tensors[role]
            first, last = tensor.looks[0].size, tensor.looks[-1].size
            times = last / first if first else 0
            needed = 10 if certain else 1e4 if training.thrives or training.is_contest else 100
            stalls = training.loss and not training.loss.improved and not training.is_contest
            huge = 100 if role == "weights" and stalls and tensor.looks[-1].histogram else 1e8
            if (times > needed and (certain or last > least)) or last > huge:
                found.append((times, role, layer))
    if not found:
        return None
    _, role, layer = max(found, key=lambda item: item[0])
    tensor = layer.tensors[role]
    first, last = tensor.looks[0].size, tensor.looks[-1].size
    step = tensor.since(lambda look: look.size >= min(5 * first, math.sqrt(first * last), last))
    sentence = f"The {role} of {layer.label} go from about {number(first)} to {number(last)}."
    return Growth(step, sentence, tensor, layer)
