"""Gathers the record of a training's set-up, and measures each epoch against it."""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tutor.callback import numbers
from tutor.callback.examples import as_arrays, pair_of_arrays
from tutor.callback.layers import named_layers
from tutor.callback.losses import Loss, by_output, how_logged, losses_of, mixes_rows
from tutor.callback.measure import Call, Examples, forward, is_called_by_fit
from tutor.callback.parts import is_linear, layer_facts, matrices, output_facts
from tutor.callback.settings import plain_settings
from tutor.logs import set_up
from tutor.logs.set_up import Data, Settings, SetUp


@dataclass
class _Target:
    """One output's loss, and the best answer that ignores the inputs."""

    loss: Loss
    constant: np.ndarray | None


class Record:
    """`data` is what the callback was given, and `fit` holds the arguments of fit()."""

    def __init__(
        self, model: keras.Model, examples: Examples, data: Any, fit: dict[str, Any], steps: Any
    ) -> None:
        self.model, self.examples = model, examples
        self.kernels = [v for named in named_layers(model) for v in matrices(named) if v.trainable]
        self.before = [numbers.floats(kernel) for kernel in self.kernels]
        self.predictions, calls = _first_pass(model, examples)
        trained_on = pair_of_arrays(fit.get("x"), fit.get("y"))
        pairs = [trained_on or data]
        if isinstance(held_out := fit.get("validation_data"), list | tuple):
            pairs += filter(None, [pair_of_arrays(*held_out[:2])])
        self.targets = self._targets(pairs[0][1])
        facts = [self._data(*pair) for pair in pairs]
        with_gaps = [x for (x, _), part in zip(pairs, facts, strict=True) if _has_gaps(part)]
        is_own = any(target.loss.name == "own" for target in self.targets)
        self.set_up = SetUp(
            layers=_layers(model, calls),
            outputs=self._output_facts(calls),
            optimizer=_optimizer(optimizer_of(model)),
            batches=_batches(fit, steps, is_whole=bool(trained_on)),
            first_weights=numbers.fingerprint(model.weights),
            data=facts[0],
            is_whole=bool(trained_on),
            held_out=facts[1] if len(facts) > 1 else None,
            missing_reach=_missing_reach(model, examples, with_gaps[0]) if with_gaps else None,
            likeness=None if with_gaps else self._likeness(*pairs[0]),
            mixes_rows=is_own and mixes_rows(model, examples, self.predictions),
            is_linear=is_linear(calls),
            logged_loss=self._logged_loss(held_out),
        )

    def progress(self, predictions: Any) -> dict[str, float]:
        """The numbers for the end of an epoch, by tag. `predictions` are on the examples."""
        found = {}
        now = [numbers.floats(kernel) for kernel in self.kernels]
        if now:
            found[set_up.WEIGHTS_MOVED] = float(np.median(list(map(_moved, self.before, now))))
        self.before = now
        if not (outputs := self._outputs(predictions)) or not self.targets:
            return found
        spreads = [numbers.floats(output).std(0, dtype=np.float64).mean() for output in outputs]
        found[set_up.PREDICTION_SPREAD] = float(np.mean(spreads))
        ratios = []
        for target, labels, output in zip(
            self.targets, self._by_output(self.examples.labels), outputs, strict=True
        ):
            own = target.loss.of(labels, output)
            constant = target.loss.of_constant(labels, target.constant)
            if own is None or constant is None or constant <= 0:
                return found
            ratios.append(own / constant)
        return found | {set_up.ERROR_RATIO: float(np.mean(ratios))}

    def _outputs(self, predictions: Any) -> list[tf.Tensor]:
        outputs = tf.nest.flatten(predictions)
        return outputs if all(map(numbers.is_plain, outputs)) else []

    def _by_output(self, labels: Any) -> list[Any]:
        has_outputs = self._outputs(self.predictions)
        return by_output(self.model, self.predictions, labels) if has_outputs else []

    def _targets(self, labels: Any) -> list[_Target]:
        outputs = self._outputs(self.predictions)
        losses = losses_of(self.model, self.predictions) if outputs else []
        return [
            _Target(loss, loss.constant_answer(answers, list(output.shape[1:]) or [1]))
            for loss, answers, output in zip(losses, self._by_output(labels), outputs, strict=True)
        ]

    def _output_facts(self, calls: list[Call]) -> list[set_up.Output]:
        outputs, labels = self._outputs(self.predictions), self._by_output(self.examples.labels)
        return [
            output_facts(output, answers, target.loss, calls)
            for output, answers, target in zip(outputs, labels, self.targets, strict=True)
        ]

    def _logged_loss(self, held_out: Any) -> set_up.LoggedLoss:
        weights = held_out[2:] if isinstance(held_out, list | tuple) else []
        if len(self.targets) != 1 or any(each is not None for each in weights):
            return "other"
        return how_logged(self.model, self.examples, self.targets[0].loss)

    def _likeness(self, inputs: Any, labels: Any) -> set_up.Likeness | None:
        labels = self._by_output(labels)
        return numbers.likeness(tf.nest.flatten(inputs), labels[0]) if len(labels) == 1 else None

    def _data(self, inputs: Any, labels: Any) -> Data:
        labels = self._by_output(labels)
        pairs = zip(self.targets, labels, strict=True)
        return Data(
            inputs=[numbers.describe(array) for array in tf.nest.flatten(inputs)],
            labels=[numbers.describe(array, as_labels=True) for array in labels],
            constant_loss=[target.loss.of_constant(y, target.constant) for target, y in pairs],
        )


def _first_pass(model: keras.Model, examples: Examples) -> tuple[Any, list[Call]]:
    if not (model.built and is_called_by_fit(model)):
        return None, []
    return forward(model, examples)


def _has_gaps(data: Data) -> bool:
    return any(array and array.missing for array in data.inputs)


def _layers(model: keras.Model, calls: list[Call]) -> list[set_up.LayerFacts]:
    own: dict[str, list[Call]] = {}
    for call in calls:
        own.setdefault(call.named.name, []).append(call)
    layers = {named.name: named for named in named_layers(model)}
    return [
        layer_facts(layers[name], own.get(name, []))
        for name in dict.fromkeys([*own, *layers])
        if layers[name].variables or not isinstance(layers[name].layer, keras.Model)
    ]


def optimizer_of(model: keras.Model) -> Any:
    return getattr(model.optimizer, "inner_optimizer", model.optimizer)  # inside that for float16


def _optimizer(optimizer: Any) -> Settings:
    if optimizer is None:
        return {}
    try:
        config = optimizer.get_config()
    except NotImplementedError:  # a schedule of the user's own
        config = {}
    return {"kind": type(optimizer).__name__} | plain_settings(config)


def _batches(fit: dict[str, Any], steps: Any, is_whole: bool) -> Settings:
    """A dataset makes its own batches, so fit() knows less about them."""
    weights = sorted((int(k), float(v)) for k, v in dict(fit.get("class_weight") or {}).items())
    by_row = [x for x in tf.nest.flatten(as_arrays(fit.get("sample_weight"))) if x is not None]
    settings = {
        "batch_size": fit.get("batch_size") or 32 if is_whole else None,
        "shuffle": bool(fit.get("shuffle")) if is_whole else None,
        "validation_split": fit.get("validation_split") or None,
        "class_weight": "{" + ", ".join(f"{k}: {v:.6g}" for k, v in weights) + "}"
        if weights
        else None,
        "sample_weight": f"fingerprint {numbers.fingerprint(by_row)}" if by_row else None,
        "steps_per_epoch": steps,
    }
    return plain_settings(settings)


def _missing_reach(model: keras.Model, examples: Examples, inputs: Any) -> str | None:
    """Some models replace missing values themselves. So run one such row, and see."""

    def with_missing(chosen: Any, whole: Any) -> Any:
        row = numbers.first_missing_row(whole) if numbers.is_plain(whole) else None
        if row is None:
            return chosen
        return tf.concat([tf.cast(whole[row : row + 1], chosen.dtype), chosen[1:]], 0)

    pairs = zip(tf.nest.flatten(examples.inputs), tf.nest.flatten(inputs), strict=True)
    changed = tf.nest.pack_sequence_as(examples.inputs, [with_missing(*pair) for pair in pairs])
    for call in _first_pass(model, examples._replace(inputs=changed))[1]:
        if call.named.layer.trainable_weights and numbers.is_plain(call.given):
            values = numbers.floats(call.given)
            if call.named.variables and (np.isnan(values) | (values == numbers.R_INTEGER_NA)).any():
                return call.named.name
    return None


def _moved(before: np.ndarray, now: np.ndarray) -> float:
    """As a share of the matrix's size, or of its size by Glorot's rule if that is more."""
    change = np.square(now - before, dtype=np.float64).mean()
    usual = 2 / (np.prod(now.shape[:-2]) * sum(now.shape[-2:]))
    return float(np.sqrt(change / max(np.square(before, dtype=np.float64).mean(), usual)))
