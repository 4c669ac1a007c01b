"""`collapsed`: the network learned, and then lost it."""

import math
from bisect import bisect_left
from statistics import median

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.chance import guessing_loss
from tutor.checks.diagnose.network.curves import Curve, mean, scatter
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import illness, number, percent


def collapsed(training: Training) -> Finding | None:
    loss, score = training.loss, next(iter(training.scores), None)
    exploded = "exploding" in training.findings
    loss_fell = _fall(loss, _lost_in_loss(loss, exploded)) if loss else None
    for curve in training.scores:
        # One bad validation is common, and a slow fall on held-out data is overfitting.
        alone = curve.held_out and loss and not loss.held_out and loss_fell is None
        if (step := _fall(curve, _lost_in_score(curve, loss))) is None:
            continue
        if not alone or _is_sudden_and_final(curve, step):
            return _finding(curve, step, loss)
    if loss and loss_fell is not None and (score is None or _back_to_guessing(score, loss)):
        return _finding(loss, loss_fell, score)
    return None


def _lost_in_score(score: Curve, loss: Curve | None) -> float:
    """How far a score must fall. Less will do where the training loss has risen a lot too."""
    confirmed = loss and not loss.held_out and 0 < 3 * loss.best[1] < median(loss.last) > 0.6
    return max(0.12 * score.best[1] if confirmed else 0.25 * score.best[1], 0.08)


def _lost_in_loss(loss: Curve, exploded: bool) -> float:
    """How far a loss must rise: by most of what it had gained, and by much for its size."""
    best = loss.best[1]
    gained = loss.start - best
    if loss.held_out or best <= 0 or gained < (1 if exploded else 0.1) * best:
        return float("inf")
    return max(min(0.6 * gained, 10 * best + 0.1 * gained), 0.5 * best)


def _fall(curve: Curve, needed: float) -> int | None:
    """The step from which the curve is worse than its best by about `needed`."""
    sign, (best_step, best) = 1 if curve.is_loss else -1, curve.best
    lost = max(sign * (median(end) - best) for end in (curve.last, curve.values[-curve.block :]))
    if lost <= needed:
        return None
    step = curve.since(lambda value: sign * (value - best) > min(lost / 2, needed))
    index = bisect_left(curve.steps, step)
    before, after = curve.values[max(index // 2, index - 200) : index], curve.values[index:]
    if curve.block == 1:
        clear = index < 7 or lost > 5 * scatter(before) / min(len(after), 2) ** 0.5
    else:  # the best of many noisy blocks is partly luck, so compare the levels
        level = mean(before or after)
        spread = math.hypot(*(value - level for value in before)) / max(1, len(before)) ** 0.5
        fall = sign * (mean(after) - level)
        clear = len(after) > 2 and fall > max(needed / 3, 6 * spread / min(len(after), 100) ** 0.5)
    # Where the steps went back, another training may have taken the curve over.
    return step if clear and step > best_step and step not in curve.seams else None


def _is_sudden_and_final(score: Curve, step: int) -> bool:
    index = bisect_left(score.steps, step)
    return score.values[index] < 0.65 * score.values[index - 1] and index < len(score) - 1


def _back_to_guessing(score: Curve, loss: Curve) -> bool:
    """Where one class is much the commonest, losing everything costs little accuracy."""
    level, last = median(score.last), median(loss.last)
    return level < score.best[1] - 0.015 and last > max(
        0.9 * guessing_loss(level), 2 * loss.best[1]
    )


def _finding(curve: Curve, step: int, other: Curve | None) -> Finding:
    name, show = ("loss", number) if curve.is_loss else (curve.kind, percent)
    best_step, best = curve.best
    message = (
        f"The network learned, and then lost it at step {step}. The {name} was {show(best)} "
        f"around step {best_step}, and it ends at {show(median(curve.last))}."
    )
    fix = (
        f"Go back to a checkpoint from before step {step}, and go on with a lower learning rate "
        "or with clipped gradients. Look at what changed there: the rate's schedule, or the data."
    )
    return illness("collapsed", message, fix, step, curve, other)
