"""Baseline: the demo as TensorFlow 1 had it, with placeholders, a session and merged summaries.

usage: python classic_tutorial.py LOG_DIR STEPS
It does the demo's work on the demo's data: the same tags at each step, and the timed steps.
"""

import sys
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tutor.training.data import read_digits


def describe(variable: Any) -> None:
    with tf.name_scope("summaries"):
        mean = tf.reduce_mean(variable)
        tf.summary.scalar("mean", mean)
        tf.summary.scalar("stddev", tf.math.reduce_std(variable))
        tf.summary.scalar("max", tf.reduce_max(variable))
        tf.summary.scalar("min", tf.reduce_min(variable))
        tf.summary.histogram("histogram", variable)


def dense(name: str, inputs: Any, units: int, activation: Any) -> tuple[Any, Any]:
    initial = {
        "weights": tf.truncated_normal([inputs.shape[1], units], stddev=0.1),
        "biases": tf.fill([units], 0.1),
    }
    with tf.name_scope(name):
        variables = {}
        for part, value in initial.items():
            with tf.name_scope(part):
                variables[part] = tf.Variable(value)
                describe(variables[part])
        with tf.name_scope("Wx_plus_b"):
            before = inputs @ variables["weights"] + variables["biases"]
            tf.summary.histogram("pre_activations", before)
        after = activation(before)
        tf.summary.histogram("activations", after)
    return before, after


def main(log_dir: str, steps: int) -> None:
    tf.disable_eager_execution()
    x = tf.placeholder(tf.float32, [None, 784])
    y = tf.placeholder(tf.int64, [None])
    keep = tf.placeholder(tf.float32, [])
    tf.summary.image("input_reshape/input", tf.reshape(x, [-1, 28, 28, 1]), 10)
    tf.summary.scalar("dropout/dropout_keep_probability", keep)
    _, hidden = dense("layer1", x, 500, tf.nn.relu)
    logits, _ = dense("layer2", tf.nn.dropout(hidden, rate=1 - keep), 10, tf.nn.softmax)
    loss = tf.losses.sparse_softmax_cross_entropy(y, logits)
    accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), y), tf.float32))
    tf.summary.scalar("cross_entropy/cross_entropy", loss)
    tf.summary.scalar("accuracy/accuracy", accuracy)
    update = tf.train.AdamOptimizer(0.001).minimize(loss)
    summaries = tf.summary.merge_all()

    digits = read_digits(None)
    test_feed = {x: digits.test_images / np.float32(255), y: digits.test_labels, keep: 1.0}
    random = np.random.default_rng(0)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        train = tf.summary.FileWriter(f"{log_dir}/train", session.graph)
        test = tf.summary.FileWriter(f"{log_dir}/test")
        for step in range(1, steps + 1):
            if step % 10 == 0:
                test.add_summary(session.run(summaries, test_feed), step)
                continue
            rows = random.integers(60000, size=100)
            images = digits.train_images[rows] / np.float32(255)
            feed = {x: images, y: digits.train_labels[rows], keep: 0.9}
            timed = step % 100 == 99
            options = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE) if timed else None
            timings = tf.RunMetadata() if timed else None
            train.add_summary(session.run([summaries, update], feed, options, timings)[0], step)
            if timed:
                train.add_run_metadata(timings, f"step{step:03d}", step)
        train.close()
        test.close()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
