"""`run.py lab`, with a real JupyterLab."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from demos import ROOT

pytestmark = pytest.mark.slow
LAB = ROOT / "tools" / "lab.py"


def get(lab, port, path):
    """Asks Jupyter's API, as soon as it listens."""
    deadline = time.monotonic() + 120
    while lab.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", f"/api/{path}?token=test")
            return json.load(connection.getresponse())
        time.sleep(0.2)
    raise AssertionError("JupyterLab did not answer")


def test_jupyterlab_serves_the_lessons_and_both_kernels(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, LAB, tmp_path / "my course", "--no-browser", f"--port={port}"]
    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"), "JUPYTER_TOKEN": "test"}
    with subprocess.Popen(command, env=env) as lab:
        try:
            kernels = get(lab, port, "kernelspecs")["kernelspecs"]
            for language in ("python", "r"):
                notebook = get(lab, port, f"contents/{language}/01-graphs.ipynb")["content"]
                assert notebook["metadata"]["kernelspec"]["name"] in kernels
        finally:
            lab.terminate()
