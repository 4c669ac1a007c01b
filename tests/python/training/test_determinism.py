"""The GPU is imitated. That shows that determinism is turned on, and that the demo runs so."""

import os

import pytest

from demos import assert_identical, finish, start, train
from tutor.logs import load_log

pytestmark = pytest.mark.slow
SEES_A_GPU = """
import tutor
tutor.load_tensorflow()
import tensorflow as tf
real = tf.config.get_visible_devices
tf.config.get_visible_devices = lambda kind=None: ["a card"] if kind == "GPU" else real(kind)
"""


def ops(log):
    return {node.op for node in load_log(log).runs["train"].graphs[0].nodes}


def test_both_commands_turn_it_on_where_there_is_a_gpu(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SEES_A_GPU)
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}"}
    for language in ("python", "r"):
        finish(start(language, tmp_path / language, env, max_steps=100, hidden_units=60))
    assert_identical(tmp_path / "python", tmp_path / "r", graph=True)
    # Under determinism, TensorFlow builds the cross entropy from other ops.
    fused = "SparseSoftmaxCrossEntropyWithLogits"
    assert fused in ops(train(tmp_path / "plain").summaries_dir)
    assert fused not in ops(tmp_path / "r")
    assert train(tmp_path / "r", resume=True, max_steps=101, hidden_units=60).step == 101
