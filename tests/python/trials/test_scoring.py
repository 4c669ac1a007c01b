"""The error, and what counts as a clear gain."""

import numpy as np
import pytest

from small_models import CLASS, YES
from tutor.callback.losses import Loss
from tutor.trials.scoring import NO_ANSWER, Score, beats, kind_of, score

ROWS = np.random.default_rng(0).normal(size=(400, 1))


def loss(name="mean_squared_error", from_logits=False, **settings):
    return Loss(name, from_logits, settings, None)


def error(kind, labels, outputs, used=None):
    return score([kind], [used or loss()], [labels], [outputs]).error


@pytest.mark.parametrize(
    ("labels", "units", "name", "has_accuracy", "kind"),
    [
        (YES, 1, "mean_squared_error", False, "class number"),
        (CLASS, 1, "mean_squared_error", False, "amount"),
        (CLASS, 1, "mean_squared_error", True, "class number"),
        (CLASS, 1, "binary_crossentropy", False, "class number"),
        (CLASS, 3, "mean_squared_error", False, "class number"),
        (np.arange(400) % 60, 1, "mean_squared_error", True, "amount"),
        (np.arange(400), 400, "sparse_categorical_crossentropy", False, "class number"),
        (np.eye(3)[CLASS], 3, "binary_crossentropy", False, "one-hot"),
        (np.c_[YES, YES], 2, "binary_crossentropy", False, "yes or no"),
        (CLASS / 3, 1, "binary_crossentropy", True, "amount"),
    ],
)
def test_what_the_labels_are(labels, units, name, has_accuracy, kind):
    assert kind_of(labels, np.zeros((2, units)), loss(name), has_accuracy) == kind


def test_the_error_of_amounts_does_not_depend_on_their_scale():
    guesses = ROWS + 0.2 * ROWS[::-1]
    assert error("amount", ROWS, guesses) == pytest.approx(0.2, abs=0.01)
    assert error("amount", 9e4 + 500 * ROWS, 9e4 + 500 * guesses) == pytest.approx(0.2, abs=0.01)
    assert error("amount", ROWS, np.full_like(ROWS, np.median(ROWS))) == pytest.approx(1)


def test_a_column_of_small_amounts_counts_beside_one_of_large_ones():
    labels = np.c_[5e4 * ROWS, ROWS]
    only_the_large = np.c_[5e4 * ROWS, np.full_like(ROWS, np.median(ROWS))]
    assert error("amount", labels, only_the_large) == pytest.approx(0.5)


def test_a_column_that_is_mostly_0_does_not_outweigh_the_others():
    labels = np.c_[ROWS, 0.1 * (np.arange(400) % 50 == 0)]
    assert error("amount", labels, labels + 0.02) < 0.05


@pytest.mark.parametrize("units", [(100, 1), (1, 1000)])
@pytest.mark.parametrize("floor", [-9, 0.5])
def test_a_constant_answer_has_1_whatever_the_columns_hold(units, floor):
    labels = np.c_[ROWS, np.maximum(ROWS[::-1], floor)] * units
    assert error("amount", labels, 0 * labels + np.median(labels, 0)) == pytest.approx(1)


def test_the_error_of_classes_does_not_depend_on_the_loss():
    signs = 2.0 * YES[:, None] - 1
    assert error("class number", YES, 0.5 + 0.1 * signs) == 0
    assert error("class number", YES, 0.1 * signs, loss("binary_crossentropy", True)) == 0
    assert error("class number", YES, 0.1 * signs, loss("hinge")) == 0
    assert error("class number", YES, np.eye(2)[YES]) == 0
    assert error("class number", YES, np.full((400, 1), YES.mean())) == pytest.approx(1)


def test_a_rare_class_counts_although_it_never_gets_a_probability_of_a_half():
    rare = (np.arange(400) % 20 == 0).astype(float)
    assert error("class number", rare, 0.02 + 0.3 * rare[:, None]) == 0
    assert error("one-hot", np.c_[1 - rare, rare], np.c_[0.98 - 0.3 * rare, 0.02 + 0.3 * rare]) == 0
    for always in (0, 1):
        assert error("class number", rare, np.full((400, 1), always)) == pytest.approx(1)


def test_an_ignored_class_is_never_wrong():
    labels, outputs = np.where(YES, -1, CLASS), np.eye(3)[CLASS]
    assert error("class number", labels, outputs, loss("sparse", ignore_class=-1)) == 0


def test_nan_and_outputs_of_another_size_are_no_answer():
    assert (
        error("amount", ROWS, ROWS * np.nan) == error("amount", ROWS, np.c_[ROWS, ROWS]) == np.inf
    )


def wrong(*totals, rows=1000):
    """A score for each seed. A constant answer is wrong on half of the rows."""
    return [Score(2.0 * (np.arange(rows) < total)) for total in totals]


def test_a_gain_must_be_large_on_every_seed():
    assert beats(wrong(100, 100, 100), wrong(200, 200, 200))
    assert not beats(wrong(100, 100, 150), wrong(200, 200, 200))
    assert not beats(wrong(0, 0, 0), wrong(10, 10, 10))


def test_a_gain_must_be_more_than_the_luck_of_the_rows():
    assert not beats(wrong(1, 1, 1, rows=20), wrong(2, 2, 2, rows=20))
    assert beats(wrong(1, 1, 1, rows=20), wrong(3, 3, 3, rows=20))


def test_to_beat_a_broken_model_a_change_must_beat_the_constant_answer():
    assert beats(wrong(300), [NO_ANSWER])
    assert not beats(wrong(490), [NO_ANSWER]) and not beats(wrong(490), wrong(900))
    assert not beats([NO_ANSWER], [NO_ANSWER])
