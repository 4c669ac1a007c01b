import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from event_files import graph, run_metadata, scalars, tensor, write_events
from tutor import TutorError, inspect_log
from tutor.cli import main

ROOT = Path(__file__).parents[2]


def test_lists_runs_tags_kinds_and_steps(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unknown = tensor("cloud", "mesh", 7, dtype="DT_FLOAT", float_val=[1])
    loss = scalars("loss", [2, 1], [-1, 2**40])
    write_events("logs/train", graph("a", "b"), run_metadata("step099", 99), unknown, loss)
    assert main(["inspect", "logs"]) == 0
    assert capsys.readouterr().out == (
        "logs: 1 run\n\n"
        "Run 'train': 1 event file, 2 tags\n"
        "  scalar    2 points  steps -1 to 1099511627776  loss\n"
        "  mesh       1 point  step 7                     cloud\n"
        "  graph      2 nodes  graph_def                  __run_graph__\n"
        "  metadata   1 trace                             step099\n\n"
        "The log is healthy.\n"
    )


def test_json_and_exit_status(tmp_path, capsys):
    write_events(tmp_path / "log" / "train", scalars("x", [1, 2, 3], [0, 0, 0]))
    assert main(["inspect", shutil.make_archive(tmp_path / "log", "zip", tmp_path), "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert list(result) == ["format", "version", "log", "healthy", "runs", "findings"]
    assert result["healthy"] is False
    assert result["runs"][0]["tags"][0]["points"] == 3
    finding = result["findings"][0]
    assert list(finding) == ["code", "severity", "run", "tag", "message", "fix"]
    assert list(finding.values())[:4] == ["stuck-step", "warning", "train", "x"]


@pytest.mark.parametrize("name", ["empty", "missing", "missing/deeper"])
def test_no_logs_points_nearby(tmp_path, capsys, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("empty").mkdir()
    write_events("tmp/mnist_logs/python/train")
    write_events("tmp/mnist_logs/python/test")
    assert main(["inspect", name]) == 2
    assert capsys.readouterr().err.endswith(f"nearby:\n  {Path('tmp/mnist_logs/python')}\n")


def test_no_logs_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TutorError, match="no folder or file 'logs'. Name the folder"):
        inspect_log("logs")


def test_the_terminal_gets_text_only_and_a_capped_list(tmp_path):
    for index in range(7):
        write_events(tmp_path / f"\u202e{index}", scalars("\x1b[2J\n", [1, 2, 3], [0, 0, 0]))
    shown = str(inspect_log(tmp_path))
    assert shown.replace("\n", "").isprintable()
    assert shown.count("warning: stuck-step") == 5
    assert "and 2 more stuck-step" in shown


def test_imports_nothing_heavy(tmp_path):
    write_events(tmp_path, scalars("loss", [2, 1]))
    code = "import sys, tutor; tutor.inspect_log(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert not {"tensorflow", "numpy", "pandas", "matplotlib"} & set(modules)


def test_the_docs_list_every_code():
    sources = "".join(p.read_text() for p in ROOT.glob("python/tutor/checks/diagnose_*.py"))
    codes = {*re.findall(r'(?:Finding|_note)\(\s*"([a-z-]+)"', sources)}
    page = (ROOT / "docs" / "inspect.md").read_text(encoding="utf-8")
    documented = {*re.findall(r"^\| `([a-z-]+)` \| (?:error|warning|note)", page, re.MULTILINE)}
    assert documented == codes | {"not-event-file", "truncated", "corrupt"}
