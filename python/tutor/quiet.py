"""Loads TensorFlow without the start-up notices that students take for errors."""

import functools
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

_NOTICE = re.compile(
    r"WARNING: All log messages before absl::InitializeLog.*\n"
    r"|I\d{4} .*\n"
    r"|To enable the following instructions.*\n"
    # 303 and NO_DEVICE mean that there is no NVIDIA card. Other CUDA errors are real.
    r"|E\d{4} .*cuInit: (UNKNOWN ERROR \(303\)|CUDA_ERROR_NO_DEVICE).*\n"
    r"(=== Source Location Trace.*\n(\S+:\d+\n)*\n?)?"
)


@contextmanager
def without_notices() -> Iterator[None]:
    """Holds back standard error, which C++ code writes to, and passes on all but the notices."""
    try:
        sys.stderr.flush()
        original = os.dup(2)
    except (AttributeError, OSError):  # there is none, as in a program without a console
        yield
        return
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(original, 2)
            os.close(original)
            held.seek(0)
            sys.stderr.write(_NOTICE.sub("", held.read().decode(errors="replace")))


@functools.cache
def load_tensorflow() -> None:
    """Load TensorFlow quietly. Call it before `import tensorflow`; real errors still show."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    with nullcontext() if os.environ["TF_CPP_MIN_LOG_LEVEL"] == "0" else without_notices():
        import tensorflow as tf

        tf.config.list_physical_devices()  # the search for a GPU has its own notice
