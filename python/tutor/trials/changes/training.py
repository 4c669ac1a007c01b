"""Changes to the hidden layers and to the learning rate."""

import math
from typing import Any

import keras

from tutor.callback.parts import activation_of
from tutor.callback.record import optimizer_of
from tutor.checks.diagnose.network.rules import rates as rate_rules
from tutor.trials import limits
from tutor.trials.changes.change import Change, Changes
from tutor.trials.changes.code import constructor, names_of, spell, value
from tutor.trials.changes.ending import WITH_UNITS
from tutor.trials.task import Task


def hidden_relus(task: Task) -> Changes:
    """In place of sigmoids, or where no hidden layer has an activation."""
    if not task.last_layers:
        return
    hidden = [x for x in task.layers(WITH_UNITS) if x.trainable and x not in task.last_layers]
    apart = [x for x in task.layers(keras.layers.Activation) if x not in task.last_layers]
    sigmoids = [x for x in hidden + apart if x.trainable and activation_of(x) == "sigmoid"]
    chosen = hidden if task.set_up.is_linear else sigmoids
    yield from _setting("relu in hidden layers", chosen, "activation", "relu")


def less_dropout(task: Task) -> Changes:
    heavy = [x for x in task.layers(keras.layers.Dropout) if x.rate > limits.HEAVY_DROPOUT]
    words = f"dropout {limits.USUAL_DROPOUT}"
    yield from _setting(words, heavy, "rate", limits.USUAL_DROPOUT)


def _setting(words: str, layers: list[keras.Layer], name: str, setting: Any) -> Changes:
    if layers:
        code = spell("setting", setting=name, value=value(setting), names=names_of(layers))
        yield Change(words, name, code, edits=tuple((layer, {name: setting}) for layer in layers))


def usual_rate(task: Task) -> Changes:
    yield from _rates(task, [_usual(task)], but=[task.rate])


def more_steps(task: Task) -> Changes:
    steps = limits.LONGER * task.steps_trained
    if task.ended_poor and task.steps_trained < limits.LONG:
        steps = min(max(steps, limits.STEPS), limits.LONG)
        code = spell("epochs", epochs=task.more_epochs(steps))
        yield Change("more epochs", "length", code, steps=steps)


def other_rates(task: Task) -> Changes:
    """Some around the model's own rate. One that is constant takes the place of a schedule."""
    rates = [(task.rate or _usual(task)) * factor for factor in limits.RATE_FACTORS]
    yield from _rates(task, rates, but=[_usual(task)])


def _usual(task: Task) -> float:
    return rate_rules.usual_rate(type(optimizer_of(task.model)).__name__)


def _rates(task: Task, rates: list[float], but: list[float | None]) -> Changes:
    for rate in (float(f"{rate:.2g}") for rate in rates):
        if not any(math.isclose(rate, other or 0, rel_tol=limits.SAME_RATE) for other in but):
            made = constructor("optimizers", optimizer_of(task.model), {"learning_rate": rate})
            words = f"learning rate {rate:g}"
            yield Change(words, "optimizer", spell("optimizer", optimizer=made), rate=rate)
