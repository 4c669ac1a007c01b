"""`try_fixes` on real trainings."""

import json
import os
import random
import signal
import subprocess

import numpy as np
import pandas as pd
import pytest

import tutor
from small_models import AMOUNT, BINARY, CLASS, SPARSE, YES, X, compiled, keras, layers, with_gaps
from tutor import trials
from tutor.errors import TutorError

pytestmark = pytest.mark.slow
Adam, SGD = keras.optimizers.Adam, keras.optimizers.SGD


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(0)


def printed(capsys):
    return " ".join(capsys.readouterr().out.split())


def first(table):
    return tuple(table.loc[0, ["change", "verdict", "helps"]])


@pytest.mark.parametrize(
    ("model", "data", "change"),
    [
        (lambda: compiled(1, "softmax"), (X, YES), "end with 1 unit and sigmoid"),
        (lambda: compiled(3, "softmax", SPARSE), (X, CLASS + 1), "number classes from 0"),
        (lambda: compiled(), (with_gaps(X), YES), "leave out incomplete rows"),
        (lambda: compiled(1, None, "mse"), (X, 2e5 + 5e4 * AMOUNT), "standardize labels"),
        (lambda: compiled(optimizer=Adam(1e-6)), (X, YES), "learning rate 0.001"),
    ],
)
def test_the_fault_is_proved(model, data, change, tmp_path, capsys):
    table = tutor.try_fixes(model(), data, tmp_path)
    assert first(table) == (change, "was broken", True)
    assert table.loc[0, "seeds"] == 3 and table.loc[0, "error"] < 0.3
    assert table.attrs["code"].splitlines()[-1] in capsys.readouterr().out


def test_scaling_that_does_harm_alone_is_paired_with_a_rate(tmp_path):
    model = compiled(1, None, "mse", SGD(1e-9))
    table = tutor.try_fixes(model, (1000 + 200 * X, AMOUNT), tmp_path)
    assert first(table) == ("learning rate 0.01; standardize inputs", "was broken", True)
    assert not table.set_index("change").helps["standardize inputs"]


def test_three_faults_at_once_are_all_mended(tmp_path, capsys):
    table = tutor.try_fixes(
        compiled(3, "softmax", SPARSE), (with_gaps(4000 + 100 * X), CLASS + 1), tmp_path
    )
    assert first(table)[0] == "leave out incomplete rows; number classes from 0; standardize inputs"
    assert "cannot train: Received a label value of 3" in printed(capsys)


def test_the_code_runs_on_a_data_frame_and_cures_it(tmp_path):
    frame = pd.DataFrame(with_gaps(900 + 50 * X)).assign(is_new=YES[::-1] > 0)
    program = {"np": np, "x": frame, "y": pd.Series(5e5 + 1e5 * AMOUNT)}
    table = tutor.try_fixes(compiled(1, None, "mse"), (program["x"], program["y"]), tmp_path)
    assert first(table)[0] == "leave out incomplete rows; standardize inputs; standardize labels"
    exec(table.attrs["code"], program)
    history = compiled(1, None, "mse").fit(program["x"], program["y"], epochs=60, verbose=0)
    assert history.history["loss"][-1] < 0.1


def test_a_fault_is_proved_on_a_table_of_32_rows(tmp_path):
    model = compiled(1, "sigmoid", "mse", Adam(0.01))
    table = tutor.try_fixes(model, (X[:32], 20 + 6 * AMOUNT[:32]), tmp_path)
    assert table.set_index("change").verdict["end with 1 unit and no activation"] == "was broken"


def test_a_rate_that_only_saves_time_is_no_fix(tmp_path, capsys):
    table = tutor.try_fixes(compiled(1, None, "mse", Adam(3e-4)), (X, AMOUNT), tmp_path)
    assert first(table)[1:] == ("learns faster", False)
    assert not table.helps.any() and table.attrs["code"] == ""
    assert "This change only learns faster" in printed(capsys)


def test_a_slow_model_that_has_learned_all_that_noisy_labels_allow_needs_no_change(tmp_path):
    x = np.random.default_rng(1).normal(size=(4000, 5))
    x, y = x[:, :4], x @ [1, -0.5, 0, 0, 1]
    model = compiled(1, None, "mse")
    model.compile(Adam(1e-4), "mse", steps_per_execution=25)
    model.fit(x, y, epochs=40, verbose=0)
    table = tutor.try_fixes(model, (x, y), tmp_path)
    assert first(table)[1:] == ("learns faster", False) and not table.helps.any()


def test_the_code_runs_on_a_tuple_of_a_data_frame_and_texts(tmp_path):
    frame = pd.DataFrame({"a": X[:, 0], "word": np.where(YES, "yes", "no"), "y": YES})
    frame = frame.sort_values("y")
    numbers, texts = keras.Input([1]), keras.Input([], dtype="string")
    words = layers.TextVectorization(output_mode="multi_hot", vocabulary=["yes", "no"])(texts)
    both = layers.concatenate([numbers, keras.ops.cast(words, "float32")])
    answer = layers.Dense(1, "sigmoid", kernel_initializer="zeros")(both)
    model = keras.Model((numbers, texts), answer)
    model.compile(Adam(0.003), BINARY)
    program = {"np": np, "x": (frame[["a"]], frame.word), "y": frame.y}
    table = tutor.try_fixes(model, (program["x"], program["y"]), tmp_path, validation_split=0.6)
    assert first(table)[0].startswith("shuffle before the split")
    exec(table.attrs["code"], program)
    assert (program["x"][1] == np.where(program["y"], "yes", "no")).all()
    assert program["x"][0].shape == (400, 1) and program["y"][:100].any()


def test_the_code_keeps_large_whole_numbers_exact(tmp_path):
    ids = pd.Series(100_000_001 + CLASS)
    lookup = layers.IntegerLookup(vocabulary=np.unique(ids), output_mode="one_hot")
    model = compiled(before=[keras.Input([], dtype="int64"), lookup])
    program = {"np": np, "x": ids, "y": with_gaps(CLASS == 0)}
    exec(tutor.try_fixes(model, (ids, program["y"]), tmp_path).attrs["code"], program)
    assert len(program["x"]) == 390 and set(program["x"].tolist()) == set(ids)


def test_fit_takes_what_the_code_makes_of_a_list_of_texts(tmp_path):
    words = layers.TextVectorization(output_mode="multi_hot", vocabulary=["yes", "no"])
    model = compiled(before=[keras.Input([], dtype="string"), words])
    program = {"np": np, "x": np.where(YES, "yes", "no").tolist(), "y": with_gaps(YES)}
    exec(tutor.try_fixes(model, (program["x"], program["y"]), tmp_path).attrs["code"], program)
    assert np.isfinite(model.fit(program["x"], program["y"], verbose=0).history["loss"][0])


def test_a_training_that_ended_at_once_needs_more_epochs(tmp_path):
    model = compiled(1, None, "mse", Adam(0.003))
    model.fit(X[:32], AMOUNT[:32], verbose=0)
    table = tutor.try_fixes(model, (X, AMOUNT), tmp_path)
    assert first(table) == ("more epochs", "was too short", True)
    assert table.attrs["code"].endswith("epochs = 31")  # 400 steps, of 13 in an epoch


@pytest.mark.parametrize("compiles_again", [False, True])
def test_a_model_that_has_learned_is_not_broken_by_its_last_rate(compiles_again, tmp_path, capsys):
    model = compiled(optimizer=Adam(0.02))
    model.fit(X, YES, epochs=15, verbose=0)
    model.optimizer.learning_rate = 1e-6  # as ReduceLROnPlateau leaves it
    if compiles_again:
        model.compile(Adam(1e-6), BINARY)
    table = tutor.try_fixes(model, (X, YES), tmp_path)
    assert first(table)[1:] == ("cannot tell", False) and not table.helps.any()
    assert "Cannot tell if this helps" in printed(capsys)


def test_a_model_that_knows_its_rows_by_heart_does_not_hide_a_mistake(tmp_path):
    x = np.c_[X[:, :2], 30 * np.random.default_rng(1).normal(size=(400, 58))]
    model = compiled(before=[layers.Dense(128, "relu")])
    assert model.fit(x, YES, epochs=40, verbose=0).history["loss"][-1] < 0.1
    table = tutor.try_fixes(model, (x, YES), tmp_path)
    assert table.loc[0, "helps"] and table.loc[0, "change"].startswith("standardize inputs")


@pytest.mark.parametrize("epochs", [2, 10])
def test_a_training_that_failed_for_another_reason_is_not_too_short(epochs, tmp_path, capsys):
    model = compiled(optimizer=Adam(0.03))
    model.fit(X, 1 - YES, epochs=epochs, verbose=0)
    assert not tutor.try_fixes(model, (X, YES), tmp_path).helps.any()
    assert "Your own model does worse" in printed(capsys)


def test_an_empty_column_is_filled_and_rows_without_a_label_are_left_out(tmp_path):
    table = tutor.try_fixes(compiled(), (X * [1, 1, 1, np.nan], with_gaps(YES)), tmp_path)
    assert first(table)[0] == "fill missing inputs with 0; leave out incomplete rows"


def test_a_fault_is_proved_where_one_class_is_rare(tmp_path):
    model = compiled(1, "softmax", optimizer=Adam(0.01))
    table = tutor.try_fixes(model, (X, X[:, 0] > 1.4), tmp_path)
    assert first(table) == ("end with 1 unit and sigmoid", "was broken", True)


def test_sorted_rows_are_shuffled_before_the_split(tmp_path):
    y = np.repeat([0, 1, 2], 50)
    x = X[:150] + 4 * np.eye(3, 4)[y]
    model = compiled(3, "softmax", SPARSE, Adam(0.01))
    table = tutor.try_fixes(model, (x, y), tmp_path, validation_split=0.33)  # all of class 2
    assert first(table) == ("shuffle before the split", "was broken", True)


def test_a_model_that_has_learned_to_scale_its_inputs_needs_no_change(tmp_path):
    model, x = compiled(before=[layers.BatchNormalization()]), X + 2000
    model.fit(x, YES, epochs=100, verbose=0)
    assert not tutor.try_fixes(model, (x, YES), tmp_path).helps.any()


def test_it_says_why_keras_cannot_train_the_model(tmp_path, capsys):
    tutor.try_fixes(compiled(3, "softmax", "categorical_crossentropy"), (X, CLASS), tmp_path)
    assert "(32, 3)" in printed(capsys).partition("the model cannot train: ")[2]


@pytest.mark.parametrize(
    ("before", "said"),
    [([], "can learn 16 rows by heart"), ([layers.Rescaling(0.0)], "does not even learn 16 rows")],
)
def test_one_batch_tells_hard_data_from_a_broken_model(before, said, tmp_path, capsys):
    model = compiled(optimizer=Adam(0.01), before=before)
    assert not tutor.try_fixes(model, (X, YES[::-1]), tmp_path).helps.any()
    assert said in printed(capsys)


def test_a_leak_is_named_although_no_trial_can_show_it(tmp_path, capsys):
    assert tutor.try_fixes(compiled(optimizer=Adam(1e-6)), (np.c_[X, YES], YES), tmp_path).helps[0]
    assert "leak: The inputs give the label away" in capsys.readouterr().out


def test_the_model_the_data_and_the_random_state_stay_as_they_were(tmp_path):
    def train(asks):
        keras.utils.clear_session()  # an older Keras keeps its own generator after a new seed
        keras.utils.set_random_seed(5)
        model = compiled(before=[layers.BatchNormalization(), layers.Dropout(0.6)])
        x, y = 50 * X, YES.copy()
        model.fit(x, y, verbose=0)
        if asks:
            tutor.try_fixes(model, (x, y), tmp_path)
        model.fit(x, y, verbose=0)
        draws = random.random(), np.random.rand(), keras.random.normal([1])
        return [*model.variables, *model.optimizer.variables, x, y, *draws]

    for without, after in zip(train(False), train(True), strict=True):
        np.testing.assert_array_equal(without, after)


def test_each_trial_is_a_run_and_a_second_call_replaces_none(tmp_path):
    for _ in range(2):
        table = tutor.try_fixes(compiled(1, "softmax"), (X, YES), tmp_path)
    errors = tutor.read_log(tmp_path).query("tag == 'error' and step == 400").set_index("run").value
    for folder in ("", "trials-2/"):
        runs = [f"{folder}end-with-1-unit-and-sigmoid/seed-{seed}/validation" for seed in (1, 2, 3)]
        assert errors[runs].mean() == pytest.approx(table.loc[0, "error"], abs=0.001)
        assert errors[runs].nunique() > 1
        assert errors[f"{folder}no-change/seed-1/validation"] >= 1


@pytest.mark.parametrize(
    ("seed", "verdict", "sentence"),
    [(1, "not confirmed", "Cannot tell"), (3, "clear gain", "This helps")],
)
def test_ctrl_c_gives_the_results_so_far(seed, verdict, sentence, tmp_path):
    said, handler = [], signal.getsignal(signal.SIGINT)

    def say(text):
        said.append(text)
        if f"seed {seed}" in text and "sigmoid" in text:
            os.kill(os.getpid(), signal.SIGINT)

    columns, code = trials.try_and_tell(
        compiled(1, "softmax"), (X, YES), tmp_path, 32, 0, 300, "Python", {}, say
    )
    assert columns["verdict"][0] == verdict
    assert any(columns["helps"]) == bool(code) == (seed == 3)
    assert f"You stopped the trials.\n\n{sentence}" in said[-1] and "broken" not in said[-1]
    assert signal.getsignal(signal.SIGINT) is handler


def test_the_time_limit_stops_it(tmp_path, capsys, monkeypatch):
    clock = iter(range(0, 10**6, 10))
    monkeypatch.setattr(trials, "monotonic", lambda: next(clock))
    table = tutor.try_fixes(compiled(), (X, YES), tmp_path, seconds=5)
    assert table.empty and "helps" in table
    assert "The time limit of 5 seconds is over" in capsys.readouterr().out


class OwnStep(keras.Sequential):
    def train_step(self, data):
        return {}


def own_step():
    model = OwnStep([layers.Dense(1)])
    model.compile("adam", "mse")
    return model


def adapted_on_gaps():
    layer = layers.Normalization()
    layer.adapt(with_gaps(X))
    return compiled(before=[layer])


@pytest.mark.parametrize(
    ("model", "data", "said"),
    [
        (lambda: "model", (X, YES), "must be a Keras model"),
        (lambda: keras.Sequential([layers.Dense(1)]), (X, YES), "Compile the model first"),
        (own_step, (X, YES), "its own train_step"),
        (lambda: compiled(2, None, lambda y, p: p[:, 0] - y), (X, AMOUNT), "the loss is your own"),
        (adapted_on_gaps, (with_gaps(X), YES), "leave them out before adapt"),
        (compiled, (X[:4], YES[:4]), "needs 20 complete rows"),
        (compiled, (X, YES[:9]), "400 and 9 rows"),
        (compiled, (X, None), "labels must be numbers"),
        (compiled, (X, YES.astype(str)), "labels must be numbers"),
        (compiled, (np.c_[X.astype(object), ["a"] * 400], YES), "mixes numbers with text"),
        (compiled, (X, np.zeros(400)), "the same label"),
        (lambda: compiled(before=[keras.Input([7])]), (X, YES), "cannot run on the data"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(model, data, said, tmp_path):
    with pytest.raises(TutorError, match=said):
        tutor.try_fixes(model(), data, tmp_path / "trials")
    assert not (tmp_path / "trials").exists()


IN_R = """
library(tutor)
load_tensorflow()
keras <- tensorflow::tf$keras
rows <- as.matrix(read.csv("rows.csv", header = FALSE))
model <- keras$Sequential(list(
  keras$layers$Dense(16L, activation = "relu"), keras$layers$Dense(1L, activation = "softmax")
))
model$compile("adam", "binary_crossentropy")
x <- as.data.frame(rows[, 1:4])
y <- factor(rows[, 5])
set.seed(1)
before <- .Random.seed
table <- try_fixes(model, list(x, y), "r")
stopifnot(identical(before, .Random.seed))
eval(parse(text = attr(table, "code")))
results <- list(table = table, code = attr(table, "code"), means = colMeans(x), y = y)
jsonlite::write_json(results, "r.json", auto_unbox = TRUE)
"""


def test_ctrl_c_in_r_gives_the_results_so_far(tmp_path):
    np.savetxt(tmp_path / "rows.csv", np.c_[X, YES], delimiter=",")
    command = ["Rscript", "-e", IN_R.replace('"r")', '"r", batch_size = 5000)')]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "no change" in line)
        process.send_signal(signal.SIGINT)
        assert "You stopped the trials." in process.stdout.read()
    assert process.returncode == 0
    assert "no change" in (tmp_path / "r.json").read_text()


def test_r_and_python_give_the_same_table(tmp_path):
    x = 1000 + 30 * X.astype(float)
    np.savetxt(tmp_path / "rows.csv", np.c_[x, YES], delimiter=",")
    subprocess.run(["Rscript", "-e", IN_R], cwd=tmp_path, check=True)
    in_r = json.loads((tmp_path / "r.json").read_text())
    table = tutor.try_fixes(compiled(1, "softmax", BINARY), (x, YES), tmp_path / "python")
    assert in_r["table"] == table.to_dict("records")
    assert 'last_layer <- keras$layers$Dense(units = 1L, activation = "sigmoid")' in in_r["code"]
    assert np.allclose(in_r["means"], 0) and in_r["y"] == YES.tolist()
    assert tutor.validate_logs(tmp_path / "python", tmp_path / "r", level="values").identical


TWO_INPUTS_IN_R = """
library(tutor)
load_tensorflow()
keras <- tensorflow::tf$keras
inputs <- list(keras$Input(list(2L)), keras$Input(list(2L)))
answer <- keras$layers$Dense(1L, activation = "sigmoid")(keras$layers$concatenate(inputs))
model <- keras$Model(inputs, answer)
model$compile(keras$optimizers$Adam(0.01), "binary_crossentropy")
rows <- read.csv("rows.csv", header = FALSE)
x <- list(rows[1:2], rows[3:4])
y <- replace(rows[[5]] > 0, 2:11, NA)
eval(parse(text = attr(try_fixes(model, list(x, y), "r"), "code")))
cat(dim(x[[1]]), dim(x[[2]]), length(y), file = "sizes.txt")
"""


def test_the_r_code_runs_on_a_list_of_data_frames_and_logical_labels_with_gaps(tmp_path):
    np.savetxt(tmp_path / "rows.csv", np.c_[with_gaps(X), YES], delimiter=",")
    subprocess.run(["Rscript", "-e", TWO_INPUTS_IN_R], cwd=tmp_path, check=True)
    assert (tmp_path / "sizes.txt").read_text() == "380 2 380 2 380"
