"""Fresh copies of the user's model. Nothing here changes that model, or any random state."""

import inspect
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np

from tutor.callback.layers import named_layers
from tutor.callback.measure import build, reason
from tutor.callback.parts import activation_of
from tutor.callback.record import optimizer_of
from tutor.errors import TutorError
from tutor.text import printable

Edit = Mapping[str, Any] | None  # new settings for a layer; None takes it out
Edits = tuple[tuple[keras.Layer, Edit], ...]  # for layers of the user's model
_OF_EVERY_LAYER = ("name", "trainable", "dtype")


def fresh_copy(model: keras.Model, inputs: Any, seed: int, edits: Edits = ()) -> keras.Model:
    """It has new weights. But a layer that does not train, as in a frozen base, keeps its own."""
    with _seeded(seed), _explaining_failure(model):
        copy = _Copier(edits).copy(model)
        if _ids(copy) & _ids(model):
            raise ValueError("it uses a layer that was made outside of it")
        build(copy, inputs)
        pairs = list(zip(named_layers(model), named_layers(copy), strict=False))
        for old, new in reversed(pairs):  # a model first, as it passes `trainable` on to its layers
            new.layer.trainable = old.layer.trainable
            if old.variables and not old.layer.trainable_weights:
                new.layer.set_weights(old.layer.get_weights())
                if isinstance(new.layer, keras.layers.Normalization):
                    new.layer.finalize_state()
    return copy


def fresh_optimizer(model: keras.Model, rate: float | None) -> keras.Optimizer:
    """`rate` takes the place of the model's own rate or schedule."""
    optimizer = optimizer_of(model)
    with _explaining_failure(model):
        config = optimizer.get_config() | ({} if rate is None else {"learning_rate": rate})
        copy = type(optimizer).from_config(config)
    return copy if optimizer is model.optimizer else keras.optimizers.LossScaleOptimizer(copy)


def _ids(model: keras.Model) -> set[int]:
    return {id(part) for part in (*model.variables, *(n.layer for n in named_layers(model)))}


class _Copier:
    """Keras's clone_model() alone fails on a compiled model with a loss of the user's own."""

    def __init__(self, edits: Edits) -> None:
        self.edits = {id(layer): edit for layer, edit in edits}
        self.copies: dict[int, keras.Layer] = {}  # a layer may be used twice

    def copy(self, layer: keras.Layer) -> keras.Layer:
        if id(layer) not in self.copies:
            self.copies[id(layer)] = self._make(layer)
        return self.copies[id(layer)]

    def _make(self, layer: keras.Layer) -> keras.Layer:
        if isinstance(layer, keras.Sequential):
            given = getattr(layer, "inputs", None) or []
            inputs = [keras.Input(batch_shape=x.shape, dtype=x.dtype, name="x") for x in given[:1]]
            return keras.Sequential([*inputs, *map(self.copy, layer.layers)], name=layer.name)
        if isinstance(layer, keras.Function):
            uncompiled = keras.Model(layer.input, layer.output, name=layer.name)
            return keras.models.clone_model(uncompiled, clone_function=self.copy)
        if not isinstance(layer, keras.Layer):  # an operation between layers, such as +
            return type(layer).from_config(layer.get_config())
        copy = _from_config(layer)
        old, new = ([named.layer for named in named_layers(each)] for each in (layer, copy))
        if len(old) != len(new):  # it makes layers in build(), so they are not there yet
            if any(id(part) in self.edits for part in old):
                raise ValueError(f"'{layer.name}' makes its layers too late to change them")
            old, new = [layer], [copy]
        for original, part in zip(old, new, strict=True):
            _check_alike(original, part)
            _apply(self.edits.get(id(original), {}), part)
        return copy


def _from_config(layer: keras.Layer) -> keras.Layer:
    """Keras does not load code from a config, so functions are handed over as they are."""
    if isinstance(layer, keras.layers.Lambda):
        return keras.layers.Lambda(layer.call, layer.compute_output_shape, name=layer.name)
    config = layer.get_config()
    functions = {k: v for k, v in vars(layer).items() if k in config and inspect.isfunction(v)}
    takes = inspect.getfullargspec(type(layer).__init__)
    if not takes.varkw:  # as in many tutorials
        config = {k: v for k, v in config.items() if k in takes.args or k not in _OF_EVERY_LAYER}
    copy = type(layer).from_config(config | functions)
    if hasattr(layer, "get_vocabulary") and config.get("vocabulary") is None:  # from adapt()
        copy.set_vocabulary(layer.get_vocabulary())
    return copy


def _check_alike(original: keras.Layer, copy: keras.Layer) -> None:
    """With no get_config() of its own, a model silently gets its constructor's defaults."""
    old, new = _settings(original), _settings(copy)
    if lost := [name for name in old if name in new and old[name] != new[name]]:
        raise ValueError(f"the copy of '{original.name}' has another {lost[0]}")


def _settings(layer: keras.Layer) -> dict[str, Any]:
    """Its plain attributes, but for those that every model has."""
    own = vars(layer).keys() - vars(keras.Model(name="bare")).keys()
    values = {name: vars(layer)[name] for name in sorted(own) if not name.startswith("_")}
    plain = {k: v for k, v in values.items() if isinstance(v, bool | int | float | str)}
    return plain | {"class": type(layer), "activation": activation_of(layer)}


def _apply(edit: Edit, unbuilt: keras.Layer) -> None:
    if edit is None:
        vars(unbuilt)["call"] = lambda inputs, **_: inputs
    for name, value in (edit or {}).items():
        setattr(unbuilt, name, keras.activations.get(value) if name == "activation" else value)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras's layers take their seeds from Python's generator, and a user's may use NumPy's."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


@contextmanager
def _explaining_failure(model: keras.Model) -> Iterator[None]:
    """It also tells Keras the classes that the model is made of, as they may be the user's own."""
    holders = [optimizer_of(model), *(named.layer for named in named_layers(model))]
    parts = [*holders, *(part for holder in holders for part in vars(holder).values())]
    classes = {type(part).__name__: type(part) for part in parts if hasattr(part, "get_config")}
    try:
        with keras.saving.custom_object_scope(classes):
            yield
    except Exception as error:  # the model's own code may raise anything
        raise TutorError(
            f"The model cannot be copied: {printable(reason(error))}\n"
            "A model, a layer or a schedule of your own class must make its layers itself, and "
            "needs a get_config() that returns the arguments of its constructor."
        ) from None
