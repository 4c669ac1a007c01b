"""Each kind of value and graph, in each of its encodings."""

import json
import math
import struct

import numpy as np
import pytest
from tensorboard.compat.proto.config_pb2 import RunMetadata
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

import event_files as ev
from tutor.logs import Audio, Histogram, Node, load_log
from tutor.logs.graphs import node_timings
from tutor.logs.media import pixels


@pytest.fixture
def read(tmp_path):
    return lambda *events: load_log(ev.write_events(tmp_path, *events)).runs["."]


def string_tensor(tag, plugin, *strings):
    return ev.tensor(tag, plugin, 0, [len(strings)], dtype="DT_STRING", string_val=strings)


@pytest.mark.parametrize(
    "fields, number",
    [
        ({"dtype": "DT_FLOAT", "tensor_content": struct.pack("<f", 1.5)}, 1.5),
        ({"dtype": "DT_FLOAT", "float_val": [1.5]}, 1.5),
        ({"dtype": "DT_FLOAT", "float_val": [1.5], "shape": [1]}, 1.5),
        ({"dtype": "DT_FLOAT"}, 0),
        ({"dtype": "DT_DOUBLE", "double_val": [0.1]}, 0.1),
        ({"dtype": "DT_DOUBLE", "tensor_content": struct.pack("<d", 0.1)}, 0.1),
        ({"dtype": "DT_HALF", "half_val": [0x3E00]}, 1.5),
        ({"dtype": "DT_BFLOAT16", "half_val": [0x3FC0]}, 1.5),
        ({"dtype": "DT_INT32", "int_val": [-3]}, -3),
        ({"dtype": "DT_INT64", "int64_val": [2**40]}, 2**40),
        ({"dtype": "DT_BOOL", "bool_val": [True]}, 1),
    ],
)
def test_scalars(read, fields, number):
    run = read(ev.tensor("x", "scalars", 0, **fields), ev.legacy("x", 1, simple_value=2))
    assert (run.series["x"].kind, run.series["x"].scalars()) == ("scalar", [number, 2])


@pytest.mark.parametrize(
    "fields",
    [
        {"dtype": "DT_FLOAT", "float_val": [1, 2], "shape": [2]},
        {"dtype": "DT_DOUBLE", "double_val": [1], "shape": [10**9, 10**9]},
        {"dtype": "DT_FLOAT", "tensor_content": b"abc"},
        {"dtype": "DT_STRING", "string_val": [b"1"]},
    ],
)
def test_a_scalar_that_is_no_number(read, fields):
    series = read(ev.tensor("x", "scalars", 0, **fields)).series["x"]
    assert series.value(0) is None and math.isnan(series.scalars()[0])


def test_the_first_value_decides_the_kind(read):
    bare = {"dtype": "DT_FLOAT", "float_val": [2]}
    run = read(
        *(ev.scalar("early", 1, 0), ev.legacy("early", 1, tensor=bare)),
        *(ev.legacy("late", 0, tensor=bare), ev.scalar("late", 1, 1)),
        *[ev.legacy("", step, node_name="node", simple_value=3) for step in (0, 1)],
    )
    assert run.series["early"].scalars() == [1, 2]
    assert (run.series["late"].kind, len(run.series["late"])) == ("other", 2)
    assert run.series["node"].scalars() == [3, 3]


def test_histograms(read):
    old = {"min": 0.5, "max": 2.5, "bucket_limit": [0, 1, 3, 1e308], "bucket": [0, 4, 5, 0]}
    run = read(
        ev.histogram("new", [(0.5, 1, 4), (1, 2.5, 5)], 0),
        ev.legacy("old", 0, histo=old),
        ev.histogram("empty", [], 0),
    )
    expected = Histogram([0.5, 1], [1, 2.5], [4, 5])
    assert run.series["new"].value(0) == run.series["old"].value(0) == expected
    assert run.series["empty"].value(0) == Histogram([], [], [])


def test_images_audio_text_and_hparams(read):
    rows = [[0, 10, 20], [30, 40, 50]]
    run = read(
        ev.image("new", [rows], 0),
        ev.legacy("old", 0, image={"width": 3, "height": 2, "encoded_image_string": ev.png(rows)}),
        string_tensor("clip", "audio", b"RIFF", b"la"),
        ev.legacy("old clip", 0, audio={"encoded_audio_string": b"RIFF"}),
        ev.text("note", "привет", 0),
        ev.hparams({"rate": 0.1, "optimizer": "adam", "bias": True}),
    )
    (picture,) = run.series["new"].value(0)
    assert [picture] == run.series["old"].value(0)
    assert (picture.width, picture.height, pixels(picture.encoded).tolist()) == (3, 2, rows)
    assert run.series["clip"].value(0) == [Audio(b"RIFF", "la")]
    assert run.series["old clip"].value(0) == [Audio(b"RIFF", "")]
    assert run.series["note"].value(0) == ["привет"]
    assert run.hparams == {"rate": 0.1, "optimizer": "adam", "bias": True}


def test_an_unknown_plugin_is_kept(read):
    event = ev.tensor("cloud", "mesh", 0, [2, 2], b"settings", dtype="DT_INT32", int_val=[1, 2])
    series = read(event).series["cloud"]
    assert (series.kind, series.plugin, series.content) == ("other", "mesh", b"settings")
    assert series.value(0).tolist() == [[1, 2], [2, 2]]


def test_graphs_in_every_form(read):
    nodes = {"node": [{"name": "a/b/add", "op": "Add", "input": ["x:1", "^y"]}]}
    traced = RunMetadata(
        function_graphs=[{"pre_optimization_graph": nodes}],
        step_stats={"dev_stats": [{"node_stats": [{"node_name": "n", "all_end_rel_micros": 7}]}]},
    ).SerializeToString()
    run = read(
        ev.graph("replaced/node"),
        ev.graph(("a/b/add", "Add", ["x:1", "^y"])),
        Event(meta_graph_def=MetaGraphDef(graph_def=nodes).SerializeToString()),
        string_tensor("trace", "graph_run_metadata_graph", traced),
        string_tensor("profile", "graph_run_metadata", traced),
        ev.run_metadata("step099", 99, traced),
    )
    assert [graph.form for graph in run.graphs] == ["graph_def", "meta_graph", "trace", "trace"]
    assert all(graph.nodes == [Node("a/b/add", "Add", ("x", "y"))] for graph in run.graphs)
    assert (run.scopes, run.series) == ({"a", "a/b"}, {})
    assert {tag: node_timings(series) for tag, series in run.run_metadata.items()} == {
        "profile": {"n": 7},
        "step099": {"n": 7},
    }


@pytest.mark.parametrize(
    "inbound",
    [
        {},
        {"inbound_nodes": [[["in", 0, 0, {}]]]},
        {"inbound_nodes": [{"args": [{"config": {"keras_history": ["in", 0, 0]}}]}]},
    ],
)
def test_keras_graphs(read, inbound):
    first = {"class_name": "InputLayer", "config": {"name": "in"}}
    second = {"class_name": "Dense", "config": {"name": "out"}, **inbound}
    model = json.dumps({"config": {"name": "net", "layers": [first, second]}}).encode()
    (graph,) = read(string_tensor("keras", "graph_keras_model", model)).graphs
    assert graph.nodes == [Node("net/in", "InputLayer", ()), Node("net/out", "Dense", ("net/in",))]


def test_a_graph_that_cannot_be_decoded(read):
    run = read(Event(graph_def=b"\xff"), string_tensor("keras", "graph_keras_model", b"[1]"))
    assert [graph.readable for graph in run.graphs] == [False, False]


def test_what_tensorboardx_writes(tmp_path):
    from tensorboardX import SummaryWriter

    with SummaryWriter(str(tmp_path)) as writer:
        writer.add_scalar("train/loss", 0.5, 7)
        writer.add_histogram("weights", np.array([1.0, 2, 2, 3]), 7)
        writer.add_image("digit", np.ones((3, 2, 4)), 7)
        writer.add_text("args", "epochs: 3", 7)
        writer.add_pr_curve("pr", np.array([0, 1]), np.array([0.2, 0.9]), 7, num_thresholds=5)
    series = load_log(tmp_path).runs["."].series
    assert series["train/loss"].scalars() == [0.5]
    assert sum(series["weights"].value(0).counts) == 4
    assert pixels(series["digit"].value(0)[0].encoded).shape == (2, 4, 3)
    assert series["args/text_summary"].value(0) == ["epochs: 3"]
    assert (series["pr"].plugin, series["pr"].value(0).shape) == ("pr_curves", (6, 5))
