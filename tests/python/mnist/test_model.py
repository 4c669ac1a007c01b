"""The model, the optimizer and the summaries, against independent implementations."""

import numpy as np
import pytest
import tensorflow as tf

import tutor
from demos import assert_identical, train
from tutor.logs import load_log
from tutor.mnist.model import mnist_model
from tutor.training import recorder
from tutor.training.batches import Batches
from tutor.training.data import Digits, fake_digits


def test_loss_and_accuracy_match_numpy():
    digits = fake_digits()
    x, y = digits.test_images / np.float32(255), digits.test_labels.astype(np.int64)
    model = mnist_model(30, seed=3)
    loss, accuracy = model(x, y, keep_prob=1.0, noise=None)
    w1, w2 = model.layer1.weights.numpy(), model.layer2.weights.numpy()
    logits = np.maximum(x @ w1 + 0.1, 0) @ w2 + 0.1
    softmax = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    assert float(loss) == pytest.approx(-np.log(softmax[np.arange(len(y)), y]).mean(), rel=1e-5)
    assert float(accuracy) == pytest.approx((logits.argmax(axis=1) == y).mean())
    assert np.abs(w1).max() <= 0.2
    assert w1.std() == pytest.approx(0.088, abs=0.002)  # a normal of 0.1, cut at two deviations


def test_adam_matches_keras():
    ours, theirs = tf.Variable([1.0, -2.0]), tf.Variable([1.0, -2.0])
    adam, keras_adam = tutor.fast_adam([ours], 0.1), tf.keras.optimizers.Adam(0.1, epsilon=1e-8)
    for _ in range(20):
        adam.apply([2 * ours])
        keras_adam.apply([2 * theirs], [theirs])
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)


@pytest.mark.parametrize("wrap", [lambda function: function, tf.function], ids=["eager", "traced"])
def test_layers_work_in_a_model_of_ones_own(tmp_path, wrap):
    first, second = tutor.nn_layer(3, 3, "first"), tutor.nn_layer(3, 3, "둘째 층", act=tf.tanh)
    writer = tf.summary.create_file_writer(str(tmp_path))

    @wrap
    def step(x, step):
        with writer.as_default(step), tf.GradientTape() as tape:
            loss = tf.reduce_sum(second(first(x)))
            with tf.name_scope("counts"):
                tutor.variable_summaries([1, 2, 3, 6])
        return tape.gradient(loss, first.trainable_variables)

    for number in (1, 2):
        gradients = step(np.ones((2, 3)), tf.constant(number, tf.int64))
    assert all(np.any(gradient) for gradient in gradients)
    assert not np.array_equal(first.weights, second.weights)
    series = load_log(tmp_path).runs["."].series
    assert len(series) == 12 + 12 + 5
    assert list(series["둘째 층/weights/summaries/histogram"].steps) == [1, 2]
    expected = {"mean": 3, "stddev": np.std([1, 2, 3, 6]), "max": 6, "min": 1}
    logged = {name: series[f"counts/summaries/{name}"].scalars()[0] for name in expected}
    assert logged == pytest.approx(expected)


def test_each_epoch_sees_each_image_once():
    images = np.repeat(np.arange(50, dtype=np.uint8), 784).reshape(50, 784)
    batches = Batches(Digits(images, images[:, 0], images, images[:, 0]), batch_size=15, seed=0)
    epochs = np.concatenate([batches.batch(number)[1] for number in range(20)]).reshape(6, 50)
    assert all(sorted(epoch) == list(range(50)) for epoch in epochs)
    assert list(epochs[0]) != list(epochs[1])


def test_reruns_agree_and_timing_a_step_changes_nothing(tmp_path, monkeypatch):
    train(tmp_path / "timed", max_steps=102)
    train(tmp_path / "again", max_steps=102)
    assert_identical(tmp_path / "timed", tmp_path / "again")
    monkeypatch.setattr(recorder.Recorder, "log_timings", lambda *_: None)
    train(tmp_path / "untimed", max_steps=102)
    pair = tmp_path / "timed", tmp_path / "untimed"
    assert not tutor.validate_logs(*pair).ok
    assert tutor.validate_logs(*pair, level="values", exclude=["step099"]).identical


def test_another_seed_gives_another_run(tmp_path):
    train(tmp_path / "a")
    train(tmp_path / "b", seed=1)
    assert tutor.validate_logs(tmp_path / "a", tmp_path / "b", level="steps").ok
    for tag in ("input_reshape/input", "layer1/weights/summaries/mean"):
        assert not tutor.validate_logs(
            tmp_path / "a", tmp_path / "b", level="values", tags=[tag]
        ).ok


def test_the_smallest_settings_work(tmp_path):
    result = train(tmp_path, max_steps=99, batch_size=1, hidden_units=1, dropout=1)
    assert result.step == 99
    assert list(load_log(tmp_path).runs["train"].run_metadata) == ["step099"]


@pytest.mark.parametrize("steps", [6, 12, 20])
def test_a_runs_first_steps_are_no_illness(tmp_path, steps):
    """Its accuracy rises before its loss falls, as with a softmax that is applied twice."""
    assert tutor.inspect_log(train(tmp_path, max_steps=steps).summaries_dir).healthy
