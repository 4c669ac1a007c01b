"""Shortcuts for a process that does nothing but train. benchmarks/train.py shows that each pays."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from tutor.quiet import load_tensorflow
from tutor.training.data import read_ahead

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def load_quickly(with_mnist: bool) -> None:
    reuse_memory()
    if with_mnist:
        read_ahead()
    with without_collecting(), nullcontext() if "tensorflow" in sys.modules else without_keras():
        load_tensorflow()


def reuse_memory() -> None:
    """Has the C library keep one pool of freed memory, and serve the test step's tensors from it.

    Left alone, it keeps a pool for each of TensorFlow's threads, yet hands large blocks back to
    the system, which then has to clear 60 MB anew for each test step.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)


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
