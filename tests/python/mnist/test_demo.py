"""`run.py demo` on the real MNIST, and its two logs in the real TensorBoard."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from tensorboard.compat.proto.config_pb2 import RunMetadata

import tutor
from demos import ROOT, manifest
from event_files import read_events
from tutor.logs import load_log

pytestmark = pytest.mark.slow
BOXES = {
    "input",
    "input_reshape",
    "layer1",
    "dropout",
    "layer2",
    "cross_entropy",
    "train",
    "accuracy",
}
KINDS = {
    "input_reshape/input": "image",
    "dropout/dropout_keep_probability": "scalar",
    "cross_entropy/cross_entropy": "scalar",
    "accuracy/accuracy": "scalar",
}
for layer in ("layer1", "layer2"):
    KINDS[f"{layer}/Wx_plus_b/pre_activations"] = KINDS[f"{layer}/activations"] = "histogram"
    for part in ("weights", "biases"):
        KINDS[f"{layer}/{part}/summaries/histogram"] = "histogram"
        for name in ("mean", "stddev", "max", "min"):
            KINDS[f"{layer}/{part}/summaries/{name}"] = "scalar"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("수업 класс")
    command = [sys.executable, ROOT / "run.py", "demo"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    result.logs = folder / "tmp" / "mnist_logs"
    return result


def test_the_logs_are_identical_and_nothing_is_noisy(demo):
    assert "The logs are identical in their values and their graphs" in demo.stdout
    assert "28,000 values" in demo.stdout
    assert demo.stderr == ""
    assert "\r" not in demo.stdout
    assert demo.stdout.count(f"{ROOT / 'run.py'} exec tutor board tmp") == 2


def test_every_tag_is_at_every_step(demo):
    runs = load_log(demo.logs / "r").runs
    steps = {"test": list(range(10, 1001, 10)), "train": [s for s in range(1001) if s % 10]}
    assert set(runs) == set(steps)
    assert len(KINDS) == 28
    for name, run in runs.items():
        assert {tag: series.kind for tag, series in run.series.items()} == KINDS
        assert all(list(series.steps) == steps[name] for series in run.series.values())
    keep = "dropout/dropout_keep_probability"
    assert set(runs["train"].series[keep].scalars()) == {np.float32(0.9)}
    assert set(runs["test"].series[keep].scalars()) == {1}


def test_it_learns_and_tests_on_all_images(demo):
    assert load_log(demo.logs / "r").runs["test"].series["accuracy/accuracy"].scalars()[-1] >= 0.96
    (file,) = (demo.logs / "r" / "test").iterdir()
    values = [value for event in read_events(file) for value in event.summary.value]
    table = next(value for value in values if value.tag == "layer1/activations").tensor
    assert np.frombuffer(table.tensor_content).reshape(30, 3)[:, 2].sum() == 10_000 * 500
    assert tutor.inspect_log(demo.logs).healthy


def test_the_manifests_describe_the_runs(demo):
    python, r = manifest(demo.logs / "python"), manifest(demo.logs / "r")
    assert (python["language"], r["language"]) == ("python", "r")
    assert python["data_checksum"] == r["data_checksum"]
    assert (r["version"], r["finished"], r["step"], r["flags"]["dropout"]) == (1, True, 1000, 0.9)
    assert {"tensorflow", "reticulate", "r"} <= set(r["versions"])


def test_the_graph_has_the_classic_scopes_and_measured_times(demo):
    (file,) = (demo.logs / "r" / "train").iterdir()
    train = load_log(demo.logs / "r").runs["train"]
    nodes = {node.name for node in train.graphs[0].nodes}
    assert {name.split("/")[0] for name in nodes} == BOXES
    assert {"input/x-input", "input/y-input", "layer1/Wx_plus_b/MatMul"} <= nodes
    inner = {"layer1/weights/summaries", "layer2/biases", "cross_entropy/total"}
    assert inner | {"accuracy/correct_prediction"} <= set(train.scopes)

    tagged = [e.tagged_run_metadata for e in read_events(file) if e.HasField("tagged_run_metadata")]
    assert [each.tag for each in tagged] == [f"step{step:03d}" for step in range(99, 1000, 100)]
    times = []
    for each in tagged:
        devices = RunMetadata.FromString(each.run_metadata).step_stats.dev_stats
        took = {s.node_name: s.all_end_rel_micros for device in devices for s in device.node_stats}
        assert {name.split("/")[0] for name in took if name in nodes} == BOXES
        times.append(took["layer1/Wx_plus_b/MatMul"])
    assert min(times) > 0
    assert len(set(times)) > 1


@pytest.fixture(scope="module")
def board(demo):
    board = tutor.launch_board(demo.logs)
    yield board
    board.stop()


@pytest.fixture
def page(browser, request):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(90_000)
    yield page
    if folder := os.getenv("TUTOR_SCREENSHOTS"):
        page.screenshot(path=os.path.join(folder, re.sub(r"\W", "_", request.node.name) + ".png"))
    page.close()


@pytest.mark.parametrize("tab", ["scalars", "images", "distributions", "histograms"])
def test_tensorboard_draws(page, board, tab):
    drawn = {
        "scalars": "tf-scalar-card .line-plot path",
        "images": "tf-image-loader img[src]",
        "distributions": "vz-distribution-chart .area-plot path",
        "histograms": "vz-histogram-timeseries path.outline",
    }
    page.goto(f"{board.url}#{tab}")
    page.wait_for_selector(drawn[tab], state="attached")
    for run in ("python/train", "python/test", "r/train", "r/test"):
        page.wait_for_selector(f"tf-runs-selector >> text={run}")
    if tab == "images":
        page.wait_for_function("image => image.naturalWidth", arg=page.query_selector(drawn[tab]))
        assert page.eval_on_selector(drawn[tab], "image => image.naturalWidth") == 28
    else:
        page.wait_for_selector(f"{drawn[tab]}[d*='L']", state="attached")


@pytest.mark.parametrize("run", ["python/train", "r/train"])
def test_tensorboard_draws_eight_boxes_and_colours_them_by_time(page, board, run):
    def choose(row, item):
        page.click(f".{row}-row paper-dropdown-menu")
        page.click(f".{row}-row paper-item:text-is('{item}')")
        page.wait_for_selector("#progress-bar", state="hidden")

    page.goto(f"{board.url}#graphs")
    page.wait_for_selector("g.node")
    choose("runs", run)
    choose("tags", "step099")
    page.click("paper-radio-button:has-text('Compute time')")
    boxes = "g.node > .nodeshape > rect.nodecolortarget"
    page.wait_for_selector(f"{boxes}[style*='rgb(251, 106, 74)']")  # the slowest box's colour
    names = page.eval_on_selector_all("g.node", "nodes => nodes.map(n => n.dataset.name)")
    assert sorted(names) == sorted(BOXES)
    fills = page.eval_on_selector_all(boxes, "boxes => boxes.map(box => box.style.fill)")
    assert len(set(fills)) >= 4
    assert all(re.fullmatch(r"rgb\(2\d\d, .*", fill) for fill in fills)  # reds, and no grey
