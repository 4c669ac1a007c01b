"""The facts that the trials start from: the model as compiled, and the data."""

import math
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor.callback.layers import named_layers
from tutor.callback.losses import Loss, by_output, losses_of
from tutor.callback.measure import Call, Examples, check_backend, forward, reason
from tutor.callback.numbers import is_plain
from tutor.callback.parts import last_layers
from tutor.callback.record import Record, optimizer_of
from tutor.checks.diagnose.network import certain_mistakes
from tutor.errors import TutorError
from tutor.logs.set_up import SetUp
from tutor.text import count, printable
from tutor.trials import limits
from tutor.trials.copies import fresh_copy
from tutor.trials.rows import Rows, read_arrays, take
from tutor.trials.scoring import Kind, kind_of


@dataclass(frozen=True)
class Task:
    model: keras.Model  # the user's own; it is only read
    x: Any
    y: Any
    batch_size: int
    validation_split: float
    rows: Rows
    kinds: list[Kind]  # these two have an item for each output
    losses: list[Loss]
    set_up: SetUp  # as the callback would record it
    last_layers: list[keras.Layer]  # from the last one with weights on; none for several outputs
    # These are known once the control has run.
    breaks: bool = False  # it ends in NaN or in an error
    ended_poor: bool = False  # the user has trained the model, and it has not learned its task

    @property
    def steps_trained(self) -> int:
        return int(self.model.optimizer.iterations)

    @property
    def rate(self) -> float | None:
        """None for a schedule."""
        rate = optimizer_of(self.model).learning_rate
        return float(rate.numpy()) if isinstance(rate, keras.Variable) else None

    def more_epochs(self, steps: int) -> int | None:
        """The epochs that make these steps, if the user's own training had fewer."""
        rows = int(self.rows.is_usable.sum() * (1 - self.validation_split))
        epochs = math.ceil(steps / math.ceil(rows / self.batch_size))
        return epochs if 0 < self.steps_trained < steps else None

    def findings(self, *codes: str) -> tuple[str, ...]:
        """Those of these codes that `inspect` is certain of."""
        return tuple(f.code for f in certain_mistakes(self.set_up, "Python") if f.code in codes)

    def layers(self, kinds: Any) -> list[keras.Layer]:
        return [n.layer for n in named_layers(self.model) if isinstance(n.layer, kinds)]


def read_task(model: Any, data: Any, batch_size: int, validation_split: float) -> Task:
    _check_model(model)
    x, y = read_arrays(data)
    rows = Rows(x, y)
    examples = Examples(
        *tf.nest.map_structure(tf.constant, take((x, y), rows.sample(limits.EXAMPLES)))
    )
    copy, predictions, calls = _first_pass(model, examples)
    outputs = [np.asarray(output) for output in tf.nest.flatten(predictions)]
    labels, losses = by_output(model, predictions, y), losses_of(model, predictions)
    kinds = _kinds(model, rows, labels, outputs, losses)
    has_one_output = tf.is_tensor(predictions) and is_plain(y)
    return Task(
        model,
        x,
        y,
        batch_size,
        validation_split,
        rows,
        kinds=kinds,
        losses=losses,
        set_up=Record(copy, examples, (x, y), _as_in_fit(x, y, validation_split), None).set_up,
        last_layers=_last_layers(model, copy, predictions, calls) if has_one_output else [],
    )


def compile_config(model: keras.Model) -> dict[str, Any]:
    return model.get_compile_config() or {}


def _check_model(model: Any) -> None:
    if not isinstance(model, keras.Model):
        raise TutorError(f"model must be a Keras model, but it is a {type(model).__name__}.")
    check_backend("try_fixes")
    for method in ("train_step", "compute_loss"):
        if getattr(type(model), method) is not getattr(keras.Model, method):
            raise TutorError(
                f"The model has its own {method}(), so try_fixes cannot tell what a right answer "
                "is. Give it a model that learns from the loss in compile()."
            )
    if any(getattr(named.layer, "stateful", False) for named in named_layers(model)):
        raise TutorError(
            "The model has a stateful layer, which needs its rows in order. But try_fixes shuffles "
            "them and holds some out. Give it a model without stateful=True."
        )
    for named in named_layers(model):
        is_fixed = named.variables and not named.layer.trainable_weights
        if is_fixed and any(np.isnan(weights).any() for weights in named.layer.get_weights()):
            raise TutorError(
                f"The layer '{printable(named.name)}' holds NaN and does not train, so no change "
                "can help. adapt() makes NaN from missing values: leave them out before adapt()."
            )
    if not (getattr(model, "optimizer", None) and getattr(model, "loss", None)):
        raise TutorError("Compile the model first, with an optimizer and a loss.")


def _kinds(
    model: keras.Model, rows: Rows, labels: list[Any], outputs: list[Any], losses: list[Loss]
) -> list[Kind]:
    """What each output's labels are. It refuses those that no error can be measured on."""
    if any(each is None for each in labels):
        raise TutorError(f"The model has {len(outputs)} outputs. Give data the labels of each.")
    for held_out in map(rows.held_out, limits.SEEDS):
        if all((truth[held_out] == truth[held_out[0]]).all() for truth in labels):
            raise TutorError(
                f"All {len(held_out):,} held-out rows have the same label, so no model can beat a "
                "constant answer. Check the labels, or give more rows of the rare class."
            )
    has_accuracy = "acc" in str(compile_config(model).get("metrics")).lower()
    kinds = [
        kind_of(truth[rows.sample(len(rows))], output, loss, has_accuracy)
        for truth, output, loss in zip(labels, outputs, losses, strict=True)
    ]
    for kind, loss, truth, output in zip(kinds, losses, labels, outputs, strict=True):
        if loss.name == "own" and kind == "amount" and output[0].size != truth[0].size:
            raise TutorError(
                f"The model gives {count(output[0].size, 'number')} for a label of "
                f"{truth[0].size:,}, and the loss is your own. So try_fixes cannot tell what a "
                "right answer is. Give it a model whose outputs are guesses at the labels."
            )
    return kinds


def _first_pass(model: keras.Model, examples: Examples) -> tuple[keras.Model, Any, list[Call]]:
    copy = fresh_copy(model, examples.inputs, seed=0)
    try:
        predictions, calls = forward(copy, examples)
    except Exception as error:  # the model's own code may raise anything
        raise TutorError(
            f"The model cannot run on the data: {printable(reason(error))}\n"
            "Check that the inputs have the shape, the type and the range that the model takes. "
            "A column of text, or a factor, must become numbers first."
        ) from None
    if not copy.trainable_weights:
        raise TutorError("The model has no weights that can train. Unfreeze a layer.")
    copy.compile(None, model.loss)
    return copy, predictions, calls


def _as_in_fit(x: Any, y: Any, validation_split: float) -> dict[str, Any]:
    """fit() takes its validation rows from the end."""
    if not validation_split:
        return {"x": x, "y": y}
    end = int(len(tf.nest.flatten(y)[0]) * (1 - validation_split))
    first, last = slice(end), slice(end, None)
    return {"x": take(x, first), "y": take(y, first), "validation_data": take((x, y), last)}


def _last_layers(
    model: keras.Model, copy: keras.Model, output: Any, calls: list[Call]
) -> list[keras.Layer]:
    pairs = zip(named_layers(copy), named_layers(model), strict=False)
    own = {id(copied.layer): original.layer for copied, original in pairs}
    return [own.get(id(named.layer)) for named in reversed(last_layers(output, calls))]
