import io
import logging
import os
import subprocess
import sys

import pytest

from tutor.quiet import without_notices


class WindowsConsole(io.StringIO):
    """Fails, as a console on Windows does, while descriptor 2 leads somewhere else."""

    def __init__(self):
        super().__init__()
        self.own = os.fstat(2)

    def flush(self):
        if not os.path.samestat(self.own, os.fstat(2)):
            raise OSError("The handle is invalid")

    def write(self, text):
        self.flush()
        return super().write(text)


def test_the_console_is_left_alone_while_notices_are_held_and_nothing_real_is_lost(monkeypatch):
    console = WindowsConsole()
    monkeypatch.setattr(sys, "stderr", console)
    with without_notices():
        os.write(2, b"I0000 00:00 port.cc:153] oneDNN is on\r\nfrom C++\r\n")
        print("from Python", file=sys.stderr, flush=True)
        handler = logging.StreamHandler()  # as TensorFlow makes one while it loads
    handler.emit(logging.makeLogRecord({"msg": "later"}))
    assert sys.stderr is console
    assert console.getvalue() == "from C++\nfrom Python\nlater\n"


@pytest.mark.slow
def test_keras_runs_on_tensorflow_whatever_keras_json_names(tmp_path):
    (tmp_path / "keras.json").write_text('{"backend": "torch"}')
    env = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    code = "import tutor; tutor.load_tensorflow(); import keras; print(keras.backend.backend())"
    env["KERAS_HOME"] = str(tmp_path)
    assert subprocess.check_output([sys.executable, "-c", code], env=env).strip() == b"tensorflow"
