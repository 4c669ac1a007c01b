"""Summaries that show what happens to a tensor during training. Twin: R/summaries.R."""

import tensorflow as tf

from tutor.training.histogram import fast_histogram


def variable_summaries(var: tf.Tensor) -> None:
    """Write the mean, standard deviation, extremes and histogram of `var`.

    Call it inside `with writer.as_default(step=...)`, eagerly or in a `tf.function`. The tags
    take the name scopes around the call, as in `layer1/weights/summaries/mean`.
    """
    with tf.name_scope("summaries"):
        values = tf.cast(tf.convert_to_tensor(var), tf.float32)
        mean = tf.reduce_mean(values)
        stddev = tf.sqrt(tf.reduce_mean(tf.math.squared_difference(values, mean)))
        tf.summary.scalar("mean", mean)
        tf.summary.scalar("stddev", stddev)
        tf.summary.scalar("max", tf.reduce_max(values))
        tf.summary.scalar("min", tf.reduce_min(values))
        fast_histogram("histogram", values)  # tf.summary.histogram, only faster
