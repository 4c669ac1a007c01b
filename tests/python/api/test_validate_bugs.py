"""Each explanation, on a real TensorFlow program that has that bug.

tests/testthat/test-validate_logs.R has the transposed pictures, from real R.
"""

import numpy as np
import pytest

import tutor
from tutor import validate_logs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tf():
    tutor.load_tensorflow()
    import tensorflow

    return tensorflow


def train(tf, folder, bug=None):
    """A small classifier, as a student might port it."""
    random = np.random.default_rng(0)
    x, y = random.random((32, 64), np.float32), random.integers(0, 10, 32)
    w1, w2 = (tf.Variable(random.normal(0, 0.1, s).astype("f")) for s in ((64, 200), (200, 10)))
    keep = 1 - 0.9 if bug == "logged drop rate" else 0.9
    rate = keep if bug == "hidden drop rate" else 1 - keep
    reduce = tf.reduce_sum if bug == "sum" else tf.reduce_mean
    tag = {"case": "Batch Loss", "underscore": "batch_loss"}.get(bug, "batch loss")
    scope = {"extra scope": "model/output", "other scope": "head"}.get(bug, "output")
    writer = tf.summary.create_file_writer(str(folder / ("eval" if bug == "run" else "test")))
    for step in range(6) if bug == "from zero" else range(1, 7):
        with writer.as_default(step=1 if bug == "stuck" else step), tf.GradientTape() as tape:
            tf.summary.scalar("keep_probability", keep)
            hidden = tf.nn.experimental.stateless_dropout(tf.nn.relu(x @ w1), rate, [1, 2])
            logits = hidden @ w2
            loss = reduce(tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits))
            with tf.name_scope(scope):
                tf.summary.histogram("weights", w2)
                tf.summary.histogram("logits", logits)
            tf.summary.scalar(tag, loss)
        for weights, gradient in zip((w1, w2), tape.gradient(loss, (w1, w2)), strict=True):
            weights.assign_sub((0.2 if bug == "learning rate" else 0.1) * gradient)
    writer.close()
    return folder


@pytest.fixture(scope="module")
def good(tf, tmp_path_factory):
    return train(tf, tmp_path_factory.mktemp("good"))


@pytest.mark.parametrize(
    "bug, causes, words",
    [
        (None, [], "identical"),
        ("from zero", ["steps-off-by-one"], "1 step earlier"),
        ("stuck", ["steps-repeat"], "In B, the steps"),
        ("sum", ["constant-ratio"], "32 times as large in B"),
        ("logged drop rate", ["drop-rate"], "0.9 in A and 0.1 in B"),
        ("hidden drop rate", ["drop-rate"], "times as wide in B"),
        ("case", ["case"], "'batch loss' and 'Batch Loss'"),
        ("underscore", ["space"], "'batch loss' and 'batch_loss'"),
        ("extra scope", ["extra-scope"], "'output/weights' and 'model/output/weights'"),
        ("other scope", ["renamed-scope"], "'head/weights'"),
        ("run", ["run-name"], "test=eval"),
        ("learning rate", [], "step 2"),  # no cause is better than a wrong one
    ],
)
def test_bugs(tf, good, tmp_path, bug, causes, words):
    result = validate_logs(good, train(tf, tmp_path, bug), level="values")
    assert [cause.code for cause in result.causes] == causes
    assert result.ok == (bug is None) and words in str(result)
    mirrored = validate_logs(tmp_path, good, level="values")
    assert [cause.code for cause in mirrored.causes] == causes


def test_a_tensorflow_1_program_against_its_port(tf, tmp_path):
    digits = np.random.default_rng(0).integers(0, 256, (3, 4, 4, 1), np.uint8)
    tones = np.linspace(-1, 1, 16, dtype="f").reshape(2, 8, 1)
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        with tf.name_scope("accuracy"):
            accuracy = tf.constant(0.5)
        v1.summary.scalar("accuracy", accuracy)  # the name is taken, so this is accuracy_1
        v1.summary.image("input", digits)
        v1.summary.audio("tone", tones, 8000)
        with v1.summary.FileWriter(str(tmp_path / "old")) as writer:
            writer.add_summary(session.run(v1.summary.merge_all()), 1)
    for name, pictures in (("port", digits), ("wrong", digits[[0, 1, 1]])):
        writer = tf.summary.create_file_writer(str(tmp_path / name))
        with writer.as_default(step=1):
            tf.summary.scalar("accuracy", 0.5)
            tf.summary.image("input", pictures)
            tf.summary.audio("tone", tones, 8000)
        writer.close()
    result = validate_logs(tmp_path / "old", tmp_path / "port", level="values")
    assert [(d.code, d.a, d.b) for d in result.differences] == [
        ("tag-renamed", "accuracy_1", "accuracy"),
        ("tag-renamed", "input/image/0", "input"),
        ("tag-renamed", "tone/audio/0", "tone"),
    ]
    assert [cause.code for cause in result.causes] == ["number-suffix", "tf1-suffix"]
    assert "picture 3 of 3" in str(
        validate_logs(tmp_path / "old", tmp_path / "wrong", level="values")
    )


def test_real_audio_with_a_tolerance(tf, tmp_path):
    for name, loudness in (("a", 0.5), ("b", 0.501)):
        writer = tf.summary.create_file_writer(str(tmp_path / name))
        with writer.as_default(step=1):
            tf.summary.audio("tone", loudness * tf.sin(tf.range(80.0))[None, :, None], 8000)
        writer.close()
    logs = tmp_path / "a", tmp_path / "b"
    assert validate_logs(*logs, level="values", atol=0.002)
    assert "clip 1 of 1, element [1, 0]" in str(validate_logs(*logs, level="values", atol=0.0005))
