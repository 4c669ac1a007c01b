"""What the record says about each layer and each output, from one pass before training."""

from itertools import pairwise
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor.callback.layers import NamedLayer
from tutor.callback.losses import Loss
from tutor.callback.measure import Call, dead_units
from tutor.callback.numbers import floats, is_plain, largest_column, rounded
from tutor.callback.settings import plain_settings
from tutor.logs.set_up import LayerFacts, Output

layers = keras.layers
_HANDS_ON = (layers.Dropout, layers.Flatten, layers.Reshape, layers.Identity, keras.Model)
_NORMALIZES = (layers.BatchNormalization, layers.LayerNormalization)


def matrices(named: NamedLayer) -> list[keras.Variable]:
    """Kernels and embeddings, but not biases."""
    return [variable for variable in named.variables.values() if len(variable.shape) > 1]


def layer_facts(named: NamedLayer, calls: list[Call]) -> LayerFacts:
    """`calls` are this layer's own."""
    layer, kernels = named.layer, matrices(named)
    given = [call.given for call in calls if is_plain(call.given)]
    outputs = [call.output for call in calls if is_plain(call.output)]
    dead = dead_units(layer, outputs) if outputs else None
    is_from_keras = type(layer).__module__.startswith("keras.")
    has_config = is_from_keras and not isinstance(layer, keras.Model | layers.Lambda)
    return LayerFacts(
        name=named.name,
        kind=type(layer).__name__,
        shape=list(outputs[0].shape[1:]) if outputs else [],
        activation=activation_of(layer),
        weights=sum(int(np.prod(variable.shape)) for variable in named.variables.values()),
        trainable=any(variable.trainable for variable in named.variables.values()),
        settings=plain_settings(_config(layer)) if has_config else {},
        input_size=largest_column(floats(given[0])) if kernels and given else None,
        equal_weights=bool(kernels and np.ptp(kernels[0].numpy()) == 0),
        dead_units=None if dead is None else rounded(float(dead)),
    )


def output_facts(prediction: tf.Tensor, labels: Any, loss: Loss, calls: list[Call]) -> Output:
    path = last_layers(prediction, calls)
    acting = [named for named in path if not isinstance(named.layer, _HANDS_ON)]
    bending = [named for named in acting if activation_of(named.layer) != "linear"] or acting
    dropouts = [n.name for n in path if isinstance(n.layer, layers.Dropout) and n.layer.rate]
    values = floats(prediction)
    activation = activation_of(bending[0].layer) if bending else None
    if acting and isinstance(acting[0].layer, _NORMALIZES):
        activation, bending = "linear", acting[:1]
    if activation is None and values.min() >= 0 and np.allclose(values.sum(-1), 1):
        activation, bending = "softmax", bending[:1]
    first_loss = loss.of(labels, prediction)
    return Output(
        layer=bending[0].name if bending else None,
        shape=list(values.shape[1:]) or [1],
        activation=activation,
        earlier_activation=activation_of(bending[1].layer) if len(bending) > 1 else None,
        dropout=dropouts[0] if dropouts else None,
        low=rounded(values.min()),
        high=rounded(values.max()),
        loss=loss.name,
        from_logits=loss.from_logits,
        loss_settings=loss.settings,
        first_loss=None if first_loss is None else rounded(first_loss),
    )


def is_linear(calls: list[Call]) -> bool:
    """Each layer must get the very tensor that the last gave, or tf.nn.relu() may lie between."""
    calls = [call for call in calls if not call.holds_others]
    acting = [call.named.layer for call in calls if not isinstance(call.named.layer, _HANDS_ON)]
    return (
        bool(acting)
        and all(after.given is call.output for call, after in pairwise(calls))
        and all(type(layer) in (layers.Dense, layers.Activation) for layer in acting)
        and all(activation_of(layer) == "linear" for layer in acting[:-1])
    )


def last_layers(tensor: tf.Tensor, calls: list[Call]) -> list[NamedLayer]:
    """From the output back to the last layer that has weights or mixes values, as pooling does."""
    path = []
    for call in reversed(calls):
        if call.output is tensor and not call.holds_others:
            path.append(call.named)
            only_bends = isinstance(call.named.layer, _HANDS_ON) or activation_of(call.named.layer)
            if call.named.variables or not only_bends:
                break
            tensor = call.given
    return path


def activation_of(layer: Any) -> str | None:
    if isinstance(layer, layers.TimeDistributed):
        return activation_of(layer.layer)
    if isinstance(layer, layers.Softmax):
        return "softmax" if layer.axis == -1 else None
    if isinstance(layer, layers.ReLU):
        is_usual = layer.max_value is None and not (layer.negative_slope or layer.threshold)
        return "relu" if is_usual else None
    if not type(layer).__module__.startswith("keras."):
        return None  # its call may do anything after that
    function = getattr(layer, "activation", None)
    if isinstance(function, keras.Layer):
        return activation_of(function)
    name = getattr(function, "__name__", "").removesuffix("_v2")
    known = (getattr(keras.activations, name, None), getattr(tf.nn, name, None))
    return name if function is not None and function in known else None


def _config(layer: keras.Layer) -> dict[str, Any]:
    try:
        return layer.get_config()
    except Exception:  # an activation or an initializer of the user's own may have no config
        return {}
