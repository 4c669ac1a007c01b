"""A compiled copy of the model, which can start over without being traced again."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from tutor.trials.changes.change import Plan
from tutor.trials.copies import fresh_copy, fresh_optimizer
from tutor.trials.rows import take
from tutor.trials.task import compile_config


class Network:
    def __init__(self, original: keras.Model, plan: Plan, inputs: Any) -> None:
        self.model = fresh_copy(original, inputs, 0, plan.edits)
        self.variables = self.model.variables  # compile() adds those of the metrics
        optimizer = fresh_optimizer(original, plan.rate)
        weights = compile_config(original).get("loss_weights")
        self.model.compile(optimizer, plan.loss or original.loss, loss_weights=weights)
        optimizer = self.model.optimizer
        optimizer.build(self.model.trainable_weights)
        self.optimizer_start = [(variable, variable.numpy()) for variable in optimizer.variables]
        self.is_eager = original.run_eagerly
        self.traces: dict[Any, Any] = {}

    def restart(self, fresh: keras.Model, rate: float | None) -> None:
        """`fresh` has the new weights, and the new seeds of its dropout. None keeps a schedule."""
        for variable, start in zip(self.variables, fresh.variables, strict=True):
            variable.assign(start)
        for variable, start in self.optimizer_start:
            variable.assign(start)
        if rate is not None:
            self.model.optimizer.learning_rate = rate
        self.model.reset_metrics()

    def train(self, x: Any, y: Any) -> None:
        """The arrays hold a batch for each step: (steps, batch size, ...)."""
        self._run(self._train, (x, y))

    def predict(self, x: Any) -> Any:
        return self._run(self._predict, x)

    def mean_loss(self) -> float:
        """Since it was last asked."""
        loss = float(self.model.get_metrics_result()["loss"])
        self.model.reset_metrics()
        return loss

    def _train(self, batches: Any) -> None:
        for step in tf.range(len(tf.nest.flatten(batches)[0])):
            self.model.train_step(take(batches, step))

    def _predict(self, x: Any) -> Any:
        return self.model(x, training=False)

    def _run(self, method: Callable[[Any], Any], arrays: Any) -> Any:
        """One trace serves any length. Scaling may change the inputs' type, which needs another."""
        tensors = tf.nest.map_structure(tf.constant, arrays)
        if self.is_eager:
            return method(tensors)
        key = method, *(tensor.dtype for tensor in tf.nest.flatten(tensors))
        if key not in self.traces:
            specs = tf.nest.map_structure(_of_any_length, tensors)
            self.traces[key] = tf.function(method).get_concrete_function(specs)
        return self.traces[key](tensors)


def _of_any_length(tensor: tf.Tensor) -> tf.TensorSpec:
    return tf.TensorSpec([None, *tensor.shape[1:]], tensor.dtype)
