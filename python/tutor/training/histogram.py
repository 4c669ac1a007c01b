"""`tf.summary.histogram`'s buckets, without the one-hot matrix that makes it slow."""

import functools
from typing import Any

import tensorflow as tf
from tensorboard.plugins.histogram.metadata import create_summary_metadata

from tutor.errors import TutorError

# XLA takes a quarter of a second to compile for each shape, which only large tensors earn back.
XLA_FROM_SIZE = 200_000
XLA_UP_TO_BUCKETS = 100


def fast_histogram(
    name: str, data: Any, step: Any = None, buckets: int = 30, description: str | None = None
) -> tf.Tensor:
    """Write a histogram summary. It stands in for `tf.summary.histogram`, with the same buckets.

    The one difference is that `buckets` must be a plain positive number, not a tensor or zero.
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
    use_xla = size >= XLA_FROM_SIZE and buckets <= XLA_UP_TO_BUCKETS and _has_xla()
    # Outside the kernel, TensorFlow shares these two passes with variable_summaries' own.
    low, high = tf.reduce_min(data), tf.reduce_max(data)
    return _kernel(data.dtype, buckets, use_xla)(tf.reshape(data, [-1]), low, high)


@functools.cache
def _has_xla() -> bool:
    return tf.test.is_built_with_xla()


@functools.cache
def _kernel(dtype: tf.DType, buckets: int, use_xla: bool) -> Any:
    """A function traced once for tensors of all sizes."""
    count = tf.function(_count_in_pairs, jit_compile=True, autograph=False) if use_xla else _count

    def histogram(values: tf.Tensor, low: tf.Tensor, high: tf.Tensor) -> tf.Tensor:
        size = tf.size(values, tf.int64)
        low, high = (tf.where(size > 0, tf.cast(end, tf.float64), 0) for end in (low, high))
        # Graph optimizers turn a plain division into a product, which rounds differently.
        width = tf.math.xdivy(high - low, buckets)
        counts = tf.cast(count(values, low, width, buckets), tf.int64)
        all_in_last = size * tf.constant([0] * (buckets - 1) + [1], tf.int64)
        counts = tf.where(high - low == 0, all_in_last, counts)
        inner = low + width * tf.range(1, buckets, dtype=tf.float64)
        edges = tf.concat([[low], inner, [high]], 0)
        return tf.stack([edges[:-1], edges[1:], tf.cast(counts, tf.float64)], axis=1)

    specs = [tf.TensorSpec(shape, dtype) for shape in ([None], [], [])]
    return tf.function(histogram, autograph=False).get_concrete_function(*specs)


def _count(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    index = _index(tf.cast(values, tf.float64) - low, width, buckets)
    return _tally(index, buckets + 1)[:buckets]


def _count_in_pairs(values: tf.Tensor, low: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    """Counting is the one part that cannot use vector instructions, so count two at a time."""
    offsets = tf.cast(values, tf.float64) - low
    # The maximum is always `width`. It keeps XLA from multiplying by 1 / width instead.
    index = _index(offsets, tf.maximum(width, -offsets), buckets)
    index = tf.pad(index, [[0, tf.size(index) % 2]], constant_values=buckets)
    first, second = tf.split(index, 2)
    bins = buckets + 1
    pairs = tf.reshape(_tally(first * bins + second, bins * bins), [bins, bins])
    return (tf.reduce_sum(pairs, 0) + tf.reduce_sum(pairs, 1))[:buckets]


def _index(offsets: tf.Tensor, width: tf.Tensor, buckets: int) -> tf.Tensor:
    """Each value's bucket. NaN gets the spare index `buckets`, whose count is left out."""
    position = offsets / width
    position = tf.where(position < 2**31, tf.minimum(position, buckets - 1), buckets)
    return tf.cast(position, tf.int32)


def _tally(index: tf.Tensor, bins: int) -> tf.Tensor:
    return tf.math.unsorted_segment_sum(tf.ones_like(index), index, bins)
