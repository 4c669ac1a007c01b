"""`run.py lab`, with a real JupyterLab."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
from websocket import create_connection

from bootstrap.computer import home as set_up_folder
from demos import ROOT, posix_only
from ports import free_port

pytestmark = pytest.mark.slow


def get(lab, port, path, method="GET"):
    """Asks Jupyter's API, as soon as it listens."""
    deadline = time.monotonic() + 120
    while lab.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(method, f"/api/{path}?token=test")
            return json.load(connection.getresponse())
        time.sleep(0.2)
    raise AssertionError("JupyterLab did not answer")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """For a user whose shell sets a PATH of its own, and whose Keras is set up for PyTorch."""
    home = tmp_path_factory.mktemp("home")
    for name in (".bashrc", ".bash_profile"):
        (home / name).write_text("PATH=/usr/bin:/bin\n")
    (home / ".keras").mkdir()
    (home / ".keras" / "keras.json").write_text('{"backend": "torch"}')
    port = free_port()
    command = [sys.executable, ROOT / "run.py", "lab", home / "my course", "--no-browser"]
    env = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    env |= {"HOME": str(home), "TUTOR_HOME": str(set_up_folder()), "JUPYTER_TOKEN": "test"}
    with subprocess.Popen(
        [*command, f"--port={port}"], env=env | {"SHELL": "/bin/bash"}
    ) as process:
        try:
            yield process, port
        finally:
            process.terminate()


def test_jupyterlab_serves_the_lessons_and_both_kernels(lab):
    kernels = get(*lab, "kernelspecs")["kernelspecs"]
    for language in ("python", "r"):
        notebook = get(*lab, f"contents/{language}/01-graphs.ipynb")["content"]
        assert notebook["metadata"]["kernelspec"]["name"] in kernels


@posix_only
def test_its_terminal_has_our_keras_and_runs_the_command_that_the_demo_prints(lab):
    name = get(*lab, "terminals", "POST")["name"]
    address = f"ws://127.0.0.1:{lab[1]}/terminals/websocket/{name}?token=test"
    with closing(create_connection(address, timeout=120)) as terminal:

        def answer(command, pattern):
            terminal.send(json.dumps(["stdin", f"{command}\r"]))
            screen = ""
            while not (found := re.search(f"{pattern}|not found|Error", screen)):
                screen += str(json.loads(terminal.recv())[1])
            assert found[1], screen
            return found[1]

        code = "import keras; print('back end', keras.backend.backend())"
        assert answer(f'python -c "{code}"', r"back end (\w+)\r") == "tensorflow"
        demo = "python -m tutor.mnist --fake_data --max_steps 1 --log_dir 'my log'"
        printed = answer(demo, r"To see the logs: (.*)\r")
        assert printed == "tutor board 'my log'"
        assert answer(printed, r"TensorBoard is at (\S+) ").startswith("http")
