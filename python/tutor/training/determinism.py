"""Makes a GPU repeat its results. The gradient of a bias and the cross entropy do not by default.

The setting cannot be taken back, and it makes random ops without a seed fail. So only the demo's
commands turn it on, as they have a process to themselves.
"""

import tensorflow as tf

is_on = False  # TensorFlow has no public way to ask


def turn_on_for_a_gpu() -> None:
    global is_on
    if tf.config.get_visible_devices("GPU"):
        tf.config.experimental.enable_op_determinism()
        is_on = True
