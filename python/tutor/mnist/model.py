"""The network: 784 pixels -> 500 hidden units -> dropout -> 10 digits. Twin: R/model.R."""

from collections.abc import Callable

import tensorflow as tf

import tutor
from tutor.training.names import name_scope  # tf.name_scope, in any alphabet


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
        with name_scope(layer_name):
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
