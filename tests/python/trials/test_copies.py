"""Fresh copies of the models that people write."""

import numpy as np
import pytest

import tutor
from small_models import BINARY, YES, X, compiled, keras, layers
from tutor.errors import TutorError
from tutor.trials.changes.change import Plan
from tutor.trials.copies import fresh_copy
from tutor.trials.task import read_task
from tutor.trials.trial import Trainer

pytestmark = pytest.mark.slow
WORDS = np.where(YES, "good film", "bad film").astype(object)[:, None]


class Subclassed(keras.Model):
    def __init__(self, activation="sigmoid", **options):
        super().__init__(**options)
        self.hidden, self.answer = layers.Dense(16, "relu"), layers.Dense(1, activation)

    def call(self, x):
        return self.answer(self.hidden(x))


class Configured(Subclassed):
    def get_config(self):
        return {"activation": self.answer.activation.__name__}


class Quickstart(keras.Model):
    def __init__(self):
        super().__init__()

    def build(self, shape):
        self.answer = layers.Dense(1, "sigmoid")

    def call(self, x):
        return self.answer(x)


def trained(model):
    model.fit(X, YES, verbose=0)
    return model


class Holder(keras.Model):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def call(self, x):
        return self.inner(x)


class Doubling(keras.Layer):
    def call(self, x):
        return 2 * x


class Falling(keras.optimizers.schedules.LearningRateSchedule):
    def __call__(self, step):
        return 0.01

    def get_config(self):
        return {}


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(0)


def ready(model, loss=BINARY, **options):
    model.compile(keras.optimizers.Adam(0.01), loss, **options)
    return model


def adapted(layer, data):
    layer.adapt(data)
    return layer


def shared_layer():
    x, dense = keras.Input([4]), layers.Dense(4, "tanh")
    inner = keras.Sequential([dense])
    return ready(keras.Model(x, layers.Dense(1, "sigmoid")(inner(x) + dense(2 * x))))


def two_outputs():
    x = keras.Input([4])
    outputs = {name: layers.Dense(1, "sigmoid", name=name)(x) for name in "ab"}
    return ready(keras.Model(x, outputs), {"a": BINARY, "b": "mse"}, loss_weights={"a": 1, "b": 2})


def words():
    first = adapted(layers.TextVectorization(output_sequence_length=2), WORDS)
    stack = [keras.Input([1], dtype="string"), first, layers.Embedding(9, 4), layers.Flatten()]
    return compiled(before=stack)


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        (lambda: ready(Subclassed()), X, YES),
        (lambda: ready(Subclassed(), run_eagerly=True), X, YES),
        (lambda: compiled(before=[Doubling(), layers.Lambda(lambda x: x / 2)]), X, YES),
        (lambda: compiled(before=[layers.Dense(8, lambda x: keras.ops.tanh(x))]), X, YES),
        (lambda: compiled(loss=lambda y, p: (y - p) ** 2), X, YES[:, None]),
        (lambda: compiled(optimizer=keras.optimizers.Adam(Falling())), X, YES),
        (lambda: compiled(before=[adapted(layers.Normalization(), 1e4 + X)]), 1e4 + X, YES),
        (lambda: trained(ready(Quickstart())), X, YES),
        (lambda: trained(ready(Subclassed())), X, YES),
        (shared_layer, X, YES),
        (two_outputs, X, {"a": YES, "b": 1 - YES}),
        (words, WORDS, YES),
    ],
)
def test_a_copy_learns(model, x, y):
    trainer = Trainer(read_task(model(), (x, y), 32, 0), lambda: None)
    end = list(trainer.train(Plan(), 1, 200))[-1]
    assert end.failure == "" and end.score.error < 0.5


def test_a_frozen_layer_keeps_its_weights_and_the_others_follow_the_seed():
    model = compiled(before=[keras.Input([4]), layers.Dense(4, name="base")])
    model.get_layer("base").trainable = False
    one, again, two = (fresh_copy(model, X, seed).get_weights() for seed in (1, 1, 2))
    own = model.get_weights()
    assert (one[0] == own[0]).all() and (two[0] == own[0]).all()
    assert (one[2] == again[2]).all() and (one[2] != two[2]).all() and (one[2] != own[2]).all()


def test_a_layer_that_is_unfrozen_in_a_frozen_base_trains_in_the_copy():
    base = keras.Sequential([keras.Input([4]), layers.Dense(5), layers.Dense(6)])
    base.trainable = False
    base.layers[-1].trainable = True
    copy = fresh_copy(compiled(before=[keras.Input([4]), base]), X, 1)
    assert [weights.shape for weights in copy.non_trainable_weights] == [(4, 5), (5,)]


def test_a_trial_does_not_depend_on_the_trials_before_it():
    task = read_task(compiled(before=[layers.Dropout(0.3)]), (X, YES), 32, 0)
    trainer = Trainer(task, lambda: None)
    one, two, again = ([p.loss for p in trainer.train(Plan(), seed, 30)] for seed in (1, 2, 1))
    assert one == again != two


def test_a_trained_model_with_an_unused_layer_is_scored():
    model = Subclassed()
    model.spare = layers.Dense(3)
    trainer = Trainer(read_task(trained(ready(model)), (X, YES), 32, 0), lambda: None)
    assert np.isfinite(trainer.score_users_model(1).error) and not model.spare.built


def test_the_last_layer_of_a_subclassed_model_can_be_changed(tmp_path):
    table = tutor.try_fixes(ready(Configured("softmax")), (X, YES), tmp_path)
    assert table.loc[0, "change"] == "end with 1 unit and sigmoid" and table.loc[0, "helps"]


def test_a_model_that_cannot_be_copied_is_refused_with_the_reason(tmp_path):
    with pytest.raises(TutorError, match=r"(?s)cannot be copied: \w.*get_config"):
        tutor.try_fixes(ready(Holder(layers.Dense(1))), (X, YES), tmp_path)


def test_a_copy_that_has_lost_an_argument_is_refused(tmp_path):
    with pytest.raises(TutorError, match="has another activation"):
        tutor.try_fixes(ready(Subclassed("softmax")), (X, YES), tmp_path)


def test_a_copy_never_trains_a_layer_of_the_users(tmp_path):
    outside = layers.Dense(1, "sigmoid")

    class Borrowing(keras.Model):
        def __init__(self, **options):
            super().__init__(**options)
            self.answer = outside

        def call(self, x):
            return self.answer(x)

    with pytest.raises(TutorError, match="made outside of it"):
        tutor.try_fixes(ready(Borrowing()), (X, YES), tmp_path)
    assert not outside.built
