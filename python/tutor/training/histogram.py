"""`tf.summary.histogram`'s buckets, without the one-hot matrix that makes it slow."""

import functools
from typing import Any

import tensorflow as tf
from tensorboard.plugins.histogram.metadata import create_summary_metadata

from tutor.errors import TutorError
from tutor.quiet import without_notices

# XLA compiles anew for each shape, which pays only for a large tensor in a traced function.
XLA_FROM_SIZE = 40_000
XLA_UP_TO_BUCKETS = 200


def fast_histogram(
    name: str, data: Any, step: Any = None, buckets: int = 30, description: str | None = None
) -> tf.Tensor:
    """Write a histogram summary. It stands in for `tf.summary.histogram`, with the same buckets.

    `buckets` must be a plain positive number, not a tensor or zero. In a traced function the stock
    edges may differ by a rounding error, and a range below 1e-306 is counted in the first bucket.
    """
    if buckets is None:
        buckets = 30
    if not isinstance(buckets, int) or buckets < 1:
        raise TutorError(f"buckets must be a whole number from 1 up, such as 30; got {buckets!r}.")
    metadata = create_summary_metadata(display_name=None, description=description)
    with tf.summary.experimental.summary_scope(name, "histogram_summary") as (tag, _):
        # Given a function, write() skips the work when nothing is being recorded.
        return tf.summary.write(tag, lambda: bucket_table(data, buckets), step, metadata)


def bucket_table(data: Any, buckets: int) -> tf.Tensor:
    """One row for each bucket: left edge, right edge, count."""
    data = tf.stop_gradient(tf.convert_to_tensor(data))
    if data.dtype != tf.float32:
        data = tf.cast(data, tf.float64)
    size = data.shape.num_elements() or 0
    worth_it = size >= XLA_FROM_SIZE and size % 2 == 0 and buckets <= XLA_UP_TO_BUCKETS
    use_xla = worth_it and not tf.executing_eagerly() and tf.test.is_built_with_xla()
    # Outside the kernel, TensorFlow shares these two passes with variable_summaries' own.
    low, high = tf.reduce_min(data), tf.reduce_max(data)
    return _kernel(data.dtype, buckets, use_xla)(tf.reshape(data, [-1]), low, high)


@functools.cache
def _kernel(dtype: tf.DType, buckets: int, use_xla: bool) -> Any:
    """A function traced once for tensors of all sizes."""
    count = _count_pairs if use_xla else _count
    if use_xla and tf.__version__.startswith("2.20."):  # it prints a notice at XLA's first use
        with tf.init_scope(), without_notices():
            tf.function(lambda x: -x, jit_compile=True, autograph=False)(tf.constant(1.0))

    def histogram(values: tf.Tensor, low: tf.Tensor, high: tf.Tensor) -> tf.Tensor:
        size = tf.size(values, tf.int64)
        low, high = (tf.where(size > 0, tf.cast(end, tf.float64), 0) for end in (low, high))
        width = _divide(high - low, tf.constant(buckets, tf.float64))
        with tf.device("CPU:0"):  # under enable_op_determinism(), a GPU refuses to count
            counts = tf.cast(count(values, low, tf.where(width > 0, width, 1), buckets), tf.int64)
        all_in_last = size * tf.constant([0] * (buckets - 1) + [1], tf.int64)
        counts = tf.where(high - low == 0, all_in_last, counts)
        inner = low + width * tf.range(1, buckets, dtype=tf.float64)
        edges = tf.concat([[low], inner, [high]], 0)
        return tf.stack([edges[:-1], edges[1:], tf.cast(counts, tf.float64)], axis=1)

    specs = [tf.TensorSpec(shape, dtype) for shape in ([None], [], [])]
    return tf.function(histogram, autograph=False).get_concrete_function(*specs)


def _count(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    index = _index(values, low, width, buckets)
    no_weights = tf.zeros([0], tf.int32)
    return tf.raw_ops.Bincount(arr=index, size=buckets + 1, weights=no_weights)[:buckets]


def _count_pairs(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    """Counting cannot use vector instructions, so count two values at once, in a square.

    The size must be even. Padding an odd one would stop XLA from using them for the indices too.
    """
    side = buckets + 1

    # Each pair adds its cell's own number to the cell, which saves making a tensor of ones.
    @tf.function(jit_compile=True, autograph=False)
    def add_up(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor) -> tf.Tensor:
        row, column = (_index(half, low, width, buckets) for half in tf.split(values, 2))
        cell = 2 * (row * side + column) + 1
        return tf.math.unsorted_segment_sum(cell, cell, 2 * side**2)

    # The sums may wrap around at 2**32, but an odd number can be divided out all the same.
    inverses = [pow(cell, -1, 2**32) for cell in range(1, 2 * side**2, 2)]
    sums = tf.cast(add_up(values, low, width)[1::2], tf.int64)
    square = tf.reshape(sums * tf.constant(inverses, tf.int64) % 2**32, [side, side])
    return (tf.reduce_sum(square, 0) + tf.reduce_sum(square, 1))[:buckets]


def _index(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    """Each value's bucket. NaN and infinity get the spare index `buckets`, which is left out."""
    offsets = tf.cast(values, tf.float64) - low
    position = tf.minimum(_divide(offsets, width), buckets - 1)
    return tf.where(offsets < float("inf"), tf.cast(position, tf.int32), buckets)


def _divide(x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """x / y for x >= 0 and y > 0.

    The maximum is always y. It stops optimizers from multiplying by 1 / y instead, which rounds
    differently and would move a value on an edge into the next bucket.
    """
    return x / tf.maximum(y, -x)
