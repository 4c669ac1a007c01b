"""Changes to the rows, the inputs and the labels."""

from collections.abc import Callable

import keras
import numpy as np

from tutor.callback.numbers import floats, is_plain
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.rules import data as rules
from tutor.checks.diagnose.network.wording import Observations
from tutor.trials import limits
from tutor.trials.changes.change import Change, Changes
from tutor.trials.changes.code import Code, joined, named_arrays, spell
from tutor.trials.scoring import has_columns
from tutor.trials.task import Task

layers = keras.layers
_TAKE_NUMBERS_AS_NAMES = (layers.Embedding, layers.IntegerLookup, layers.CategoryEncoding)

Scaling = tuple[str, Code, Callable[[np.ndarray], np.ndarray]]


def missing_values(task: Task) -> Changes:
    if task.rows.must_be_filled and is_plain(task.x):
        words = "fill missing inputs with 0"
        yield Change(words, "gaps", spell("fill"), mends=("bad-data",), inputs=np.nan_to_num)
    if not task.rows.is_usable.all():
        arrays = named_arrays("y", task.y) if task.rows.must_be_filled else _arrays(task)
        finds = [
            spell("find-complete", array=name, other_axes=tuple(range(1, array.ndim)))
            for name, array in arrays
            if is_plain(array)
        ]
        yield Change(
            "leave out incomplete rows",
            "missing",
            _choosing_rows(task, "start", finds),
            mends=("bad-data",),
            rows=lambda rows: rows[task.rows.is_usable[rows]],
        )


def shuffled(task: Task) -> Changes:
    if task.validation_split:
        yield Change(
            "shuffle before the split",
            "order",
            _choosing_rows(task, "shuffle", []),
            mends=task.findings("held-out-differs"),
            rows=lambda rows: np.random.default_rng(0).permutation(rows),
        )


def scaled_inputs(task: Task) -> Changes:
    if not is_plain(task.x) or task.layers(_TAKE_NUMBERS_AS_NAMES):
        return
    x = _sample(task, task.x)
    mends = _unscaled(task, rules.large_inputs, rules.tiny_inputs)
    if task.layers(layers.Rescaling) and x.max() <= 1:
        code = spell("by-255", array="x", sign="*")
        yield Change("do not scale inputs twice", "inputs", code, mends, inputs=lambda x: x * 255)
    elif scaling := _scaling("x", "inputs", x, by_column=x.ndim > 1):
        words, code, function = scaling
        yield Change(words, "inputs", code, mends, inputs=function)


def scaled_labels(task: Task) -> Changes:
    if task.kinds != ["amount"] or not is_plain(task.y) or task.losses[0].name == "own":
        return
    if scaling := _scaling("y", "labels", _sample(task, task.y), by_column=has_columns(task.y)):
        words, code, function = scaling
        yield Change(words, "labels", code, _unscaled(task, rules.unscaled_labels), labels=function)


def _unscaled(task: Task, *tests: Callable[[Evidence], Observations]) -> tuple[str, ...]:
    """The finding's code, if one of these rules of `inspect` sees it in the set-up."""
    return ("unscaled",) if any(any(test(Evidence([], task.set_up))) for test in tests) else ()


def _scaling(name: str, noun: str, sample: np.ndarray, by_column: bool) -> Scaling | None:
    """None for numbers that are well scaled already."""
    if sample[0].size >= limits.PIXELS and sample.min() >= 0 and 255 / 2 < sample.max() <= 255:
        code = spell("by-255", array=name, sign="/")
        return f"divide {noun} by 255", code, lambda values: values / np.float32(255)
    axes = tuple(range(sample.ndim - 1)) if by_column else None
    mean, sd = sample.mean(axes), sample.std(axes)
    sd = np.where(sd == 0, 1, sd)
    if np.all(np.maximum(sd, 1 / sd) < limits.WELL_SCALED) and np.all(np.abs(mean) < sd):
        return None
    template = "standardize-columns" if by_column else "standardize"
    code = spell(template, array=name, row_axes=axes if sample.ndim > 2 else 0, last=sample.ndim)
    if name == "y":
        code = joined([code, spell("undo")])
    return f"standardize {noun}", code, lambda values: floats((values - mean) / sd)


def _sample(task: Task, array: np.ndarray) -> np.ndarray:
    """Some rows, as they are once the missing values are dealt with."""
    return np.nan_to_num(array[task.rows.sample(limits.SAMPLE)].astype(np.float64))


def _arrays(task: Task) -> list[tuple[Code, np.ndarray]]:
    return [*named_arrays("x", task.x), *named_arrays("y", task.y)]


def _choosing_rows(task: Task, start: str, steps: list[Code]) -> Code:
    arrays = _arrays(task)
    takes = [spell("take", array=name, commas=", " * (array.ndim - 1)) for name, array in arrays]
    return joined([spell(start, array=arrays[0][0]), *steps, *takes])
