"""A step's images and random numbers. They carry no state, so a run can resume."""

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tutor.training.data import Digits, read_digits


class Batches:
    """Goes through the training set in a new order each epoch."""

    def __init__(self, digits: Digits, batch_size: int, seed: int) -> None:
        self._digits, self._batch_size, self._seed = digits, batch_size, seed
        self._first_row: int | tf.Tensor = 0

    @contextmanager
    def from_row(self, first: int | tf.Tensor) -> Iterator[None]:
        """While a replica's share of the batch is traced, `noise` starts at that share's row."""
        self._first_row = first
        try:
            yield
        finally:
            self._first_row = 0

    def batch(self, number: int | tf.Variable) -> tuple[tf.Tensor, tf.Tensor]:
        """The images and labels of the batch with this number, counted from 0."""
        images, labels = self._digits.train_images, self._digits.train_labels
        size, seed = len(labels), self._seed
        epoch, first = divmod(int(tf.convert_to_tensor(number)) * self._batch_size, size)
        rows = _order(size, seed, epoch)[first : first + self._batch_size]
        if missing := self._batch_size - len(rows):
            rows = np.append(rows, _order(size, seed, epoch + 1)[:missing])
        return as_tensors(images[rows], labels[rows])

    def noise(self, step: tf.Tensor) -> Callable[..., tf.Tensor]:
        """A source of uniform random numbers for this step. Each call gives other numbers."""
        seeds = itertools.count(self._seed, 2**31)

        def uniform(shape: tf.Tensor, dtype: tf.DType = tf.float32) -> tf.Tensor:
            # The first weights have seeds whose second number is not negative.
            seed = tf.stack([tf.constant(next(seeds), tf.int64), -step])
            # Draw for the whole batch, so that an image gets the same on whichever replica.
            shape = tf.convert_to_tensor(shape)
            known = tf.get_static_value(shape)
            rows = max(self._batch_size, 0 if known is None else int(known[0]))
            rest = [shape[axis] for axis in range(1, shape.shape[0])]
            numbers = tf.random.stateless_uniform([rows, *rest], seed, dtype=dtype)
            return tf.slice(numbers, [self._first_row] + [0] * len(rest), shape)

        return uniform


@functools.lru_cache(maxsize=2)
def _order(size: int, seed: int, epoch: int) -> np.ndarray:
    # NumPy promises that RandomState's numbers never change between its versions.
    return np.random.RandomState([seed, epoch]).permutation(size)


def as_tensors(images: np.ndarray, labels: np.ndarray) -> tuple[tf.Tensor, tf.Tensor]:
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
    train = as_tensors(digits.train_images, digits.train_labels)
    return Mnist(*train, *as_tensors(digits.test_images, digits.test_labels))
