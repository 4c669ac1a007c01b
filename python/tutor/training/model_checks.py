"""Refuses a model that a checkpoint would not hold whole, or that is not the checkpoint's own."""

import tempfile
from typing import Any

import tensorflow as tf

from tutor.errors import TutorError
from tutor.training import determinism

# These move numbers about and compute nothing.
_PLUMBING = {"Placeholder", "ReadVariableOp", "Identity", "Cast", "Reshape"}


def saved_variables(function: Any, checkpoint: tf.train.Checkpoint) -> list[tf.Variable]:
    """The checkpoint's variables, which must include all that `function` could train."""
    parts = tf.train.TrackableView(checkpoint).descendants()
    variables = [part for part in parts if isinstance(part, tf.Variable)]
    saved = {part.handle.ref() for part in parts if hasattr(part, "handle")}  # Keras's too
    for variable in function.trainable_variables:
        if variable.handle.ref() not in saved:
            raise TutorError(
                f"The model uses {variable.name.removesuffix(':0')}, but it would not be trained "
                "or saved. Add its layer to as_module(...), at the end of the model."
            )
    return variables


def outline(function: Any) -> dict[str, Any]:
    """The kinds of op between the variables and the loss, each with its outer scope."""
    ops = function.graph.get_operations()  # each comes after its inputs
    needed = {output.op for output in function.outputs[:1]}
    for op in reversed(ops):
        if op in needed:
            needed.update(each.op for each in op.inputs)
    learned = set()
    for op in ops:
        if op.type == "ReadVariableOp" or any(each.op in learned for each in op.inputs):
            learned.add(op)
    found = [op for op in needed & learned if op.type not in _PLUMBING]
    names = {op.type + (f" in {op.name.split('/')[0]}" if "/" in op.name else "") for op in found}
    version = tf.__version__ + (" with determinism" if determinism.is_on else "")
    return {"tensorflow": version, "ops": sorted(names)}


def check_same_model(
    saved: str, before: dict[str, Any] | None, checkpoint: tf.train.Checkpoint, now: dict[str, Any]
) -> None:
    """`saved` is the path of the variables, and `before` and `now` are outlines."""
    with tempfile.TemporaryDirectory() as scratch:
        here, there = _shapes(checkpoint.write(f"{scratch}/variables")), _shapes(saved)
    # Another version of TensorFlow, or its determinism, builds the same model from other ops.
    if here == there and before and before["tensorflow"] == now["tensorflow"]:
        here, there = set(now["ops"]), set(before["ops"])
    if here != there:
        differences = [
            f"Only {owner} has {min(only)}."
            for owner, only in [("this model", here - there), ("the checkpoint", there - here)]
            if only
        ]
        raise TutorError(
            f"The model has changed since the checkpoint was saved. {' '.join(differences)} "
            "Undo the change, or leave out the resume flag to train the new model from step 1."
        )


def _shapes(path: str) -> set[str]:
    return {
        f"{key.partition('/.ATTRIBUTES')[0]} of shape {shape}"
        for key, shape in tf.train.list_variables(path)
    }
