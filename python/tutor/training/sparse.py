"""Spares the test step its multiplications by zero: four fifths of MNIST's pixels are blank.

The model says `tf.matmul`, whatever the data. Like one of TensorFlow's own graph optimizers, this
swaps the kernel in the traced step. The float32 sums have the same terms, in another order.
"""

import numpy as np
import tensorflow as tf

# Past these, the dense kernel is as fast. docs/performance.md has the method.
MAX_INK = 0.22  # the share of pixels above zero
MIN_UNITS = 256


def pays_off(images: np.ndarray, units: int) -> bool:
    """No clock decides this, so that both demos and every rerun round in the same way."""
    on_cpu = all(device.device_type == "CPU" for device in tf.config.list_logical_devices())
    blank = int(np.count_nonzero(images)) <= MAX_INK * images.size
    return on_cpu and _avx2_is_widest() and blank and units >= MIN_UNITS


def _avx2_is_widest() -> bool:
    """AVX-512 speeds up only the dense kernel. NumPy 2.4 renamed both, to X86_V3 and X86_V4."""
    found = set(np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", []))
    return bool(found & {"AVX2", "X86_V3"}) and not found & {"AVX512F", "X86_V4"}


def skip_zeros(images: tf.Tensor) -> None:
    """In the graph being traced, hands each product `images @ weights` to the sparse kernel."""
    for op in images.consumers():
        if op.type == "Identity":
            skip_zeros(op.outputs[0])
        elif op.type == "MatMul" and op.inputs[0] is images:
            flips = {name: op.get_attr(name) for name in ("transpose_a", "transpose_b")}
            product = tf.raw_ops.SparseMatMul(a=images, b=op.inputs[1], a_is_sparse=True, **flips)
            for user in op.outputs[0].consumers():
                for index, given in enumerate(user.inputs):
                    if given is op.outputs[0]:
                        user._update_input(index, product)
