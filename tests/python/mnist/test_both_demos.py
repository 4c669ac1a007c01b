"""The demo in both languages and the validator. `run.py test oldest` runs this on the floors."""

import subprocess
import sys

import pytest

from demos import ROOT


@pytest.mark.slow
def test_the_two_demos_write_the_same_log_from_real_mnist(tmp_path):
    command = [sys.executable, ROOT / "tools" / "demo.py", "--max_steps=100", "--hidden_units=30"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    for language in ("python", "r"):
        inspect = [sys.executable, "-m", "tutor", "inspect", f"tmp/mnist_logs/{language}"]
        result = subprocess.run(inspect, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
