"""Shortcuts for a process that does nothing but train. benchmarks/train.py shows that each pays."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tutor.quiet import load_tensorflow


def load_quickly() -> None:
    if "tensorflow" not in sys.modules:
        with without_collecting(), without_keras():
            load_tensorflow()


@contextmanager
def without_collecting() -> Iterator[None]:
    """Importing TensorFlow makes a million objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def without_keras() -> Iterator[None]:
    """TensorFlow imports Keras, and with it pandas and matplotlib, to register its optimizers.

    It carries on when that one import fails, and `tf.keras` still loads on first use.
    """
    sys.modules["keras.src.optimizers"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["keras.src.optimizers"]
