"""Ports for a program that must be told its port, and opens it some seconds later."""

import random
import socket
from contextlib import suppress

# Systems give out ports from 32768 up, to any program that asks for a free one, so ours lie
# below that. Each process tries them in an order of its own, because tests run side by side.
_PORTS = range(20000, 32768)
_unused = iter(random.Random().sample(_PORTS, len(_PORTS)))


def free_port():
    for port in _unused:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError(f"No port is free in {_PORTS}")
