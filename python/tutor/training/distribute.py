"""Shares a training step among devices. This is the only code that wraps a student's step."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tutor.errors import TutorError
from tutor.training.adam import Adam, withholding_updates
from tutor.training.batches import Batches


def distribute(
    strategy: tf.distribute.Strategy, train_step: Any, optimizer: Adam, batches: Batches
) -> Any:
    """The `tf.function` `train_step`, with its batch shared out among the replicas.

    Each replica finds the gradients for its rows. Their sum, weighted by rows, is the gradient of
    the whole batch's mean loss. The summaries come from one more forward pass, over the whole
    batch, so that they mean just what they do on one device.
    """
    if not isinstance(optimizer, Adam):
        raise TutorError("--strategy works only with fast_adam(). Use it, or leave out the flag.")
    signature = train_step.input_signature
    rows, replicas = signature[0].shape[0], strategy.num_replicas_in_sync

    def trace(function: Callable[..., Any]) -> Any:
        return tf.function(function, autograph=False).get_concrete_function(*signature)

    def without_update(*arguments: tf.Tensor) -> tuple[Any, list[tf.Tensor]]:
        """The step's result, and the gradients that it would have applied."""
        with withholding_updates() as gradients:
            return train_step.python_function(*arguments), gradients

    def share(replica: int | tf.Tensor, *arguments: tf.Tensor) -> list[tf.Tensor]:
        images, labels, step = arguments
        first = replica * rows // replicas
        even = tf.is_tensor(replica)  # on a TPU
        count = rows // replicas if even else (replica + 1) * rows // replicas - first
        images, labels = (
            tf.slice(images, [first, 0], [count, -1]),
            tf.slice(labels, [first], [count]),
        )
        with tf.summary.record_if(False), batches.from_row(first):
            return [each * (count / rows) for each in without_update(images, labels, step)[1]]

    # TensorFlow calls each replica on a thread of its own, where R would hang. So trace the shares
    # here, and let those threads call finished graphs. A TPU traces once, on this thread.
    traced = {}
    if not isinstance(strategy, tf.distribute.TPUStrategy):
        ids = strategy.experimental_distribute_values_from_function(
            lambda context: context.replica_id_in_sync_group
        )
        for index, replica in enumerate(map(int, strategy.experimental_local_results(ids))):
            device = strategy.extended.worker_devices[index]
            with tf.distribute.ReplicaContext(strategy, index), tf.device(device):
                traced[replica] = trace(functools.partial(share, replica))

    with tf.distribute.ReplicaContext(strategy, 0):
        log = trace(lambda *arguments: without_update(*arguments)[0])

    @tf.function(input_signature=signature, autograph=False)
    def shared_step(*arguments: tf.Tensor) -> Any:
        def on_replica() -> None:
            context = tf.distribute.get_replica_context()
            replica = context.replica_id_in_sync_group
            if traced:
                gradients = traced[int(tf.get_static_value(replica))](*arguments)
            else:
                gradients = share(replica, *arguments)
            optimizer.apply(context.all_reduce("SUM", gradients))

        result = log(*arguments)
        strategy.run(on_replica)
        return result

    return shared_step
