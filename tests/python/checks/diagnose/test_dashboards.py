"""Findings about dashboards that are empty or mislead. test_loaders.py asks TensorBoard itself."""

import io
import math
import shutil

import numpy as np
import PIL.Image
import pytest
from matplotlib import colormaps

from event_files import (
    START_TIME,
    experiment,
    histogram,
    hparams,
    legacy,
    scalar,
    scalars,
    tensor,
    text,
    write_events,
)
from sick_logs import only, problems
from tutor import inspect_log

RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=(32, 32, 3))
PHOTO = RANDOM.integers(0, 256, (32, 32, 3))
SPOT = np.pad(np.ones((3, 3)), 30)


def found(log, code):
    return [finding for finding in inspect_log(log).findings if finding.code == code]


def said(finding):
    return [finding.severity, finding.run, finding.tag, finding.message, finding.fix]


def picture(tag, floats, step=0):
    """As tf.summary.image() stores floats."""
    data = io.BytesIO()
    PIL.Image.fromarray((np.clip(floats, 0, 1) * 255.5).astype("uint8")).save(data, "PNG")
    return tensor(tag, "images", step, [3], dtype=7, string_val=[b"32", b"32", data.getvalue()])


@pytest.mark.parametrize(
    "floats",
    [PHOTO, np.maximum(PHOTO - 60, 0), PHOTO // 256, PHOTO / 255**2, NORMAL, NORMAL[..., 0]],
    ids=["to 255", "to 255, dark", "cast", "divided twice", "standardised", "standardised, grey"],
)
def test_pictures_on_the_wrong_scale(tmp_path, floats, snapshot):
    write_events(tmp_path, picture("input", floats))
    assert said(only(tmp_path, "blank-image")) == snapshot


def test_pictures_that_are_meant_so(tmp_path):
    fine = {
        "photo": PHOTO / 255,
        "letterbox": np.concatenate([PHOTO * 0, PHOTO / 255, np.ones((8, 32, 3))]),
        "mask": SPOT,
        "drawing": 1 - SPOT,
        "matrix": np.eye(10),
        "relu": NORMAL[..., 0] / 4,
        **{name: colormaps[name](NORMAL[..., 0] / 2 + 0.3)[..., :3] for name in ("jet", "hot")},
    }
    write_events(
        tmp_path,
        [picture(tag, floats) for tag, floats in fine.items()],
        [picture("generated", PHOTO * step / 512, step) for step in range(3)],
        [scalar("epoch_loss", 1, 0), picture("dense/bias/image", SPOT * 0)],
        tensor("broken", "images", 0, [3], dtype=7, string_val=[b"1", b"1", b"no PNG"]),
    )
    assert not found(tmp_path, "blank-image")


def test_the_worst_pictures_are_described(tmp_path):
    write_events(tmp_path, picture("clipped", NORMAL), picture("white", PHOTO))
    assert only(tmp_path, "blank-image").tag == "white"


def curve(tag, steps, seconds):
    events = scalars(tag, [1 / (1 + index) for index in range(len(steps))], steps)
    for event, second in zip(events, seconds, strict=True):
        event.wall_time = START_TIME + second
    return events


BATCHES, EPOCH_ENDS = range(0, 500, 5), range(100, 501, 100)


@pytest.mark.parametrize(
    "run, steps, seconds, expected",
    [
        ("validation", range(5), EPOCH_ENDS, ["step-axes-differ"]),
        ("test", range(2, 11, 2), EPOCH_ENDS, ["step-axes-differ"]),
        ("val", range(5), range(600, 605), ["step-axes-differ"]),  # written out at the end
        ("validation", EPOCH_ENDS, EPOCH_ENDS, []),
        ("validation", range(0, 50, 10), range(0, 50, 10), []),  # it stopped early
        ("eval", [20, 40], [900, 901], []),  # two checkpoints, evaluated afterwards
        ("test", [0], [500], []),
        ("larger_batches", range(5), EPOCH_ENDS, []),
    ],
)
def test_step_axes(tmp_path, run, steps, seconds, expected):
    write_events(tmp_path / "train", curve("loss", BATCHES, BATCHES))
    write_events(tmp_path / run, curve("loss", steps, seconds))
    assert problems(tmp_path) == expected


@pytest.mark.parametrize("in_one_run", [False, True])
def test_what_is_said_of_step_axes(tmp_path, in_one_run, snapshot):
    for side, steps, seconds in ("train", BATCHES, BATCHES), ("val", range(5), EPOCH_ENDS):
        tags = [f"{tag}/{side}" if in_one_run else tag for tag in ("Time", "Loss")]
        curves = (curve(tag, steps, seconds) for tag in tags)
        write_events(tmp_path / ("." if in_one_run else side), *curves, name=f"tfevents.{side}")
    assert said(only(tmp_path, "step-axes-differ")) == snapshot


LOSS, TRIAL = scalar("loss", 1, 0), hparams({"lr": 1})
HPARAMS = {
    "undeclared": {".": [experiment(["lr"], ["loss"])], "1": [hparams({"lr": 1, "n": 2}), LOSS]},
    "declared by some": {
        "1": [experiment(["lr"], ["loss"]), TRIAL, LOSS],
        "2": [experiment(["lr", "n"], ["loss", "f1"]), hparams({"lr": 1, "n": 2}), LOSS]
        + [scalar("f1", 1, 0)],
    },
    "never logged": {".": [experiment(["lr", "n"], ["accuracy"])], "1": [TRIAL, LOSS]},
    "in another run": {".": [experiment(["lr"], ["loss"])], "1": [TRIAL], "1/validation": [LOSS]},
    "at the top": {".": [TRIAL], "train": [LOSS]},
    "empty cells": {"1": [TRIAL, LOSS], "2": [hparams({"lr": 1, "n": 2}), LOSS]},
    "one folder": {"1": [TRIAL, LOSS, hparams({"lr": 2})]},
}


@pytest.mark.parametrize("case", HPARAMS)
def test_hparams(tmp_path, case, snapshot):
    for run, events in HPARAMS[case].items():
        write_events(tmp_path / run, events)
    assert problems(tmp_path) == []  # a version 1 rubric knows this code as a note
    assert [said(finding) for finding in found(tmp_path, "hparams-differ")] == snapshot


@pytest.mark.parametrize("declared", [[], [experiment(["lr"], [("validation", "loss")])]])
def test_a_full_hparams_table(tmp_path, declared):
    write_events(tmp_path, declared)
    for trial in "12":
        write_events(tmp_path / trial, TRIAL)
        write_events(tmp_path / trial / "validation", LOSS)
    assert not found(tmp_path, "hparams-differ")


def test_our_boards_loader_comes_first(tmp_path, snapshot):
    shared = [histogram("kernel/histogram", [(0, 1, 1)], step // 3) for step in range(192)]
    write_events(tmp_path / "keras", scalar("epoch_loss", 1, 0), shared)
    write_events(tmp_path / "texts", [text("notes", "a", step) for step in range(20)])
    write_events(tmp_path / "wide", tensor("x", "scalars", 0, dtype="DT_DOUBLE", double_val=[1]))
    codes = "repeated-step", "sampled", "not-shown"
    findings = [f for log in sorted(tmp_path.iterdir()) for f in inspect_log(log).findings]
    assert [said(finding) for finding in findings if finding.code in codes] == snapshot


@pytest.mark.parametrize("ending", ["host.7.0.v2", "host.7.0", "host"])
def test_advice_fits_the_writer(tmp_path, ending, snapshot):
    """TensorFlow 2, PyTorch and TensorFlow 1 end a file's name in these ways."""
    name = f"events.out.tfevents.{START_TIME}.{ending}"
    write_events(tmp_path / "a", [legacy("x", 0, simple_value=math.nan)] * 3, name=name)
    write_events(tmp_path / "b", name=name)
    assert {finding.code: finding.fix for finding in inspect_log(tmp_path).findings} == snapshot


def test_a_fault_of_several_tags_is_told_of_the_loss(tmp_path):
    tags = ["learning_rate", "accuracy", "best_loss", "cross_entropy"]
    write_events(tmp_path, *(scalars(tag, [1, 1, math.nan], [0, 0, 0]) for tag in tags))
    assert {only(tmp_path, code).tag for code in ("non-finite", "stuck-step")} == {"cross_entropy"}


CONFIG = 'embeddings { tensor_name: "words" tensor_path: "points.tsv" metadata_path: "labels.tsv" }'
PROJECTOR = {"projector_config.pbtxt": CONFIG, "points.tsv": "1\t2\n" * 3, "labels.tsv": "a\nb\nc"}


def write_projector(folder, changes=()):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (PROJECTOR | dict(changes)).items():
        (folder / name).write_bytes(content.encode(errors="surrogateescape"))
    return folder


def config(old, new):
    return {"projector_config.pbtxt": CONFIG.replace(old, new)}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"labels.tsv": "word\tcount\r\n" + "가\t1\r\n" * 3 + "\r\n", "points.tsv": "1\t2\r\n" * 3},
        config('"labels', '"./labels'),
        config('points.tsv"', 'points.bytes" tensor_shape: [3, 2]') | {"points.bytes": "\0" * 24},
    ],
)
def test_a_projector_alone_is_a_healthy_log(tmp_path, changes):
    folder = write_projector(tmp_path / "log", changes)
    for log in (folder, shutil.make_archive(folder, "zip", tmp_path, "log")):
        assert not found(log, "projector") and inspect_log(log).healthy


BROKEN = {
    "header": {"labels.tsv": "word\na\nb\nc"},
    "no header": {"labels.tsv": "a\t1\n" * 3},
    "blank label": {"labels.tsv": "\nb\nc"},
    "code page": {"labels.tsv": "a\nb\ncaf\udce9"},
    "commas": {"points.tsv": "1,2\n" * 3},
    "ragged": {"points.tsv": "1\t2\n1\n1\t2\n"},
    "no points": {"points.tsv": ""},
    "from the working folder": config('"points', '"logs/points'),
    "outside": config('"labels', '"../other'),
    "from Windows": config('"labels', '"C:\\\\logs\\\\labels'),
    "no sprite": config(" }", ' sprite { image_path: "sprite.png" } }'),
    "no checkpoint": config('tensor_path: "points.tsv"', ""),
    "misspelt": config("tensor_path", "path"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_projector(tmp_path, case, snapshot):
    folder = write_projector(tmp_path / "log", BROKEN[case])
    (tmp_path / "other.tsv").write_text("a\nb\nc")
    finding = only(folder, "projector")
    assert only(shutil.make_archive(folder, "zip", tmp_path, "log"), "projector") == finding
    assert finding.severity == "warning"
    if case not in ("misspelt", "from Windows"):  # worded by protobuf, and by the system
        assert said(finding) == snapshot


def test_a_projector_in_a_subfolder_needs_an_event_file(tmp_path):
    write_projector(tmp_path / "words")
    assert problems(tmp_path) == ["projector"]
    write_events(tmp_path / "words")
    assert problems(tmp_path) == []


@pytest.mark.slow
def test_a_projector_that_reads_a_checkpoint(tmp_path):
    import tensorflow as tf

    from tutor.logs.checkpoint_index import variable_shapes

    folder = tmp_path / "log"
    others = [tf.Variable(tf.zeros(size)) for size in range(40)]
    prefix = tf.train.Checkpoint(words=tf.Variable(tf.ones((3, 2))), o=others).save(f"{folder}/c")
    index = (folder / "c-1.index").read_bytes()
    assert variable_shapes(index) == dict(tf.train.list_variables(prefix))
    for place in range(0, len(index), 7):
        shapes = variable_shapes(index[:place] + b"\xff" + index[place + 1 :])
        assert shapes is None or isinstance(shapes, dict)

    named = config('" tensor_path: "points.tsv', "/.ATTRIBUTES/VARIABLE_VALUE")
    assert problems(write_projector(folder, named)) == []
    assert problems(write_projector(folder, named | BROKEN["header"])) == ["projector"]
    assert problems(write_projector(folder, BROKEN["no checkpoint"])) == ["projector"]
    (folder / "c-1.index").unlink()
    assert problems(write_projector(folder, named)) == ["projector"]
