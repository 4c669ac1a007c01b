"""MNIST with summaries: 784 pixels -> 500 hidden units -> dropout -> 10 digits.

This copy is yours to change. Its twin is mnist_summaries.R. To train both and compare their logs:

    python mnist_summaries.py --max_steps 100
    Rscript mnist_summaries.R --max_steps 100
    tutor validate --level values --graph

--help lists the flags. In a clone of tutor, put `python3 run.py exec` before each command.
"""

from collections.abc import Callable
from typing import Any

import tutor

tutor.load_tensorflow()  # without its start-up notices

import tensorflow as tf  # noqa: E402


def weight_variable(shape: list[int], seed: int, layer_name: str) -> tf.Variable:
    # A stateless op gives the same numbers for the same seed, in any language. The layer's name
    # goes into the seed, so that two layers of one shape do not start out equal.
    name_seed = tf.strings.to_hash_bucket_fast(layer_name, 1000000)
    initial = tf.random.stateless_truncated_normal(shape, [seed, name_seed], stddev=0.1)
    return tf.Variable(initial)


def bias_variable(shape: list[int]) -> tf.Variable:
    # A little above zero, so that ReLU units start out alive.
    return tf.Variable(tf.fill(shape, 0.1))


def nn_layer(
    input_dim: int,
    output_dim: int,
    layer_name: str,
    act: Callable[[tf.Tensor], tf.Tensor] = tf.nn.relu,
    seed: int = 0,
) -> tf.Module:
    """Make a dense layer that logs its weights, biases and activations under `layer_name`.

    Make it once, outside any `tf.function`. Then `layer(x)` gives `act(x @ weights + biases)`,
    and `layer(x, logits=True)` gives the values before `act`. The variables are `layer.weights`
    and `layer.biases`, or both as `layer.trainable_variables`.
    """
    with tf.name_scope(layer_name):
        with tf.name_scope("weights"):
            weights = weight_variable([input_dim, output_dim], seed, layer_name)
        with tf.name_scope("biases"):
            biases = bias_variable([output_dim])

    def forward(inputs: tf.Tensor, logits: bool = False) -> tf.Tensor:
        with tf.name_scope(layer_name):
            with tf.name_scope("weights"):
                tutor.variable_summaries(weights)
            with tf.name_scope("biases"):
                tutor.variable_summaries(biases)
            with tf.name_scope("Wx_plus_b"):
                inputs = tf.cast(inputs, tf.float32)  # [batch, input_dim]
                preactivate = tf.nn.bias_add(tf.matmul(inputs, weights), biases)
                tutor.fast_histogram("pre_activations", preactivate)
            activations = act(preactivate)  # [batch, output_dim]
            tutor.fast_histogram("activations", activations)
        return preactivate if logits else activations

    return tutor.as_module(forward, weights=weights, biases=biases)


def mnist_model(hidden_units: int, seed: int) -> tf.Module:
    """Make the network. Called on a batch, it logs all 28 tags and gives the loss and accuracy."""
    layer1 = nn_layer(784, hidden_units, "layer1", tf.nn.relu, seed)
    layer2 = nn_layer(hidden_units, 10, "layer2", tf.nn.softmax, seed)

    def forward(images: tf.Tensor, labels: tf.Tensor, keep_prob: float, noise: Callable) -> list:
        with tf.name_scope("input"):
            x = tf.identity(images, name="x-input")  # [batch, 784]
            y = tf.identity(labels, name="y-input")  # [batch]

        with tf.name_scope("input_reshape"):
            digits = tf.reshape(x[: min(10, x.shape[0]), :], [-1, 28, 28, 1])
            tf.summary.image("input", digits, max_outputs=10)

        hidden = layer1(x)  # [batch, hidden_units]

        with tf.name_scope("dropout"):
            tf.summary.scalar("dropout_keep_probability", keep_prob)
            # TensorFlow 2 asks for the share to drop, not the share to keep.
            dropped = tf.nn.experimental.general_dropout(hidden, 1 - keep_prob, noise)

        # The loss takes the values before softmax: the log of a softmax can turn into NaN.
        logits = layer2(dropped, logits=True)  # [batch, 10]

        with tf.name_scope("cross_entropy"):
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits)  # [batch]
            with tf.name_scope("total"):
                cross_entropy = tf.reduce_mean(losses)
            tf.summary.scalar("cross_entropy", cross_entropy)

        with tf.name_scope("accuracy"):
            with tf.name_scope("correct_prediction"):
                correct = tf.equal(tf.argmax(logits, axis=1), y)  # [batch]
            accuracy = tf.reduce_mean(tf.cast(correct, tf.float32))
            tf.summary.scalar("accuracy", accuracy)

        return [cross_entropy, accuracy]

    # Name every layer here. Only these are trained and saved.
    return tutor.as_module(forward, layer1=layer1, layer2=layer2)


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


if __name__ == "__main__":
    tutor.run_from_shell(train_mnist)
