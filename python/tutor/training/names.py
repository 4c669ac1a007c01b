"""Finds the names under which tensors are logged, and lets those names be in any alphabet."""

import re
from collections.abc import Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import tensorflow as tf

from tutor.arguments import one_whole
from tutor.errors import TutorError

_GRAPH_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_.\-/>]*")


def named_tensors(var: Any, name: str | None = None) -> dict[str, Any]:
    """Each tensor in `var`, by the start of its tags: nothing, or a name that ends in a slash."""
    if name is not None and not isinstance(name, str):
        raise TutorError(f'name must be text, such as "weights"; got {name!r}.')
    named: dict[str, Any] = {}
    for path, tensor in _tensors(var, [name] if name else []):
        named[unused_name("/".join(path).strip("/"), named)] = tensor
    return {f"{path}/" if path else "": tensor for path, tensor in named.items()}


def as_step(step: Any) -> Any:
    """A summary takes only a 64-bit step, while `tf.range` and `tf.Variable(0)` give 32 bits."""
    if tf.is_tensor(step):
        return tf.cast(step, tf.int64)
    return None if step is None else one_whole(step, "step")


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or `name_1`, `name_2` and so on, as TensorFlow tells equal names apart."""
    candidate, number = name, 0
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def name_scope(name: str) -> AbstractContextManager[Any]:
    """`tf.name_scope`, which in a traced function refuses spaces and all but English letters."""
    if tf.executing_eagerly() or _GRAPH_NAME.fullmatch(name):
        return tf.name_scope(name)
    return _scope_with_own_tags(name)


def graph_name(name: str) -> str:
    """A name that a graph accepts. Each other character is spelt by its Unicode number."""
    return re.sub(r"^[_\-/>]|[^A-Za-z0-9_.\-/>]", lambda odd: f"u{ord(odd[0]):04X}", name)


@contextmanager
def _scope_with_own_tags(name: str) -> Iterator[None]:
    """The graph gets a name that it accepts, and the tags written inside get the real one.

    A summary takes its tag from the graph's scope, and has no argument that overrides it. So
    `write`, where every summary ends, is wrapped while this scope is being traced.
    """
    real = f"{tf.get_current_name_scope()}/{name}/".lstrip("/")
    writes = {module: module.write for module in (tf.summary, tf.compat.v2.summary)}
    with tf.name_scope(graph_name(name)) as scope:

        def write(tag: str, *args: Any, **kwargs: Any) -> Any:
            return writes[tf.summary](tag.replace(scope, real, 1), *args, **kwargs)

        try:
            for module in writes:
                module.write = write
            yield
        finally:
            for module, original in writes.items():
                module.write = original


def _tensors(var: Any, path: list[str]) -> Iterator[tuple[list[str], Any]]:
    if _has_variables(var):
        var = _variables(var)
    if isinstance(var, Mapping):
        for key, part in var.items():
            if part is not None:
                yield from _tensors(part, [*path, str(key)])
    elif isinstance(var, list | tuple) and not _is_one_tensor(var):
        for number, part in enumerate(var, 1):
            if _has_variables(part):
                yield from _tensors(part, path)
            elif part is not None:  # a tape gives None for a variable that the loss does not use
                yield from _tensors(part, [*path, _variable_name(part) or str(number)])
    elif var is None or isinstance(var, str) or (callable(var) and not hasattr(var, "shape")):
        raise TutorError(
            f"Cannot summarize {var!r}. Give a tensor, a layer, a model or a list of variables."
        )
    else:
        yield path, var


def _has_variables(thing: Any) -> bool:
    return isinstance(thing, tf.Module) or hasattr(type(thing), "trainable_weights")


def _variables(owner: Any) -> list[Any]:
    if isinstance(owner, tf.Module):
        if not owner.variables:
            raise TutorError(
                f"TensorFlow finds no variables in {owner.name}. Call it on a batch first. "
                "If it holds Keras layers, give those layers instead."
            )
        return list(owner.variables)
    if not owner.built and not owner.weights:
        raise TutorError(
            f"{owner.name} has no weights yet, because Keras makes them at the first call. "
            "Call it on a batch first."
        )
    return list(owner.weights)


def _variable_name(thing: Any) -> str:
    """Empty for anything but a variable. Keras calls the whole name a path."""
    if isinstance(thing, tf.Variable):
        return str(thing.name).removesuffix(":0").removesuffix("/Variable")
    return str(getattr(thing, "path", ""))


def _is_one_tensor(items: Any) -> bool:
    """Numbers, or tensors of one shape, are the rows of one tensor. Variables never are."""
    shapes = set()
    for item in items:
        if isinstance(item, int | float):
            shapes.add("()")
        elif isinstance(item, list | tuple) and _is_one_tensor(item):
            shapes.add(str((len(item),)))
        elif hasattr(item, "shape") and not _variable_name(item):
            shapes.add(str(tuple(item.shape)))
        else:
            return False
    return len(shapes) == 1
