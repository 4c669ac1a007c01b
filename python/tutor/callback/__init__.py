"""A Keras callback that logs each layer's weights, gradients and activations."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor import disk
from tutor.arguments import PathLike, one_path
from tutor.callback.examples import checked_pair, choose_examples, pair_of_arrays
from tutor.callback.fit_call import fit_arguments
from tutor.callback.graph import fixed_batch, model_graph, normalizing_by_batch
from tutor.callback.layers import check_names, named_layers
from tutor.callback.measure import (
    Examples,
    Measurement,
    build,
    check_backend,
    check_inputs,
    measure,
    reason,
)
from tutor.callback.record import Record
from tutor.callback.runs import Runs
from tutor.checks.diagnose.network import certain_mistakes
from tutor.errors import TutorError
from tutor.locales import shown
from tutor.logs import set_up
from tutor.summaries import variable_summaries
from tutor.text import printable


def summaries_callback(log_dir: PathLike, data: Any) -> keras.callbacks.Callback:
    """Make a callback for `model.fit(callbacks=[...])` that logs each layer after each epoch.

    It writes the five summaries of `variable_summaries` for each layer's weights, gradients and
    activations, under the layer's name. The metrics go to the runs `train` and `validation` in
    `log_dir`, and the model's graph to `train`. Before the first batch it records the set-up, and
    warns about a mistake that is certain already. It does not change the training.

    `data` is `(inputs, labels)`, in the form that `fit` takes. Gradients and activations are
    measured on at most 256 of these examples, the same ones each time.
    """
    return SummariesCallback(log_dir, data, "Python", _warn)


def _warn(sentence: str) -> None:
    warnings.warn_explicit(sentence, UserWarning, "summaries_callback", 0)


class SummariesCallback(keras.callbacks.Callback):
    """It acts only between epochs, because a method for batches would slow every batch down."""

    def __init__(
        self, log_dir: PathLike, data: Any, language: set_up.Language, warn: Callable[[str], Any]
    ) -> None:
        check_backend("summaries_callback")
        super().__init__()
        self.log_dir, self.data = str(one_path(log_dir, "log_dir")), checked_pair(data)
        self.examples = Examples(*choose_examples(self.data))
        self.language, self.warn = language, warn
        self.said: set[str] = set()

    def on_train_begin(self, logs: Any = None) -> None:
        fit = fit_arguments(self.model)
        batch = fixed_batch(self.model, fit.get("batch_size"))
        self.examples = Examples(*choose_examples(self.data, batch))
        if not self.model.run_eagerly:
            check_names(named_layers(self.model))
        with suppress(TutorError):  # fit() itself says what is wrong with its arrays
            build(self.model, choose_examples(pair_of_arrays(fit.get("x")) or self.data, batch)[0])
        check_inputs(self.model, self.examples.inputs)
        self.runs, self.can_write = Runs(self.log_dir, self.model), True
        try:
            self.runs.open("train")
        except (OSError, tf.errors.OpError) as error:
            if not disk.no_room(error):  # a wrong folder is refused before any training is lost
                fix = "Give log_dir a folder that you may write to."
                raise disk.cannot_write(self.log_dir, error, fix) from None
            self._stop_writing(error)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        is_first = self.runs.step is None
        self.runs.advance(epoch)
        if is_first and self.can_write:
            with self._until_the_disk_fails():
                self._write_start()

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        if self.can_write:
            with self._until_the_disk_fails():
                self._write_epoch(logs)

    def on_train_end(self, logs: Any = None) -> None:
        self.runs.close()

    def _stop_writing(self, error: Exception) -> None:
        """The model is worth more than its log."""
        self.can_write = False
        disk.cut_logs.add(Path(self.log_dir).resolve())
        fault = disk.cannot_write(self.log_dir, error, disk.CHOOSE_PLACE)
        self._say(f"The log ends here, but the training goes on. {fault}")

    @contextmanager
    def _until_the_disk_fails(self) -> Iterator[None]:
        try:
            yield
        except (OSError, tf.errors.OpError) as error:
            if not disk.disk_fault(error):
                raise
            self._stop_writing(error)

    def _write_start(self) -> None:
        if self.runs.step == 0 and self.runs.used:
            self._say(
                f"{self.log_dir} already holds a log, and TensorBoard will mix it with this one. "
                "Give each training its own folder, or pass initial_epoch to continue."
            )
        self.needs_graph = self.runs.step == 0 or not self.runs.used
        self.record, mistakes = None, []
        with self._saying_what_fails("The set-up is not recorded"):
            by_batch = normalizing_by_batch(self.model, self.examples.inputs)
            self.examples = self.examples._replace(by_batch=by_batch)
            fit, steps = fit_arguments(self.model), self.params.get("steps")
            self.record = Record(self.model, self.examples, self.data, fit, steps)
            mistakes = certain_mistakes(self.record.set_up, self.language)
        if self.record is None:
            return
        with self.runs.writing("train"):
            description = set_up.describe_writer(self.language)
            tf.summary.text(set_up.TAG, self.record.set_up.as_text(), description=description)
        self.runs.flush()
        for mistake in mistakes:
            self._say(printable(f"{mistake.code}: {shown(mistake.message)} {shown(mistake.fix)}"))

    @contextmanager
    def _saying_what_fails(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the model's own code may raise anything
            self._say(f"{consequence}: {reason(error)}")

    def _write_epoch(self, logs: dict[str, Any] | None) -> None:
        if self.needs_graph:
            self.needs_graph = False
            self._write_graph()

        for name, value in (logs or {}).items():
            if np.ndim(value) == 0 and np.asarray(value).dtype.kind in "biuf":
                with self.runs.writing("validation" if name.startswith("val_") else "train"):
                    tf.summary.scalar(name.removeprefix("val_"), value)
            else:
                self._say(f"The metric {name} is not logged, because it is not one number.")

        layers, predictions, unseen = measure(self.model, self.examples)
        progress = {}
        with self._saying_what_fails("The progress is not logged"):
            progress = self.record.progress(predictions) if self.record else {}
        with self.runs.writing("train"):
            for tag, value in progress.items():
                tf.summary.scalar(tag, value)
            for name, layer in layers.items():
                _write_layer(name, layer)
        self.runs.flush()
        for sentence in unseen:
            self._say(sentence)

    def _write_graph(self) -> None:
        try:
            graph = model_graph(self.model, self.examples.inputs)
        except Exception as error:  # the model's own code may raise anything
            self._say(f"The graph is not logged, as the model cannot be traced: {reason(error)}")
        else:
            with self.runs.writing("train"):
                tf.summary.graph(graph)

    def _say(self, sentence: str) -> None:
        if sentence not in self.said:
            self.said.add(sentence)
            self.warn(sentence)


def _write_layer(name: str, layer: Measurement) -> None:
    variable_summaries(layer.weights, f"{name}/weights")
    variable_summaries(layer.gradients, f"{name}/gradients")
    if layer.activations is not None:
        variable_summaries(layer.activations, f"{name}/activations")
    if layer.dead_units is not None:
        with tf.name_scope(f"{name}/activations"):
            tf.summary.scalar("dead_units", layer.dead_units)
