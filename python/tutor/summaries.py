"""Summaries that show what happens to a tensor during training. Twin: R/summaries.R."""

from typing import Any

import tensorflow as tf

from tutor.training.histogram import fast_histogram
from tutor.training.names import as_step, name_scope, named_tensors


def variable_summaries(var: Any, name: str | None = None, step: Any = None) -> None:
    """Write the mean, standard deviation, extremes and histogram of `var`.

    `var` is a tensor, or a layer, a model or a list of variables, each of which is then logged
    under its own name. Call it inside `with writer.as_default()`, eagerly or in a `tf.function`.
    The tags take the name scopes around the call and then `name`, as in
    `layer1/weights/summaries/mean`. Without `step`, the writer's step is used.
    """
    step = as_step(step)
    for prefix, tensor in named_tensors(var, name).items():
        with name_scope(prefix + "summaries"):  # tf.name_scope, in any alphabet
            values = tf.cast(tf.convert_to_tensor(tensor), tf.float32)
            mean = tf.reduce_mean(values)
            stddev = tf.sqrt(tf.reduce_mean(tf.math.squared_difference(values, mean)))
            tf.summary.scalar("mean", mean, step)
            tf.summary.scalar("stddev", stddev, step)
            tf.summary.scalar("max", tf.reduce_max(values), step)
            tf.summary.scalar("min", tf.reduce_min(values), step)
            fast_histogram("histogram", values, step)  # tf.summary.histogram, only faster
