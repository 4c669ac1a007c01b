"""Each kind of check passes on a log that meets it, and says what it found on one that does not."""

import io
import math
import wave

import pytest
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.graph_pb2 import GraphDef

import event_files as ev
from tutor.classroom.rubric.check import Work
from tutor.classroom.rubric.judging import judge
from tutor.classroom.rubric.reading import parse_rubric
from tutor.logs import load_log


def tone():
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    return ev.tensor(
        "tone", "audio", 0, (1, 2), dtype="DT_STRING", string_val=[data.getvalue(), b""]
    )


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    root = tmp_path_factory.mktemp("log")
    steps = [10, 20, 30, 40]
    loss = ev.scalars("loss", [0.9, 0.5, 0.2, 0.3], steps)
    nodes = [
        ("in/a", "Const", []),
        ("sum/b", "AddV2", ["in/a"]),
        ("sum/deep/c", "Mul", ["sum/b:0"]),
    ]
    ev.write_events(
        root / "train",
        loss,
        ev.scalars("keep", [0.9] * 4),
        ev.histogram("w", [(0, 2, 5), (2, 4, 5)], 0),
        ev.histogram("w", [(4, 6, 10)], 1),
        ev.image("digit", [[[0, 255, 255], [0, 0, 255]]] * 2, 0),
        ev.text("why", "not sure", 0),
        ev.text("why", "The Rate is too high", 1),
        tone(),
        ev.graph(*nodes),
    )
    ev.write_events(root / "test", ev.scalars("loss", [1, 0.8, 0.7, 0.9], steps))
    ev.write_events(root / "twin", ev.scalars("loss", [2, 0.5, 0.2, 0.3], steps))
    ev.write_events(root / "short", loss[:2])
    ev.write_events(root / "nan", ev.scalars("cost", [1, math.nan, 0]))
    ev.write_events(root / "resumed", ev.restart(0), loss[:2], ev.scalar("loss", 7, 30))
    ev.write_events(root / "resumed", ev.restart(30), loss[2:], time=ev.START_TIME + 100)
    for name, rate in {"a": 0.1, "b": 0.1, "c": 0.001}.items():
        ev.write_events(
            root / "hp" / name, ev.hparams({"rate": rate, "kind": "adam", "bias": True})
        )
    config = 'embeddings {{ tensor_name: "{}" tensor_path: "{}" metadata_path: "labels.tsv" }}\n'
    (root / "projector_config.pbtxt").write_text(
        config.format("words", "v.tsv") + config.format("outside", "../v.tsv")
    )
    for path in (root / "v.tsv", root.parent / "v.tsv"):
        path.write_text("1\t2\n3\t4\n5\t6\n")
    (root / "labels.tsv").write_text("word\tsize\na\t1\nb\t1\nc\t1\n")
    return Work(root, load_log(root))


def result(work, check):
    rubric = parse_rubric(f"version: 2\nexercises: {{x: {{checks: [{{{check}}}]}}}}", "r.yml")
    return judge(rubric.exercises["x"], work)


# What to look at, a demand that the log meets, one that it does not, and what is then found.
LOSS = "run: train, scalar: loss"
CASES = [
    ("", "image: digit, values: 1", "image: digit, values: 2", "different images is 1"),
    (
        "",
        "graph: {feeding: sum/deep/c, ops: {Mul: 1, Const: 1}}",
        "graph: {feeding: sum/b, ops: {Mul: 1}}",
        "the number of Mul ops is 0",
    ),
    ("run: train", "graph: {feeding: in/a}", "graph: {feeding: out}", "it lacks the node out"),
    ("", "runs: [train, test]", "runs: [train, eval]", "the runs are: hp/a"),
    ("runs: 'hp/*'", "count: 3", "count: {at_least: 4}", "the runs are"),
    ("", "run: train, tag: w", "run: test, tag: w", "there is no tag w"),
    ("run: train", "histogram: w", "scalar: w", "w is logged as histogram, not as scalar"),
    ("run: train", "scalar: [loss, keep]", "scalar: [loss, Keep]", "of that kind are: keep, loss"),
    ("run: train, scalar: '*'", "tags: 2", "tags: 0", "the matching tags are: loss, keep"),
    (
        "scalar: loss, last: 0.9",
        "hint: any run",
        "run: 't*'",
        "in run train, the last value is 0.3",
    ),
    (LOSS, "points: 4", "points: 5", "the number of points is 4"),
    (LOSS, "steps: 4", "steps: {below: 4}", "steps is 4"),
    (LOSS, "first_step: 10, last_step: 40", "first_step: 0", "the first step is 10"),
    (LOSS, "step_gap: 10", "step_gap: 1", "one gap between steps is 10"),
    (LOSS, "first: 0.9, last: 3e-1", "first: 0.9001", "the first value is 0.9"),
    (LOSS, "first: {at_least: 0.9}", "last: {above: 0.31}", "0.3"),
    (LOSS, "min: 0.2, max: 0.9, mean: 0.475", "min: {at_most: 0.1}", "the lowest value is 0.2"),
    (LOSS, "all: {below: 1}", "all: {above: 0.25}", "one value is 0.2"),
    (LOSS, "any: 0.5", "any: 0.6", "no value fits"),
    (LOSS, "at: {20: 0.5}", "at: {21: {not: 1}}", "the value at step 21 is missing"),
    (LOSS, "change: {about: -0.6, within: 0.01}", "change: {above: 0}", "is -0.6"),
    (LOSS, "ratio: {below: 0.5}", "ratio: {below: 0.3}", "is 0.333333"),
    (LOSS, "step_of_min: 30, step_of_max: 10", "step_of_min: 40", "is 30"),
    (LOSS, "trend: falls", "trend: rises", "it falls"),
    ("run: train, scalar: keep", "trend: flat", "trend: falls", "it is flat"),
    (LOSS, "last: {one_of: [1, 0.3]}", "last: {not: 0.3}", "is 0.3"),
    (LOSS, "last: {above: {of: min, plus: 0.05}}", "last: {above: {of: min, times: 2}}", "0.3"),
    (LOSS, "last: {run: twin, of: last}", "last: {run: test, of: last}", "0.3"),
    (
        LOSS,
        "first: {scalar: keep, of: max}",
        "last: {run: nan, of: last}",
        "to compare with run nan",
    ),
    ("scalar: cost", "finite: false", "finite: true", "NaN or infinite"),
    ("scalar: cost", "last: 0", "min: {below: 5}", "the lowest value is NaN"),
    ("scalar: cost", "any: {not: 1}", "all: {not: 5}", "one value is NaN"),
    ("run: resumed, scalar: loss", "points: 4, max: 0.9", "any: 7", "no value fits"),
    ("histogram: w", "count: 10, min: 4, max: 6, mean: 5, stddev: 0", "mean: 2", "mean is 5"),
    ("histogram: w", "first_mean: 2, first_stddev: 1", "first_stddev: 0", "deviation is 1"),
    ("image: digit", "count: 2, width: 3, height: 2, channels: 1", "width: 2", "the width is 3"),
    ("image: digit", "brightness: 0.5", "brightness: 1", "brightness is 0.5"),
    ("image: digit", "pixels: {'0,1': 1, '1,1': 0}", "pixels: {'2,0': 0}", "is missing"),
    ("audio: tone", "count: 1, seconds: 0.5, sample_rate: 8000", "channels: 2", "channels is 1"),
    ("text: why", "last: {contains: [rate, HIGH]}", "last: {contains: sure}", "'The Rate is"),
    ("text: why", "any: not sure, words: 5", "all: {contains: rate}", "one text is 'not sure'"),
    ("", "hparams: {rate: 1e-3, kind: adam, bias: true}", "hparams: {kind: sgd}", "is 'adam'"),
    ("run: 'hp/*'", "hparams: {rate: }", "hparams: {units: }", "it lacks units"),
    ("hparams: {rate: }", "distinct: 2", "distinct: 3", "different settings is 2"),
    ("", "graph: ", "run: test, graph: ", "there is no graph"),
    ("", "graph: {scopes: [in, sum/deep]}", "graph: {scopes: deep}", "it has sum/deep"),
    ("", "graph: {top_scopes: 2}", "graph: {top_scopes: 3}", "the top scopes are: in, sum"),
    ("", "graph: {nodes: {'*/c': Mul, in/a: }}", "graph: {nodes: {b: }}", "but has sum/b"),
    ("", "graph: {nodes: {in/a: Const}}", "graph: {nodes: {in/a: Mul}}", "in/a is a Const node"),
    ("", "graph: {ops: {'Add*': 1, Sub: 0}}", "graph: {ops: {Mul: 2}}", "Mul ops is 1"),
    ("", "graph: {edges: [[in/a, '*/c']]}", "graph: {edges: [[sum/b, in/a]]}", "does not feed"),
    ("", "graph: {without: [e]}", "graph: {without: [sum]}", "it has sum"),
    ("projector: words", "points: 3, dimensions: 2, labels: 3", "labels: 4", "labels is 3"),
    ("", "projector: 'w*'", "projector: outside", "which is not a file beside it"),
    ("", "file: '*.tsv', count: 2", "file: '*.index'", "the matching files are: none"),
    ("file: labels.tsv", "content: {contains: size}", "content: {contains: x}", "something else"),
    ("tags: loss", "same: [train, resumed]", "same: [train, test]", "first at step 10"),
    ("tags: loss, same: [train, twin]", "from_step: 20", "from_step: 10", "1 of 4 values"),
    ("tags: loss, same: [train, test]", "level: steps", "atol: 0.5", "first at step 40"),
    ("same: [test, twin]", "atol: 1", "from_step: 50", "Neither log"),
    ("", "different: [train, test]", "different: [train, short]", "that both have are the same"),
    ("", "different: [test, twin]", "different: [test, nan]", "no tag in common"),
    (
        "",
        "inspect: healthy, allow: [non-finite, projector]",
        "inspect: healthy",
        "non-finite in nan, cost",
    ),
    ("inspect: [non-finite]", "run: nan", "run: test", "the findings are"),
    ("", "either: [{runs: x}, {runs: test}]", "either: [{runs: x}, {image: y}]", "no image y"),
]


@pytest.mark.parametrize(("subject", "right", "wrong", "found"), CASES)
def test_check(work, subject, right, wrong, found):
    start = f"{subject}, " if subject else ""
    assert (passing := result(work, start + right)).passed, passing
    failing = result(work, start + wrong)
    assert not failing.passed
    assert found in failing.checks[0].found


def test_says_hides_the_answer(work):
    assert "63" in str(result(work, f"{LOSS}, last: 63"))
    assert "63" not in str(result(work, f"{LOSS}, last: 63, says: the result is right"))


def test_unreadable_media_fail_without_an_error(tmp_path):
    strings = {"dtype": "DT_STRING", "string_val": [b"1", b"1", b"no picture", b""]}
    kinds = {"image": "width", "audio": "seconds", "histogram": "mean"}
    plugins = {"image": "images", "audio": "audio", "histogram": "histograms"}
    ev.write_events(tmp_path, [ev.tensor(kind, plugins[kind], 0, [4], **strings) for kind in kinds])
    for kind, measure in kinds.items():
        check = result(Work(tmp_path, load_log(tmp_path)), f"{kind}: {kind}, {measure}: 1").checks[
            0
        ]
        assert not check.passed
        assert "readable" in check.found


def test_constants_are_those_that_feed_the_node(tmp_path):
    def constant(name, **tensor):
        return {"name": name, "op": "Const", "attr": {"value": {"tensor": tensor}}}

    nodes = [
        constant("a", dtype="DT_FLOAT", float_val=[0.1]),
        constant("b", dtype="DT_INT32", int_val=[28, 2], tensor_shape={"dim": [{"size": 2}]}),
        constant("words", dtype="DT_STRING", string_val=[b"x"]),
        constant("huge", dtype="DT_INT32", int_val=[9], tensor_shape={"dim": [{"size": 10**12}]}),
        constant("unused", dtype="DT_FLOAT", float_val=[7]),
        {"name": "out", "op": "AddN", "input": ["a", "b", "words", "huge"]},
    ]
    ev.write_events(tmp_path, Event(graph_def=GraphDef(node=nodes).SerializeToString()))
    work = Work(tmp_path, load_log(tmp_path))
    assert result(work, "graph: {constants: [0.1, 7]}").passed
    assert result(work, "graph: {feeding: out, constants: [28, 2]}").passed
    (check,) = result(work, "graph: {feeding: out, constants: [2, 7]}").checks
    assert check.found == "in what feeds out, the constants are: 0.1, 2, 28"


def test_only_feeding_sees_into_a_called_function(tmp_path):
    function = {
        "signature": {"name": "f", "input_arg": [{"name": "x"}]},
        "node_def": [{"name": "out", "op": "RealDiv", "input": ["x"]}],
        "ret": {"result": "out:z:0"},
    }
    calls = {"op": "PartitionedCall", "input": ["a"], "attr": {"f": {"func": {"name": "f"}}}}
    nodes = [
        {"name": "a", "op": "Const"},
        {"name": "call", **calls},
        {"name": "out", "op": "Mul", "input": ["call"]},
    ]
    graph = GraphDef(node=nodes, library={"function": [function]})
    ev.write_events(tmp_path, Event(graph_def=graph.SerializeToString()))
    work = Work(tmp_path, load_log(tmp_path))
    assert result(work, "graph: {nodes: {out: Mul}, ops: {RealDiv: 0}, top_scopes: 0}").passed
    inside = "nodes: {out: Mul, call/out: RealDiv}, edges: [[a, call/out], [call/out, out]]"
    assert result(work, f"graph: {{feeding: out, {inside}}}").passed
