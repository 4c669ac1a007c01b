"""`not-learning`: neither the loss nor the accuracy improves. A doubt makes it a note."""

import math

from tutor.checks.diagnose.findings import Finding, Severity
from tutor.checks.diagnose.network.curves import Curve, mean
from tutor.checks.diagnose.network.names import words
from tutor.checks.diagnose.network.reading import GOOD_ACCURACY, Training
from tutor.checks.diagnose.network.wording import SOUND_START, illness, number, percent

SMALL_LOSS = 0.2  # a model may have learned all it can before its first point
_FINE_TUNING = "That is in order if you are fine-tuning a trained model, and a fault if not."
FIX = (
    f"{SOUND_START}, check that the weights change, and see whether the model can learn one "
    "small batch by heart."
)


def not_learning(training: Training) -> Finding | None:
    loss, found = training.loss, training.findings
    if loss is None and not training.scores:
        return None
    # A held-out loss that rises is overfitting, so it is judged only when there is no other.
    held_out = (loss or training.scores[0]).held_out
    losses = [c for c in training.losses if c.held_out == held_out and c.breaks_at is None]
    scores = [c for c in training.scores if c.held_out == held_out] or training.scores
    guesses = "at-chance" in found
    if not guesses and any(score.end >= GOOD_ACCURACY for score in scores):
        return None
    if "exploding" in found and losses and losses[0].end > max(losses[0].start / 2, SMALL_LOSS):
        return _finding(losses[0])
    if any(score.improved or score.gain > 0.1 for score in scores) and not guesses:
        return None
    if losses and all(map(_is_stalled, losses)):
        return _finding(losses[0], None if guesses else _doubt(losses[0], training))
    # A loss also falls, for a while, when the model only learns to guess evenly.
    if not any(loss.still_gains() for loss in losses):
        for score in scores:
            if _is_stalled(score) and (guesses or len(score) >= 30):
                fair = losses and not guesses and score.end > 0.15 and abs(score.end - 0.5) > 0.04
                return _finding(score, _FINE_TUNING if fair else None)
    return None


def _is_stalled(curve: Curve) -> bool:
    """No gain, and too little noise to hide one."""
    size = abs(curve.start)
    room = 0.25 * size if curve.is_loss else max(0.25 * size, 0.1)
    clear = curve.gain + 2 * curve.gain_error < room
    if len(curve) < 8:  # too few points to measure the noise
        level = curve.highest - curve.lowest < 0.2 * room
        clear = len(curve) > 3 and (
            level or (curve.is_loss and sorted(curve.values) == curve.values)
        )
    gaining = curve.improved or (curve.still_gains() and curve.gain > 0)
    return clear and not gaining and not curve.starts_late


def _doubt(loss: Curve, training: Training) -> str | None:
    """Why a flat loss may be in order."""
    if abs(loss.end) <= SMALL_LOSS:
        return "The loss is small, so the model may have learned all it can before that."
    untrained = any(0.99 < loss.end / math.log(classes) < 1.15 for classes in (2, 10, 100, 1000))
    named = any(words(run.name) & {"fine", "finetune", "finetuning"} for run in training.runs)
    gentle = loss.end < 0.6 and 0 < (training.rate or 0) <= 1e-4
    if named or gentle or (not untrained and any(map(_creeps_down, training.losses))):
        return _FINE_TUNING
    return None


def _creeps_down(loss: Curve) -> bool:
    half = len(loss) // 2
    fall = mean(loss.values[:half]) - mean(loss.values[-half:])
    errors = 1 if loss.end < 0.6 else 2  # no untrained classifier has so low a loss
    return fall > max(errors * loss.noise * math.sqrt(2 / half), 0.0005 * abs(loss.start))


def _finding(curve: Curve, doubt: str | None = None) -> Finding:
    name, show = ("loss", number) if curve.is_loss else (curve.kind, percent)
    message = (
        f"The {name} {'hardly improves' if doubt else 'does not improve'}. It is about "
        f"{show(curve.start)} at step {curve.steps[0]}, and {show(curve.end)} by step "
        f"{curve.steps[-1]}. "
    ) + (
        doubt
        or "The usual causes are a learning rate far too low or too high, gradients that are "
        "never applied, weights that start at zero, or labels that do not match the inputs."
    )
    severity: Severity = "note" if doubt else "warning"
    return illness("not-learning", message, FIX, curve.steps[0], curve, severity=severity)
