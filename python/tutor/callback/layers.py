"""Finds a model's layers and variables, and listens in on the layers' calls."""

import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import keras

from tutor.errors import TutorError
from tutor.training.names import unused_name


@dataclass
class NamedLayer:
    name: str  # `outer/inner` inside a nested model
    layer: keras.Layer
    variables: dict[str, keras.Variable]  # without those of layers that have their own entry


def named_layers(model: keras.Model) -> list[NamedLayer]:
    """Each layer once, however often it is used, and last the model itself."""
    found: dict[str, NamedLayer] = {}
    seen: set[int] = set()

    def is_new(thing: Any) -> bool:
        new = id(thing) not in seen
        seen.add(id(thing))
        return new

    def visit(layer: keras.Layer, name: str) -> None:
        for part in filter(is_new, _parts(layer)):
            visit(part, unused_name(part.name if layer is model else f"{name}/{part.name}", found))
        variables: dict[str, keras.Variable] = {}
        for variable in filter(is_new, layer.weights):
            inside = f"/{variable.path}".rpartition(f"/{layer.name}/")[2].lstrip("/")
            variables[unused_name(inside, variables)] = variable
        name = unused_name(name, found)
        found[name] = NamedLayer(name, layer, variables)

    visit(model, model.name)
    return list(found.values())


def check_names(layers: list[NamedLayer]) -> None:
    """Keras fails on such a name when it traces, and then misnames every later variable."""
    for named in layers:
        if not re.fullmatch(r"[\w.>-]*", named.layer.name, re.ASCII):
            raise TutorError(
                f"Keras cannot trace a layer named {named.layer.name!r}. "
                "Name it with English letters, digits and _ only."
            )


def _parts(layer: keras.Layer) -> list[keras.Layer]:
    """The layers inside a model or a user's own layer. Keras's own, such as LSTM, count as one."""
    if isinstance(layer, keras.Model):
        parts = layer.layers
    elif type(layer).__module__.startswith("keras."):
        parts = []
    else:  # only a model has a public list of its layers
        parts = layer._flatten_layers(include_self=False, recursive=False)
    return [part for part in parts if not isinstance(part, keras.layers.InputLayer)]


@contextmanager
def calls_through(listener: Callable[..., Any], layers: list[NamedLayer]) -> Iterator[None]:
    """Inside it, a layer runs `listener(named_layer, its_own_call, *args, **kwargs)`.

    Keras has no hooks, and a subclassed model has no list of its inner outputs. So each layer's
    `call` is covered by an attribute of the same name, which is then taken away again.
    """
    before = [vars(named.layer).get("call") for named in layers]
    try:
        for named in layers:
            call = named.layer.call
            covering = functools.partial(listener, named, call)
            vars(named.layer)["call"] = functools.update_wrapper(covering, call)
        yield
    finally:
        for named, call in zip(layers, before, strict=True):
            vars(named.layer).pop("call", None)
            if call is not None:
                vars(named.layer)["call"] = call
