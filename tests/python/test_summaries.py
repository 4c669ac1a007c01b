"""variable_summaries on layers, models and lists, and under names in any alphabet."""

import numpy as np
import pytest

import tutor

tutor.load_tensorflow()

import keras  # noqa: E402
import tensorflow as tf  # noqa: E402
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator  # noqa: E402

from tutor.training.names import name_scope  # noqa: E402

FIVE = ["mean", "stddev", "max", "min", "histogram"]


@pytest.fixture(params=["eager", pytest.param("traced", marks=pytest.mark.slow)])
def written(request, tmp_path):
    """Runs a function under a writer at step 1, and gives {tag: (step, value)}."""

    def run(function):
        writer = tf.summary.create_file_writer(str(tmp_path))
        with writer.as_default(step=1):
            (tf.function(function, autograph=False) if request.param == "traced" else function)()
        writer.close()
        events = EventAccumulator(str(tmp_path)).Reload()
        last = {tag: events.Tensors(tag)[-1] for tag in events.Tags()["tensors"]}
        return {tag: (each.step, tf.make_ndarray(each.tensor_proto)) for tag, each in last.items()}

    return run


def tags(*names):
    return {f"{name}/summaries/{each}".lstrip("/") for name in names for each in FIVE}


def test_name_and_step(written):
    def log():
        with tf.name_scope("outer"):
            tutor.variable_summaries([1, 2, 6], "loss", step=7)

    found = written(log)
    assert set(found) == tags("outer/loss")
    assert {step for step, _ in found.values()} == {7}
    assert found["outer/loss/summaries/mean"][1] == 3


def test_a_keras_model_its_layers_and_its_weights(written):
    dense = keras.layers.Dense(2, name="out", bias_initializer="ones")
    model = keras.Sequential([keras.Input([3]), keras.layers.Flatten(), dense], name="net")
    kinds = {"model": model, "weights": model.weights, "layers": model.layers, "layer": dense}
    found = written(lambda: tutor.variable_summaries(kinds))
    assert set(found) == tags(*(f"{k}/net/out/{v}" for k in kinds for v in ("kernel", "bias")))
    assert found["weights/net/out/bias/summaries/min"][1] == 1
    assert found["model/net/out/kernel/summaries/max"][1] == dense.kernel.numpy().max()


def test_our_own_layer_and_variables_with_one_name(written):
    things = [tutor.nn_layer(3, 2, "layer1"), tf.Variable(1.0), tf.Variable(2.0)]
    found = written(lambda: tutor.variable_summaries(things))
    assert set(found) == tags("layer1/weights", "layer1/biases", "Variable", "Variable_1")
    assert found["Variable_1/summaries/mean"][1] == 2


def test_tensors_of_one_shape_are_one_tensor_and_others_are_numbered(written):
    def log():
        tutor.variable_summaries([tf.ones([2]), tf.zeros([2])])
        tutor.variable_summaries([tf.ones([2, 2]), None, np.zeros(2)], "gradients")

    found = written(log)
    assert set(found) == tags("", "gradients/1", "gradients/3")
    assert found["summaries/mean"][1] == 0.5


def test_names_in_any_alphabet(written):
    write = tf.summary.write
    with tf.name_scope("слой"):
        variable = tf.Variable([1.0, 3.0], name="веса")

    def log():
        with name_scope("은닉층"), tf.name_scope("inner"):
            tutor.variable_summaries(variable, "capa número 1")
            tf.summary.scalar("own", 1)
        tutor.variable_summaries([variable])

    found = written(log)
    assert set(found) == tags("은닉층/inner/capa número 1", "слой/веса") | {"은닉층/inner/own"}
    assert found["слой/веса/summaries/mean"][1] == 2
    assert tf.summary.write is write


def test_what_cannot_be_summarized(snapshot):
    said = []
    unbuilt = keras.layers.Dense(2, name="hidden")
    for arguments in [(unbuilt,), (None,), ("weights",), ([1.0], 3), ([1.0], "loss", 1.5)]:
        with pytest.raises(tutor.TutorError) as error:
            tutor.variable_summaries(*arguments)
        said.append(str(error.value))
    assert said == snapshot
