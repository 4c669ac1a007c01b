"""What the two demos' command lines share. Flags are checked before TensorFlow loads."""

import ctypes
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from tutor.errors import Diverged, TutorError
from tutor.quiet import load_tensorflow
from tutor.training import flags

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h

started_from_a_shell = False


def prepare(words: list[str]) -> dict[str, Any] | None:
    """The flags to train with, or None once the help has been shown."""
    global started_from_a_shell
    started_from_a_shell = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if "--help" in words or "-h" in words:
        print(flags.usage(), flush=True)
        return None
    given = flags.parse(words)
    _load_tensorflow_quickly(with_mnist=not (given.get("fake_data") or given.get("data_dir")))
    return given


def _load_tensorflow_quickly(with_mnist: bool) -> None:
    """Shortcuts that are safe only in a process that does nothing but run the demo."""
    if sys.platform == "linux":
        _reuse_memory()
        sys.setdlopenflags(os.RTLD_LAZY)  # look up only those C++ functions that get called
    gc.disable()  # importing makes a million objects and no garbage
    # TensorFlow imports Keras, and with it pandas and matplotlib, to register optimizers that the
    # demo does not use. It carries on when that one import fails.
    sys.modules["keras.src.optimizers"] = None  # type: ignore[assignment]
    try:
        if with_mnist:
            from tutor.training.data import read_ahead  # it needs NumPy, which --help does not

            read_ahead()
        load_tensorflow()
    except ImportError as error:
        raise TutorError(f"TensorFlow did not load: {error}. Run `tutor doctor`.") from error
    finally:
        del sys.modules["keras.src.optimizers"]
        gc.freeze()
        gc.enable()


def _reuse_memory() -> None:
    """Has the C library keep one pool of freed memory, and serve the test step's tensors from it.

    Left alone, it keeps a pool for each of TensorFlow's threads, yet hands large blocks back to
    the system, which then has to clear 60 MB anew for each test step.
    """
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_ARENA_MAX, 1)
    mallopt(M_MMAP_THRESHOLD, 32 << 20)
    mallopt(M_TRIM_THRESHOLD, 256 << 20)


def _leave(status: int) -> NoReturn:
    """Exits at once. Our files are closed, and TensorFlow's own shutdown may wait on workers."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def main(train: Callable[[dict[str, Any]], object]) -> NoReturn:
    try:
        given = prepare(sys.argv[1:])
        if given is not None:
            train(given)
    except TutorError as error:
        print(f"Error: {error}", file=sys.stderr)
        _leave(1 if isinstance(error, Diverged) else 2)
    except KeyboardInterrupt:
        _leave(130)
    _leave(0)
