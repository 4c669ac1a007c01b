"""Which measure ranks, which settings show, and what is said about seeds."""

import json
import math
from dataclasses import replace

import pytest

from demos import ROOT
from event_files import hparams, image, restart, scalars, write_events
from recorded_logs import AMOUNTS, HIDDEN, LAST, REGRESSION, rate, recorded
from sick_logs import write_log
from tutor import TutorError
from tutor.api.rank import rank_log
from tutor.checks.diagnose.tags import curve_kind
from tutor.checks.rank.seeds import is_clear_gap

SWEEP = ROOT.parent / "shared" / "cases" / "sweep"
RESULTS = ["best", "best_step", "last", "last_step", "finding"]


def ranked(log, by=None, best=None, group_seeds=False):
    ranking = rank_log(log, by, best, group_seeds)
    return ranking.columns, " ".join(ranking.notes)


def train(folder, top=0.75, logged=None, record=None, **tags):
    """`top` is the best validation accuracy, and `record` has changes to the usual set-up."""
    tags = {"validation:accuracy": [0.25, top]} if top else tags
    if record is not None:
        tags["train:set-up"] = recorded(**record)["set-up"]
    write_log(folder, tags)
    if logged:
        write_events(folder, hparams(logged), time=1)


@pytest.mark.parametrize(
    "tags, measure",
    [
        ("train:accuracy validation:loss validation:accuracy", "validation accuracy"),
        ("test_acc val_loss", "validation loss"),
        ("Accuracy/train Loss/test", "test loss"),
        ("train:epoch_loss", "training loss"),
        ("eval/loss eval/precision", "validation loss"),
        ("val/loss metrics/val_mAP50", "validation mAP50"),
        ("val_loss val_mae", "validation mae"),
        ("validation:evaluation_loss_vs_iterations validation:epoch_loss", "validation loss"),
        ("train:loss validation:error", "validation error"),
    ],
)
def test_the_usual_measure(tmp_path, tags, measure):
    write_log(tmp_path, dict.fromkeys(tags.split(), [0.5, 0.25]))
    _, notes = ranked(tmp_path)
    assert notes.startswith(f"Ranked by {measure},")
    assert ("Choose by validation data" in notes) == ("validation" not in measure)


def test_error_is_low_but_no_word_of_the_diagnosis(tmp_path):
    for name, error in (("a", 0.5), ("b", 0.25)):
        write_log(tmp_path / name, {"validation:error": [1, error]})
    assert ranked(tmp_path)[0]["run"] == ["b", "a"]
    assert curve_kind("error") is None


def test_a_measure_that_all_have_beats_one_that_some_have(tmp_path):
    write_log(tmp_path / "a", {"val_loss": [2, 1], "val_acc": [0.5, 0.75]})
    write_log(tmp_path / "b", {"validation:epoch_loss": [2, 0.5]})
    columns, notes = ranked(tmp_path)
    assert columns["run"] == ["b", "a"]
    assert "only if all use the same loss" in notes


def test_a_training_called_test_is_no_test_data(tmp_path):
    write_log(tmp_path, {"test_dropout:loss": [2, 1], "baseline:loss": [2, 0.5]})
    columns, notes = ranked(tmp_path)
    assert columns["best"] == [0.5, 1]
    assert "does not say which data" in notes


def test_trainings_with_like_names_keep_their_own_values(tmp_path):
    write_log(tmp_path, {"lr:val_loss": [3], "test_lr:val_loss": [1], "train_lr:val_loss": [2]})
    columns, _ = ranked(tmp_path)
    assert (columns["run"], columns["best"]) == (["test_lr", "train_lr", "lr"], [1, 2, 3])


def test_a_training_without_values_comes_last(tmp_path):
    write_log(tmp_path / "a", {"val_loss": [math.nan]})
    write_log(tmp_path / "b", {"train_loss": [0.1]})
    write_events(tmp_path / "c", hparams({"rate": 1}))
    write_log(tmp_path / "d", {"val_loss": [9, 8, math.nan]})
    write_events(tmp_path / "d" / "pictures", image("x", [[[0]]], 0))
    write_log(tmp_path / "d" / "metrics", {"lr": [1]})
    columns, notes = ranked(tmp_path)
    assert columns["run"] == ["d", "a", "b", "c"]
    assert columns["best"] == [8, None, None, None]
    assert columns["last"] == pytest.approx([math.nan, None, None, None], nan_ok=True)
    assert columns["finding"][0] == "non-finite"
    assert "by 'a', 'b', 'c'" in notes


def test_a_doubt_is_marked_as_a_note(tmp_path):
    write_log(tmp_path, {"loss": [2, 1.5, 1, 0.7, 0.5, 0.4], "accuracy": [0.3] * 6})
    assert ranked(tmp_path)[0]["finding"] == ["constant-metric (note)"]


def test_replaced_points_do_not_count_and_units_stay(tmp_path):
    write_events(tmp_path / "again", scalars("val_acc", [10, 99]), scalars("val_acc", [20, 30]))
    write_events(tmp_path / "resumed", restart(0), scalars("val_acc", [40, 35, 99]), restart(2))
    columns, _ = ranked(tmp_path)
    assert (columns["best"], columns["best_step"], columns["last"]) == ([40, 30], [0, 1], [35, 30])


@pytest.mark.parametrize(
    "record, why",
    [
        ({"output": {"loss": "hinge"}}, "different losses"),
        ({"output": {"loss_settings": {"label_smoothing": 0.1}}}, "different losses"),
        ({"hidden": {"settings": {"kernel_regularizer": "L2(l2=0.1)"}}}, "or penalties"),
    ],
)
@pytest.mark.parametrize("by", [None, "loss"])
def test_different_losses_do_not_rank(tmp_path, record, why, by):
    train(tmp_path / "a", None, record={}, val_loss=[2])
    train(tmp_path / "b", None, record=record, val_loss=[1], test_acc=[0.5])
    columns, notes = ranked(tmp_path, by)
    assert columns["run"] == ["a", "b"]
    assert notes.startswith("Cannot tell") and why in notes


def test_a_regression_has_no_accuracy_and_needs_one_scale(tmp_path):
    for name, sd in (("a", 1), ("b", 1000)):
        record = {"output": REGRESSION, "labels": AMOUNTS | {"sd": sd}}
        train(tmp_path / name, None, record=record, val_mae=[sd], val_acc=[0.1, 0.2])
    assert ranked(tmp_path / "a")[1].startswith("Ranked by validation mae")
    assert "different scales" in ranked(tmp_path, "mae")[1]


@pytest.mark.parametrize(
    "a, b, why",
    [
        ({"acc": [0.5, 0.9]}, {"acc": [50, 60]}, "percentages"),
        ({"acc": [0, 0]}, {"acc": [0, 0]}, "never changes"),
        ({"g_loss": [1], "d_loss": [1]}, {"g_loss": [2], "d_loss": [2]}, "GAN"),
        ({"val_dice": [1], "test_loss": [1]}, {"test_loss": [2]}, "has 'validation/dice'"),
        ({"speed": [1]}, {"speed": [2]}, "The log has 'speed'"),
    ],
)
def test_it_says_when_it_cannot_tell(tmp_path, a, b, why):
    write_log(tmp_path / "a", a)
    write_log(tmp_path / "b", b)
    _, notes = ranked(tmp_path)
    assert notes.startswith("Cannot tell which is best") and why in notes


def test_the_user_names_the_measure(tmp_path):
    write_log(tmp_path / "a", {"val_loss": [1], "train_loss": [4], "game/Points": [1]})
    write_log(tmp_path / "b", {"val_loss": [2], "train_loss": [3], "game/Points": [2]})
    winners = {"loss": "a", "val_loss": "a", "train/loss": "b", "training/loss": "b"}
    assert {by: ranked(tmp_path, by)[0]["run"][0] for by in winners} == winners
    assert ranked(tmp_path, "game/Points", "high")[0]["run"] == ["b", "a"]
    with pytest.raises(TutorError, match="--best low or --best high"):
        ranked(tmp_path, "game/Points")
    with pytest.raises(TutorError, match="'validation/loss', 'training/loss', 'game/points'"):
        ranked(tmp_path, "test_loss")
    with pytest.raises(TutorError, match="--best needs a measure"):
        ranked(tmp_path, best="high")


def test_test_data_ranks_beside_validation_data_only_by_its_name(tmp_path):
    write_log(tmp_path / "a", {"val_loss": [1], "test_acc": [0.25], "train_acc": [1]})
    write_log(tmp_path / "b", {"test_acc": [0.5]})
    with pytest.raises(TutorError, match="anyway, name 'test/accuracy'"):
        ranked(tmp_path, "accuracy")
    assert ranked(tmp_path, "test/accuracy")[0]["best"] == [0.5, 0.25]
    assert ranked(tmp_path / "b", "accuracy")[0]["best"] == [0.5]


@pytest.mark.parametrize("tags", ["val_acc holdout_acc", "holdout_acc val_acc", "val:acc dev:acc"])
def test_two_held_out_sets_stay_apart(tmp_path, tags):
    write_log(tmp_path, {tag: [0, 0.75 if "val" in tag else 0.5] for tag in tags.split()})
    assert ranked(tmp_path)[0]["best"] == ranked(tmp_path, "val_acc")[0]["best"] == [0.75]
    other = "dev" if "dev" in tags else "holdout"
    for by in (f"{other}_acc", f"validation/{other}_accuracy"):
        columns, notes = ranked(tmp_path, by)
        assert columns["best"] == [0.5] and f"by validation {other}_accuracy" in notes


def test_a_held_out_set_meets_only_itself_in_another_training(tmp_path):
    write_log(tmp_path / "a", {"val_acc": [0, 0.5], "dev_acc": [0, 0.875]})
    write_log(tmp_path / "b", {"dev_acc": [0, 0.75]})
    assert ranked(tmp_path)[0]["best"] == ranked(tmp_path, "dev_acc")[0]["best"] == [0.875, 0.75]


def test_a_plain_name_takes_held_out_data_whatever_it_is_called(tmp_path):
    write_log(tmp_path, dict.fromkeys(["train_acc", "eval_acc", "holdout_acc"], [0, 1]))
    assert ranked(tmp_path, "accuracy")[1].startswith("Ranked by validation eval_accuracy")


def test_the_numbers_that_keras_adds_make_no_new_measure(tmp_path):
    for name, top in (("auc", 0.5), ("auc_1", 0.75), ("auc_2", 0.625)):
        write_log(tmp_path / name, {f"validation:epoch_{name}": [top], "val_loss": [top]})
    for by in (None, "auc"):
        assert ranked(tmp_path, by)[0]["best"] == [0.75, 0.625, 0.5]
    write_log(tmp_path / "two", {"val_auc_3": [1], "val_auc_4": [1], "val_loss": [1]})
    assert ranked(tmp_path, "auc")[0]["best"] == [0.5, None, None, None]


@pytest.mark.parametrize("tag", ["val_accuracy_loss", "val/loss/iou", "val_acc_error"])
def test_a_name_with_a_loss_and_a_score_is_asked_about(tmp_path, tag):
    write_log(tmp_path, {f"a:{tag}": [0.5], f"b:{tag}": [0.25]})
    assert ranked(tmp_path)[1].startswith("Cannot tell which is best")
    with pytest.raises(TutorError, match="--best low or --best high"):
        ranked(tmp_path, tag)
    assert ranked(tmp_path, tag, "low")[0]["run"] == ["b", "a"]


def test_a_fact_shows_once_and_only_if_it_varies(tmp_path):
    for name, lr, units in (("a", 0.1, 4), ("b", 0.01, 8)):
        record = {
            "optimizer": rate(lr + 1e-9),
            "hidden": {"name": name, "settings": {"units": units}},
        }
        train(tmp_path / name, logged={"lr": lr, "epochs": 5, "log_dir": name}, record=record)
    columns, _ = ranked(tmp_path)
    assert list(columns) == ["run", "lr", "layer1_units", *RESULTS]
    assert columns["layer1_units"] == [4, 8]


def test_equal_values_hide_no_other_setting(tmp_path):
    for size in (32, 64):
        record = {"batches": {"batch_size": size}, "hidden": {"settings": {"units": size}}}
        train(tmp_path / str(size), logged={"units": size}, record=record)
    columns, _ = ranked(tmp_path)
    assert list(columns) == ["run", "units", "batch_size", *RESULTS]
    assert columns["batch_size"] == [32, 64]


def test_another_optimizer_or_no_record_adds_no_noise(tmp_path):
    train(tmp_path / "a", record={"optimizer": rate(0.1) | {"beta_1": 0.9}})
    train(tmp_path / "b", record={"optimizer": rate(0.1, "SGD") | {"momentum": 0.5}})
    train(tmp_path / "c")
    columns, _ = ranked(tmp_path)
    assert list(columns) == ["run", "optimizer", *RESULTS]
    assert columns["optimizer"] == ["Adam", "SGD", None]


def test_other_layers_are_one_column(tmp_path):
    wide = replace(HIDDEN, settings={"units": 8})
    train(tmp_path / "a", record={"layers": [wide, LAST]})
    train(tmp_path / "b", record={"layers": [wide, wide, LAST]})
    columns, _ = ranked(tmp_path)
    assert list(columns) == ["run", "layers", *RESULTS]
    assert columns["layers"] == ["Dense(8), Dense", "Dense(8), Dense(8), Dense"]


def test_the_demos_flags_without_their_paths(tmp_path):
    for name, dropout in (("a", 0.5), ("b", 0.9)):
        train(tmp_path / name)
        flags = {"dropout": dropout, "summaries_dir": name, "data_dir": name, "seed": 0}
        manifest = {"format": "tutor-run", "version": 1, "flags": flags}
        (tmp_path / name / "tutor-run.json").write_text(json.dumps(manifest))
    assert list(ranked(tmp_path)[0]) == ["run", "dropout", *RESULTS]


def test_a_setting_overwrites_no_column(tmp_path):
    for n in (1, 2):
        train(tmp_path / str(n), logged={"run": n, "best": -n, "setting_run": 10 * n})
    columns, _ = ranked(tmp_path)
    assert (columns["run"], columns["best"]) == (["1", "2"], [0.75, 0.75])
    assert [values[0] for values in list(columns.values())[1:4]] == [-1, 1, 10]


@pytest.mark.parametrize(
    "rival, verdict", [(0.5, "'wide' is ahead of 'deep'. The gap is larger"), (0.74, "Cannot tell")]
)
def test_seeds_give_a_mean_and_a_spread(tmp_path, rival, verdict):
    for change, top in (("wide", 0.75), ("deep", rival)):
        for seed in (1, 2, 3):
            logged = {"change": change, "seed": seed}
            train(tmp_path / change / f"seed-{seed}", top + seed / 64, logged)
    columns, notes = ranked(tmp_path, group_seeds=True)
    assert list(columns) == ["run", "change", "mean", "spread", "seeds", "finding"]
    assert [values[0] for values in columns.values()] == ["wide", "wide", 50 / 64, 1 / 64, 3, None]
    assert verdict in notes
    assert "--group-seeds" in ranked(tmp_path)[1]


@pytest.mark.parametrize("failed", [{"val_acc": [math.nan]}, {"train_loss": [1]}])
def test_the_seeds_that_survive_win_nothing(tmp_path, failed):
    for rate_, top in (("fast", 0.9), ("slow", 0.5)):
        for seed in (1, 2):
            train(tmp_path / rate_ / str(seed), top + seed / 999, {"rate": rate_, "seed": seed})
    train(tmp_path / "fast" / "3", None, {"rate": "fast", "seed": 3}, **failed)
    _, notes = ranked(tmp_path, group_seeds=True)
    assert "Cannot tell 'fast' from 'slow': a mean leaves out" in notes
    assert "by 'fast/3'" in notes and "ahead" not in notes


def test_first_weights_are_a_seed_if_all_else_is_equal(tmp_path):
    for name, seed in (("a", 1), ("b", 2)):
        start = {"settings": {"kernel_initializer": f"GlorotUniform(seed={seed})"}}
        train(tmp_path / name, record={"first_weights": name, "hidden": start})
    other_data = {"first_weights": "c", "hidden": start, "inputs": {"unordered": 7}}
    train(tmp_path / "c", record=other_data)
    columns, notes = ranked(tmp_path, group_seeds=True)
    assert columns["run"] == ["a, b", "c"]
    assert "such as more epochs or a callback, counts as luck" in notes
    assert "or other first weights. If nothing else differs" in ranked(tmp_path)[1]


@pytest.mark.parametrize("inputs, runs", [("shuffled", ["a, b"]), ("a", ["a", "b"])])
def test_labels_that_moved_without_their_inputs_are_other_data(tmp_path, inputs, runs):
    train(tmp_path / "a", record={"first_weights": "a"})
    moved = {"inputs": {"fingerprint": inputs}, "labels": {"fingerprint": "shuffled"}}
    train(tmp_path / "b", record={"first_weights": "b", **moved})
    assert ranked(tmp_path, group_seeds=True)[0]["run"] == runs


def test_seeds_that_shuffle_are_grouped_beside_other_labels(tmp_path):
    for name in ("a1", "a2", "b1", "b2"):
        labels = {"fingerprint": name, "unordered": ord(name[0])}
        record = {"first_weights": name, "inputs": {"fingerprint": name[1]}, "labels": labels}
        train(tmp_path / name, record=record)
    assert ranked(tmp_path, group_seeds=True)[0]["run"] == ["a1, a2", "b1, b2"]


@pytest.mark.parametrize("logged", [None, {"lr": 1}, {"seed": 1}])
def test_nothing_is_grouped_without_different_seeds(tmp_path, logged):
    train(tmp_path / "a", 0.5, logged)
    train(tmp_path / "b", 0.75, logged)
    columns, notes = ranked(tmp_path, group_seeds=True)
    assert columns["seeds"] == [1, 1]
    assert "With one seed each" in notes and "Nothing was grouped" in notes


def test_a_repeated_seed_shows_a_difference_that_was_not_recorded(tmp_path):
    for name in ("big/1", "big/2", "small/1", "small/2"):
        train(tmp_path / name, logged={"seed": int(name[-1])})
    assert ranked(tmp_path, group_seeds=True)[0]["run"] == ["big", "small"]


def test_other_validation_labels_are_named(tmp_path):
    data = recorded()["set-up"].data
    for number in (1, 2):
        held_out = replace(data, labels=[replace(data.labels[0], unordered=number)])
        train(tmp_path / str(number), record={"held_out": held_out})
    assert "labels are not the same" in ranked(tmp_path)[1]


def test_a_gap_is_clear_as_in_welchs_test():
    """With 4 degrees of freedom and a standard error of 0.816, the limit is 2.27."""
    assert is_clear_gap([1, 2, 3], [3.3, 4.3, 5.3])
    assert not is_clear_gap([1, 2, 3], [3.2, 4.2, 5.2])
    assert is_clear_gap([1, 1], [2, 2])


def test_lightning_and_the_trainer_rank_together():
    columns, notes = ranked(ROOT / "tests" / "libraries" / "logs")
    assert notes.startswith("Ranked by validation accuracy")
    assert columns["run"][0] == "lightning-healthy/lightning_logs/version_0"
    assert (columns["width"][0], columns["best"][2]) == (32, pytest.approx(0.734))


@pytest.mark.skipif(not SWEEP.is_dir(), reason="../shared/cases is absent")
def test_a_real_search():
    columns, _ = ranked(SWEEP)
    assert columns["lr"] == [0.1, 0.01, 0.1, 0.01, 0.0001, 0.0001]
    assert columns["u"] == [32, 32, 4, 4, 32, 4]
