"""`try_fixes()`: prove a fix by trying it, in short trials beside an unchanged control."""

import warnings
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd

from tutor.arguments import PathLike, one_number, one_path, one_whole
from tutor.logs.set_up import Language
from tutor.training import progress
from tutor.training.interrupts import deferred_interrupt
from tutor.trials import conclusion, limits
from tutor.trials.changes.code import named_arrays
from tutor.trials.experiment import Experiment
from tutor.trials.log import new_folder
from tutor.trials.rows import read_arrays
from tutor.trials.task import read_task
from tutor.trials.trial import Stop

_FORMS = {"f": "table", "b": "exact", "i": "exact", "u": "exact"}  # by NumPy's kinds of numbers


def try_fixes(
    model: Any,
    data: Any,
    log_dir: PathLike,
    *,
    batch_size: int = 32,
    validation_split: float = 0,
    seconds: float = 300,
) -> pd.DataFrame:
    """Train fresh copies of a Keras model with one change each, and say which change helps.

    It prints the change that wins as code. Your model, your data and your random state stay as
    they are. Ctrl-C stops it, and you get the results so far.

    Args:
        model: a compiled model. If you have trained it, that training is taken into account.
        data: `(inputs, labels)`, as arrays in the form that `fit` takes.
        log_dir: the folder that gets a run for each trial.
        batch_size, validation_split: what you give to `fit`.
        seconds: the time limit.

    The table has a row for each change, best first: `change`, `helps`, `verdict`, `error` (on
    held-out rows; a constant answer has 1) and `seeds`. `attrs["code"]` holds the code.
    """
    options = batch_size, validation_split, seconds
    columns, code = try_and_tell(
        model, data, log_dir, *options, "Python", _forms(data), progress.say
    )
    table = pd.DataFrame(columns)
    table.attrs["code"] = code
    return table


def _forms(data: Any) -> dict[str, str]:
    """What the printed code must convert first, such as a data frame in `x` or in `x[0]`."""
    forms = {}
    for name, arrays, given in zip("xy", read_arrays(data), data, strict=True):
        if isinstance(arrays, tuple):
            forms[name] = "tuple"
        parts = [(None, given)] if isinstance(arrays, np.ndarray) else named_arrays(name, given)
        for (code, array), (_, part) in zip(named_arrays(name, arrays), parts, strict=True):
            if not isinstance(part, np.ndarray):
                forms[code.python] = _FORMS.get(array.dtype.kind, "texts")
    return forms


def try_and_tell(
    model: Any,
    data: Any,
    log_dir: PathLike,
    batch_size: int,
    validation_split: float,
    seconds: float,
    language: Language,
    forms: Mapping[str, str],
    say: Callable[[str], Any],
) -> tuple[dict[str, list], str]:
    """The table's columns, and the code. R calls this too."""
    with warnings.catch_warnings(action="ignore"):  # each copy would repeat Keras's warnings
        experiment = run(model, data, log_dir, batch_size, validation_split, seconds, say)
    code = conclusion.code(experiment, language, forms)
    say(conclusion.text(experiment, language, code))
    return conclusion.columns(experiment.results), code


def run(
    model: Any,
    data: Any,
    log_dir: PathLike,
    batch_size: int,
    validation_split: float,
    seconds: float,
    say: Callable[[str], Any],
) -> Experiment:
    deadline = monotonic() + one_number(seconds, "seconds", 1)
    place = one_path(log_dir, "log_dir")
    batch_size = one_whole(batch_size, "batch_size", 1)
    validation_split = one_number(validation_split, "validation_split", 0, 0.9)

    with deferred_interrupt() as pressed:

        def check_time() -> None:
            if pressed.is_set():
                raise Stop("You stopped the trials.")
            if monotonic() > deadline:
                raise Stop(f"The time limit of {seconds:g} seconds is over. `seconds` sets it.")

        task = read_task(model, data, batch_size, validation_split)
        experiment = Experiment(task, new_folder(place), check_time, say)
        say(
            f"Each trial trains a fresh copy for {limits.STEPS} steps, in batches of {batch_size}."
            f"\nIts error is measured on {len(task.rows.held_out(1)):,} held-out rows. "
            "0 is perfect, and a constant answer has 1."
        )
        try:
            experiment.run()
        except Stop as stop:
            experiment.results.stopped = str(stop)
    return experiment
