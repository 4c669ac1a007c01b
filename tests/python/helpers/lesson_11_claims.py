"""What lesson 11's prose says of its examples."""

import pytest

import tutor
from lesson_claims import curves

FINDINGS = {
    "healthy": [],
    "raw": ["unscaled"],
    "batch_right": [],
    "batch_copied": ["loss-mismatch"],
    "deep": ["vanishing-gradients"],
    "rate_low": ["rate-too-low"],
    "rate_high": ["rate-too-high"],
    "file_order": ["held-out-differs"],
}
GRADIENTS = {
    **dict.fromkeys(["hidden1", "hidden2", "hidden3"], 2e-5),
    "hidden5": 3e-4,
    "hidden6": 1e-3,
    "answer": 0.01,
}


def claims(logs):
    """Takes the folder logs/11."""
    for folder, codes in FINDINGS.items():
        assert [found.code for found in tutor.inspect_log(logs / folder).findings] == codes, folder
    value = curves(logs)
    for section in (healthy, first_loss, one_batch, layers, rates, validation):
        section(value)


def healthy(value):
    for run in ("healthy/train", "healthy/validation"):
        assert value[run, "loss", 9] < 0.05
        assert value[run, "accuracy", 9] == pytest.approx(0.99, abs=0.025)


def first_loss(value):
    loss = value["raw/train", "loss"]
    assert loss[0] == pytest.approx(100, rel=0.3)
    assert loss.min() > 3 and loss.diff().max() > 0
    largest = "hidden1/activations/summaries/max"
    assert list(value["raw/train", largest]) == pytest.approx([3000] * 10, rel=0.2)
    assert value["healthy/train", largest].max() < 10


def one_batch(value):
    assert value["batch_right/train", "accuracy", 29] == 1
    assert value["batch_copied/train", "accuracy", 29] == pytest.approx(0.6, abs=0.07)
    assert value["batch_copied/train", "loss", 29] < 0


def layers(value):
    deep = value["deep/train"]
    assert deep["loss", 9] == pytest.approx(1.07, abs=0.01)
    assert deep["progress/prediction_spread"].max() < 1e-4
    for number in range(1, 7):
        summary = f"hidden{number}/activations/summaries"
        assert deep[f"{summary}/mean", 9] == pytest.approx(0.5, abs=0.1)
        assert deep[f"{summary}/stddev", 9] < 0.2
        assert deep[f"{summary}/stddev", 9] == pytest.approx(deep[f"{summary}/stddev", 0], rel=0.02)
    for layer, size in GRADIENTS.items():
        found = deep[f"{layer}/gradients/kernel/summaries/stddev", 9]
        assert found == pytest.approx(size, rel=0.35), layer


def rates(value):
    high, low, moved = value["rate_high/train"], value["rate_low/train"], "progress/weights_moved"
    assert 100 < high["loss", 0] < 1000
    assert high[moved, 0] == pytest.approx(30, rel=0.3)
    assert high["hidden2/activations/dead_units", 9] > 0.5
    assert list(low["loss"]) == pytest.approx([1.07] * 10, abs=0.015)
    assert low[moved].max() < 0.001
    assert value["healthy/train", moved, 0] == pytest.approx(1 / 3, abs=0.05)
    assert value["healthy/train", moved, 9] < 0.05


def validation(value):
    assert value["file_order/train", "accuracy", 9] > 0.99
    assert value["file_order/validation", "accuracy"].max() == 0
