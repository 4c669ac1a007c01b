"""Starts and stops the real TensorBoard, which only its owner may open.

TensorBoard has no log-in. So it answers only below a secret path, which is part of `board.url`.
"""

import atexit
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO
from urllib.parse import urlsplit

from tutor.arguments import PathLike, one_flag, one_number, one_path, one_whole
from tutor.board.frame import show_in_notebook
from tutor.checks.diagnose.sampling import SAMPLE_SIZES
from tutor.checks.nearby import no_logs_error
from tutor.commands import doctor_command
from tutor.disk import explaining_a_full_disk
from tutor.errors import TutorError
from tutor.logs.reader import is_zip
from tutor.logs.zips import unpack, zip_sources

MAX_BOARDS = 8
FLAGS = [
    "--host=127.0.0.1",
    "--load_fast=false",  # the Rust loader would serve the logs to anyone, on a port of its own
    "--reload_interval=1",
    "--reload_multifile=true",  # or it would follow only the newest file of each run
]
# A count of 0 is documented to mean "all", but then the dashboards draw nothing.
ALL_POINTS = "--samples_per_plugin=" + ",".join(f"{name}=10000000" for name in SAMPLE_SIZES)

_boards: dict[tuple[Path, tuple[str, ...]], "Board"] = {}  # the one used longest ago comes first


class PortTaken(TutorError):
    """Another program listens on the port."""


class Board:
    """A running TensorBoard, with its `url`, `port` and `log_dir`. `stop()` ends it."""

    def __init__(self, log_dir: Path, flags: list[str], port: int, timeout: float) -> None:
        self.log_dir = log_dir
        self._flags = flags
        self._start(port, timeout, _new_secret())

    def _start(self, port: int, timeout: float, secret: str) -> None:
        self._seen, self._secret = _state(self.log_dir), secret
        self._copy = None if self.log_dir.is_dir() else _unpacked(self.log_dir)
        folder = Path(self._copy.name) if self._copy else self.log_dir
        flags = [f"--logdir={folder}", f"--port={port}", f"--path_prefix=/{secret}"]
        settings = {
            "flags": [*flags, *FLAGS, *self._flags],
            # The embedding projector needs TensorFlow to read checkpoints.
            "needs_tensorflow": any(folder.rglob("projector_config.pbtxt")),
            "parent_id": os.getpid(),
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("server.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert self._process.stdin
        self._lines: deque[bytes] = deque(maxlen=100)
        self._reader = Thread(target=self._listen, args=[self._process.stdout], daemon=True)
        self._reader.start()
        try:
            with suppress(BrokenPipeError), self._process.stdin as pipe:  # it may have failed
                pipe.write(json.dumps(settings).encode())
            self.url = self._wait_until_it_serves(timeout)
        except BaseException:
            self.stop()
            raise
        self.port = urlsplit(self.url).port or 0

    def __repr__(self) -> str:
        state = f"at {self.url}" if self._running() else "(stopped)"
        return f"<TensorBoard for {str(self.log_dir)!r} {state}>"

    def stop(self) -> None:
        """End TensorBoard."""
        self._process.kill()
        self._process.wait()
        if self._copy:
            self._copy.cleanup()

    def _running(self) -> bool:
        return self._process.poll() is None

    def _listen(self, output: IO[bytes]) -> None:
        """Runs all the time, because a full pipe would block TensorBoard."""
        with output:
            for line in output:
                self._lines.append(line)

    def _said(self) -> str:
        if not self._running():
            self._reader.join(timeout=5)
        return b"".join(self._lines).decode(errors="replace")

    def _last_words(self) -> str:
        lines = self._said().strip().splitlines()
        return "".join(f"\n  {line}" for line in lines[-5:] if line) or " nothing."

    def _wait_until_it_serves(self, timeout: float) -> str:
        deadline = time.monotonic() + timeout
        while self._running():
            if serving := re.search(r"^Serving (http\S+/)\s", self._said(), re.MULTILINE):
                return serving[1]
            if time.monotonic() > deadline:
                raise TutorError(
                    f"TensorBoard did not answer within {timeout:g} s. Give it a longer timeout, "
                    f"or run `{doctor_command()}`. It said:{self._last_words()}"
                )
            time.sleep(0.05)
        said = f"It said:{self._last_words()}"
        if "bind to port" in self._said():
            raise PortTaken(f"TensorBoard failed to start. Leave out the port. {said}")
        raise TutorError(f"TensorBoard failed to start. Run `{doctor_command()}`. {said}")

    def _refresh(self, port: int, timeout: float) -> None:
        """TensorBoard never forgets what it has read, so any change to the files restarts it."""
        is_running = self._running()
        if is_running and port in (0, self.port) and self._seen == _state(self.log_dir):
            return
        self.stop()
        if is_running and port in (0, self.port):
            with suppress(PortTaken):  # the same address keeps the frames of earlier cells alive
                return self._start(self.port, timeout, self._secret)
        # While the board was down, old frames may have sent its secret to another program.
        self._start(port, timeout, _new_secret())


@explaining_a_full_disk()
def launch_board(
    log_dir: PathLike,
    *,
    port: int = 0,
    timeout: float = 60,
    all_points: bool = False,
) -> Board:
    """Start TensorBoard on this computer, and show it if this is a notebook.

    It runs until `stop()`, or until Python ends. A second call for a folder gives the same board,
    which then shows the files as they are now. Only someone who has the whole `url` can open it.

    Args:
        log_dir: the folder to show, which may still be empty; or one event file, or a zip.
        port: 0 picks a free one.
        timeout: how many seconds to wait for TensorBoard to answer.
        all_points: show every point, in place of TensorBoard's sample.
    """
    path = one_path(log_dir, "log_dir")
    port = one_whole(port, "port", 0, 65535)
    timeout = one_number(timeout, "timeout", 0.01)
    flags = [ALL_POINTS] if one_flag(all_points, "all_points") else []
    if not path.exists():
        raise no_logs_error(log_dir)
    key = (path.resolve(), tuple(flags))
    if board := _boards.pop(key, None):
        board._refresh(port, timeout)
    _boards[key] = board = board or Board(path.resolve(), flags, port, timeout)
    while len(_boards) > MAX_BOARDS:
        _boards.pop(next(iter(_boards))).stop()
    show_in_notebook(board.url, os.fspath(log_dir))
    return board


@atexit.register
def _stop_all() -> None:
    while _boards:
        _boards.popitem()[1].stop()


def _new_secret() -> str:
    return secrets.token_hex(16)


def _unpacked(file: Path) -> "tempfile.TemporaryDirectory[str]":
    """TensorBoard reads only folders, so a zip or a lone event file is copied into one."""
    copy = tempfile.TemporaryDirectory(prefix="tutor-board-")
    if is_zip(file):
        with zip_sources(str(file), everything=True) as sources:
            unpack(sources, Path(copy.name))
    elif "tfevents" in file.name:
        shutil.copy(file, copy.name)
    if not os.listdir(copy.name):
        copy.cleanup()
        raise no_logs_error(file)
    return copy


def _state(log_dir: Path) -> dict[Path, tuple[int, int, int]]:
    """Folders count too: only their times tell of a run that came and went between two looks."""
    state = {}
    for path in [log_dir, *log_dir.rglob("*")]:
        with suppress(OSError):
            status = path.stat()
            state[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return state
