"""Baseline: the demo as most people would write it today, with tf.function and stock summaries.

usage: python plain_port.py LOG_DIR STEPS
It writes the demo's 28 tags at each step, but no graph, timings or checkpoints.
"""

import sys
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor.training.data import read_digits


def dense(name: str, inputs: Any, weights: Any, biases: Any, activation: Any) -> tuple[Any, Any]:
    statistics = {
        "mean": tf.reduce_mean,
        "stddev": tf.math.reduce_std,
        "max": tf.reduce_max,
        "min": tf.reduce_min,
    }
    for part, variable in [("weights", weights), ("biases", biases)]:
        for statistic, function in statistics.items():
            tf.summary.scalar(f"{name}/{part}/summaries/{statistic}", function(variable))
        tf.summary.histogram(f"{name}/{part}/summaries/histogram", variable)
    before = inputs @ weights + biases
    after = activation(before)
    tf.summary.histogram(f"{name}/Wx_plus_b/pre_activations", before)
    tf.summary.histogram(f"{name}/activations", after)
    return before, after


def main(log_dir: str, steps: int) -> None:
    w1, w2 = (tf.Variable(tf.random.truncated_normal(s, 0, 0.1)) for s in ([784, 500], [500, 10]))
    b1, b2 = (tf.Variable(tf.fill([units], 0.1)) for units in (500, 10))
    variables = [w1, b1, w2, b2]
    optimizer = keras.optimizers.Adam(0.001)
    writers = {run: tf.summary.create_file_writer(f"{log_dir}/{run}") for run in ("train", "test")}

    @tf.function
    def run_step(run: str, x: Any, y: Any, step: Any) -> None:
        keep = 0.9 if run == "train" else 1.0
        with writers[run].as_default(step), tf.GradientTape() as tape:
            tf.summary.image("input_reshape/input", tf.reshape(x[:10], [-1, 28, 28, 1]), None, 10)
            tf.summary.scalar("dropout/dropout_keep_probability", keep)
            _, hidden = dense("layer1", x, w1, b1, tf.nn.relu)
            logits, _ = dense("layer2", tf.nn.dropout(hidden, 1 - keep), w2, b2, tf.nn.softmax)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits))
            right = tf.cast(tf.argmax(logits, 1) == y, tf.float32)
            tf.summary.scalar("cross_entropy/cross_entropy", loss)
            tf.summary.scalar("accuracy/accuracy", tf.reduce_mean(right))
        if run == "train":
            optimizer.apply(tape.gradient(loss, variables), variables)

    def tensors(images: np.ndarray, labels: np.ndarray) -> tuple[Any, Any]:
        return tf.constant(images / np.float32(255)), tf.constant(labels, tf.int64)

    digits = read_digits(None)
    test_set = tensors(digits.test_images, digits.test_labels)
    random = np.random.default_rng(0)
    for step in range(1, steps + 1):
        if step % 10 == 0:
            run_step("test", *test_set, tf.constant(step, tf.int64))
        else:
            rows = random.integers(60000, size=100)
            batch = tensors(digits.train_images[rows], digits.train_labels[rows])
            run_step("train", *batch, tf.constant(step, tf.int64))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
