"""A resumed run equals an unbroken one."""

import os
import random
import shutil
import time

import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

import tutor
from demos import assert_identical, finish, manifest, snapshot, start, train
from tutor import TutorError
from tutor.training import checkpoints, folder

pytestmark = pytest.mark.slow
STEPS = 120
KILLS = int(os.getenv("TUTOR_KILLS", "3"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tmp_path_factory.mktemp("unbroken"), max_steps=STEPS, seed=4).summaries_dir


@pytest.fixture(scope="module")
def stopped_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stopped")
    return train(folder, max_steps=25, checkpoint_every=10, seed=4).summaries_dir


@pytest.fixture
def stopped(stopped_once, tmp_path):
    """A run with checkpoints at steps 10, 20 and 25."""
    return shutil.copytree(stopped_once, tmp_path / "stopped")


def assert_whole(resumed, unbroken):
    assert_identical(resumed, unbroken)
    assert tutor.inspect_log(resumed).healthy
    assert manifest(resumed)["finished"]
    # Stored once and in order, the steps look the same in both of TensorBoard's loaders.
    expected = [step for step in range(STEPS) if step % 10]
    for purge in (True, False):
        loader = EventAccumulator(str(resumed / "train"), purge_orphaned_data=purge).Reload()
        assert [point.step for point in loader.Tensors("accuracy/accuracy")] == expected


def test_a_run_goes_from_python_to_r_and_back(stopped, unbroken):
    out, _ = finish(start("r", stopped, resume=True, max_steps=99))
    assert "Resuming after step 25." in out
    tutor.train_mnist(summaries_dir=stopped, resume=True, max_steps=STEPS)  # the rest is inherited
    assert_whole(stopped, unbroken)


def test_resume_from_leaves_the_first_run(stopped, unbroken, tmp_path):
    before = snapshot(stopped)
    train(tmp_path / "second", resume_from=stopped, max_steps=STEPS)
    assert snapshot(stopped) == before
    assert_whole(tmp_path / "second", unbroken)


def test_resuming_a_finished_run_changes_no_value(unbroken, tmp_path):
    copy = shutil.copytree(unbroken, tmp_path / "copy")
    result = tutor.train_mnist(summaries_dir=copy, resume=True)
    assert result.step == STEPS
    assert result.accuracy > 0.5
    assert_whole(copy, unbroken)


@pytest.mark.parametrize("seed", range(KILLS))
def test_kill_at_a_seeded_moment(tmp_path, unbroken, seed):
    """With a checkpoint at every step, most moments lie inside a save."""
    process = start(
        ["python", "r"][seed % 2], tmp_path, max_steps=STEPS, checkpoint_every=1, seed=4
    )
    moment = random.Random(seed)
    checkpoint = moment.randrange(-10, STEPS - 30)
    while process.poll() is None:
        if (tmp_path / "tutor-run.json").exists() and manifest(tmp_path)["step"] >= checkpoint:
            break
        time.sleep(0.005)
    time.sleep(moment.uniform(0, 0.05))
    process.kill()
    process.communicate()
    assert not manifest(tmp_path)["finished"]
    train(tmp_path, resume=True, max_steps=STEPS, checkpoint_every=0)
    assert_whole(tmp_path, unbroken)


@pytest.mark.parametrize(
    ("owner", "name"), [(checkpoints, "_checksums"), (folder.RunFolder, "cut_events")]
)
def test_a_rerun_cut_off_while_clearing_or_saving(stopped, unbroken, monkeypatch, owner, name):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(owner, name, lambda *_: 1 / 0)
        train(stopped, seed=4)
    train(stopped, resume=True, max_steps=STEPS)
    assert_whole(stopped, unbroken)


@pytest.mark.parametrize("file", ["variables.data-00000-of-00001", "state.json"])
def test_a_damaged_checkpoint_falls_back_and_says_so(stopped, unbroken, capsys, file):
    (path,) = stopped.glob(f"checkpoints/step-000025*/{file}")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    train(stopped, resume=True, max_steps=STEPS)
    said = capsys.readouterr().out
    assert f"{path.parent} is damaged" in said
    assert "Resuming after step 20" in said
    assert_whole(stopped, unbroken)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"seed": 5, "hidden_units": 9}, "--seed is 5 here but 4 there; --hidden_units is 9"),
        ({"fake_data": False}, "--fake_data is False here"),
        ({"max_steps": 20}, "already at step 25"),
    ],
)
def test_contradictions_are_refused(stopped, flags, message):
    before = snapshot(stopped)
    with pytest.raises(TutorError, match=message):
        train(stopped, resume=True, **{"max_steps": 30} | flags)
    assert snapshot(stopped) == before


@pytest.mark.parametrize("lost", ["checkpoints/*/variables.index", "train/events*"])
def test_with_no_usable_checkpoint_nothing_is_touched(stopped, lost):
    for path in stopped.glob(lost):
        path.unlink()
    before = snapshot(stopped)
    with pytest.raises(TutorError, match="No checkpoint in .* can be used"):
        train(stopped, resume=True, max_steps=30)
    assert snapshot(stopped) == before


def test_resume_from_needs_a_checkpoint_and_another_folder(stopped, tmp_path):
    with pytest.raises(TutorError, match="holds no checkpoint"):
        train(tmp_path / "new", resume_from=tmp_path / "typo")
    with pytest.raises(TutorError, match="must lie outside"):
        train(stopped, resume_from=stopped)
    assert not (tmp_path / "new").exists()
