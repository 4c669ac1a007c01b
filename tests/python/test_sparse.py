"""The test step's sparse product, against the dense one."""

import numpy as np
import pytest
import tensorflow as tf

import tutor
from demos import train
from tutor.logs import load_log
from tutor.training import sparse
from tutor.training.data import fake_digits, read_digits

AVX2 = ["X86_V3"]


def set_processor(monkeypatch, found):
    monkeypatch.setattr(np, "show_config", lambda mode: {"SIMD Extensions": {"found": found}})


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (AVX2, True),
        (["AVX", "FMA3", "AVX2"], True),
        (["X86_V3", "X86_V4"], False),
        (["AVX2", "AVX512F"], False),
        (["ASIMDHP"], False),
    ],
)
def test_it_depends_on_the_processor(monkeypatch, found, expected):
    set_processor(monkeypatch, found)
    assert sparse.pays_off(np.eye(784), 500) == expected


def test_it_needs_blank_pixels_and_a_wide_layer(monkeypatch):
    set_processor(monkeypatch, AVX2)
    mnist = read_digits(None).test_images
    assert sparse.pays_off(mnist, 500)
    assert not sparse.pays_off(mnist, 64)
    assert not sparse.pays_off(fake_digits().test_images, 500)


def test_only_products_of_the_images_change_kernel():
    images = np.random.default_rng(0).integers(0, 2, (3, 3)).astype(np.float32)
    weights = np.arange(9, dtype=np.float32).reshape(3, 3)

    @tf.function
    def step(images):
        first = tf.matmul(tf.identity(images), weights, transpose_b=True)
        results = [tf.identity(product) for product in (first, first @ images)]
        sparse.skip_zeros(images)
        return results

    ops = [output.op.inputs[0].op for output in step.get_concrete_function(images).outputs]
    assert [op.inputs[0].op.type for op in ops] == ["SparseMatMul", "MatMul"]
    np.testing.assert_array_equal(step(images), [images @ weights.T, images @ weights.T @ images])


def test_the_demo_logs_the_same_but_for_rounding_in_test(tmp_path, monkeypatch):
    for name, found in [("sparse", AVX2), ("dense", [])]:
        set_processor(monkeypatch, found)
        train(tmp_path / name, fake_data=False, hidden_units=500, max_steps=20)
    ours, theirs = (tmp_path / "sparse", tmp_path / "dense")
    assert tutor.validate_logs(ours / "train", theirs / "train", level="values").identical
    assert not tutor.validate_logs(ours, theirs, level="values").identical  # so it was swapped
    series = [load_log(log).runs["test"].series for log in (ours, theirs)]
    for tag in ("cross_entropy/cross_entropy", "accuracy/accuracy"):
        assert series[0][tag].scalars() == pytest.approx(series[1][tag].scalars(), rel=2e-4)
