"""Which images each step sees. It depends on the seed and the step alone, so a run can resume."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tutor.training.data import Digits, read_digits


@dataclass
class Batch:
    """One step's input, or one replica's rows of it."""

    images: tf.Tensor  # [rows, 784], from 0 to 1
    labels: tf.Tensor  # [rows]
    step: tf.Tensor
    seed: int
    full_size: int
    first_row: int | tf.Tensor = 0

    def random(self, shape: tf.Tensor, dtype: tf.DType) -> tf.Tensor:
        """Uniform noise that is the same for an image whichever replica gets it."""
        seed = tf.stack([tf.constant(self.seed, tf.int64), -self.step])  # weights use seeds >= 0
        noise = tf.random.stateless_uniform([self.full_size, shape[1]], seed, dtype=dtype)
        return tf.slice(noise, [self.first_row, 0], shape)

    def rows(self, first: int | tf.Tensor, count: int) -> "Batch":
        images = tf.slice(self.images, [first, 0], [count, 784])
        labels = tf.slice(self.labels, [first], [count])
        return Batch(images, labels, self.step, self.seed, self.full_size, first)


class Batches:
    """Goes through the training set in a new order each epoch."""

    def __init__(self, digits: Digits, batch_size: int, seed: int) -> None:
        self.digits, self.batch_size, self.seed = digits, batch_size, seed
        self.test = _tensors(digits.test_images, digits.test_labels)

    def train(self, step: int) -> tuple[tf.Tensor, tf.Tensor]:
        size = len(self.digits.train_labels)
        earlier_batches = step - 1 - (step - 1) // 10  # every tenth step tests instead
        epoch, first = divmod(earlier_batches * self.batch_size, size)
        rows = _order(size, self.seed, epoch)[first : first + self.batch_size]
        if len(rows) < self.batch_size:
            rows = np.append(
                rows, _order(size, self.seed, epoch + 1)[: self.batch_size - len(rows)]
            )
        return _tensors(self.digits.train_images[rows], self.digits.train_labels[rows])


@functools.lru_cache(maxsize=2)
def _order(size: int, seed: int, epoch: int) -> np.ndarray:
    # NumPy promises that RandomState's numbers never change between its versions.
    return np.random.RandomState([seed, epoch]).permutation(size)


def _tensors(images: np.ndarray, labels: np.ndarray) -> tuple[tf.Tensor, tf.Tensor]:
    return tf.constant(images / np.float32(255)), tf.constant(labels.astype(np.int64))


class Mnist(NamedTuple):
    train_images: tf.Tensor
    train_labels: tf.Tensor
    test_images: tf.Tensor
    test_labels: tf.Tensor


def load_mnist(data_dir: str | None = None) -> Mnist:
    """The bundled MNIST, or the data in `data_dir`, as tensors.

    Images are float32 rows of 784 pixels from 0 to 1. Labels are int64 digits.
    """
    digits = read_digits(data_dir)
    train = _tensors(digits.train_images, digits.train_labels)
    return Mnist(*train, *_tensors(digits.test_images, digits.test_labels))
