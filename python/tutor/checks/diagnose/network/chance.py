"""`at-chance`: a classifier does no better than one that never looks at its input."""

import math

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.curves import Curve, mean
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import SOUND_START, illness, number, percent

COMMON_CLASSES = (10, 2, 3, 4, 5, 100, 1000)
CLASSES = (*COMMON_CLASSES, *range(6, 10), *range(11, 100), 101, 102, 120, 200)
FIX = (
    "Check that each label still belongs to its input after shuffling, and that the inputs are "
    f"scaled to about 1. {SOUND_START}, and see whether the model can learn one batch by heart."
)


def guessing_loss(share: float) -> float:
    """The lowest cross entropy of one constant answer that is right this often."""
    if not 0 < share < 1:
        return 0
    if share < 0.5:
        return -math.log(share)
    return -share * math.log(share) - (1 - share) * math.log(1 - share)


def at_chance(training: Training) -> Finding | None:
    if "collapsed" in training.findings or "loss-mismatch" in training.findings:
        return None
    accuracies = [curve for curve in training.scores if curve.kind == "accuracy"]
    if not accuracies:
        return _by_loss(training)
    # Held-out data comes first, as wrong labels can be learned by heart.
    accuracy = next((curve for curve in accuracies if curve.held_out), accuracies[0])
    loss = training.loss_beside(accuracy)
    own = accuracies[0]
    if _guesses(accuracy, loss, training):
        message = (
            f"The network does no better than guessing. From step {accuracy.steps[0]} the "
            f"accuracy stays near {percent(accuracy.end)}"
            + (f", and the loss ends at {number(loss.end)}." if loss else ".")
        )
        if own.end > accuracy.end + 0.1:
            message += f" It reaches {percent(own.end)} only on the data that it trains on."
        return illness("at-chance", message, FIX, accuracy.steps[0], accuracy, loss)
    if all(_is_constant(curve, 0.01) or curve.noise > 0.003 for curve in accuracies):
        for curve in accuracies:
            loss = training.loss_beside(curve)
            if (step := _one_answer_since(curve, loss, training)) is not None:
                message = (
                    f"The network seems to give every input the commonest class. From step {step} "
                    f"the accuracy stays at {percent(curve.end)}"
                    + (f", and the loss of {number(loss.end)} is no better." if loss else ".")
                )
                fix = f"Count the predictions of each class, and give a rare one more weight. {FIX}"
                return illness("at-chance", message, fix, step, curve, loss)
    return None


def _guesses(accuracy: Curve, loss: Curve | None, training: Training) -> bool:
    """The accuracy is about 1 in K, and the loss is about log K."""
    level = accuracy.end
    if not 0 < level < 0.57 or accuracy.starts_late:
        return False
    if accuracy.best[1] > 1.25 * level + 0.025 + 3 * accuracy.noise / accuracy.block**0.5:
        return False
    if accuracy.improved and accuracy.gain > 0.03 + 0.1 * level:
        return False
    near = any(abs(level - 1 / k) < 0.07 * (2 / k) ** 0.6 for k in COMMON_CLASSES)
    if loss is None:
        return near and len(accuracy) >= 5 and not accuracy.still_gains(0.1)
    if accuracy.still_gains(0.25) and loss.still_gains(0.003):
        return False
    # Few examples measure a low accuracy badly, so allow it to be off by a little.
    low, high = guessing_loss(min(1.2 * level + 0.01, 0.5)), guessing_loss(level / 1.2)
    lowest = loss.best[1] + 2 * loss.noise / loss.block**0.5
    if lowest < 0.95 * low:
        return False
    return loss.best[1] < 1.12 * high or (near and not loss.still_gains(0.05) and level < 0.15)


def _is_constant(accuracy: Curve, within: float = 0.0015) -> bool:
    late = accuracy.values[-max(3, len(accuracy) // 2) :]
    return max(late) - min(late) < within


def _one_answer_since(accuracy: Curve, loss: Curve | None, training: Training) -> int | None:
    """One answer for all has an accuracy that never moves, and a loss that follows from it."""
    level = accuracy.end
    if level > 0.995 or accuracy.starts_late or len(accuracy) < 4:
        return None
    if any(score.kind == "score" and score.end > 0.65 for score in training.scores):
        return None
    if loss is None:
        return accuracy.steps[0] if _is_constant(accuracy) and level < 0.55 else None
    least = guessing_loss(level)
    if training.loss and training.loss.end < 0.8 * guessing_loss(training.scores[0].end):
        return None
    if not _is_constant(accuracy) and _is_constant(accuracy, 0.01) and len(accuracy) <= 30:
        # A few answers differ, but they bring nothing.
        never_rose = accuracy.highest - accuracy.values[1] < 0.005
        fits = never_rose and abs(loss.end / least - 1) < 0.03 and not loss.still_gains(0.03)
        return accuracy.steps[1] if fits else None
    if not _is_constant(accuracy):
        # With a point for each batch, only the levels can tell, and only for two classes.
        noisy = len(accuracy) > 30 and not any(map(_is_constant, training.scores))
        flat = not accuracy.still_gains(0) and not loss.still_gains()
        fits = noisy and flat and level > 0.5 and abs(loss.end / least - 1) < 0.02
        return (
            loss.since(lambda v: v < least + 3 * loss.noise)
            if fits and _in_step(accuracy, loss)
            else None
        )
    step = accuracy.since(lambda value: abs(value - level) < 0.0015)
    # Each class but the commonest adds to the loss, and the first loss hints at their number.
    most = least + (1 - level) * max(0, math.log(max(1, math.exp(min(loss.start, 7)) - 1)))
    early = step <= accuracy.steps[max(1, len(accuracy) // 10)]
    if loss.end < 0.95 * least or accuracy.best[1] > level + 0.02:
        return None
    if loss.end < 1.08 * most and (early or level < 0.55 or abs(loss.end / least - 1) < 0.03):
        return step
    return None


def _in_step(accuracy: Curve, loss: Curve) -> bool:
    """With one answer for all, a batch's loss depends on nothing but its share of that class."""
    size = min(200, loss.quarter)
    if list(accuracy.steps[-size:]) != list(loss.steps[-size:]):
        return False
    a, b = ([v - mean(c.values[-size:]) for v in c.values[-size:]] for c in (accuracy, loss))
    return sum(x * y for x, y in zip(a, b, strict=True)) < -0.97 * math.hypot(*a) * math.hypot(*b)


def _by_loss(training: Training) -> Finding | None:
    """With no accuracy, the sign is a loss that settles at log K."""
    loss = training.loss
    if not loss or loss.starts_late or any(c.kind == "error" for c in training.curves):
        return None
    if any(score.improved for score in training.scores):
        return None
    held_out = next((curve for curve in training.losses if curve.held_out), loss)
    known = loss.kind == "cross entropy"
    for classes in COMMON_CLASSES:
        even = math.log(classes)
        error = 2 * loss.noise / loss.quarter**0.5
        settled = abs(loss.end - even) < 0.012 * even + min(error, 0.02) and not loss.still_gains(
            0.02
        )
        settled &= error < 0.1
        never_better = held_out.best[1] > 0.97 * even - 3 * held_out.noise / held_out.block**0.5
        starts_even = known or classes >= 10 and loss.start < 1.5 * even or loss.start < 1.15 * even
        # A loss can also stay there on held-out data alone, while the labels are learned by heart.
        unseen = 0.985 * even < held_out.best[1] < 1.05 * even and abs(loss.start / even - 1) < 0.1
        if (
            never_better
            and starts_even
            and (settled or (unseen and held_out is not loss and not held_out.still_gains(0)))
        ):
            shown = loss if settled else held_out
            message = (
                f"The network does no better than guessing. From step {shown.steps[0]} the loss "
                f"never gets clearly below {number(even)}, which is the cross entropy of an even "
                f"guess among {classes} classes. It ends at {number(shown.end)}."
            )
            return illness("at-chance", message, FIX, shown.steps[0], shown)
    return None
