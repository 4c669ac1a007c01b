"""The one measure of all trials: how wrong the answers are, where a constant answer counts as 1.

It is the share of wrong classes, or the mean distance from an amount. So it does not depend on
the loss, nor on the labels' scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tutor.callback.losses import Loss
from tutor.trials import limits

Kind = Literal["class number", "one-hot", "yes or no", "amount"]


@dataclass(frozen=True)
class Score:
    rows: np.ndarray  # the error of each held-out row

    @property
    def error(self) -> float:
        """Infinite if the model gave no answer that could be read."""
        return float(self.rows.mean())


NO_ANSWER = Score(np.array([np.inf]))


def beats(mine: Sequence[Score], theirs: Sequence[Score]) -> bool:
    """By much on each seed that both have had, and on all three by more than the rows' luck.

    To beat a model that is worse than a constant answer, it must beat that answer.
    """
    gains = []
    for own, other in zip(mine, theirs, strict=False):
        rival = other.rows if other.error < 1 else np.ones(1)
        if not own.error < (1 - limits.SHARE_GAINED) * rival.mean() - limits.LEAST_GAIN:
            return False
        gains.append(rival - own.rows)
    pooled = np.concatenate(gains)
    is_sure = pooled.mean() > limits.SURE * pooled.std() / np.sqrt(len(pooled))
    return len(gains) < len(limits.SEEDS) or bool(is_sure)


def kind_of(labels: np.ndarray, outputs: np.ndarray, loss: Loss, has_accuracy: bool) -> Kind:
    """Whole numbers can be classes or amounts. The loss, the outputs and the metrics tell."""
    values = np.unique(labels)
    if (values != values.round()).any():
        return "amount"
    if labels.ndim >= outputs.ndim > 1 and labels.shape[-1] > 1:
        if not set(values) <= {0, 1}:
            return "amount"
        return "one-hot" if (labels.sum(-1) == 1).all() else "yes or no"
    if len(values) <= 2 or loss.name.startswith("sparse"):
        return "class number"
    has_a_unit_for_each = outputs.ndim > 1 and outputs.shape[-1] >= len(values)
    if has_a_unit_for_each or "crossentropy" in loss.name:
        return "class number" if len(values) <= limits.MOST_CLASSES else "amount"
    return "class number" if has_accuracy and len(values) <= limits.FEW_CLASSES else "amount"


def has_columns(labels: np.ndarray) -> bool:
    """A few amounts in each row may each have their own unit. Many are pixels, which share one."""
    return labels.ndim == 2 and 1 < labels.shape[1] < limits.PIXELS


def score(
    kinds: list[Kind], losses: list[Loss], labels: list[np.ndarray], outputs: list[np.ndarray]
) -> Score:
    """Each argument has an item for each of the model's outputs. They count alike."""
    parts = []
    for kind, loss, truth, given in zip(kinds, losses, labels, outputs, strict=True):
        errors = _errors(kind, loss, truth, given) if np.isfinite(given).all() else None
        if errors is None:
            return NO_ANSWER
        parts.append(errors.reshape(len(truth), -1).mean(1, dtype=np.float64))
    return Score(np.mean(parts, 0))


def _errors(kind: Kind, loss: Loss, truth: np.ndarray, outputs: np.ndarray) -> np.ndarray | None:
    """One for each label. None if the outputs do not have the labels' size."""
    truth = truth.argmax(-1) if kind == "one-hot" else truth
    classes = np.unique(truth)
    if loss.from_logits:
        outputs = _probabilities(outputs, is_binary=loss.name.startswith("binary"))
    elif "hinge" in loss.name and outputs.size == truth.size:
        outputs = np.where(outputs > 0, classes[-1], classes[0])
    if kind in ("class number", "one-hot") and outputs.size > truth.size:
        is_yes_or_no = outputs.shape[-1] == 2 and set(classes) == {0, 1}
        outputs = (1 + np.diff(outputs)) / 2 if is_yes_or_no else outputs.argmax(-1)
    if outputs.size != truth.size:
        return None
    outputs = outputs.reshape(truth.shape)
    if kind == "amount":
        return _of_amounts(truth, outputs)
    if len(classes) == 2:
        return _of_two_classes(truth, outputs)
    counts = truth != loss.settings.get("ignore_class", np.nan)
    classes, totals = np.unique(truth[counts], return_counts=True)
    commonest = classes[totals.argmax()]
    return _relative(counts & (outputs.round() != truth), counts & (commonest != truth))


def _relative(errors: np.ndarray, of_constant: np.ndarray) -> np.ndarray:
    return errors / (of_constant.mean() or 1)


def _of_amounts(truth: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Each column counts in its own unit. One that is mostly a single value is left out."""
    distances, of_constant = np.abs(outputs - truth), np.abs(np.median(truth, 0) - truth)
    if has_columns(truth) and (varies := np.median(of_constant, 0) > 0).any():
        return distances[:, varies] / of_constant[:, varies].mean(0)
    return _relative(distances, of_constant)


def _of_two_classes(truth: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Both classes count alike, or no model could beat "always no" where "yes" is rare.

    A rare class seldom gets a probability of a half. So its share is tried as the threshold too.
    """
    is_yes = truth == truth.max()
    weights = np.where(is_yes, 1 / is_yes.mean(), 1 / (~is_yes).mean())
    thresholds = (truth.min() + truth.max()) / 2, truth.mean()
    errors = [weights * ((outputs > threshold) != is_yes) for threshold in thresholds]
    return min(errors, key=np.sum)


def _probabilities(logits: np.ndarray, is_binary: bool) -> np.ndarray:
    total = np.logaddexp(0, logits) if is_binary else np.logaddexp.reduce(logits, -1, keepdims=True)
    return np.exp(logits - total)
