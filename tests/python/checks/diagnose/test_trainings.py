import pytest

from event_files import hparams, scalars, write_events
from sick_logs import write_log
from tutor.checks.diagnose.trainings import split_of, trainings, trainings_and_splits
from tutor.logs import load_log


@pytest.mark.parametrize(
    "runs, folders",
    [
        (". train validation", ["."]),
        ("a a/train a/valid a/weights b/Loss_val", ["a", "b"]),
        ("train_big train_small", ["train_big", "train_small"]),
        ("first_test first_test/train first_test/validation", ["first_test"]),
        ("a a/1638775129.989258", ["a"]),
        ("1638775129.98 1638775130.11", ["1638775129.98", "1638775130.11"]),
    ],
)
def test_which_runs_make_a_training(tmp_path, runs, folders):
    for run in runs.split():
        write_events(tmp_path / run, scalars("loss", [1]), hparams({"rate": 1}))
    assert list(trainings(load_log(tmp_path))) == folders


@pytest.mark.parametrize(
    "run, tag, split",
    [
        ("test_1/train", "loss", "training"),
        ("train", "val_loss", "validation"),
        (".", "eval/test_loss", "test"),
        ("version_0", "loss", "unnamed"),
    ],
)
def test_which_data_a_curve_is_about(run, tag, split):
    assert split_of(run, tag) == split


@pytest.mark.parametrize(
    "curves, folders",
    [
        ("lr:val_loss test_lr:val_loss train_lr:Loss/val", ["lr", "test_lr", "train_lr"]),
        ("lr:loss test_lr:loss test_lr:val_loss", ["lr", "test_lr"]),
        ("lr/validation:epoch_loss val_lr:loss", ["lr", "val_lr"]),
        ("lr/0:val_loss test_lr/0:val_loss", ["lr/0", "test_lr/0"]),
        ("lr/train:loss test_lr:speed test_lr/train:loss", ["lr", "test_lr"]),
        ("test:val_loss train:val_loss", ["test", "train"]),
        ("train_mse:acc val_mse:acc train_bce:acc val_bce:acc", ["bce", "mse"]),
        ("acc_train:accuracy acc_val:accuracy Loss_train:Loss", ["."]),
        ("a/m_train_loss:m a/m_val_loss:m a/m_train_acc:m a/m_val_acc:m", ["a/m"]),
        ("a_train:loss a_train:epoch a_val:val_loss a_val:epoch", ["a"]),
        ("a/train:val_loss a/validation:epoch_loss a/validation:loss", ["a"]),
    ],
)
def test_a_training_has_each_measure_once(tmp_path, curves, folders):
    write_log(tmp_path, dict.fromkeys(curves.split(), [1]))
    assert sorted(trainings(load_log(tmp_path))) == folders
    places = [curve.split(":") for curve in curves.split()]
    assert sorted({folder for folder, _ in trainings_and_splits(places)}) == folders
