"""Small Keras models, and data that they can learn."""

import numpy as np

import tutor

tutor.load_tensorflow()

import keras  # noqa: E402

layers = keras.layers
X = np.random.default_rng(0).normal(size=(400, 4)).astype("float32")
YES = (X[:, 0] + X[:, 1] > 0).astype(int)
CLASS = X[:, :3].argmax(1)
AMOUNT = X[:, 0] - 0.5 * X[:, 1]
BINARY, SPARSE = "binary_crossentropy", "sparse_categorical_crossentropy"


def compiled(units=1, activation="sigmoid", loss=BINARY, optimizer="adam", before=(), after=()):
    hidden = layers.Dense(16, "relu", name="hidden")
    answer = layers.Dense(units, activation, name="answer")
    model = keras.Sequential([*before, hidden, answer, *after])
    model.compile(optimizer, loss)
    return model


def with_gaps(array):
    array = array.astype("float32")
    array[::40] = np.nan
    return array
