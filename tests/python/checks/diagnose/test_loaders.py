"""Our account of which points TensorBoard hides, against both of its real loaders."""

import random

import pytest

from boards import board_with, eventually, get
from event_files import START_TIME, graph, histogram, legacy, restart, tensor, text, write_events
from tutor.checks.diagnose.loaders import PythonLoader, kept_by_rust
from tutor.checks.diagnose.sampling import HISTOGRAMS_TAB, SAMPLE_SIZES
from tutor.logs import load_log


def write_tangled_run(folder, rng):
    """Each point's value is its number, so that the points that are shown can be told apart."""
    number = step = 0
    for file in range(rng.randint(1, 3)):
        events = []
        for _ in range(rng.randint(1, 15)):
            step += rng.choice([1, 1, 1, 2, 0, -1, -4])
            if rng.random() < 0.2:
                events.append(rng.choice([restart(step), restart(step), graph("a")]))
                continue
            number += 1
            events.append(legacy(rng.choice("ab"), step, simple_value=number))
            if rng.random() < 0.2:
                events[-1].summary.value.add(tag=rng.choice("abc"), simple_value=-number)
        version = rng.choice(["brain.Event:2"] * 3 + ["brain.Event:1", "odd", None])
        write_events(folder, events, time=START_TIME + 100 * file, version=version)


@pytest.mark.slow
@pytest.mark.parametrize("loader", ["python", "rust"])
def test_the_same_points_remain(tmp_path, loader):
    python_loader = loader == "python"
    for seed in range(120):
        write_tangled_run(tmp_path / f"run{seed}", random.Random(seed))
    expected, hidden = {}, 0
    for run in load_log(tmp_path).runs.values():
        for tag, series in run.series.items():
            kept = PythonLoader(run).kept(series) if python_loader else kept_by_rust(series)
            expected[run.name, tag] = [[series.steps[i], series.value(i)] for i in kept]
            hidden += len(series) - len(kept)
    assert hidden > 100
    write_events(tmp_path / "wide", tensor("x", "scalars", 0, dtype="DT_DOUBLE", double_val=[1]))
    expected["wide", "x"] = [[0, 1]] if python_loader else []  # the finding `not-shown`
    histograms = [histogram("h", [(0, 1, 1)], step) for step in range(600)]
    write_events(tmp_path / "long", histograms, [text("t", "a", step) for step in range(120)])
    samples = {
        "histograms/histograms?tag=h": HISTOGRAMS_TAB,
        "distributions/distributions?tag=h": SAMPLE_SIZES["histograms"][not python_loader],
        "text/text?tag=t": SAMPLE_SIZES["text"][not python_loader],
    }

    def shown(run, tag):
        points = get(url, f"data/plugin/scalars/scalars?run={run}&tag={tag}") or []
        return [point[1:] for point in points]

    with board_with(loader, tmp_path) as url:
        for (run, tag), points in expected.items():  # it loads in the background
            eventually(lambda: shown(run, tag) == points)  # noqa: B023
        for route, size in samples.items():
            address = f"data/plugin/{route}&run=long"
            eventually(lambda: len(get(url, address) or []) == size)  # noqa: B023
