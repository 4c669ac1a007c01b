"""`collapsed`: the network learned, and then lost it."""

from statistics import median

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.chance import guessing_loss
from tutor.checks.diagnose.network.curves import Curve, scatter
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import illness, number, percent


def collapsed(training: Training) -> Finding | None:
    loss, score = training.loss, next(iter(training.scores), None)
    loss_fell = loss and _fall(loss, _lost_in_loss(loss, "exploding" in training.findings))
    for curve in training.scores:
        # One bad validation is common, and a slow fall on held-out data is overfitting.
        alone = curve.held_out and loss and not loss.held_out and loss_fell is None
        if (step := _fall(curve, _lost_in_score(curve))) is None:
            continue
        if not alone or _is_sudden_and_final(curve, step):
            return _finding(curve, step, loss)
    if loss and loss_fell is not None and (score is None or _back_to_guessing(score, loss)):
        return _finding(loss, loss_fell, score)
    return None


def _lost_in_score(score: Curve) -> float:
    """How far a score must fall. Between two classes, all is lost at 50%."""
    best = score.best[1]
    return max(0.25 * best, 0.08)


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
    noise = scatter(curve.values[: max(3, len(curve) // 2)]) if len(curve) > 12 else 0
    for ending in (curve.last, curve.values[-curve.block :]):
        lost = sign * (median(ending) - best)
        if lost > needed and lost > 8 * noise / min(len(ending), 16) ** 0.5:
            step = curve.since(
                lambda value, lost=lost: sign * (value - best) > min(lost / 2, needed)
            )  # type: ignore[misc]
            # Where the steps went back, another training may have taken the curve over.
            return step if step > best_step and step not in curve.seams else None
    return None


def _is_sudden_and_final(score: Curve, step: int) -> bool:
    index = list(score.steps).index(step)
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
