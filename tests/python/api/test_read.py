"""`tutor export` and `read_log()`."""

import csv
import io
import math

import matplotlib
import pandas as pd
import pytest

import event_files as ev
from demos import ROOT
from tutor import TutorError, for_r, read_log
from tutor.cli import main

PUBLIC = ROOT.parent / "shared" / "event-logs"


@pytest.fixture
def log(tmp_path):
    ev.write_events(
        tmp_path / "log" / "train",
        ev.scalars("손실", [0.5, math.nan, -math.inf], [-1, 2**40, 2**40]),
        ev.scalars("$accuracy^$", [0.25]),
        ev.histogram("weights", [(0, 1, 4), (1, 2, 5)], 3),
        ev.image("digit", [[[1, 2]]], 3),
        ev.tensor("clip", "audio", 3, [1, 2], dtype="DT_STRING", string_val=[b"RIFF", b"la"]),
        ev.text("note", "hello", 3),
        ev.hparams({"rate": 0.1}),
        time=100,
    )
    ev.write_events(tmp_path / "log" / "test", ev.scalars("손실", [0.75]), time=200)
    return tmp_path / "log"


def export(capsys, *args):
    status = main(["export", *map(str, args)])
    return status, *capsys.readouterr()


def test_export_writes_every_point_as_stored(log, tmp_path, capsys):
    expected = (
        "run,tag,step,wall_time,value\n"
        "test,손실,0,201.0,0.75\n"
        "train,손실,-1,101.0,0.5\n"
        "train,손실,1099511627776,102.0,NaN\n"
        "train,손실,1099511627776,103.0,-Inf\n"
        "train,$accuracy^$,0,104.0,0.25\n"
    )
    assert export(capsys, log) == (0, expected, "")
    assert export(capsys, log, "-o", tmp_path / "new" / "out.csv")[:2] == (0, "")
    assert [path.read_text("utf-8") for path in (tmp_path / "new").iterdir()] == [expected]
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(expected)), read_log(log), check_frame_type=False
    )


def test_names_stay_text_and_numbers_stay_numbers(tmp_path, capsys):
    ev.write_events(tmp_path / "@run", [ev.scalar(t, -2, -1) for t in ("=1+1", 'a,"b"\n\x1b[2J')])
    rows = list(csv.reader(io.StringIO(export(capsys, tmp_path)[1])))[1:]
    assert [row[:3] + row[4:] for row in rows] == [
        ["'@run", "'=1+1", "-1", "-2.0"],
        ["'@run", 'a,"b"\n\\x1b[2J', "-1", "-2.0"],
    ]


def test_damage_is_named_and_what_precedes_it_is_kept(tmp_path, capsys):
    file = ev.write_events(tmp_path, ev.scalars("loss", [1, 2]))
    file.write_bytes(file.read_bytes()[:-1])
    status, out, err = export(capsys, tmp_path)
    assert (status, len(out.splitlines())) == (0, 2)
    assert f"{file.name} cannot be read from byte 100" in err
    with pytest.warns(UserWarning, match="byte 100"):
        assert list(read_log(tmp_path).value) == [1]


def test_nothing_to_read_leaves_the_output_alone(tmp_path, capsys):
    output = tmp_path / "out.csv"
    output.write_text("run,tag,step,wall_time,value\nmine")
    ev.write_events(tmp_path / "unflushed")
    (tmp_path / "empty").mkdir()
    for name, words in {"missing": "no folder", "empty": "no event", "unflushed": "Flush"}.items():
        status, _, err = export(capsys, tmp_path / name, "-o", output)
        assert status == 2 and words in err
    assert output.read_text().endswith("mine")


def test_the_output_cannot_replace_the_log_or_a_folder(log, capsys):
    (file,) = (log / "test").iterdir()
    before = file.read_bytes()
    for output in (file, log / "test", file / "out.csv"):
        status, _, err = export(capsys, log, "-o", output)
        assert status == 2 and ("a log's name" if output == file else "cannot be written") in err
    assert [path.read_bytes() for path in (log / "test").iterdir()] == [before]


@pytest.mark.parametrize(
    "kind, rows",
    [
        ("histogram", [{"left": 0, "right": 1, "count": 4}, {"left": 1, "right": 2, "count": 5}]),
        ("image", [{"width": 2, "height": 1, "encoded": ev.png([[1, 2]])}]),
        ("audio", [{"label": "la", "encoded": b"RIFF"}]),
        ("text", [{"text": "hello"}]),
        ("hparams", [{"name": "rate", "value": 0.1}]),
    ],
)
def test_other_kinds(log, kind, rows):
    frame = read_log(log, kind=kind)
    assert frame.drop(columns=["run", "tag", "step", "wall_time"]).to_dict("records") == rows
    assert list(read_log(log / "test", kind=kind).columns) == list(frame.columns)


def test_tags_are_chosen_by_patterns(log):
    assert set(read_log(log, tags="*acc*").tag) == {"$accuracy^$"}
    assert len(read_log(log, tags=["손?", "*acc*"])) == 5
    assert len(read_log(log, kind="histogram", tags="weights")) == 2
    with pytest.raises(TutorError, match=r"No scalar tag matches 'weights'.*'손실'"):
        read_log(log, tags=["*", "weights"])
    with pytest.raises(TutorError, match="tags must be one text"):
        read_log(log, tags=[None])


def test_plot_gives_a_training_one_colour_and_dashes_held_out_data(tmp_path):
    matplotlib.use("agg")
    for run in ("a/train", "a/validation", "b/train"):
        ev.write_events(tmp_path / run, ev.scalars("loss", [2, 1]))
    lines = read_log(tmp_path).plot().axes[0].lines
    assert [line.get_linestyle() for line in lines] == ["-", "--", "-"]
    assert lines[0].get_color() == lines[1].get_color() != lines[2].get_color()


def test_a_training_called_test_is_not_dashed(tmp_path):
    matplotlib.use("agg")
    for run in ("a_train", "a_val", "test_dropout"):
        ev.write_events(tmp_path / run, ev.scalars("loss", [2, 1]))
    lines = read_log(tmp_path).plot().axes[0].lines
    assert [line.get_linestyle() for line in lines] == ["-", "--", "-"]
    for_plot = for_r.trainings_and_splits(["test_dropout"], ["loss"])
    assert "unnamed" in str(for_plot["table"]["split"])


def test_an_unknown_kind(log):
    with pytest.raises(TutorError, match="one of scalar, histogram"):
        read_log(log, kind="scalars")


@pytest.mark.filterwarnings("ignore:Glyph")  # this computer may have no Korean font
def test_plot_has_a_panel_for_each_tag_and_a_line_for_each_run(log):
    matplotlib.use("agg")
    frame = read_log(log)
    figure = frame.plot()
    figure.savefig(io.BytesIO())
    assert {axes.get_title(): len(axes.lines) for axes in figure.axes} == {
        "손실": 2,
        "$accuracy^$": 1,
    }
    (axes,) = frame[frame.run == "test"].plot(tags="손*").axes
    assert axes.lines[0].get_xydata().tolist() == [[0, 0.75]]
    assert frame.plot(x="step", y="value").get_xlabel() == "step"  # pandas' own
    with pytest.raises(TutorError, match="no scalars to draw"):
        frame.plot(tags="nothing")


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public logs are not beside the checkout")
@pytest.mark.slow
def test_export_reproduces_the_public_logs(capsys):
    with open(PUBLIC / "expected-scalars.tsv", encoding="utf-8") as file:
        expected = {tuple(row[:3]): row[3:] for row in list(csv.reader(file, delimiter="\t"))[1:]}
    found = {}
    for name in {key[0] for key in expected}:
        for row in csv.DictReader(io.StringIO(export(capsys, PUBLIC / name)[1])):
            key = (name, row["run"], row["tag"])
            points = int(found.get(key, "0")[0]) + 1
            found[key] = [str(points), row["step"], f"{float(row['value']):.9g}"]
    assert found == expected


@pytest.mark.slow
def test_a_notebook_draws_letters_that_matplotlib_lacks(log):
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    from tutor.classroom.author.kernels import kernel_manager

    cells = [
        "import tutor\nfrom matplotlib import font_manager\n"
        "font_manager.findSystemFonts = list\n"
        f"frame = tutor.read_log({str(log)!r})",
        "frame.plot()",
        "figure = frame.plot()",
        "frame.plot(tags='*acc*')",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    with kernel_manager("python3") as manager:
        nbclient.NotebookClient(notebook, manager).execute(cleanup_kc=True)
    (last,), (assigned,), (latin,) = (cell.outputs for cell in notebook.cells[1:])
    assert all(">손실</text>" in shown.data["image/svg+xml"] for shown in (last, assigned))
    assert "image/png" in latin.data


def test_a_semicolon_starts_no_formula(tmp_path, capsys):
    ev.write_events(tmp_path, ev.scalar("a;=2+2", 1, 0))
    assert ",a;'=2+2," in export(capsys, tmp_path)[1]
