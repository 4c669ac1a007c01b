"""Causes that are facts: two runs recorded other data, other first weights or other settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from tutor.checks.compare.result import Cause
from tutor.checks.compare.sides import A, B
from tutor.checks.diagnose.tags import is_rate
from tutor.logs import Run
from tutor.logs.set_up import Data, LayerFacts, Numbers, SetUp, read_set_ups
from tutor.text import some

_SWITCHES = {"mask_zero": "masks zeros", "use_bias": "has biases", "trainable": "is trainable"}
_OF_THE_START = ("_initializer", "seed")
_OF_THE_TRAINING = ("_regularizer", "_constraint", "trainable")
_BY_COLUMNS = "R's array(), matrix() and dim<- fill by columns; use reticulate::array_reshape()."
_OTHER_LABELS = (
    "Compare how the two programs number and order the labels. An R factor counts from 1."
)
_SAME_SETTINGS = "Write these settings out in both programs. A default may not be what you expect."


def set_up_causes(runs: list[tuple[Run, Run]]) -> Iterator[Cause]:
    for run_a, run_b in runs:
        for a, b in zip(read_set_ups(run_a), read_set_ups(run_b), strict=False):
            yield from _data(a, b)
            yield from _start(a, b)
            if changes := _settings(a, b):
                yield Cause("settings-differ", f"The settings differ: {changes}.", _SAME_SETTINGS)
        left, right = _logged_settings(run_a), _logged_settings(run_b)
        shared = ({name: each[name] for name in left if name in right} for each in (left, right))
        if found := _changes("", *shared):
            message = f"The logged settings differ: {some(found, 5, '; ')}."
            yield Cause("settings-differ", message, _SAME_SETTINGS)


def _logged_settings(run: Run) -> dict[str, Any]:
    """The hyperparameters, and the first value of a logged learning rate."""
    rates = (s for s in run.series.values() if s.kind == "scalar" and is_rate(s.tag))
    return {series.tag: float(f"{series.value(0) or 0:.6g}") for series in rates} | run.hparams


def layer_difference(run_a: Run, run_b: Run) -> tuple[str, str, str] | None:
    """The first setting that changes what a layer computes, and its two values.

    None if the ops say it as well: "in conv1, A has Relu and B has Tanh".
    """
    for a, b in zip(read_set_ups(run_a), read_set_ups(run_b), strict=False):
        for x, y in zip(a.layers, b.layers, strict=False):
            if (x.kind, x.activation) != (y.kind, y.activation):
                return None
            for name in _unequal(x.settings, y.settings):
                if not name.endswith(_OF_THE_START + _OF_THE_TRAINING):
                    values = (_shown(layer.settings.get(name)) for layer in (x, y))
                    return _in_layer(x, y, name), next(values), next(values)
    return None


def _data(a: SetUp, b: SetUp) -> Iterator[Cause]:
    """Data that was split in two ways, or only partly seen, does not compare."""
    splits = {(record.is_whole, record.batches.get("validation_split")) for record in (a, b)}
    if len(splits) > 1:
        return
    whose = "training" if a.is_whole else "callback's"
    for part, x, y in ((whose, a.data, b.data), ("validation", a.held_out, b.held_out)):
        for kind in ("inputs", "labels") if x and y else ():
            arrays = zip(getattr(x, kind), getattr(y, kind), strict=False)
            for place, (one, other) in enumerate(arrays):
                if one and other and one.fingerprint != other.fingerprint:
                    is_reordered = _unordered(a, kind, place) == _unordered(b, kind, place)
                    how, fix = _how(one, other, is_reordered)
                    fix = _OTHER_LABELS if kind == "labels" else fix
                    number = f" (number {place + 1})" if len(getattr(x, kind)) > 1 else ""
                    yield Cause("data-differs", f"The {part} {kind}{number} differ: {how}.", fix)


def _unordered(record: SetUp, kind: str, place: int) -> int:
    """Of both parts together, as a split falls elsewhere when the order changes."""
    parts: list[Data] = [record.data, *filter(None, [record.held_out])]
    arrays = [array for part in parts for array in getattr(part, kind)[place : place + 1] if array]
    return sum(array.unordered for array in arrays)


def _how(a: Numbers, b: Numbers, is_reordered: bool) -> tuple[str, str]:
    if a.shape != b.shape:
        return (
            f"their shape is {a.shape} in {A} and {b.shape} in {B}",
            "Use the same rows and columns.",
        )
    if is_reordered:
        fix = f"Compare how the two programs reshape and shuffle. {_BY_COLUMNS}"
        return "they hold the same numbers, in another order", fix
    facts = [
        {"the number missing": x.missing, "the lowest": x.low, "the highest": x.high}
        | {"the standard deviation": x.sd, "the mean": x.mean}
        for x in (a, b)
    ]
    how = some(_changes("", *facts), 4, "; ") if facts[0] != facts[1] else ""
    return how or f"their fingerprint is {a.fingerprint} in {A} and {b.fingerprint} in {B}", (
        "Compare the lines that read and scale the data. R's sd() and scale() divide by n - 1, and "
        "NumPy's std() by n. The two languages also draw different random numbers from one seed."
    )


def _start(a: SetUp, b: SetUp) -> Iterator[Cause]:
    sizes = [[layer.weights for layer in record.layers if layer.weights] for record in (a, b)]
    if a.first_weights == b.first_weights or sizes[0] != sizes[1]:
        return
    message = f"The first weights differ: their fingerprint is {a.first_weights} in {A} and "
    message += f"{b.first_weights} in {B}."
    if changes := _layer_changes(a, b, _OF_THE_START):
        yield Cause("start-differs", f"{message} The {changes[0]}.", "Use the same initializers.")
    else:
        fix = "Call keras.utils.set_random_seed() with the same seed just before you make the "
        fix += "layers, and make them in the same order. R's set.seed() does not reach Keras."
        yield Cause("start-differs", message, fix)


def _settings(a: SetUp, b: SetUp) -> str:
    optimizers: list[Mapping[str, Any]] = [a.optimizer, b.optimizer]
    if a.optimizer.get("kind") != b.optimizer.get("kind"):  # their other settings do not compare
        optimizers = [{k: each.get(k) for k in ("kind", "learning_rate")} for each in optimizers]
    changes = _changes("the optimizer's ", *optimizers) + _changes("", a.batches, b.batches)
    for x, y in zip(a.outputs, b.outputs, strict=False):
        losses = [{"name": z.loss, "from_logits": z.from_logits} | z.loss_settings for z in (x, y)]
        changes += _changes("the loss's ", *losses)
    changes += _layer_changes(a, b, _OF_THE_TRAINING)
    return some(changes, 5, "; ") if changes else ""


def _layer_changes(a: SetUp, b: SetUp, endings: tuple[str, ...]) -> list[str]:
    return [
        _in_layer(x, y, name)
        for x, y in zip(a.layers, b.layers, strict=False)
        if x.kind == y.kind
        for name in _unequal(x.settings, y.settings)
        if name.endswith(endings)
    ]


def _in_layer(a: LayerFacts, b: LayerFacts, name: str) -> str:
    x, y = a.settings.get(name), b.settings.get(name)
    if name in _SWITCHES:
        return f"layer '{a.name}' {_SWITCHES[name]} in {A if x else B} only"
    return f"layer '{a.name}' has {name} {_shown(x)} in {A} and {_shown(y)} in {B}"


def _changes(whose: str, a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    return [
        f"{whose}{name} is {_shown(a.get(name))} in {A} and {_shown(b.get(name))} in {B}"
        for name in _unequal(a, b)
    ]


def _unequal(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    return [name for name in {**a, **b} if a.get(name) != b.get(name)]


def _shown(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
