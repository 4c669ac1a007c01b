"""`overfitting`: the network gets better on its training data, and worse on held-out data."""

from statistics import median

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network.curves import Curve, mean
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.wording import illness, number, percent


def pairs(training: Training) -> list[tuple[Curve, Curve]]:
    """The loss and then the score, each on training and on held-out data."""
    found = []
    for curves in (training.losses, training.scores):
        if curves and not curves[0].held_out:
            twins = (c for c in curves if c.held_out and c.kind == curves[0].kind)
            if twin := next(twins, None):
                found.append((curves[0], twin))
    return found


def overfitting(training: Training) -> Finding | None:
    if training.findings.keys() & {"exploding", "collapsed", "loss-mismatch"}:
        return None
    for own, held_out in pairs(training):
        step, best = held_out.best
        sign = 1 if own.is_loss else -1
        ending = held_out.values[-max(2, len(held_out) // 8) :]
        last = median(ending)
        needed = max(0.15 * abs(best), 0.02 * held_out.gain) if own.is_loss else 0.04
        worse = sign * (last - best) > max(needed, 3 * held_out.noise if len(held_out) > 8 else 0)
        worse &= all(sign * (value - best) > needed / 3 for value in ending)
        # The two runs may count steps in different ways, so compare shares of their length.
        share = (step - held_out.steps[0]) / (held_out.steps[-1] - held_out.steps[0])
        then = own.smooth[int(share * (len(own.smooth) - 1))][1]
        now = mean(own.values[-max(1, len(own) // 8) :])
        if worse and sign * (then - now) > (0.1 * abs(then) if own.is_loss else -0.001):
            name, show = ("loss", number) if own.is_loss else (own.kind, percent)
            message = (
                f"The network overfits, and it was at its best at step {step}. After that the "
                f"held-out {name} goes from {show(best)} to {show(last)}, while the training "
                f"{name} goes from {show(then)} to {show(now)}."
            )
            fix = (
                f"Keep the weights of step {step}, as early stopping does. To get further, use "
                "more data, dropout, weight decay or a smaller network."
            )
            return illness("overfitting", message, fix, step, held_out, own, severity="note")
    return None
