"""Loads TensorFlow without the start-up notices that students take for errors."""

import functools
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from typing import Any, TextIO

from tutor.disk import explaining_a_full_disk

_NOTICE = re.compile(
    r"WARNING: All log messages before absl::InitializeLog.*\n"
    r"|I\d{4} .*\n"
    r"|To enable the following instructions.*\n"
    # 303 and NO_DEVICE mean that there is no NVIDIA card. Other CUDA errors are real.
    r"|E\d{4} .*cuInit: (UNKNOWN ERROR \(303\)|CUDA_ERROR_NO_DEVICE).*\n"
    r"(=== Source Location Trace.*\n(\S+:\d+\n)*\n?)?"
)


class _HeldStream:
    """Stands in for sys.stderr. A logger may keep it for good, so later it passes text on."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.texts: list[str] = []
        self.holding = True

    def write(self, text: str) -> int:
        if not self.holding:
            return self.stream.write(text)
        self.texts.append(text)
        return len(text)

    def flush(self) -> None:
        if not self.holding:
            self.stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def without_notices() -> Iterator[None]:
    """Holds back standard error, which C++ code writes to, and passes on all but the notices."""
    try:
        sys.stderr.flush()
        original = os.dup(2)
    except (AttributeError, OSError):  # there is none, as in a program without a console
        yield
        return
    # Python's own text waits too: on Windows, a console fails if it is used after dup2.
    stand_in = _HeldStream(sys.stderr)
    with tempfile.TemporaryFile() as held, redirect_stderr(stand_in):
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            stand_in.holding = False
            held.seek(0)
            said = held.read().decode(errors="replace") + "".join(stand_in.texts)
            stand_in.write(_NOTICE.sub("", said.replace("\r\n", "\n")))


@functools.cache
@explaining_a_full_disk()
def load_tensorflow() -> None:
    """Load TensorFlow quietly. Call it before `import tensorflow`; real errors still show."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")  # a keras.json may name another
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    with nullcontext() if os.environ["TF_CPP_MIN_LOG_LEVEL"] == "0" else without_notices():
        import tensorflow as tf

        tf.config.list_physical_devices()  # the search for a GPU has its own notice
