"""The writers, the two steps, the checkpoint and the loop. Twin: R/train.R."""

from typing import Any

import tensorflow as tf

import tutor
from tutor.mnist.model import mnist_model


def step_inputs(rows: int) -> list[tf.TensorSpec]:
    return [
        tf.TensorSpec([rows, 784], tf.float32),  # images
        tf.TensorSpec([rows], tf.int64),  # labels
        tf.TensorSpec([], tf.int64),  # step
    ]


def train_mnist(**flags: Any) -> Any:
    """Train the network, and write its log to `train/` and `test/` in `summaries_dir`.

    The arguments are the demo's flags, as in `train_mnist(max_steps=200, dropout=0.5)`. The result
    has the `summaries_dir`, the last `step` and the last test `accuracy`.
    """
    with tutor.open_run(flags) as run:  # checks the flags, loads the data and locks the folder
        with run.strategy.scope():
            model = mnist_model(run.flags.hidden_units, run.flags.seed)
            optimizer = tutor.fast_adam(model.trainable_variables, run.flags.learning_rate)
        last_step = tf.Variable(0, dtype=tf.int64)
        checkpoint = tf.train.Checkpoint(model=model, optimizer=optimizer, step=last_step)

        # The suffix marks the files as this run's. The queue holds all of a step's summaries.
        def new_writer(name: str) -> tf.summary.SummaryWriter:
            folder = f"{run.log_dir}/{name}"
            return tf.summary.create_file_writer(folder, filename_suffix=run.suffix, max_queue=1000)

        train_writer = new_writer("train")
        test_writer = new_writer("test")

        # tf.function runs a step's code once, to trace a graph. After that, only the graph runs.
        # AutoGraph is off because it cannot read R. For an `if` on a tensor, use tf.cond.
        @tf.function(input_signature=step_inputs(run.flags.batch_size), autograph=False)
        def train_step(images: tf.Tensor, labels: tf.Tensor, step: tf.Tensor) -> tf.Tensor:
            with train_writer.as_default(step), tf.GradientTape() as tape:
                loss, _ = model(images, labels, run.flags.dropout, run.noise(step))
            with tf.name_scope("train"):
                gradients = tape.gradient(loss, model.trainable_variables)
                optimizer.apply(gradients)
            return loss

        @tf.function(input_signature=step_inputs(len(run.test_labels)), autograph=False)
        def test_step(images: tf.Tensor, labels: tf.Tensor, step: tf.Tensor) -> list[tf.Tensor]:
            with test_writer.as_default(step):
                return model(images, labels, 1.0, run.noise(step))

        # This logs the graph. With --resume, it gives the path of the newest checkpoint.
        saved = run.start(train_step, checkpoint, [train_writer, test_writer])
        if saved is not None:
            checkpoint.read(saved)
        train_step = run.distribute(train_step, optimizer)  # changes it only for --strategy

        for step in run.steps:
            if step % 10 == 0:
                loss, accuracy = test_step(run.test_images, run.test_labels, step)
                run.report_accuracy(accuracy)
            else:
                images, labels = run.batch(optimizer.updates)  # [batch, 784] and [batch]
                if step % 100 == 99:
                    run.log_timings(images, labels, step)
                loss = train_step(images, labels, step)

            time_to_save = run.end_step(step, loss)  # also true at the end, and after Ctrl-C
            if time_to_save:
                last_step.assign(step)
                path = checkpoint.write(run.checkpoint_path())
                run.keep_checkpoint(path)
        return run.finish()
