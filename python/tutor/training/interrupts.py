"""Holds Ctrl-C back until the step is over, so that the log and the checkpoint end together."""

import ctypes
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Inside R, the handler is C code that the signal module can neither see nor put back.
_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ("PyOS_setsig", ctypes.pythonapi)
)


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Gives an event that Ctrl-C sets."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    native = _get_handler(signal.SIGINT)
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler if previous is None else previous)
        _set_handler(signal.SIGINT, native)
