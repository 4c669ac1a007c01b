"""One pass forward and back through a model, which leaves no trace in it.

The pass is eager. It runs once in an epoch, so tracing it would cost more than it saves.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from tutor.callback.layers import NamedLayer, calls_through, named_layers
from tutor.errors import TutorError


class Examples(NamedTuple):
    inputs: Any
    labels: Any
    by_batch: Collection[str] = ()  # the batch normalizations that use these examples' own mean


class Call(NamedTuple):
    named: NamedLayer
    given: Any  # its first argument
    output: Any  # its first output
    holds_others: bool  # other layers ran inside it


@dataclass
class Measurement:
    weights: dict[str, Any]
    gradients: dict[str, Any]
    activations: tf.Tensor | None
    dead_units: tf.Tensor | None


def build(model: keras.Model, inputs: Any) -> None:
    """fit() would build the model in its first step, which is too late to see the first weights.

    Keras cannot build in a stateless scope. So this puts back what the layers' calls change.
    """
    layers = named_layers(model)
    before: dict[int, tuple[keras.Variable, tf.Tensor]] = {}

    def listen(named: NamedLayer, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        states = named.layer.states if isinstance(named.layer, keras.layers.RNN) else None
        variables = [*named.layer.variables, *tf.nest.flatten(states or [])]
        for variable in variables if tf.executing_eagerly() else []:
            before.setdefault(id(variable), (variable, tf.convert_to_tensor(variable)))
        return call(*args, **kwargs)

    if all(named.layer.built for named in layers) or not is_called_by_fit(model):
        return
    with calls_through(listen, layers), tf.summary.record_if(False), suppress(Exception):
        model(inputs, training=False)  # if it fails, fit() says why
    for variable, value in before.values():
        variable.assign(value)


def is_called_by_fit(model: keras.Model) -> bool:
    """With its own `train_step`, a model need not be one that can be called."""
    return type(model).train_step is keras.Model.train_step


def check_backend(function: str) -> None:
    if (backend := keras.config.backend()) != "tensorflow":
        raise TutorError(
            f"{function} needs Keras on TensorFlow, but this Keras runs on {backend}. "
            "Restart, and set the environment variable KERAS_BACKEND to tensorflow first."
        )


def check_inputs(model: keras.Model, inputs: Any) -> None:
    """Refuses inputs that do not fit, before any time is spent on training."""
    built = all(named.layer.built for named in named_layers(model))
    if built and is_called_by_fit(model):
        try:
            with leaving_no_trace(model):
                model(inputs, training=False)
        except Exception as error:  # the model's own code may raise anything
            raise TutorError(
                f"The model cannot run on the data given to summaries_callback: {reason(error)}\n"
                "Give it inputs in the same form as you give to fit()."
            ) from None


def forward(model: keras.Model, examples: Examples) -> tuple[Any, list[Call]]:
    """The predictions, and the layers' calls in the order in which they ended."""
    calls: list[Call] = []
    with leaving_no_trace(model):
        return _predict(model, examples, calls), calls


def measure(
    model: keras.Model, examples: Examples
) -> tuple[dict[str, Measurement], Any, list[str]]:
    """The layers in the order in which they ran, the predictions, and what could not be seen."""
    layers = {named.name: named for named in named_layers(model)}
    calls: list[Call] = []
    gradients: dict[int, Any] = {}
    predictions = None
    missing = "Activations and gradients are not logged, as the model cannot run on data"
    try:
        with leaving_no_trace(model) as values, tf.GradientTape(persistent=True) as tape:
            trained = {id(variable): values[id(variable)] for variable in model.trainable_weights}
            tape.watch(trained)
            predictions = _predict(model, examples, calls)
            missing = "Gradients are not logged, as the model's compute_loss() fails on data"
            loss = model.compute_loss(examples.inputs, examples.labels, predictions, None)
        gradients = _gradients(tape, loss, trained, model.optimizer)
    except Exception as error:  # a fault in logging must not end a long training
        failure = f"{missing}: {reason(error)}"
    else:
        failure = ""

    outputs: dict[str, list[Any]] = {}
    for call in calls:
        outputs.setdefault(call.named.name, []).append(call.output)
    order = [*outputs, *(name for name in layers if name not in outputs)]
    found = {name: _of(layers[name], outputs.get(name, []), gradients) for name in order}
    return found, predictions, [failure] if failure else _unseen(layers, outputs, gradients)


def _predict(model: keras.Model, examples: Examples, calls: list[Call]) -> Any:
    def listen(named: NamedLayer, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if named.name in examples.by_batch:
            kwargs["training"] = True  # its moving averages lag far behind what training sees
        before = len(calls)
        output = call(*args, **kwargs)
        given, first = (next(iter(tf.nest.flatten(x)), None) for x in (args, output))
        calls.append(Call(named, given, first, len(calls) > before))
        return output

    with calls_through(listen, named_layers(model)):
        return model(examples.inputs, training=False)


def _gradients(tape: Any, loss: Any, trained: dict[int, Any], optimizer: Any) -> dict[int, Any]:
    """In float16, training multiplies the loss so that small gradients survive. So does this."""
    scale = float(optimizer.scale_loss(tf.constant(1.0))) if optimizer else 1.0
    while scale > 1:
        scaled = tape.gradient(loss, trained, tf.fill(loss.shape, tf.cast(scale, loss.dtype)))
        found = {k: tf.convert_to_tensor(g) / scale for k, g in scaled.items() if g is not None}
        if all(tf.reduce_all(tf.math.is_finite(gradient)) for gradient in found.values()):
            return scaled | found
        scale /= 16  # too much for these examples; training skips such a step
    return tape.gradient(loss, trained)


def reason(error: Exception) -> str:
    """The line of an error that says what is wrong. Keras sets it in bold among many others."""
    bold = re.findall(r"\x1b\[1m(.+)", str(error))
    traced = re.findall(r"(?m)^ +\w*Error: (.+)", str(error))  # below "in user code:" and a stack
    plain = str(error).strip().splitlines() or [type(error).__name__]
    line = (bold[-1:] or traced[-1:] or plain)[0]
    return re.sub(r"\x1b\[0m|\{\{.*?\}\} ", "", line)


@contextmanager
def leaving_no_trace(model: keras.Model) -> Iterator[dict[int, tf.Tensor]]:
    """Keras drops each change to a variable here: moving averages, random seeds and metrics."""
    values = [(variable, tf.convert_to_tensor(variable)) for variable in model.weights]
    were_eager = tf.config.functions_run_eagerly()
    tf.config.run_functions_eagerly(True)  # or a traced `call` would keep these values for ever
    try:
        with (
            keras.StatelessScope(values, collect_losses=True) as scope,
            tf.summary.record_if(False),
        ):
            yield {id(variable): scope.get_current_value(variable) for variable, _ in values}
    finally:
        tf.config.run_functions_eagerly(were_eager)


def _of(named: NamedLayer, outputs: list[Any], gradients: dict[int, Any]) -> Measurement:
    own = {name: gradients.get(id(variable)) for name, variable in named.variables.items()}
    if isinstance(named.layer, keras.Model) and not named.variables:
        outputs = []  # it only holds other layers
    outputs = [output.flat_values if _is_ragged(output) else output for output in outputs]
    outputs = [output for output in outputs if _is_numbers(output)]
    if not outputs:
        return Measurement(named.variables, own, None, None)
    activations = tf.concat([tf.reshape(output, [-1]) for output in outputs], 0)
    return Measurement(named.variables, own, activations, dead_units(named.layer, outputs))


def _is_ragged(output: Any) -> bool:
    return isinstance(output, tf.RaggedTensor)


def _is_numbers(output: Any) -> bool:
    return isinstance(output, tf.Tensor) and output.dtype.is_numeric


def dead_units(layer: keras.Layer, outputs: list[tf.Tensor]) -> tf.Tensor | None:
    """The share of a ReLU layer's units, or channels, that give zero for every example."""
    activation = getattr(layer, "activation", layer)
    is_relu = activation in (keras.activations.relu, tf.nn.relu)
    if not (is_relu or isinstance(activation, keras.layers.ReLU)) or outputs[0].shape.rank < 2:
        return None
    axis = 1 if getattr(layer, "data_format", None) == "channels_first" else -1
    alive: dict[int, tf.Tensor] = {}  # by width, as one ReLU layer may follow several others
    for output in outputs:
        others = [each for each in range(output.shape.rank) if each != axis % output.shape.rank]
        width = output.shape[axis]
        alive[width] = tf.reduce_any(output != 0, others) | alive.get(width, False)
    return tf.reduce_mean(tf.cast(~tf.concat(list(alive.values()), 0), tf.float32))


def _unseen(
    layers: dict[str, NamedLayer], outputs: dict[str, list[Any]], gradients: dict[int, Any]
) -> list[str]:
    silent = [
        name
        for name, named in layers.items()
        if name not in outputs and not isinstance(named.layer, keras.Model)
    ]
    cut_off = [
        name
        for name, named in layers.items()
        if any(gradients.get(id(variable), 0) is None for variable in named.variables.values())
    ]
    sentences = {
        "No activations are logged for {}: not called when the model predicts.": silent,
        "Gradients are missing for {}: the loss does not depend on those weights.": cut_off,
    }
    return [sentence.format(", ".join(names)) for sentence, names in sentences.items() if names]
