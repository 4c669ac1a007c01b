"""`tutor runs` and `compare_runs()`."""

import csv
import io
import subprocess
import sys

import matplotlib
import pytest

from event_files import hparams, scalars, write_events
from tutor import TutorError, compare_runs
from tutor.cli import main


def train(folder, top, **settings):
    write_events(folder, hparams(settings))
    write_events(folder / "train", scalars("accuracy", [0.25, 0.5, 1]))
    write_events(folder / "validation", scalars("accuracy", [0.25, top, 0.5]))


@pytest.fixture
def log(tmp_path):
    train(tmp_path / "log" / "narrow", 0.625, units=4, shift=-1)
    train(tmp_path / "log" / "넓은", 0.75, units=32, shift=0.5)
    write_events(tmp_path / "log" / "stopped", hparams({"units": 8}))
    return tmp_path / "log"


def test_the_command_prints_the_table(log, capsys, snapshot):
    assert main(["runs", str(log)]) == 0
    assert capsys.readouterr().out == snapshot


def test_the_csv_replaces_only_an_earlier_table(log, tmp_path, capsys):
    output = tmp_path / "runs.csv"
    assert [main(["runs", str(log), "-o", str(output)]) for _ in range(2)] == [0, 0]
    assert "Ranked by" in capsys.readouterr().err
    assert output.read_text("utf-8").splitlines() == [
        "run,shift,units,best,best_step,last,last_step,finding,measure",
        "넓은,0.5,32,0.75,1,0.5,2,,validation/accuracy",
        "narrow,-1,4,0.625,1,0.5,2,,validation/accuracy",
        "stopped,,8,,,,,,validation/accuracy",
    ]
    output.write_text("run,my notes\n")
    assert main(["runs", str(log), "-o", str(output)]) == 2
    assert output.read_text() == "run,my notes\n"


@pytest.mark.parametrize("name", ["007", "1e5", "2024-01-02"])
def test_a_name_like_a_number_is_written_as_it_is(tmp_path, capsys, name):
    train(tmp_path / name, 0.75)
    main(["runs", str(tmp_path), "-o", "-"])
    assert capsys.readouterr().out.splitlines()[1].startswith(f"{name},0.75,")


def test_no_name_becomes_a_formula_or_markup(tmp_path, capsys):
    train(tmp_path / "=1+1", 0.75, **{"@x": "+2", "<b>\x1b": "\x1b[2J"})
    train(tmp_path / "<i>", 0.5, **{"@x": "a"})
    main(["runs", str(tmp_path), "-o", "-"])
    header, first, _ = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header[:3] + first[:3] == ["run", "<b>\\x1b", "'@x", "'=1+1", "\\x1b[2J", "'+2"]
    main(["runs", str(tmp_path)])
    table = compare_runs(tmp_path)
    assert "\x1b" not in capsys.readouterr().out + repr(table)
    assert "<i>" not in table._repr_html_() and "Ranked by" in table._repr_html_()


def test_a_terminal_says_which_settings_it_leaves_out(tmp_path, capsys):
    for n in (1, 2):
        train(tmp_path / str(n), 0.75, **{f"s{i}": n * i for i in range(1, 11)})
    main(["runs", str(tmp_path)])
    assert "Left out: 2 more settings" in capsys.readouterr().out
    assert compare_runs(tmp_path).shape == (2, 16)


def test_the_frame_and_its_parts_print_the_measure(log):
    table = compare_runs(log)
    assert list(table.run) == ["넓은", "narrow", "stopped"]
    assert table.best.dtype == float and list(table.units) == [32, 4, 8]
    for part in (table, table[table.units < 10], table[["run", "best"]]):
        assert str(part).startswith("Ranked by validation accuracy")


@pytest.mark.filterwarnings("ignore:Glyph")  # this computer may have no Korean font
def test_plot_draws_the_measure_of_the_chosen_rows(log):
    matplotlib.use("agg")
    table = compare_runs(log)
    lines = table.plot().axes[0].lines
    assert [line.get_linestyle() for line in lines] == ["--", "-", "--", "-"]
    assert lines[0].get_color() == lines[1].get_color() != lines[2].get_color()
    assert list(table[1:].plot().axes[0].lines[0].get_ydata()) == [0.25, 0.625, 0.5]
    assert table.plot(x="units", y="best").get_xlabel() == "units"  # pandas' own
    with pytest.raises(TutorError, match="no measure to draw"):
        table[2:].plot()


def test_plot_has_no_more_trainings_than_colours(tmp_path):
    matplotlib.use("agg")
    for n in range(9):
        train(tmp_path / str(n), 0.5 + n / 20, n=n)
    with pytest.warns(UserWarning, match="first 7 of 9"):
        figure = compare_runs(tmp_path).plot()
    assert figure.legends[0].get_texts()[0].get_text() == "8 (validation)"


def test_a_log_without_a_training(tmp_path, capsys):
    write_events(tmp_path)
    assert main(["runs", str(tmp_path)]) == 2
    assert "no training to compare" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_needs_no_pandas(log):
    code = "import sys, tutor.cli; tutor.cli.main(sys.argv[1:]); sys.exit('pandas' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code, "runs", log], capture_output=True)
    assert result.returncode == 0 and b"Ranked by" in result.stdout
