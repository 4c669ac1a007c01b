"""`loss-mismatch`: the loss does not fit the labels, or the network's last layer."""

import math

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.chance import CLASSES, guessing_loss
from tutor.checks.diagnose.network.curves import Curve, mean
from tutor.checks.diagnose.network.names import words
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import illness, number, percent


def loss_mismatch(training: Training) -> Finding | None:
    return _negative(training) or _squashed_twice(training)


def _negative(training: Training) -> Finding | None:
    for loss in training.losses:
        if loss.end < -0.01 and (
            loss.kind == "cross entropy" or (loss is training.loss and _is_misused(loss, training))
        ):
            step = loss.since(lambda value: value < 0)
            message = (
                f"The loss is negative from step {step}, and reaches {number(loss.lowest)}. "
                "A cross entropy is never below 0, so the labels or the outputs are not what the "
                "loss expects."
            )
            fix = (
                "For a binary cross entropy, make the labels 0 and 1. An R factor gives 1 and 2, "
                "so use as.integer(y) - 1. PyTorch's NLLLoss needs the output of log_softmax."
            )
            return illness("loss-mismatch", message, fix, step, loss, training.accuracy)
    return None


def _is_misused(loss: Curve, training: Training) -> bool:
    """Other losses are rightly negative: a cosine or Dice loss down to -1, a log density lower."""
    tags = {word for run in training.runs for tag in run.series for word in words(tag)}
    if "error" in {curve.kind for curve in training.curves} or tags & {"dice", "cosine", "iou"}:
        return False
    # With a wrong label there is no lowest loss, so the fall never slows down.
    dives = loss.end < -5 and loss.end - loss.middle < 0.6 * (loss.middle - loss.values[0])
    if (accuracy := training.accuracy) is None:
        return dives and loss.end < min(-20, -3 * abs(loss.values[0]))
    return dives or (not accuracy.still_gains() and accuracy.gain < 0.3 and accuracy.end < 0.8)


def _squashed_twice(training: Training) -> Finding | None:
    """After a softmax, no score leads by more than 1. So the loss of a right answer has a floor,
    and a wrong answer costs exactly 1 more.
    """
    accuracy = training.accuracy
    loss = training.loss_beside(accuracy) if accuracy else training.loss
    if not loss or loss.kind == "error" or len(loss) < 4:
        return None
    before = mean(loss.values[-2 * loss.quarter : -loss.quarter])
    if before - loss.end > max(0.05, 0.13 * loss.gain) + 2 * loss.noise / loss.quarter**0.5:
        return None
    # A sound network passes these levels early on. So unless it is accurate, its loss must be flat.
    if (not accuracy or accuracy.end < 0.7) and before - loss.end > 0.06 * loss.gain:
        return None
    for classes in CLASSES:
        floor = math.log(math.e + classes - 1) - 1
        if _fits(loss, accuracy, classes, floor, _fits_exactly(training, floor)):
            return _twice(loss, accuracy, floor, f"softmax over {classes} classes")
    # Two sigmoids leave a right answer a loss of 0.31 in one class and 0.69 in the other.
    if accuracy and accuracy.end > 0.9 and 0.62 < loss.start < 0.76:
        excess = loss.end - 0.503 - (1 - accuracy.end) / 2
        if abs(excess) < 0.025 and not loss.still_gains(0.05):
            return _twice(loss, accuracy, 0.503, "sigmoid")
    return None


def _fits_exactly(training: Training, floor: float) -> bool:
    """On both training and held-out data, which is seldom chance."""
    pairs = [(a, training.loss_beside(a)) for a in training.scores if a.kind == "accuracy"]
    return len(pairs) == 2 and all(x and abs(x.end - floor - 1 + a.end) < 0.007 for a, x in pairs)


def _fits(loss: Curve, accuracy: Curve | None, classes: int, floor: float, exactly: bool) -> bool:
    even = math.log(classes)
    if (
        loss.end < floor
        or loss.lowest < floor - 0.002
        or loss.highest > even + 0.15 + 3 * loss.noise
    ):
        return False
    starts_even = abs(loss.values[0] - even) < 0.05 + 0.02 * even
    if accuracy is None:
        return classes >= 5 and starts_even and loss.end < floor + 0.15
    right = accuracy.end
    # A network that is honest about its doubts has at most this loss, at this accuracy.
    honest = guessing_loss(right) + (1 - right) * math.log(classes - 1)
    excess = loss.end - floor - (1 - right)
    # Label smoothing also leaves a floor, which for a few classes can be the same one.
    slack = 0.08 if classes >= 10 or (starts_even and classes > 2) else 0.02
    learned = right > 0.93 or (loss.improved and accuracy.gain > 0.1 and right > 2 / classes)
    return (learned or exactly) and loss.end > 1.05 * honest and -slack / 2 < excess < slack


def _twice(loss: Curve, accuracy: Curve | None, floor: float, function: str) -> Finding:
    step = loss.since(lambda value: value < loss.end + 0.05 + 2 * loss.noise)
    although = f", although the accuracy is {percent(accuracy.end)}" if accuracy else ""
    message = (
        f"The network seems to apply {function.split()[0]} twice. From step {step} the loss stays "
        f"near {number(loss.end)}{although}. When a {function} is applied twice, the loss cannot "
        f"go below {number(floor)}."
    )
    fix = (
        "Give the loss the last layer's values before the activation (the logits). Remove that "
        "activation, or in Keras set from_logits to false. PyTorch's CrossEntropyLoss and "
        "TensorFlow's ..._with_logits functions apply it themselves."
    )
    return illness("loss-mismatch", message, fix, step, loss, accuracy)
