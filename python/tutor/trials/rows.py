"""The user's data as arrays, and the rows that each seed holds out."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor.callback.examples import checked_pair
from tutor.callback.numbers import R_INTEGER_NA, floats, is_plain
from tutor.errors import TutorError
from tutor.trials import limits


def take(arrays: Any, rows: Any) -> Any:
    return tf.nest.map_structure(lambda array: array[rows], arrays)


def read_arrays(data: Any) -> tuple[Any, Any]:
    """The same from R and from Python. They may be the user's own arrays: never write to them."""
    if isinstance(data, tf.data.Dataset | keras.utils.PyDataset):
        raise TutorError(
            "data cannot be a dataset, because try_fixes holds rows out and changes them. "
            "Give the inputs and the labels as arrays. A few thousand rows are enough."
        )
    x, y = tf.nest.map_structure(_numbers_or_text, checked_pair(data))
    if not all(map(is_plain, tf.nest.flatten(y))):
        raise TutorError("The labels must be numbers. Number the classes from 0.")
    return x, tf.nest.map_structure(floats, y)


def _numbers_or_text(given: Any) -> np.ndarray:
    """Text and whole numbers stay as they are, unless R's NA is among the numbers."""
    array = np.asarray(given)
    if is_plain(array):
        has_na = array.dtype == np.int32 and R_INTEGER_NA in array
        return floats(array) if array.dtype.kind == "f" or has_na else array
    if array.ndim == 0 or all(isinstance(value, str | bytes) for value in array.flat):
        return array
    try:
        return floats(array.astype(np.float32))  # a data frame with columns of several types
    except (TypeError, ValueError):
        raise TutorError(
            "An array in data is sparse, or it mixes numbers with text, dates or pd.NA. Make each "
            "column a number. A data frame's astype('float32') turns pd.NA into NaN."
        ) from None


class Rows:
    """Each seed holds out other rows, so that together they say more about a small table."""

    def __init__(self, x: Any, y: Any) -> None:
        has_inputs = _has_no_gap(x) & np.ones(len(tf.nest.flatten(y)[0]), bool)  # text has no gaps
        self.must_be_filled = has_inputs.mean() < limits.COMPLETE_SHARE
        self.is_usable = _has_no_gap(y) & (has_inputs | self.must_be_filled)
        usable = np.flatnonzero(self.is_usable)
        if len(usable) < limits.FEWEST_ROWS:
            raise TutorError(
                f"try_fixes needs {limits.FEWEST_ROWS} complete rows, to hold some out. "
                f"The data has {len(usable)}. If no others can occur, as for XOR, repeat them."
            )
        random = np.random.default_rng(0)
        labels = tf.nest.flatten(y)[0].reshape(len(self), -1)
        keys = labels @ random.random(labels.shape[1], np.float32)  # one number for each label
        shuffled = random.permutation(usable)
        self._by_label = shuffled[keys[shuffled].argsort(kind="stable")]
        self._parts = max(limits.PARTS, math.ceil(len(usable) / limits.MOST_HELD_OUT))

    def __len__(self) -> int:
        return len(self.is_usable)

    def held_out(self, seed: int) -> np.ndarray:
        return self._by_label[seed :: self._parts]

    def sample(self, most: int) -> np.ndarray:
        """Rows that can be scored. They span the labels' range, so a rare class is among them."""
        total = len(self._by_label)
        return self._by_label[np.linspace(0, total - 1, min(most, total)).round().astype(int)]


def _has_no_gap(arrays: Any) -> np.ndarray:
    gaps = [np.isnan(a).reshape(len(a), -1).any(1) for a in tf.nest.flatten(arrays) if is_plain(a)]
    return ~np.any(gaps, 0)
