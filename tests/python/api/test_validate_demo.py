"""The validator must notice each small change to a real log of the demo."""

import json
import re
import shutil

import pytest
from tensorboard.compat.proto.graph_pb2 import GraphDef

import tutor
from event_files import read_events, write_events
from tutor import validate_logs
from tutor.checks.compare import LEVELS

pytestmark = pytest.mark.slow
FLAGS = {"max_steps": 100, "hidden_units": 90, "fake_data": True}
ACCURACY = "accuracy/accuracy"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    tutor.train_mnist(summaries_dir=str(folder), **FLAGS)
    return folder


def value_of(event, tag, step=None):
    values = event.summary.value
    return values[0] if values and values[0].tag == tag and step in (None, event.step) else None


def drop_tag(event):
    if value_of(event, ACCURACY):
        event.ClearField("summary")


def rename_scope(event):
    if event.graph_def:
        graph = GraphDef.FromString(event.graph_def)
        for node in graph.node:
            node.name = re.sub("^layer1/Wx_plus_b/", "layer1/linear/", node.name)
        event.graph_def = graph.SerializeToString()


def change_kind(event):
    if value := value_of(event, ACCURACY):
        value.metadata.plugin_data.plugin_name = "histograms"


def drop_run_metadata(event):
    event.ClearField("tagged_run_metadata")


def shift_step(event):
    if value_of(event, ACCURACY, 59):
        event.step += 1


def flip_bit(tag):
    def flip(event):
        if value := value_of(event, tag, 59):
            tensor = value.tensor
            if tensor.string_val:  # in the last PNG's last byte, which no decoder looks at
                tensor.string_val[-1] = tensor.string_val[-1][:-1] + b"\x83"
            else:
                content = tensor.tensor_content
                tensor.tensor_content = bytes([content[0] ^ 1]) + content[1:]

    return flip


@pytest.mark.parametrize(
    "mutate, level, expected",
    [
        (drop_tag, "tags", ("tag-missing", ACCURACY, None)),
        (rename_scope, "tags", ("scope-missing", "graph", None)),
        (change_kind, "tags", ("kind-differs", ACCURACY, None)),
        (drop_run_metadata, "tags", ("run-metadata-missing", "step099", None)),
        (shift_step, "steps", ("steps-differ", ACCURACY, 59)),
        *[
            (flip_bit(tag), "values", ("values-differ", tag, 59))
            for tag in (ACCURACY, "layer2/activations", "input_reshape/input")
        ],
    ],
)
def test_a_mutation_fails_from_its_level_on(demo, tmp_path, mutate, level, expected):
    shutil.copytree(demo / "test", tmp_path / "test")
    (file,) = (demo / "train").glob("*tfevents*")
    events = read_events(file)
    for event in events:
        mutate(event)
    write_events(tmp_path / "train", events, version=None)
    for each in LEVELS:
        result = validate_logs(demo, tmp_path, level=each)
        assert result.ok == (LEVELS.index(each) < LEVELS.index(level))
    first = result.first_divergence
    assert (first.run, first.code, first.tag, first.step) == ("train", *expected)
    assert len(result.differences) == (2 if mutate is rename_scope else 1)


def test_a_narrower_layer_is_not_taken_for_a_drop_rate(demo, tmp_path):
    tutor.train_mnist(summaries_dir=str(tmp_path), **FLAGS | {"hidden_units": 10})
    result = validate_logs(demo, tmp_path, level="values")
    assert [cause.code for cause in result.causes] == ["flags-differ", "graph-differs"]


def test_the_drop_rate_given_for_the_keep_probability(demo, tmp_path):
    tutor.train_mnist(summaries_dir=str(tmp_path), **FLAGS, dropout=0.1)
    manifest = json.loads((tmp_path / "tutor-run.json").read_text())
    manifest["versions"]["tensorflow"] = "2.0.0"
    manifest["data_checksum"] = "other"
    (tmp_path / "tutor-run.json").write_text(json.dumps(manifest))
    result = validate_logs(demo, tmp_path, level="values")
    causes = {cause.code: cause.message for cause in result.causes}
    assert list(causes) == [
        "flags-differ",
        "data-differs",
        "drop-rate",
        "graph-differs",
        "versions-differ",
    ]
    assert causes["flags-differ"].endswith(": --dropout is 0.9 in A and 0.1 in B.")
    assert "and 2.0.0 in B" in causes["versions-differ"]
    assert validate_logs(demo, tmp_path, level="steps").causes == []
