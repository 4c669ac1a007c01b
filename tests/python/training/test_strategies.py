"""Several devices and several workers give the same training as one device."""

import json
import os

import pytest

from demos import COMMANDS, assert_identical, assert_same_training, finish, manifest, start, train
from ports import free_port
from tutor import TutorError

pytestmark = pytest.mark.slow


def test_mirrored_with_uneven_shares(tmp_path):
    for language in COMMANDS:
        flags = {"strategy": "mirrored", "replicas": 3, "max_steps": 100}
        assert finish(start(language, tmp_path / language, **flags))[1] == ""
    assert_identical(tmp_path / "python", tmp_path / "r")
    assert_same_training(tmp_path / "r", train(tmp_path / "plain", max_steps=100).summaries_dir)


def tf_configs():
    cluster = {"worker": [f"127.0.0.1:{free_port()}" for _ in range(2)]}
    return [
        json.dumps({"cluster": cluster, "task": {"type": "worker", "index": i}}) for i in (0, 1)
    ]


def start_workers(language, tmp_path, **flags):
    workers = []
    for index, config in enumerate(tf_configs()):
        env = os.environ | {"TF_CONFIG": config}
        folder = tmp_path / f"worker{index}"  # as on two machines with no shared disk
        workers.append(start(language, folder, env, strategy="multiworker", **flags))
    return workers


def test_r_workers_end_when_one_dies_and_python_workers_resume(tmp_path):
    chief, other = start_workers("r", tmp_path, max_steps=10**6, checkpoint_every=20)
    try:
        assert any(line.startswith("step 100/") for line in chief.stdout)
    finally:
        other.kill()
        other.communicate()
    _, err = finish(chief, status=2)
    assert "Lost contact with another worker" in err
    steps = manifest(tmp_path / "worker0")["step"] + 15

    chief, other = start_workers("python", tmp_path, resume=True, max_steps=steps)
    assert "Resuming after" in finish(chief)[0]
    assert "The chief worker has the logs" in finish(other)[0]
    assert not (tmp_path / "worker1").exists()
    train(tmp_path / "plain", max_steps=steps)
    assert_same_training(tmp_path / "worker0", tmp_path / "plain")


@pytest.mark.parametrize(
    "config", ["", "{", '{"cluster": {"worker": ["a:1"]}, "task": {"type": "worker", "index": 1}}']
)
def test_a_bad_tf_config_gets_an_example(tmp_path, monkeypatch, config):
    monkeypatch.setenv("TF_CONFIG", config)
    with pytest.raises(TutorError, match="needs TF_CONFIG.*Set it like this"):
        train(tmp_path, strategy="multiworker")


@pytest.mark.parametrize("index", [0, 1])
def test_a_worker_alone_gives_up(tmp_path, monkeypatch, index):
    monkeypatch.setenv("TF_CONFIG", tf_configs()[index])
    monkeypatch.setattr("tutor.training.workers.START_SECONDS", 0.3)
    with pytest.raises(TutorError, match="did not all meet"):
        train(tmp_path, strategy="multiworker")


def test_no_tpu_is_said_plainly(tmp_path, monkeypatch):
    monkeypatch.delenv("TPU_NAME", raising=False)
    with pytest.raises(TutorError, match="No TPU was found"):
        train(tmp_path, strategy="tpu")


def test_devices_cannot_be_added_to_a_running_tensorflow(tmp_path):
    train(tmp_path, max_steps=1)
    with pytest.raises(TutorError, match="Restart R or Python"):
        train(tmp_path, strategy="mirrored", replicas=64)
