import json
import math
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from demos import ROOT
from event_files import histogram, hparams, image, restart, scalars, tensor, text, write_events
from tutor import TutorError, write_report
from tutor.cli import main
from tutor.logs import Histogram, load_log
from tutor.views import plots, report_parts

PUBLIC = ROOT.parent / "shared" / "event-logs"
MARKUP = "<script>document.title='ran'</script>\"><img src=x> $\\frac$ {{ 7*7 }} 손실"


def write_log(folder, tag, loss, **flags):
    weights = [histogram(tag + "h", [(-step, 0, 5), (0, step, 5)], step) for step in (1, 2)]
    picture = image(tag + "i", [[[0, 255], [255, 0]]], 1)
    others = [text(tag + "t", tag, 1), hparams({tag: tag})]
    write_events(folder / "train", scalars(tag, loss), weights, picture, others)
    manifest = {"format": "tutor-run", "version": 1, "flags": {tag: tag, **flags}}
    (folder / "tutor-run.json").write_text(json.dumps(manifest))
    return folder


@pytest.mark.slow
def test_the_page_in_a_browser(tmp_path, browser):
    a = write_log(tmp_path / "a" / "logs", MARKUP, [3, 2, 1], seed=0)
    b = write_log(tmp_path / "b" / "logs", MARKUP, [3, 2, math.nan], seed=1)
    output = write_report([a, str(b)], tmp_path / "new folder" / "report.html")
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(output.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [output.as_uri()]
        assert page.title() == "Report on a/logs, b/logs"
        assert page.locator("script").count() == 0
        boxes = page.locator(".verdict").evaluate_all("all => all.map(box => box.classList[2])")
        assert boxes == ["error", "note", "error"]  # the comparison, then each log
        assert page.locator("h2").all_inner_texts() == [
            *("Where the logs part", "Findings", "Curves", "Distributions", "Images", "Text"),
            *("Hyperparameters", "Manifests"),
        ]
        assert page.locator("figcaption").first.inner_text() == MARKUP
        assert page.locator(".grid .legend").first.inner_text().split() == [
            *("a/logs/train", "1", "b/logs/train", "nan")
        ]
        assert page.locator(".finding").first.locator(".legend tr").count() == 2
        finding = page.locator(".finding", has_text="non-finite")
        words, plot = (finding.locator(part).first.bounding_box() for part in ("p", "img"))
        assert plot["x"] > words["x"] + words["width"]
        assert page.locator(".differs th").all_inner_texts() == ["flags: seed"]
        assert set(page.evaluate("[...document.images].map(i => i.naturalWidth > 0)")) == {True}
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 400


@pytest.mark.parametrize("tag, look", [("loss", "good"), ("temperature", "note")])
def test_only_a_log_that_was_judged_looks_good(tmp_path, tag, look):
    write_events(tmp_path / "log", scalars(tag, [2, 1, 0.5, 0.3, 0.2]))
    page = write_report(tmp_path / "log", tmp_path / "a.html").read_text(encoding="utf-8")
    assert f'class="box verdict {look}"' in page


def test_odd_values_still_give_a_page(tmp_path):
    extremes = [1e308, -1e308, math.inf]
    write_events(
        tmp_path / "log",
        [tensor("wide", "scalars", 0, dtype="DT_DOUBLE", double_val=[v]) for v in extremes],
        scalars("never", [math.nan] * 200),
        scalars("far", [3e38, -3e38], [-(2**63), 2**63 - 1]),
        histogram("empty", [], 0),
        histogram("nan", [(math.nan, math.inf, 1), (0, 1, math.nan)], 0),
        tensor("no picture", "images", 0, [3], dtype="DT_STRING", string_val=[b"1", b"1", b"<svg"]),
        [tensor(kind, kind, 0) for kind in ("scalars", "histograms", "images", "text", "hparams")],
    )
    write_events(tmp_path / "empty")
    logs = [tmp_path / "log", tmp_path / "empty"]
    page = write_report(logs, tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.partition("<h2>Curves")[2].count("<figure>") == 9
    assert "Left out: 1 more images" in page
    assert "empty-run" in page


@pytest.mark.slow
def test_a_large_log_is_capped_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(report_parts.MOST_PANELS, "scalar", 1)
    long = np.random.default_rng(0).random(1500)
    for run in range(14):
        write_events(tmp_path / "log" / str(run), scalars("a", [1]), scalars("loss", long))
    page = write_report(tmp_path / "log", tmp_path / "a.html").read_text(encoding="utf-8")
    assert "Curves of loss" in page
    assert "Left out: 2 more runs" in page
    assert "Left out: 1 more tags" in page
    assert len(page.partition("<h2>Curves")[2]) < 300_000


def test_a_resumed_run_has_no_zig_zag(tmp_path):
    write_events(
        tmp_path, restart(0), scalars("x", [0, 1, 9, 9]), restart(2), scalars("x", [2], [2])
    )
    trails = report_parts.trails([(".", load_log(tmp_path).runs)])
    (panel,) = report_parts.sections(trails)["scalar"].panels
    assert panel["plot"] == plots.curve_plot([plots.Line(0, [0, 1, 2], [0, 1, 2])])


def test_percentiles_agree_with_numpy():
    values = np.random.default_rng(0).normal(size=100_000)
    counts, edges = np.histogram(values, 200)
    found = plots._percentiles(Histogram(edges[:-1], edges[1:], counts))
    assert found == pytest.approx(np.percentile(values, plots.PERCENTILES), abs=0.005)


def test_lines_differ_without_colour():
    splits = ("training", "validation")
    looks = [plots.line_look(n, split) for n in range(report_parts.MOST_LINES) for split in splits]
    assert len({(look["linestyle"], look["marker"]) for look in looks}) == len(looks)


def test_the_command_never_harms_a_log_or_an_earlier_page(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = write_events("log", scalars("x", [1]))
    archive = shutil.make_archive("log", "zip", "log")
    assert main(["report", "log", "-o", "a.html"]) == 0
    assert capsys.readouterr().out == "Wrote a.html\n"
    before = {path: Path(path).read_bytes() for path in (file, archive, "a.html")}
    for log, output in [("log", file), (archive, archive), ("log", "log"), ("no", "a.html")]:
        assert main(["report", log, "-o", str(output)]) == 2
    assert main(["report", "log", "-o", "a.html/b.html"]) == 2
    assert "cannot be written" in capsys.readouterr().err
    assert before == {path: Path(path).read_bytes() for path in before}
    assert sorted(os.listdir()) == ["a.html", "log", "log.zip"]
    with pytest.raises(TutorError, match="at least one log"):
        write_report([], "a.html")


def test_two_logs_of_the_default_size_stay_under_5_mb(tmp_path):
    """Noise is the worst case for a plot's size. The demo has 19 scalars and 8 histograms."""
    rng = np.random.default_rng(0)
    lines = [plots.Line(i, range(n), rng.random(n)) for i, n in enumerate([900, 100] * 2)]
    edges = [np.sort(rng.normal(size=31)) for _ in range(50)]
    histograms = [Histogram(e[:-1], e[1:], rng.random(30)) for e in edges]
    curve, bands = plots.curve_plot(lines), plots.distribution_plot(range(50), histograms)
    assert 19 * len(curve) + 8 * 4 * len(bands) < 3_000_000


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="../shared/event-logs is absent")
@pytest.mark.slow
def test_public_logs(tmp_path):
    logs = [PUBLIC / "tf2-images-hparams", PUBLIC / "trax-restarts", PUBLIC / "tf1-graph-only"]
    page = write_report(logs, tmp_path / "a.html").read_text(encoding="utf-8")
    for part in ("Confusion Matrix", "gin_config", "Warning: steps-go-back", "Hyperparameters"):
        assert part in page


@pytest.mark.parametrize("restarts", [[], [restart(3)]])
def test_a_resumed_distribution_does_not_fold_over(tmp_path, restarts):
    def panel(name, *events):
        write_events(tmp_path / name, *events)
        trails = report_parts.trails([(".", load_log(tmp_path / name).runs)])
        return report_parts.sections(trails)["histogram"].panels[0]["plot"]

    whole = [histogram("w", [(-step, step, 5)], step) for step in range(1, 9)]
    assert panel("resumed", whole[:6], restarts, whole[2:]) == panel("whole", whole)


@pytest.mark.parametrize(
    "curves, is_log",
    [
        ([[1e-8, 0.5, 0.6, 0.9]], False),
        ([[1e-8, 0.5]], False),
        ([[1e-8], [0.5, 0.6]], False),
        ([[2, 1, 0.5, 0.4, 254078, math.nan]], True),
        ([[2, 1], [1e5, 1e6, 1e7] * 9], True),
        ([[0, 1, 1, 1e9]], False),
        ([[math.nan]], False),
    ],
)
def test_the_log_axis_is_for_explosions(curves, is_log):
    assert plots._needs_log_axis([np.array(values, float) for values in curves]) == is_log


def body(log, tmp_path):
    page = write_report(log, tmp_path / "a.html").read_text(encoding="utf-8")
    return page.partition("</h1>")[2].lstrip()


@pytest.mark.parametrize(
    "languages, is_compared",
    [(["python", "r"], True), (["r", "r"], False), (["python", "r", "r"], False)],
)
def test_in_one_folder_only_the_two_demos_are_compared(tmp_path, languages, is_compared):
    for number, language in enumerate(languages):
        folder = tmp_path / "log" / f"try{number}"
        write_events(folder / "train", scalars("loss", [2, number]))
        manifest = {"format": "tutor-run", "version": 1, "language": language}
        (folder / "tutor-run.json").write_text(json.dumps(manifest))
    page = body(tmp_path / "log", tmp_path)
    assert ("There try0 has 0, and try1 has 1." in page) == is_compared
    assert "Which run is best?" in page


def test_several_trainings_open_with_their_table(tmp_path):
    for name, top in (("worse", 0.6), ("<i>better", 0.9)):
        folder = tmp_path / "log" / name
        write_events(folder, hparams({MARKUP: name}))
        for run in ("train", "validation"):
            write_events(folder / run, scalars("accuracy", [0.5, top]))
    page = body(tmp_path / "log", tmp_path)
    assert page.startswith("<h2>Which run is best?</h2>\n<p>Ranked by validation accuracy")
    assert page.index(">&lt;i&gt;better</td>") < page.index(">worse</td>")
    assert not re.search("logs differ|<script|<i>", page)
    assert re.findall(r"look-(\d-\w+)", page) == [
        *("0-training", "0-validation", "1-training", "1-validation")
    ]
    assert "Which run" not in body(tmp_path / "log" / "worse", tmp_path)


def test_a_training_called_test_is_not_dashed(tmp_path):
    write_events(tmp_path / "log" / "test_dropout", scalars("loss", [2, 1]))
    assert re.findall(r"look-(\d-\w+)", body(tmp_path / "log", tmp_path)) == ["0-unnamed"]


def test_a_comparison_uses_the_names_of_the_logs(tmp_path):
    write_events(tmp_path / "mine", scalars("loss", [2, 1]), scalars("A", [1]))
    write_events(tmp_path / "theirs", scalars("loss", [2, 1, 0.5]))
    page = body([tmp_path / "mine", tmp_path / "theirs"], tmp_path).partition("<h2>Findings")[0]
    assert "theirs has 1 point that mine lacks" in page
    assert "tag <code>A</code>:  only mine has this scalar" in page
    assert re.findall(r"\b[AB]\b", re.sub('src="[^"]*"', "", page)) == ["A"]


def test_the_page_opens_with_the_verdict_and_its_cause(tmp_path, snapshot):
    for name, factor in (("mine", 1), ("same", 1), ("theirs", 32)):
        write_events(tmp_path / "logs" / name, scalars("x", [0.37 * factor, 0.21 * factor]))
    for other in ("same", "theirs"):
        logs = [tmp_path / "logs" / name for name in ("mine", other)]
        page = write_report(logs, tmp_path / "a.html").read_text(encoding="utf-8")
        opening = page.partition("</h1>")[2].partition("</div>")[0]
        assert " ".join(opening.split()) == snapshot
