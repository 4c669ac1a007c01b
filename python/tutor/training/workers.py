"""Several machines: reading TF_CONFIG, connecting, and sharing the chief's state."""

import json
import os
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tutor.errors import TutorError

TIMEOUT_SECONDS = 60
EXAMPLE = (
    '{"cluster": {"worker": ["host1:2222", "host2:2222"]}, "task": {"type": "worker", "index": 0}}'
)


def connect() -> tf.distribute.Strategy:
    _check_tf_config()
    options = tf.distribute.experimental.CommunicationOptions(timeout_seconds=TIMEOUT_SECONDS)
    return tf.distribute.MultiWorkerMirroredStrategy(communication_options=options)


def _check_tf_config() -> None:
    text = os.getenv("TF_CONFIG", "")
    try:
        config = json.loads(text)
        cluster, task = config["cluster"], config["task"]
        addresses = [address for job in cluster.values() for address in job]
        usable = (
            set(cluster) <= {"chief", "worker"}
            and task["index"] in range(len(cluster[task["type"]]))
            and all(re.fullmatch(r".+:\d+", address) for address in addresses)
            and len(set(addresses)) == len(addresses)
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        usable = False
    if not usable:
        raise TutorError(
            f"--strategy multiworker needs TF_CONFIG to list the workers and say which one this "
            f"is, but it is {text or None!r}. Set it like this: {EXAMPLE}"
        )


def is_chief(strategy: tf.distribute.Strategy) -> bool:
    several = isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
    return not several or strategy.extended.should_save_summary


def chiefs_message(strategy: tf.distribute.Strategy, message: Any) -> Any:
    """Every worker passes something that JSON can hold, and gets what the chief passed."""
    codes = np.frombuffer(json.dumps(message).encode().ljust(2**14), np.uint8).astype(np.float32)
    return json.loads(_chiefs(strategy, codes).astype(np.uint8).tobytes())


def copy_chiefs(strategy: tf.distribute.Strategy, variables: Sequence[tf.Variable]) -> None:
    """Only the chief reads a checkpoint, so the workers need no shared folder."""
    for variable in variables:
        variable.assign(_chiefs(strategy, variable.numpy()))


def _chiefs(strategy: tf.distribute.Strategy, array: np.ndarray) -> np.ndarray:
    def send(context: tf.distribute.experimental.ValueContext) -> tf.Tensor:
        sends = context.replica_id_in_sync_group == 0
        return tf.constant(array if sends else np.zeros_like(array))

    values = strategy.experimental_distribute_values_from_function(send)
    return strategy.reduce("SUM", values, axis=None).numpy()
