"""A student changes the files of `tutor demo`, and keeps all that the demo has."""

import runpy
import subprocess
import sys

import pytest

import tutor
from demos import assert_identical, assert_same_training, finish, snapshot, train, words
from tutor import TutorError
from tutor.cli import main
from tutor.logs import load_log

PROGRAMS = {
    "python": [sys.executable, "mnist_summaries.py"],
    "r": ["Rscript", "mnist_summaries.R"],
}
# A convolution, a second hidden layer, and a test at every 20th step.
CHANGES = {
    "python": [
        (
            '    layer1 = nn_layer(784, hidden_units, "layer1", tf.nn.relu, seed)',
            """    with tf.name_scope("conv"):
        filters = weight_variable([5, 5, 1, 4], seed, "conv")
    layer1 = nn_layer(12 * 12 * 4, hidden_units, "layer1", tf.nn.relu, seed)
    middle = nn_layer(hidden_units, hidden_units, "middle", tf.nn.relu, seed)""",
        ),
        (
            "        hidden = layer1(x)",
            """        with tf.name_scope("conv"):
            tutor.variable_summaries(filters)
            maps = tf.nn.conv2d(tf.reshape(x, [-1, 28, 28, 1]), filters, 2, "VALID")
            maps = tf.nn.experimental.general_dropout(tf.nn.relu(maps), 1 - keep_prob, noise)
            features = tf.reshape(maps, [-1, 12 * 12 * 4])
        hidden = middle(layer1(features))""",
        ),
        ("layer1=layer1,", "filters=filters, layer1=layer1, middle=middle,"),
        ("step % 10 ==", "step % 20 =="),
    ],
    "r": [
        (
            '  layer1 <- nn_layer(784, hidden_units, "layer1", tf$nn$relu, seed)',
            """  with(tf$name_scope("conv"), {
    filters <- weight_variable(c(5L, 5L, 1L, 4L), seed, "conv")
  })
  layer1 <- nn_layer(12 * 12 * 4, hidden_units, "layer1", tf$nn$relu, seed)
  middle <- nn_layer(hidden_units, hidden_units, "middle", tf$nn$relu, seed)""",
        ),
        (
            "    hidden <- layer1(x)",
            """    with(tf$name_scope("conv"), {
      variable_summaries(filters)
      maps <- tf$nn$conv2d(tf$reshape(x, c(-1L, 28L, 28L, 1L)), filters, 2L, "VALID")
      maps <- tf$nn$experimental$general_dropout(tf$nn$relu(maps), 1 - keep_prob, noise)
      features <- tf$reshape(maps, c(-1L, 12L * 12L * 4L))
    })
    hidden <- middle(layer1(features))""",
        ),
        ("layer1 = layer1,", "filters = filters, layer1 = layer1, middle = middle,"),
        ("step %% 10 ==", "step %% 20 =="),
    ],
}
REAL = {"hidden_units": 32, "batch_size": 50, "learning_rate": 0.003, "seed": 2}  # on real MNIST


def change(folder, language, changes):
    tutor.copy_demo(folder)
    path = folder / PROGRAMS[language][-1]
    code = path.read_text("utf-8")
    for old, new in changes:
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    path.write_text(code, "utf-8")
    return path


def changed_train(folder, *changes):
    """The changed Python copy's train_mnist, to run in this process."""
    train_mnist = runpy.run_path(str(change(folder / "copy", "python", changes)))["train_mnist"]
    small = {
        "fake_data": True,
        "hidden_units": 20,
        "max_steps": 12,
        "summaries_dir": folder / "log",
    }
    return lambda **flags: train_mnist(**small | flags)


def run(folder, language, status=0, **flags):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = PROGRAMS[language] + words(**flags)
    return finish(subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes), status)


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    """The changed copies, and the Python one's unbroken log."""
    folder = tmp_path_factory.mktemp("student")
    for language, changes in CHANGES.items():
        change(folder, language, changes)
    assert run(folder, "python", max_steps=100, log_dir="unbroken", **REAL)[1] == ""
    return folder


def test_the_command_never_overwrites(tmp_path, capsys):
    (tmp_path / "mnist_summaries.R").write_text("mine")
    assert main(["demo", str(tmp_path)]) == 0
    assert (tmp_path / "mnist_summaries.R").read_text() == "mine"
    assert "def train_mnist" in (tmp_path / "mnist_summaries.py").read_text()
    assert f"Kept {tmp_path / 'mnist_summaries.R'}" in capsys.readouterr().out
    assert tutor.copy_demo(tmp_path) == []
    assert main(["demo", str(tmp_path / "mnist_summaries.R")]) == 2


@pytest.mark.slow
def test_the_unchanged_copy_is_the_demo(tmp_path):
    changed_train(tmp_path)()
    train(tmp_path / "demo")
    assert_identical(tmp_path / "log", tmp_path / "demo", graph=True)


@pytest.mark.slow
def test_the_changed_copies_are_identical_across_a_resume(student):
    train_mnist = runpy.run_path(str(student / "mnist_summaries.py"))["train_mnist"]
    train_mnist(max_steps=5, summaries_dir=student / "resumed", **REAL)
    out, err = run(student, "r", max_steps=100, log_dir="resumed", resume=True)
    assert (out.splitlines()[0], err) == ("Resuming after step 5.", "")
    assert_identical(student / "unbroken", student / "resumed")


@pytest.mark.slow
def test_the_changed_copy_learns_and_has_a_clean_timed_graph(student):
    runs = load_log(student / "unbroken").runs
    accuracy = runs["test"].series["accuracy/accuracy"]
    assert list(accuracy.steps) == [20, 40, 60, 80, 100]
    assert accuracy.scalars()[-1] > 0.8
    assert len(set(runs["train"].series["conv/summaries/mean"].scalars())) == 95
    boxes = "input input_reshape conv layer1 middle dropout layer2 cross_entropy accuracy train"
    assert {node.name.split("/")[0] for node in runs["train"].graphs[0].nodes} == {*boxes.split()}
    assert list(runs["train"].run_metadata) == ["step099"]


@pytest.mark.slow
def test_the_changed_copies_train_alike_on_two_devices(student):
    flags = {"fake_data": True, "hidden_units": 8, "max_steps": 20}
    for language in PROGRAMS:
        assert run(student, language, strategy="mirrored", **flags)[1] == ""
    logs = student / "tmp" / "mnist_logs"
    assert_identical(logs / "python", logs / "r", graph=True)
    train_mnist = runpy.run_path(str(student / "mnist_summaries.py"))["train_mnist"]
    assert_same_training(logs / "r", train_mnist(log_dir=logs / "plain", **flags).summaries_dir)


@pytest.mark.slow
def test_r_refuses_to_resume_another_model(student, tmp_path):
    train(tmp_path)
    before = snapshot(tmp_path)
    _, err = run(student, "r", status=2, log_dir=tmp_path, resume=True)
    assert err.startswith("Error: The model has changed")
    assert "Only this model has model/filters of shape [5, 5, 1, 4]." in err
    assert snapshot(tmp_path) == before


@pytest.mark.slow
def test_another_computation_on_the_same_variables_is_refused(tmp_path):
    train(tmp_path / "log")
    before = snapshot(tmp_path / "log")
    with pytest.raises(TutorError, match="Tanh in layer1.*checkpoint has Relu in layer1"):
        changed_train(tmp_path, ('"layer1", tf.nn.relu', '"layer1", tf.tanh'))(resume=True)
    assert snapshot(tmp_path / "log") == before


@pytest.mark.slow
def test_more_summaries_are_no_other_model(tmp_path):
    train(tmp_path / "log")
    more = (
        "        hidden = layer1(x)",
        "        tutor.variable_summaries(x)\n        hidden = layer1(x)",
    )
    assert changed_train(tmp_path, more)(resume=True, max_steps=13).step == 13


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([("layer1=layer1, ", "")], "uses layer1/.* but it would not be trained"),
        ([("hidden = layer1(x)", "hidden = x[:, :20]")], "loss does not depend on layer1/"),
        ([("layer1=layer1", "mine=tf.keras.layers.Dense(3)")], "mine has no variables yet"),
    ],
)
def test_a_mistake_in_the_model_is_named_and_leaves_the_earlier_run(tmp_path, changes, message):
    train(tmp_path / "log", max_steps=1)
    before = snapshot(tmp_path / "log")
    with pytest.raises(TutorError, match=message):
        changed_train(tmp_path, *changes)()
    assert snapshot(tmp_path / "log") == before


@pytest.mark.slow
def test_keras_layers_unscoped_ops_and_constants_train_time_and_resume(tmp_path):
    train_mnist = changed_train(
        tmp_path,
        (
            "    layer2 = nn_layer(",
            """    seeded = tf.keras.initializers.GlorotUniform(seed)
    dense = tf.keras.layers.Dense(hidden_units, kernel_initializer=seeded, name="mine")
    dense.build([None, hidden_units])
    twins, scale = [tf.Variable(1.0), tf.Variable(0.0)], tf.ones([20, 20])
    layer2 = nn_layer(""",
        ),
        ("= layer1(x)", "= dense(layer1(x) * twins[0] + twins[1]) @ (scale / 20)"),
        ("layer1=layer1,", "dense=dense, twins=twins, layer1=layer1,"),
        (
            "        return [cross_e",
            "        tutor.variable_summaries(dense.kernel)\n        return [cross_e",
        ),
    )
    train_mnist(max_steps=99, summaries_dir=tmp_path / "unbroken")
    train_mnist()
    train_mnist(max_steps=99, resume=True)
    assert_identical(tmp_path / "log", tmp_path / "unbroken")
    log = load_log(tmp_path / "log").runs["train"]
    assert list(log.run_metadata) == ["step099"]
    assert len(set(log.series["summaries/mean"].scalars())) > 80


@pytest.mark.slow
def test_logging_less_often_keeps_the_timings(tmp_path):
    old = "with train_writer.as_default(step), tf.GradientTape() as tape:"
    new = old.replace("tf.Grad", "tf.summary.record_if(step % 7 == 0), tf.Grad")
    changed_train(tmp_path, (old, new))(max_steps=99)
    log = load_log(tmp_path / "log").runs["train"]
    assert list(log.series["accuracy/accuracy"].steps) == [s for s in range(7, 99, 7) if s % 10]
    assert list(log.run_metadata) == ["step099"]


@pytest.mark.slow
def test_a_step_that_cannot_be_timed_still_trains(tmp_path, capsys):
    nested = ("= layer1(x)", "= tf.function(layer1.__call__, autograph=False)(x)")
    assert changed_train(tmp_path, nested)(max_steps=200).accuracy > 0.9
    assert capsys.readouterr().out.count("cannot be timed") == 1


@pytest.mark.slow
def test_a_changed_loop_skips_no_batch(tmp_path):
    """Without tests, step 10 trains on the batch that the demo gives step 11."""
    changed_train(tmp_path, ("step % 10 ==", "step % 20 =="))()
    train(tmp_path / "demo")
    changed, demo = (
        tutor.read_log(tmp_path / name, kind="image").query("run == 'train'")
        for name in ("log", "demo")
    )
    assert list(changed.encoded[changed.step == 10]) == list(demo.encoded[demo.step == 11])
    assert list(changed.encoded[changed.step == 10]) != list(demo.encoded[demo.step == 9])
