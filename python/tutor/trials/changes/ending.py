"""The change to the usual last layer and loss for these labels."""

from dataclasses import replace

import keras
import numpy as np

from tutor.logs.set_up import Output
from tutor.text import count
from tutor.trials.changes.change import Change, Changes
from tutor.trials.changes.code import constructor, joined, names_of, spell
from tutor.trials.task import Task

layers = keras.layers
WITH_UNITS = (layers.Dense, layers.Conv1D, layers.Conv2D, layers.Conv3D)
_FOR_AMOUNTS = ("mean_squared_error", "mean_absolute_error", "huber_loss", "huber", "log_cosh")


def usual_ending(task: Task) -> Changes:
    if not task.last_layers or "ignore_class" in task.losses[0].settings:
        return
    (now,) = task.set_up.outputs
    if now.loss == "own" and not (task.set_up.mixes_rows or task.breaks):
        return  # it may have an aim that the error does not measure
    units, numbering = task.y.shape[-1] if task.y.ndim > len(now.shape) else 1, None
    if task.kinds == ["class number"]:
        units, classes = now.shape[-1], np.unique(task.y[np.isfinite(task.y)])
        if classes[0] < 0 or classes[-1] >= max(units, 2):
            numbering = _numbering(classes)
            units = max(units, len(classes)) if len(classes) > 2 else units
    change = _change(now, task.last_layers, units, *_usual_pair(task, units))
    if change and numbering:
        words, code = f"{numbering.words}, {change.words}", [numbering.code, change.code]
        change = replace(change, words=words, code=joined(code), labels=numbering.labels)
    if found := change or numbering:
        yield replace(found, mends=task.findings("output-mismatch", "loss-mismatch"))


def _numbering(classes: np.ndarray) -> Change | None:
    if (classes == np.arange(len(classes))).all():
        return None
    return Change(
        "number classes from 0",
        "ending",
        spell("class-numbers"),
        labels=lambda y: np.where(np.isnan(y), y, np.float32(np.searchsorted(classes, y))),
    )


def _usual_pair(task: Task, units: int) -> tuple[str, str]:
    """The activation and the loss."""
    (kind,), loss = task.kinds, task.losses[0].name
    are_probabilities = np.nanmin(task.y) >= 0 and np.nanmax(task.y) <= 1
    if kind == "amount" and are_probabilities and loss.startswith(("binary", "categorical", "kl")):
        kind = "yes or no" if loss.startswith("binary") else "one-hot"
    if kind == "amount":
        return "linear", loss if loss in _FOR_AMOUNTS else "mean_squared_error"
    if kind == "yes or no" or units == 1:
        return "sigmoid", "binary_crossentropy"
    if kind == "one-hot":
        return "softmax", "categorical_crossentropy"
    return "softmax", "sparse_categorical_crossentropy"


def _change(
    now: Output, last_layers: list[keras.Layer], units: int, activation: str, loss: str
) -> Change | None:
    """None if the model ends like this already, or if its last layer cannot."""
    has_logits = now.from_logits and now.activation == "linear" and loss == now.loss
    has_extras = now.earlier_activation not in (None, "linear") or now.dropout
    has_layer = units == now.shape[-1] and not has_extras
    has_layer = has_layer and (has_logits or now.activation == activation)
    has_loss = loss == now.loss and not now.from_logits
    if has_layer and (has_loss or has_logits):
        return None
    if has_layer:
        return Change(f"loss {loss}", "ending", spell("loss", loss=loss), loss=loss)
    if not isinstance(last_layers[0], WITH_UNITS):
        return None

    last, *after = [x for x in last_layers if not isinstance(x, layers.Flatten | layers.Reshape)]
    size = "units" if isinstance(last, layers.Dense) else "filters"
    edit = {size: units, "activation": activation}
    edits = ((last, edit), *((layer, None) for layer in after))
    words = f"end with {count(units, 'unit')} and {activation.replace('linear', 'no activation')}"
    code = spell(
        "last-layer", layer=constructor("layers", last, edit), names=names_of([last, *after])
    )
    if has_loss:
        return Change(words, "ending", code, edits=edits)
    code = joined([code, spell("loss", loss=loss)])
    return Change(f"{words}, loss {loss}", "ending", code, edits=edits, loss=loss)
