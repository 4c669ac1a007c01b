"""Traces the student's two steps into graphs, for one device or for several."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import tensorflow as tf

from tutor.training.adam import Adam
from tutor.training.batches import Batch

TrainStep = Callable[[Any, Batch], Any]  # takes an optimizer and a batch


def trace(step_function: Callable[[Batch], Any], rows: int, seed: int) -> Any:
    """A concrete function of the images, the labels and the step."""

    def step(images: tf.Tensor, labels: tf.Tensor, step: tf.Tensor) -> Any:
        return step_function(Batch(images, labels, step, seed, rows))

    # AutoGraph stays off: the steps have no `if` on a tensor, and it cannot read R.
    return tf.function(step, autograph=False).get_concrete_function(
        tf.TensorSpec([rows, 784], tf.float32),
        tf.TensorSpec([rows], tf.int64),
        tf.TensorSpec([], tf.int64),
    )


def as_replica(strategy: tf.distribute.Strategy, local_index: int) -> AbstractContextManager[Any]:
    """Within this, variables stand for one device's copies, and the thread stays the caller's."""
    if strategy is tf.distribute.get_strategy():
        return nullcontext()
    return tf.distribute.ReplicaContext(strategy, local_index)


class KeepGradients:
    """Stands in for the optimizer where the gradients are wanted, but no update."""

    def apply(self, gradients: Sequence[tf.Tensor]) -> None:
        self.gradients = list(gradients)


def distribute(
    strategy: tf.distribute.Strategy, train_step: TrainStep, optimizer: Adam, rows: int, seed: int
) -> Any:
    """The training step with its batch shared out among the replicas.

    Each replica finds the gradients for its rows. Their sum, weighted by rows, is the gradient of
    the whole batch's mean loss. The summaries come from one more forward pass, over the whole
    batch, so that they mean just what they do on one device.
    """
    replicas = strategy.num_replicas_in_sync

    def share(batch: Batch, replica: int | tf.Tensor) -> list[tf.Tensor]:
        first = replica * rows // replicas
        count = (
            rows // replicas if tf.is_tensor(replica) else (replica + 1) * rows // replicas - first
        )
        keeper = KeepGradients()
        with tf.summary.record_if(False):
            train_step(keeper, batch.rows(first, count))
        return [gradient * (count / rows) for gradient in keeper.gradients]

    # TensorFlow calls each replica on a thread of its own, where R would hang. So trace the shares
    # here, and let those threads call finished graphs. A TPU traces once, on this thread.
    traced = {}
    if not isinstance(strategy, tf.distribute.TPUStrategy):
        ids = strategy.experimental_distribute_values_from_function(
            lambda context: context.replica_id_in_sync_group
        )
        for index, replica in enumerate(map(int, strategy.experimental_local_results(ids))):
            with as_replica(strategy, index), tf.device(strategy.extended.worker_devices[index]):
                traced[replica] = trace(lambda batch, r=replica: share(batch, r), rows, seed)  # type: ignore[misc]

    with as_replica(strategy, 0):
        log = trace(lambda batch: train_step(KeepGradients(), batch), rows, seed)

    def step(batch: Batch) -> Any:
        arguments = batch.images, batch.labels, batch.step

        def on_replica() -> None:
            context = tf.distribute.get_replica_context()
            replica = context.replica_id_in_sync_group
            known = tf.get_static_value(replica)
            gradients = traced[int(known)](*arguments) if traced else share(batch, replica)
            optimizer.apply(context.all_reduce("SUM", gradients))

        metrics = log(*arguments)
        strategy.run(on_replica)
        return metrics

    return trace(step, rows, seed)
