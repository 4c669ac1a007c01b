"""`tutor validate`: its levels, tolerances, filters, refusals and output."""

import json
import math
import os
import shutil
import struct
import subprocess
import sys

import pytest
from tensorboard.compat.proto.event_pb2 import Event

import event_files as ev
from tutor import TutorError, validate_logs
from tutor.checks.compare.pairing import pair_runs, pair_tags
from tutor.cli import main
from tutor.logs import events

LOSS = ev.scalars("loss", [0.75, 0.5, 0.25])


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Writes logs `a` and `b` in the working folder, from a list of events or a dict of runs."""
    monkeypatch.chdir(tmp_path)

    def compare(a, b, level="values", **options):
        for name, log in (("a", a), ("b", b)):
            shutil.rmtree(name, ignore_errors=True)
            for run, items in (log if isinstance(log, dict) else {"train": log}).items():
                ev.write_events(f"{name}/{run}", *items, time=ord(name))
        return validate_logs("a", "b", level=level, **options)

    return compare


def codes(items):
    return [item.code for item in items]


def bits(number):
    return ev.tensor("x", "scalars", 0, dtype="DT_FLOAT", tensor_content=struct.pack("<I", number))


def typed(dtype, shape=(), plugin="scalars", **fields):
    return ev.tensor("x", plugin, 0, shape, dtype=dtype, **fields)


def test_the_report_of_identical_logs(compare, snapshot):
    log = [ev.graph("layer/add"), LOSS]
    assert str(compare(log, log)) == snapshot
    assert str(compare(log, log, graph=True)) == snapshot
    assert str(compare(log, log, level="tags", graph=True)) == snapshot
    for options in ({"level": "tags"}, {"level": "steps"}, {"rtol": 0.1}):
        result = compare(log, log, **options)
        assert result and not result.identical and "identical" not in str(result)


def test_the_report_of_different_logs(compare, capsys, snapshot):
    a = [LOSS, ev.scalars("Accuracy", [0.1, 0.2, 0.3]), ev.text("note", "hi", 0)]
    b = [ev.scalars("loss", [0.75, 0.5, 0.3]), ev.scalars("accuracy", [0.1, 0.7, 0.8])]
    compare(a, b)
    assert main(["validate", "a", "b", "--level", "values"]) == 1
    assert capsys.readouterr().out == snapshot


def test_json(compare, capsys):
    compare(LOSS, ev.scalars("loss", [0.75, math.nan, 0.25]))
    assert main(["validate", "a", "b", "--level=values", "--json"]) == 1
    first = {"code": "values-differ", "message": "1 of 3 values differs, first at step 1"}
    first |= {"run": "train", "tag": "loss", "step": 1, "a": "0.5", "b": "nan"}
    assert json.loads(capsys.readouterr().out) == {
        **{"format": "tutor-validation", "version": 1, "ok": False, "identical": False},
        **{"a": "a", "b": "b", "level": "values", "rtol": 0, "atol": 0, "graph": False},
        **{"first_divergence": first, "differences": [first], "causes": [], "notes": []},
        "compared": {"runs": 1, "tags": 1, "scopes": 0, "points": 3},
    }


def test_the_summary_is_capped_and_safe_for_a_terminal(compare):
    result = compare(LOSS, [LOSS, *(ev.scalar(f"\x1b[2J{i}" * 500, 1, 0) for i in range(50))])
    assert len(result.differences) == 50
    assert "and 39 more" in str(result) and "\x1b" not in str(result) and len(str(result)) < 6000


@pytest.mark.parametrize(
    "a, b",
    [
        (bits(0x7FC00000), bits(0x7FC00000)),
        (ev.scalar("x", 0.1, 0), ev.legacy("x", 0, simple_value=0.1)),
        (ev.scalar("x", 0.1, 0), typed("DT_FLOAT", float_val=[0.1])),
        (ev.scalar("x", math.nan, 0), typed("DT_FLOAT", float_val=[math.nan])),
        (ev.scalar("x", 0.5, 0), typed("DT_DOUBLE", double_val=[0.5])),
        (ev.hparams({"rate": 0.1, "n": 2}, 100), ev.hparams({"n": 2, "rate": 0.1}, 200)),
        (typed("DT_INT8", [2], "own", int_val=[1]), typed("DT_INT8", [2], "own", int_val=[1, 1])),
        (ev.run_metadata("step1", 1, b"fast"), ev.run_metadata("step1", 1, b"slow")),
    ],
)
def test_one_value_in_two_forms_is_identical(compare, a, b):
    assert compare([a, LOSS], [b, LOSS]).identical


@pytest.mark.parametrize(
    "a, b, words",
    [
        (bits(0x3F800000), bits(0x3F800001), "B: 1.0000001"),
        (bits(0), bits(0x80000000), "B: -0"),
        (bits(0x7FC00000), bits(0x7FC00001), "B: nan (0x7ff8000020000000)"),
        (bits(0x7FC00001), bits(0x7F800001), "1 of 1 value differs"),
        (ev.scalar("x", 0.1, 0), typed("DT_DOUBLE", double_val=[0.1]), "A: 0.10000000149011612"),
        (*[typed("DT_INT64", int64_val=[2**60 + i]) for i in (0, 1)], f"B: {2**60 + 1}"),
        (*[ev.histogram("x", [(0, 1, n)], 0) for n in (4, 5)], "the count of bucket 1 of 1"),
        (*[ev.legacy("x", 0, histo={"sum": n}) for n in (0, 1)], "the stored bytes"),
        (*[ev.image("x", [[[0, n]]], 0) for n in (4, 5)], "picture 1 of 1, element [0, 1]"),
        (*[ev.image("x", [[[0] * 99]], 0, compress_level=n) for n in (0, 9)], "how it is encoded"),
        (ev.text("x", "a", 0), typed("DT_INT8", [], "text", string_val=[b"a"]), "be decoded"),
        (ev.text("x", "cat", 0), ev.text("x", "cot", 0), 'B: "cot"'),
        (ev.hparams({"rate": 0.1}), ev.hparams({"rate": 0.2}), "in 'rate'"),
        (*[typed("DT_INT8", [2], "own", int_val=[1, n]) for n in (2, 3)], "element [1]"),
        (*[typed("DT_INT8", [], "own", content=c) for c in (b"1", b"2")], "settings"),
    ],
)
def test_exact_means_bit_for_bit(compare, a, b, words):
    assert compare([a], [b], level="steps")
    result = compare([a], [b])
    assert codes(result.differences) == ["values-differ"]
    assert words in str(result)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: ev.scalar("x", n, 0),
        lambda n: ev.histogram("x", [(0, n, 1)], 0),
        lambda n: ev.image("x", [[[0, n]]], 0),
        lambda n: ev.hparams({"x": n}),
        lambda n: typed("DT_UINT8", [2], "own", int_val=[0, n]),
    ],
)
def test_tolerances_hold_for_each_number(compare, make):
    for a, b in ((100, 102), (102, 100)):
        assert compare([make(a)], [make(b)], atol=2) and compare([make(a)], [make(b)], rtol=0.02)
        assert not compare([make(a)], [make(b)], atol=1.9, rtol=0.019)


def test_no_tolerance_covers_nan_or_infinity(compare):
    for odd in (math.nan, math.inf):
        assert compare([ev.scalar("x", odd, 0)], [ev.scalar("x", odd, 0)], atol=1)
        assert not compare([ev.scalar("x", odd, 0)], [ev.scalar("x", 1, 0)], rtol=9, atol=1e30)


@pytest.mark.parametrize("steps", [[0, 1], [0, 1, 3], [0, 2, 1], [0, 1, 1, 2], [1, 2, 3]])
def test_steps_must_be_the_same_in_the_same_order(compare, steps):
    other = ev.scalars("loss", [1] * len(steps), steps)
    assert compare(LOSS, other, level="tags")
    assert codes(compare(LOSS, other, level="steps").differences) == ["steps-differ"]


def test_graphs_and_run_metadata(compare):
    def found(a, b, level="tags"):
        return [(d.code, d.a, d.b) for d in compare([LOSS, *a], [LOSS, *b], level).differences]

    assert found([ev.graph("a/x")], [ev.graph("a/y")], "values") == []
    assert found([ev.graph("a/b/x")], [ev.graph("x")]) == [("scope-missing", "a", None)]
    assert found([ev.graph("x")], []) == [("graph-missing", None, None)]
    assert found(*[[Event(graph_def=b"\xff")]] * 2) == [("corrupt", None, None)] * 2
    missing = [("run-metadata-missing", None, "run metadata")]
    assert found([], [ev.run_metadata("step2", 2)]) == missing
    assert found([], [ev.run_metadata("step99", 99)]) == []  # A ended before then
    assert found([], [ev.run_metadata("step99", 99)], "steps") == missing


@pytest.mark.parametrize("budget", [100, 1 << 20])
def test_a_resumed_run_equals_an_unbroken_one(compare, monkeypatch, budget):
    monkeypatch.setattr(events, "MEMORY_BUDGET", budget)
    compare([ev.restart(0), LOSS], [ev.restart(0), ev.scalars("loss", [0.75, 9, 9])])
    ev.write_events("b/train", ev.restart(2), ev.scalar("loss", 8, 2), time=991)
    ev.write_events("b/train", ev.restart(1), LOSS[1:], time=992)
    result = validate_logs("a", "b", level="values")
    assert result.identical and result.compared["points"] == 3
    assert result.notes == ["B was resumed. Left out: 3 points that a restart replaced."]


@pytest.mark.parametrize("level", ["tags", "steps", "values"])
@pytest.mark.parametrize("tail", [b"\x05", bytes(40)])
def test_the_same_damage_in_both_logs_is_no_match(compare, tmp_path, level, tail):
    compare(LOSS, LOSS)
    for file in tmp_path.glob("*/train/*"):
        file.write_bytes(file.read_bytes() + tail)
    result = validate_logs("a", "b", level=level, tags="loss")
    assert not result and codes(result.causes) == ["damaged-file"]
    assert "A's file train/events.out.tfevents.97.host cannot be read from byte 224" in str(result)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("a missing", "no folder or file 'missing'"),
        ("empty a", "no event files"),
        ("unflushed unflushed2", "Neither log holds"),
        ("a ./a/", "the same log"),
        ("a link", "the same log"),
        ("a a/train", "the same log"),
        ("a/train a/train/events.out.tfevents.97.host", "the same log"),
        ("a", "Name two logs"),
        ("", "call train_mnist() in Python"),
        ("a b --rtol 0.1", "Choose level 'values'"),
        ("a b --level values --atol nan", "0 or more"),
        ("a b --level values --rtol=-1", "0 or more"),
        ("a b --tags loss --tags los", "No tag matches 'los'"),
        ("a b --exclude *", "leave no tag"),
        ("a b --runs train=eval", "B has 'train'"),
        ("a b --runs train", "must name a run of A"),
    ],
)
def test_it_cannot_pass_by_accident(compare, tmp_path, capsys, arguments, words):
    compare(LOSS, LOSS)
    (tmp_path / "empty").mkdir()
    (tmp_path / "link").symlink_to("a")
    ev.write_events("unflushed")
    ev.write_events("unflushed2")
    assert main(["validate", *arguments.split()]) == 2
    assert words in capsys.readouterr().err


def test_logs_whose_points_were_all_replaced_do_not_match(compare):
    with pytest.raises(TutorError, match="nothing is left"):
        compare(*[[ev.restart(0), LOSS, ev.restart(0)]] * 2)


def test_a_zip_matches_its_folder_and_the_default_logs_are_the_demos(compare):
    compare({"train": LOSS, "test": LOSS}, {"train": LOSS, "test": LOSS})
    assert validate_logs("a", shutil.make_archive("b", "zip", ".", "b"), level="values").identical
    shutil.copytree("a", "tmp/mnist_logs/python")
    shutil.copytree("b", "tmp/mnist_logs/r")
    assert main(["validate"]) == 0


def test_tag_filters_and_run_mapping(compare):
    a = {"lr=1": [LOSS, ev.scalar("extra[0]", 1, 0), ev.graph("a/b")]}
    b = {"lr=2": [LOSS], "notes": [ev.text("note", "hi", 0)]}
    assert codes(compare(a, b).differences) == ["run-missing"] * 3
    assert compare(a, b, runs="lr=1=lr=2", tags="l*").identical
    assert compare(a, b, runs={"lr=1": "lr=2"}, exclude=["extra[0]", "graph", "n*"]).identical
    result = compare(a, b, runs={"lr=1": "lr=2"}, exclude="note")
    assert codes(result.differences) == ["tag-missing", "graph-missing"]


def test_runs_can_be_swapped_but_not_used_twice(compare):
    other = ev.scalars("loss", [1])
    a, b = {"x": LOSS, "y": other}, {"x": other, "y": LOSS}
    assert compare(a, b, runs={"x": "y", "y": "x"}).identical
    assert codes(compare(a, b, runs={"x": "y"}).differences) == ["run-missing"] * 2
    with pytest.raises(TutorError, match="twice"):
        compare(a, b, runs={"x": "y", "y": "y"})


@pytest.mark.parametrize(
    "a, b, reasons",
    [
        ("layer/w", "layer_1/w", ["number-suffix"]),
        ("accuracy/accuracy", "accuracy_1", ["number-suffix", "extra-scope"]),
        ("a/b/mean", "a/cond/b/mean", ["extra-scope"]),
        ("Train loss", "train_loss", ["space", "case"]),
        ("layer1/w", "hidden/w", ["renamed-scope"]),
        ("x/input", "x/input/image/0", ["tf1-suffix"]),
        ("loss", "accuracy", None),
        ("layer1", "layer2", None),
        ("a/b/mean", "c/d/mean", None),
    ],
)
def test_near_misses(a, b, reasons):
    assert pair_tags([a], [b]) == ([(a, b, reasons)] if reasons else [])


def test_a_doubtful_pair_is_not_guessed():
    assert pair_tags(["mean"], ["a/mean", "b/mean"]) == []
    assert pair_runs(["test"], ["eval", "validation"]) == []
    assert pair_runs(["test", "x"], ["logs/Eval", "y"]) == [("test", "logs/Eval")]


@pytest.mark.parametrize(
    "a, b, causes",
    [
        ([0.31, 0.47, 0.59], [0.31 * 2.5, 0.47 * 2.5, 0.59 * 2.5], ["constant-ratio"]),
        ([0.1, 0.5, 0.7], [0.2, 0.6, 0.7], []),  # twice as large, by chance
        ([0.1, 0.1, 0.1], [0.9, 0.9, 0.9], []),  # adds up to 1, but is no dropout
        ([0.31, 0.47], [0.3100001, 0.48], ["rounding"]),
        ([9, 7, 4, 2, 1], [7, 4, 2, 1, 0], ["steps-off-by-one"]),
        ([9, 7, 4], [9, 7], ["lengths-differ"]),
    ],
)
def test_causes_are_named_only_on_evidence(compare, a, b, causes):
    assert codes(compare(ev.scalars("x", a), ev.scalars("x", b)).causes) == causes


@pytest.mark.parametrize("steps, causes", [([0, 10, 20], ["steps-off-by-one"]), ([5, 15, 25], [])])
def test_every_tenth_step_counted_from_zero(compare, steps, causes):
    a, b = (ev.scalars("x", [1, 1, 1], each) for each in ([10, 20, 30], steps))
    assert codes(compare(a, b).causes) == causes


def test_other_pictures_are_not_called_transposed(compare):
    a, b = (ev.image("x", [rows], 0) for rows in ([[1, 2], [3, 4]], [[4, 3], [2, 1]]))
    assert compare([a], [b]).causes == []


def test_no_values_are_never_identical(compare, snapshot):
    result = compare([ev.graph("a/x")], [ev.graph("a/y")])
    assert result.ok and not result.identical
    assert str(result) == snapshot


def test_a_colon_and_keras_s_numbers_pair_up(compare):
    def log(*tags):
        return [ev.scalar(tag, number, 0) for number, tag in enumerate(tags)]

    old = log("dense/kernel:0", "dense_1/kernel:0")
    for new, causes in [
        (log("dense/kernel_0", "dense_1/kernel_0"), ["colon"]),
        (log("dense_9/kernel:0", "dense_10/kernel:0"), ["number-suffix"]),
    ]:
        result = compare(old, new)
        assert codes(result.differences) == ["tag-renamed"] * 2 and codes(result.causes) == causes


@pytest.mark.parametrize(
    "parts, causes", [(3, []), (10, ["optimizer-lost"]), (11, ["optimizer-lost"]), (17, [])]
)
def test_logs_that_part_just_after_a_new_file(compare, parts, causes):
    whole = [1 / (step + 1.3) for step in range(20)]
    resumed = ev.scalars("loss", [x + 0.01 * (step >= parts) for step, x in enumerate(whole)])
    compare(ev.scalars("loss", whole), resumed[:10])
    ev.write_events("b/train", resumed[10:], time=991)
    for logs in ("ab", "ba"):
        assert codes(validate_logs(*logs, level="values").causes) == causes


@pytest.mark.slow
@pytest.mark.parametrize("words, status", [("validate a b", 1), ("export a", 0), ("inspect b", 1)])
def test_a_closed_pipe_keeps_the_exit_status(compare, words, status):
    compare(ev.scalars("loss", range(2000)), ev.scalars("other", [1, math.nan]))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tutor", *words.split()]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (status, b"")


def test_softmax_applied_twice_in_one_log(compare):
    def log(floor):
        losses = [floor + (math.log(10) - floor) * 0.6**step for step in range(40)]
        accuracies = [1 - 0.9 * 0.5**step for step in range(40)]
        return [ev.scalars("loss", losses), ev.scalars("accuracy", accuracies)]

    assert codes(compare(log(0), log(1.4615)).causes) == ["loss-mismatch"]
    assert compare(log(1.4615), log(1.47)).causes == []  # what both do explains no difference
