"""Runs the two demos as a user does, and compares what they write."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tutor

ROOT = Path(__file__).parents[3]
COMMANDS = {
    "python": [sys.executable, "-m", "tutor.mnist"],
    "r": ["Rscript", str(ROOT / "mnist_summaries.R")],
}
SMALL = {"fake_data": True, "hidden_units": 20}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, limits or a shell")


def words(**flags):
    return [f"--{name}={value}" for name, value in flags.items()]


def start(language, folder, env=None, **flags):
    """Starts a small run in a process of its own."""
    command = COMMANDS[language] + words(summaries_dir=folder, **SMALL | flags)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=env, encoding="utf-8", **pipes)


def finish(process, status=0):
    """Waits for a run, and gives what it printed."""
    try:
        out, err = process.communicate(timeout=200)
    finally:
        process.kill()
    assert process.returncode == status, out + err
    assert "Traceback" not in err
    return out, err


def train(folder, **flags):
    """A small run in this process."""
    return tutor.train_mnist(summaries_dir=folder, **SMALL | {"max_steps": 12} | flags)


def manifest(folder):
    return json.loads(Path(folder, "tutor-run.json").read_text())


def assert_identical(a, b, **options):
    result = tutor.validate_logs(a, b, level="values", **options)
    assert result.identical, str(result)


def assert_same_training(log, plain):
    """On several devices, sums run in another order."""
    scalars = ["*/mean", "*/stddev", "*/max", "*/min", "dropout/*", "cross_entropy/*", "accuracy/*"]
    for options in [
        {"level": "steps"},
        {"level": "values", "tags": ["input_reshape/input"]},
        {"level": "values", "tags": scalars, "rtol": 1e-3, "atol": 1e-5},
    ]:
        result = tutor.validate_logs(log, plain, **options)
        assert result.ok, str(result)


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}
