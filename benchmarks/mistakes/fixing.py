"""Ask `try_fixes` about a trained program, and then train in full with the change that wins."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np

from mistakes.program import Program, Test, classes
from mistakes.training import Result, fit, hurts, is_cached, start
from tutor import trials
from tutor.errors import TutorError
from tutor.trials.changes.change import Plan
from tutor.trials.copies import fresh_copy, fresh_optimizer
from tutor.trials.rows import take
from tutor.trials.task import Task, compile_config

SECONDS = 300
Build = Callable[[], Program]
Outcome = dict[str, Any]


def try_mistake(build: Callable[[bool], Program], folder: str | Path, trained: bool) -> None:
    """Leaves the outcomes of the mistake and of its corrected twin, unless they are there."""
    twin = try_sound(partial(build, True), f"{folder}-fixed", trained)
    if is_cached(folder):
        return
    program, faulty = _train(partial(build, False), folder, trained)
    fixed = Result(**twin["result"])
    outcome: Outcome = {"result": asdict(faulty), "hurts": hurts(faulty, fixed)}
    experiment = _ask(program, folder, outcome) if outcome["hurts"] else None
    if experiment and (winner := experiment.results.winner()):
        changed = fit(_changed(program, experiment.task, winner))
        outcome["changed"] = asdict(changed)
        outcome["cured"] = hurts(faulty, changed) and not hurts(changed, fixed)
        outcome["more_epochs"] = bool(experiment.task.more_epochs(winner.steps))
    _save(outcome, folder)


def try_sound(build: Build, folder: str | Path, trained: bool) -> Outcome:
    if not is_cached(folder):
        program, result = _train(build, folder, trained)
        outcome = {"result": asdict(result)}
        _ask(program, folder, outcome)
        _save(outcome, folder)
    return read_outcome(folder)


def read_outcome(folder: str | Path) -> Outcome:
    return json.loads(Path(folder, "result.json").read_text())


def _save(outcome: Outcome, folder: str | Path) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "result.json").write_text(json.dumps(outcome))


def _train(build: Build, folder: str | Path, trained: bool) -> tuple[Program, Result]:
    """The program to ask about, and the result of its training."""
    start(folder)
    result = fit(program := build())
    return program if trained else build(), result


def _ask(program: Program, folder: str | Path, outcome: Outcome) -> trials.Experiment | None:
    """The program's own settings go along, as a user would give them."""
    options = program.fit.get("batch_size", 32), program.fit.get("validation_split", 0), SECONDS
    data, log_dir, started = (program.x, program.y), Path(folder, "trials"), time.monotonic()
    try:
        experiment = trials.run(program.model, data, log_dir, *options, say=lambda _: None)
    except TutorError as error:
        outcome |= {"change": None, "unfinished": str(error)}
        return None
    results, winner = experiment.results, experiment.results.winner()
    outcome |= {"change": winner and winner.words, "unfinished": results.stopped}
    outcome |= {"seconds": time.monotonic() - started, "table": trials.conclusion.columns(results)}
    return experiment


def _changed(program: Program, task: Task, plan: Plan) -> Program:
    """The program with all that the printed code says, on all its rows."""
    x, y = plan.data(*take((task.x, task.y), plan.rows(np.arange(len(task.rows)))))
    model = fresh_copy(task.model, take(x, np.arange(2)), 0, plan.edits)
    metrics = keras.saving.deserialize_keras_object(compile_config(task.model)["metrics"])
    optimizer = fresh_optimizer(task.model, plan.rate)
    model.compile(optimizer, plan.loss or task.model.loss, metrics=metrics, jit_compile=False)
    options = dict(program.fit)
    if "validation_data" in options:
        options["validation_data"] = plan.data(*options["validation_data"])
    if epochs := task.more_epochs(plan.steps):
        options["epochs"] = epochs
    test = _changed_test(program.test, task, plan)
    is_scaled = any(change.part == "labels" for change in plan.changes)
    claim = None if is_scaled and "accuracy" not in str(program.claim) else program.claim
    return Program(model, x, y, options, test, claim)


def _changed_test(test: Test, task: Task, plan: Plan) -> Test:
    """It takes the changed inputs, and its answers are in the original units."""
    inputs, (zero, one) = plan.data(test.x, np.array([[0], [1]], "float32"))
    parts = {change.part for change in plan.changes}
    if "labels" in parts:
        return replace(test, x=inputs, answer=lambda out: test.answer((out - zero) / (one - zero)))
    if "ending" in parts and task.kinds == ["class number"]:
        known, number = np.unique(task.y), classes(inputs, test.y).answer
        names = known if np.isin(test.y, known).all() else np.arange(len(known))
        if plan.data(test.x, known)[1].tolist() != known.tolist():
            return replace(test, x=inputs, answer=lambda out: names[number(out).astype(int)])
        return replace(test, x=inputs, answer=number)
    return replace(test, x=inputs)
