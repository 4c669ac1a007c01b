"""One trial: a fresh copy of the model trains with some changes, and is scored as it goes."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tutor.callback.losses import by_output, losses_of
from tutor.callback.measure import leaving_no_trace, reason
from tutor.trials import limits
from tutor.trials.changes.change import Plan
from tutor.trials.copies import fresh_copy
from tutor.trials.network import Network
from tutor.trials.rows import take
from tutor.trials.scoring import NO_ANSWER, Score, score
from tutor.trials.task import Task


class Point(NamedTuple):
    step: int
    score: Score
    loss: float = np.nan  # on the training rows, since the last point
    failure: str = ""


class Trainer:
    """Tracing takes longer than a small trial. So plans with the same network share one copy."""

    def __init__(self, task: Task, check_time: Callable[[], None]) -> None:
        self.task, self.check_time = task, check_time
        self.networks: dict[Any, Network] = {}
        values = sum(array[:1].size for array in tf.nest.flatten(task.x))
        self.rows_at_once = max(limits.VALUES_AT_ONCE // values, task.batch_size)

    def train(
        self, plan: Plan, seed: int, steps: int, batch: np.ndarray | None = None
    ) -> Iterator[Point]:
        """With `batch`, it trains and scores on those rows. A trial that breaks ends early."""
        task, step = self.task, 0
        rows, held_out = plan.rows(np.arange(len(task.rows))), task.rows.held_out(seed)
        end = max(int(len(rows) * (1 - task.validation_split)), limits.FEWEST_ROWS // 2)
        rows = np.setdiff1d(rows[:end], held_out)  # fit() trains on the first rows
        if batch is not None:
            rows = held_out = batch
        batches = _batches(rows, steps, task.batch_size, seed)
        try:
            network = self._network(plan, seed)
            for part in np.array_split(batches, min(limits.POINTS, steps)):
                for piece in self._pieces(part):
                    network.train(*plan.data(*take((task.x, task.y), piece)))
                step += len(part)
                if np.isnan(loss := network.mean_loss()):
                    yield Point(step, NO_ANSWER)
                    return
                yield Point(step, self._score(network.model, network.predict, plan, held_out), loss)
        except Stop:
            raise
        except Exception as error:  # the model's own code may raise anything
            yield Point(step, NO_ANSWER, failure=_cause(error))

    def score_users_model(self, seed: int) -> Score:
        """With its present weights. A model with none is not called, as that would build it."""
        model, held_out = self.task.model, self.task.rows.held_out(seed)
        is_built = all(layer.built for layer in self.task.layers(keras.Layer))
        if not (is_built or self.task.steps_trained):
            return NO_ANSWER
        with leaving_no_trace(model):
            return self._score(model, lambda x: model(x, training=False), Plan(), held_out)

    def _score(self, model: keras.Model, predict: Any, plan: Plan, rows: np.ndarray) -> Score:
        task = self.task
        pieces = []
        for piece in self._pieces(rows):
            x, _ = plan.data(*take((task.x, task.y), piece))
            predictions = predict(tf.nest.map_structure(tf.constant, x))
            pieces.append(tf.nest.flatten(predictions))
        outputs = [np.concatenate(each, dtype=np.float64) for each in zip(*pieces, strict=True)]
        _, y = plan.data(take(task.x, rows[:1]), take(task.y, rows))
        labels = by_output(model, predictions, y)
        return score(task.kinds, losses_of(model, predictions), labels, outputs)

    def _pieces(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """`rows` may also be a table with a batch in each line."""
        size = self.rows_at_once // rows[0].size
        for start in range(0, len(rows), size):
            self.check_time()
            yield rows[start : start + size]

    def _network(self, plan: Plan, seed: int) -> Network:
        task = self.task
        x, _ = plan.data(*take((task.x, task.y), task.rows.sample(2)))
        inputs = tf.nest.map_structure(tf.constant, x)
        rate = plan.rate or task.rate
        key = tuple(change for change in plan.changes if change.edits or change.loss), rate is None
        if key not in self.networks:
            self.networks[key] = Network(task.model, plan, inputs)
        self.networks[key].restart(fresh_copy(task.model, inputs, seed, plan.edits), rate)
        return self.networks[key]


class Stop(Exception):
    """Ctrl-C was pressed, or the time is up."""


def _cause(error: Exception) -> str:
    """An error from a graph has a stack of calls, and then its sentence."""
    if not isinstance(error, tf.errors.OpError):
        return reason(error)
    sentence = [line for line in error.message.splitlines() if line[:1].strip()][-1]
    return sentence.partition("  ")[0]  # a whole batch may follow


def _batches(rows: np.ndarray, steps: int, size: int, seed: int) -> np.ndarray:
    """A line of row numbers for each step. Each epoch has its own order."""
    random = np.random.default_rng(seed)
    epochs = [random.permutation(rows) for _ in range(steps * size // len(rows) + 1)]
    return np.concatenate(epochs)[: steps * size].reshape(steps, size)
