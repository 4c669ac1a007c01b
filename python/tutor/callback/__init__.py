"""A Keras callback that logs each layer's weights, gradients and activations."""

import warnings
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor import disk
from tutor.arguments import PathLike, one_path
from tutor.callback.examples import choose_examples
from tutor.callback.graph import model_graph
from tutor.callback.measure import Measurement, check_inputs, measure, reason
from tutor.callback.runs import Runs
from tutor.errors import TutorError
from tutor.summaries import variable_summaries


def summaries_callback(log_dir: PathLike, data: Any) -> keras.callbacks.Callback:
    """Make a callback for `model.fit(callbacks=[...])` that logs each layer after each epoch.

    It writes the five summaries of `variable_summaries` for each layer's weights, gradients and
    activations, under the layer's name. The metrics go to the runs `train` and `validation` in
    `log_dir`, and the model's graph to `train`. It does not change the training, and it warns
    about anything that it cannot see.

    `data` is `(inputs, labels)`, in the form that `fit` takes. Gradients and activations are
    measured on at most 256 of these examples, the same ones each time.
    """
    if (backend := keras.config.backend()) != "tensorflow":
        raise TutorError(
            f"summaries_callback needs Keras on TensorFlow, but this Keras runs on {backend}. "
            "Restart, and set the environment variable KERAS_BACKEND to tensorflow first."
        )
    return SummariesCallback(str(one_path(log_dir, "log_dir")), *choose_examples(data))


class SummariesCallback(keras.callbacks.Callback):
    """It acts only between epochs, because a method for batches would slow every batch down."""

    def __init__(self, log_dir: str, inputs: Any, labels: Any) -> None:
        super().__init__()
        self.log_dir, self.inputs, self.labels = log_dir, inputs, labels
        self.said: set[str] = set()

    def on_train_begin(self, logs: Any = None) -> None:
        check_inputs(self.model, self.inputs)
        self.runs, self.can_write = Runs(self.log_dir, self.model), True
        try:
            self.runs.open("train")
        except (OSError, tf.errors.OpError) as error:
            if not disk.no_room(error):  # a wrong folder is refused before any training is lost
                fix = "Give log_dir a folder that you may write to."
                raise disk.cannot_write(self.log_dir, error, fix) from None
            self._stop_writing(error)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        try:
            if self.can_write:
                self._write_epoch(epoch, logs)
        except (OSError, tf.errors.OpError) as error:
            if not disk.disk_fault(error):
                raise
            self._stop_writing(error)

    def on_train_end(self, logs: Any = None) -> None:
        self.runs.close()

    def _stop_writing(self, error: Exception) -> None:
        """The model is worth more than its log."""
        self.can_write = False
        disk.cut_logs.add(Path(self.log_dir).resolve())
        fault = disk.cannot_write(self.log_dir, error, disk.CHOOSE_PLACE)
        self._say(f"The log ends here, but the training goes on. {fault}")

    def _write_epoch(self, epoch: int, logs: dict[str, Any] | None) -> None:
        first = self.runs.step is None
        step = self.runs.advance(epoch)
        if first and step == 0 and self.runs.used:
            self._say(
                f"{self.log_dir} already holds a log, and TensorBoard will mix it with this one. "
                "Give each training its own folder, or pass initial_epoch to continue."
            )
        if first and (step == 0 or not self.runs.used):
            self._write_graph()

        for name, value in (logs or {}).items():
            if np.ndim(value) == 0 and np.asarray(value).dtype.kind in "biuf":
                with self.runs.writing("validation" if name.startswith("val_") else "train"):
                    tf.summary.scalar(name.removeprefix("val_"), value)
            else:
                self._say(f"The metric {name} is not logged, because it is not one number.")

        layers, unseen = measure(self.model, self.inputs, self.labels)
        with self.runs.writing("train"):
            for name, layer in layers.items():
                _write_layer(name, layer)
        self.runs.flush()
        for sentence in unseen:
            self._say(sentence)

    def _write_graph(self) -> None:
        try:
            graph = model_graph(self.model, self.inputs)
        except Exception as error:  # the model's own code may raise anything
            self._say(f"The graph is not logged, as the model cannot be traced: {reason(error)}")
        else:
            with self.runs.writing("train"):
                tf.summary.graph(graph)

    def _say(self, sentence: str) -> None:
        if sentence not in self.said:
            self.said.add(sentence)
            warnings.warn_explicit(sentence, UserWarning, "summaries_callback", 0)


def _write_layer(name: str, layer: Measurement) -> None:
    variable_summaries(layer.weights, f"{name}/weights")
    variable_summaries(layer.gradients, f"{name}/gradients")
    if layer.activations is not None:
        variable_summaries(layer.activations, f"{name}/activations")
    if layer.dead_units is not None:
        with tf.name_scope(f"{name}/activations"):
            tf.summary.scalar("dead_units", layer.dead_units)
