"""Which changes are offered, and that their code does what their trials do."""

import json
import subprocess

import numpy as np
import pytest

from small_models import AMOUNT, BINARY, CLASS, SPARSE, YES, X, compiled, keras, layers, with_gaps
from tutor.trials.changes import changes_for
from tutor.trials.changes.change import Plan
from tutor.trials.copies import fresh_copy, fresh_optimizer
from tutor.trials.rows import take
from tutor.trials.task import read_task

pytestmark = pytest.mark.slow
PIXELS = np.random.default_rng(0).integers(256, size=(400, 8, 8)).astype("float32")
ONE_HOT = np.eye(3)[CLASS]
FLAT = {"before": [layers.Flatten()]}
TWO_AMOUNTS = {"units": 2, "activation": None, "loss": "mse"}
LOGITS = keras.losses.SparseCategoricalCrossentropy(from_logits=True)

# The model's options, the inputs, the labels, and the changes but for the rates.
CASES = [
    ({}, X, YES, []),
    ({"units": 3, "activation": None, "loss": LOGITS}, X, CLASS, []),
    ({"activation": None, "loss": "mae"}, X, AMOUNT, []),
    ({"activation": None, "loss": lambda y, p: (y - p) ** 4}, X, 900 * AMOUNT[:, None], []),
    ({}, X, YES + 1, ["number classes from 0"]),
    ({}, X, CLASS, [f"end with 3 units and softmax, loss {SPARSE}"]),
    ({}, X, CLASS + 1, [f"number classes from 0, end with 3 units and softmax, loss {SPARSE}"]),
    ({"units": 3, "activation": "softmax"}, X, ONE_HOT, ["loss categorical_crossentropy"]),
    ({"after": [layers.Dropout(0.2)]}, X, YES, ["end with 1 unit and sigmoid"]),
    ({"activation": "relu", "loss": "mse"}, X, AMOUNT, ["end with 1 unit and no activation"]),
    ({"activation": None, "loss": "mse"}, X, 900 * AMOUNT, ["standardize labels"]),
    (TWO_AMOUNTS, X, X[:, :2] * [5e4, 1], ["standardize labels"]),
    ({}, 5 + X * [1, 100, 0, 0.01], YES, ["standardize inputs"]),
    (FLAT, 300 * X.reshape(-1, 2, 2), YES, ["standardize inputs"]),
    (FLAT, PIXELS, YES, ["divide inputs by 255"]),
    ({"before": [layers.Rescaling(1 / 255)]}, np.tanh(X), YES, ["do not scale inputs twice"]),
    (FLAT, with_gaps(X.reshape(-1, 2, 2)), YES, ["leave out incomplete rows"]),
    ({}, X, with_gaps(YES), ["leave out incomplete rows"]),
    ({}, X * [1, 1, 1, np.nan], YES, ["fill missing inputs with 0"]),
    ({"before": [layers.Dense(8, "sigmoid")]}, X, YES, ["relu in hidden layers"]),
    ({"before": [layers.Activation("sigmoid")]}, X, YES, ["relu in hidden layers"]),
    ({"before": [layers.Dropout(0.9)]}, X, YES, ["dropout 0.2"]),
    ({"optimizer": keras.optimizers.SGD(0.5, momentum=0.9, nesterov=True)}, X, YES, []),
]


@pytest.fixture(scope="module")
def offers():
    """For each case, the task and its changes."""
    tasks = []
    for options, x, y, _ in CASES:
        fresh = {
            k: [type(v[0]).from_config(v[0].get_config())]
            for k, v in options.items()
            if isinstance(v, list)
        }
        tasks.append(read_task(compiled(**options | fresh), (x, y), 32, 0))
    return [(task, changes_for(task)) for task in tasks]


def test_only_the_changes_that_fit_are_offered(offers):
    found = [[c.words for c in changes if not c.rate] for _, changes in offers]
    assert found == [case[3] for case in CASES]


def test_the_rates_lie_around_the_models_own_and_include_the_usual_one(offers):
    assert [c.rate for c in offers[0][1]] == [0.01, 0.0001, 0.1, 0.00001]
    assert [c.rate for c in offers[-1][1]] == [0.01, 5, 0.05, 50, 0.005]


def test_each_column_of_labels_gets_its_own_scale():
    task = read_task(compiled(**TWO_AMOUNTS), (X, X[:, :2] * [5e4, 1]), 32, 0)
    (change,) = (change for change in changes_for(task) if change.part == "labels")
    assert change.labels(task.y).std(0) == pytest.approx([1, 1], abs=0.01)


def check_effect(task, change, after):
    """`after` holds the variables of a program into which the change's code was pasted."""
    plan = Plan((change,))
    x, y = plan.data(*take((task.x, task.y), plan.rows(np.arange(len(task.x)))))
    room = 0.01  # R divides a variance by n - 1
    np.testing.assert_allclose(after["x"], x, atol=room, err_msg=change.words)
    np.testing.assert_allclose(after["y"], y, atol=room, err_msg=change.words)
    assert after.get("loss") == change.loss
    if change.rate:
        assert after["optimizer"] == pytest.approx(
            described(fresh_optimizer(task.model, change.rate))
        )
    elif change.part == "ending" and change.edits:
        copy = fresh_copy(task.model, x[:2], 0, change.edits)
        assert after["last_layer"] == described(copy.get_layer("answer"))
    elif change.edits:
        assert {change.part: after[change.part]} == change.edits[0][1]


NAMES = ("units", "activation", "learning_rate", "momentum", "nesterov")


def described(thing):
    return {name: value for name, value in thing.get_config().items() if name in NAMES}


def test_the_python_code_does_what_the_trial_does(offers):
    for task, changes in offers:
        for change in changes:
            after = {"np": np, "keras": keras, "x": task.x.copy(), "y": task.y.copy()}
            exec(change.code.python, after)
            for name in after.keys() & {"optimizer", "last_layer"}:
                after[name] = described(after[name])
            check_effect(task, change, after)


IN_R = """
tutor::load_tensorflow()
keras <- tensorflow::tf$keras
np <- reticulate::import("numpy")
wanted <- c("units", "activation", "learning_rate", "momentum", "nesterov")
results <- lapply(jsonlite::read_json("jobs.json"), function(job) {
  after <- list2env(list(x = np$load(job$x), y = as.vector(np$load(job$y))))
  if (job$is_table) after$y <- np$load(job$y)
  eval(parse(text = job$code), after)
  after <- as.list(after)
  for (name in intersect(names(after), c("optimizer", "last_layer"))) {
    config <- after[[name]]$get_config()
    after[[name]] <- config[names(config) %in% wanted]
  }
  after
})
jsonlite::write_json(results, "results.json", auto_unbox = TRUE, digits = NA, na = "string")
"""


def test_the_r_code_does_what_the_trial_does(offers, tmp_path):
    jobs, pairs = [], []
    for index, (task, changes) in enumerate(offers):
        np.save(tmp_path / f"x{index}.npy", task.x)
        np.save(tmp_path / f"y{index}.npy", task.y)
        for change in (c for c in changes if not c.rate or task is offers[-1][0]):
            files = {"x": f"x{index}.npy", "y": f"y{index}.npy"}
            jobs.append(files | {"is_table": task.y.ndim > 1, "code": change.code.r})
            pairs.append((task, change))
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    subprocess.run(["Rscript", "-e", IN_R], cwd=tmp_path, check=True)
    results = json.loads((tmp_path / "results.json").read_text())
    for (task, change), after in zip(pairs, results, strict=True):
        check_effect(task, change, after)


def test_rows_are_taken_from_every_input_alike():
    inputs = {"a": keras.Input([4]), "b": keras.Input([1])}
    model = keras.Model(inputs, layers.Dense(1, "sigmoid")(layers.concatenate([*inputs.values()])))
    model.compile("adam", BINARY)
    x = {"a": with_gaps(X), "b": YES[:, None]}
    task = read_task(model, (x, YES), 32, 0.2)
    changes = {change.part: change for change in changes_for(task)}
    after = {"np": np, "x": dict(x), "y": YES}
    exec(changes["missing"].code.python + "\n" + changes["order"].code.python, after)
    assert after["x"]["a"].shape == (390, 4) and np.isfinite(after["x"]["a"]).all()
    assert (after["x"]["b"][:, 0] == after["y"]).all()
    assert (after["y"] != np.delete(YES, np.s_[::40])).any()
    assert 'x[["a"]] <- as.array(x[["a"]])[keep, , drop = FALSE]' in changes["order"].code.r
