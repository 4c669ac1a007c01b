"""Adam on TensorFlow's fused kernel: one op a variable, where Keras's optimizer takes a dozen."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import tensorflow as tf

from tutor.errors import TutorError

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
_withheld: ContextVar[list[tf.Tensor] | None] = ContextVar("withheld", default=None)


@contextmanager
def withholding_updates() -> Iterator[list[tf.Tensor]]:
    """Inside, `apply` only puts its gradients into this list. Several devices add them up first."""
    gradients: list[tf.Tensor] = []
    token = _withheld.set(gradients)
    try:
        yield gradients
    finally:
        _withheld.reset(token)


def fast_adam(variables: Sequence[tf.Variable], learning_rate: float) -> "Adam":
    """Make an Adam optimizer for `variables`.

    `optimizer.apply(gradients)` takes one step, and `optimizer.updates` counts the steps so far.
    """
    return Adam(variables, learning_rate)


class Adam(tf.Module):
    def __init__(self, variables: Sequence[tf.Variable], learning_rate: float) -> None:
        super().__init__()
        self.learning_rate = learning_rate
        self.targets = list(variables)
        with tf.name_scope("train"):
            self.updates = tf.Variable(0, dtype=tf.int64, trainable=False, name="updates")
            self.m = [_slot(variable, "m") for variable in variables]
            self.v = [_slot(variable, "v") for variable in variables]

    def apply(self, gradients: Sequence[tf.Tensor]) -> None:
        """Take one step. On several devices, `handle` is each replica's own copy."""
        if (withheld := _withheld.get()) is not None:
            withheld.extend(gradients)
            return
        with tf.name_scope("Adam"):
            updates = self.updates + 1
            tf.raw_ops.AssignVariableOp(resource=self.updates.handle, value=updates)
            powers = tf.unstack(tf.pow([BETA1, BETA2], tf.cast(updates, tf.float32)))
            for variable, m, v, gradient in zip(
                self.targets, self.m, self.v, gradients, strict=True
            ):
                if gradient is None:
                    raise TutorError(
                        f"The loss does not depend on {variable.name}, so it cannot be trained. "
                        "Use its layer's result in the model, or leave the layer out."
                    )
                tf.raw_ops.ResourceApplyAdam(
                    var=variable.handle,
                    m=m.handle,
                    v=v.handle,
                    beta1_power=powers[0],
                    beta2_power=powers[1],
                    lr=self.learning_rate,
                    beta1=BETA1,
                    beta2=BETA2,
                    epsilon=EPSILON,
                    grad=gradient,
                )


def _slot(variable: tf.Variable, name: str) -> tf.Variable:
    owner = variable.name.removesuffix(":0").rsplit("/", 1)[0]
    return tf.Variable(tf.zeros(variable.shape), trainable=False, name=f"{name}/{owner}")
