"""Ties a function to the variables it uses, the same way from R and from Python."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tutor.errors import TutorError


def as_module(forward: Callable[..., Any], **parts: Any) -> tf.Module:
    """Make a `tf.Module` that runs `forward` when you call it.

    The `parts` are the variables and layers that `forward` uses, alone or in lists. They become
    the module's attributes, so `trainable_variables` and a checkpoint find them.
    """
    for name, part in parts.items():
        if not all(getattr(each, "built", True) for each in tf.nest.flatten(part)):
            raise TutorError(
                f"The Keras layer {name} has no variables yet. First call its build() with the "
                "shape of its input, such as [None, 28, 28, 1]."
            )
    return Module(forward, parts)


class Module(tf.Module):
    def __init__(self, forward: Callable[..., Any], parts: dict[str, Any]) -> None:
        super().__init__()
        self._forward, self._names = forward, frozenset(parts)
        for name, part in parts.items():
            setattr(self, name, part)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._forward(*args, **kwargs)

    @property
    def trainable_variables(self) -> tuple[tf.Variable, ...]:
        """In the order of the parts' names. tf.Module's own would overlook Keras layers."""
        parts = tf.nest.flatten([getattr(self, name) for name in sorted(self._names)])
        found = [each for part in parts for each in getattr(part, "trainable_variables", [part])]
        found = [each if isinstance(each, tf.Variable) else each.value for each in found]
        return tuple({id(each): each for each in found if each.trainable}.values())
