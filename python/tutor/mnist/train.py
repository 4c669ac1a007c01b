"""The training step, the test step and the loop. Twin: R/train.R."""

from typing import Any

import tensorflow as tf

from tutor.mnist.model import mnist_model
from tutor.training.adam import Adam
from tutor.training.batches import Batch
from tutor.training.module import Module
from tutor.training.run import Result, Run


def train_step(run: Run, model: Module, optimizer: Adam, batch: Batch) -> list[tf.Tensor]:
    with run.train_writer.as_default(step=batch.step), tf.GradientTape() as tape:
        cross_entropy, accuracy = model(batch, keep_prob=run.flags.dropout)
    with tf.name_scope("train"):
        gradients = tape.gradient(cross_entropy, model.trainable_variables)
        optimizer.apply(gradients)
    return [cross_entropy, accuracy]


def test_step(run: Run, model: Module, batch: Batch) -> list[tf.Tensor]:
    with run.test_writer.as_default(step=batch.step):
        return model(batch, keep_prob=1.0)


def train_mnist(**flags: Any) -> Result:
    """Train the network, and write its log to `train/` and `test/` in `summaries_dir`.

    The arguments are the demo's flags, as in `train_mnist(max_steps=200, dropout=0.5)`;
    `python -m tutor.mnist --help` lists them. The result has the `summaries_dir`, the last `step`
    and the last test `accuracy`.
    """
    with Run("python", flags) as run:
        with run.strategy.scope():
            model = mnist_model(run.flags.hidden_units, run.flags.seed)
            optimizer = Adam(model.trainable_variables, run.flags.learning_rate)

        # Opens the two writers, and traces each step into a graph with tf.function.
        run.start(model, optimizer, train_step, test_step)

        for step in run.steps:
            if step % 10 == 0:
                metrics = run.test(step)  # test_step on all the test images
            else:
                metrics = run.train(step)  # train_step on the next batch
            run.end_step(step, metrics)  # progress, checkpoints, Ctrl-C
        return run.finish()
