"""Ties a function to the variables it uses, the same way from R and from Python."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf


class Module(tf.Module):
    """A `tf.Module` that runs `forward`. Checkpoints and `trainable_variables` find `parts`."""

    def __init__(self, forward: Callable[..., Any], **parts: tf.Variable | tf.Module) -> None:
        super().__init__()
        self._forward = forward
        for name, part in parts.items():
            setattr(self, name, part)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._forward(*args, **kwargs)
