"""Several machines: reading TF_CONFIG, connecting, and sharing the chief's state."""

import base64
import json
import os
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tutor.errors import TutorError
from tutor.training.progress import say

START_SECONDS = 120  # for all workers to start
STEP_SECONDS = 60  # for a worker to answer once they have
EXAMPLE = (
    '{"cluster": {"worker": ["host1:2222", "host2:2222"]}, "task": {"type": "worker", "index": 0}}'
)


def connect() -> tf.distribute.Strategy:
    addresses, own = _read_tf_config()
    say(f"Waiting up to {START_SECONDS} s for all {len(addresses)} workers to start.")
    try:
        _meet(addresses, own)
    except OSError as error:
        raise TutorError(
            f"The workers did not all meet, as seen from {own}: {error}. Start one for each "
            "address in TF_CONFIG, and check that its port is free and open to the others."
        ) from error
    options = tf.distribute.experimental.CommunicationOptions(timeout_seconds=STEP_SECONDS)
    try:
        return tf.distribute.MultiWorkerMirroredStrategy(communication_options=options)
    except RuntimeError as error:
        raise TutorError(
            "--strategy multiworker must be the first use of TensorFlow in a process. "
            "Restart R or Python."
        ) from error


def _meet(addresses: list[str], own: str) -> None:
    """Returns once all have called the chief. TensorFlow would wait for ever, deaf to Ctrl-C."""
    deadline = time.monotonic() + START_SECONDS
    host, _, port = addresses[0].rpartition(":")
    chief = host.strip("[]"), int(port)
    with socket.socket() as probe:  # TensorFlow's own report of a busy port is hard to read
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("", int(own.rpartition(":")[2])))
    if own == addresses[0]:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with ExitStack() as calls, socket.create_server(("", chief[1]), family=family) as server:
            for _ in addresses[1:]:
                server.settimeout(max(deadline - time.monotonic(), 0.1))
                calls.enter_context(server.accept()[0])
        return
    while True:
        try:
            with socket.create_connection(chief, START_SECONDS) as call:
                call.recv(1)  # the chief hangs up when all have called
            return
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def _read_tf_config() -> tuple[list[str], str]:
    """All the addresses, with the chief's first, and this worker's own."""
    text = os.getenv("TF_CONFIG", "")
    try:
        config = json.loads(text)
        cluster, task = config["cluster"], config["task"]
        addresses = [address for job in sorted(cluster) for address in cluster[job]]
        usable = (
            set(cluster) <= {"chief", "worker"}
            and type(task["index"]) is int
            and task["index"] in range(len(cluster[task["type"]]))
            and all(0 < int(address.rsplit(":", 1)[1]) < 65536 for address in addresses)
            and len(set(addresses)) == len(addresses)
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        usable = False
    if not usable:
        raise TutorError(
            f"--strategy multiworker needs TF_CONFIG to list the workers and say which one this "
            f"is, but it is {text or None!r}. Set it like this: {EXAMPLE}"
        )
    return addresses, cluster[task["type"]][task["index"]]


def chiefs_message(strategy: tf.distribute.Strategy, message: Any = None) -> Any:
    """Every worker gets what the chief passed, which is something that JSON can hold."""
    codes = np.frombuffer(json.dumps(message).encode(), np.uint8).astype(np.float32)
    size = _chiefs(strategy, np.array(len(codes), np.int64))
    return json.loads(_chiefs(strategy, np.resize(codes, size)).astype(np.uint8).tobytes())


def share_files(strategy: tf.distribute.Strategy, folder: Path) -> None:
    """Fills each worker's folder with the files in the chief's, so they need no shared disk."""
    files = {file.name: base64.b64encode(file.read_bytes()).decode() for file in folder.iterdir()}
    for name, content in chiefs_message(strategy, files).items():
        (folder / Path(name).name).write_bytes(base64.b64decode(content))


def wait_for_all(strategy: tf.distribute.Strategy) -> None:
    """A worker that left early would look dead to one that is still in its last step."""
    with suppress(tf.errors.OpError):
        chiefs_message(strategy)


def _chiefs(strategy: tf.distribute.Strategy, array: np.ndarray) -> np.ndarray:
    def send(context: tf.distribute.experimental.ValueContext) -> tf.Tensor:
        sends = context.replica_id_in_sync_group == 0
        return tf.constant(array if sends else np.zeros_like(array))

    values = strategy.experimental_distribute_values_from_function(send)
    return strategy.reduce("SUM", values, axis=None).numpy()
