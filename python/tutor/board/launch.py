"""Starts and stops the real TensorBoard."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from tutor.arguments import PathLike, one_flag, one_number, one_path, one_whole
from tutor.board.frame import show_in_notebook
from tutor.checks.diagnose.sampling import SAMPLE_SIZES
from tutor.checks.nearby import no_logs_error
from tutor.errors import TutorError
from tutor.logs.reader import is_zip
from tutor.logs.zips import zip_sources

MAX_BOARDS = 8
# Without reload_multifile, the Python loader follows only the newest file of each run.
FLAGS = ["--host=127.0.0.1", "--reload_interval=1", "--reload_multifile=true"]
# A count of 0 is documented to mean "all", but then the dashboards draw nothing.
ALL_POINTS = "--samples_per_plugin=" + ",".join(f"{name}=10000000" for name in SAMPLE_SIZES)

_boards: dict[tuple[Path, tuple[str, ...]], "Board"] = {}  # the one used longest ago comes first


class Board:
    """A running TensorBoard, with its `url`, `port` and `log_dir`. `stop()` ends it."""

    def __init__(self, log_dir: Path, flags: list[str], port: int, timeout: float) -> None:
        self.log_dir = log_dir
        self._flags = flags
        self._start(port, timeout)

    def _start(self, port: int, timeout: float) -> None:
        self._seen = _state(self.log_dir)
        self._copy = None if self.log_dir.is_dir() else _unpacked(self.log_dir)
        folder = Path(self._copy.name) if self._copy else self.log_dir
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (a full pipe would block it)
        # The embedding projector needs TensorFlow to read checkpoints.
        has_projector = any(folder.rglob("projector_config.pbtxt"))
        needs_tensorflow = "--load_fast=false" in self._flags or has_projector
        script = str(Path(__file__).with_name("server.py"))
        self._process = subprocess.Popen(
            [sys.executable, "-P", script, str(os.getpid()), str(needs_tensorflow)]
            + [f"--logdir={folder}", f"--port={port}", *FLAGS, *self._flags],
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
        )
        try:
            self.port = self._wait_until_it_answers(timeout)
        except BaseException:
            self.stop()
            raise
        self.url = f"http://127.0.0.1:{self.port}/"

    def __repr__(self) -> str:
        state = f"at {self.url}" if self._running() else "(stopped)"
        return f"<TensorBoard for {str(self.log_dir)!r} {state}>"

    def stop(self) -> None:
        """End TensorBoard and its data server."""
        if self._running():
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
            self._process.kill()
            self._process.wait()
        self._output.close()
        if self._copy:
            self._copy.cleanup()

    def _running(self) -> bool:
        return self._process.poll() is None

    def _said(self) -> str:
        self._output.seek(0)
        return self._output.read().decode(errors="replace")

    def _last_words(self) -> str:
        lines = self._said().strip().splitlines()
        return "".join(f"\n  {line}" for line in lines[-5:] if line) or " nothing."

    def _wait_until_it_answers(self, timeout: float) -> int:
        deadline = time.monotonic() + timeout
        while self._running():
            serving = re.search(r"^Serving http://127\.0\.0\.1:(\d+)/", self._said(), re.MULTILINE)
            if serving and _answers(int(serving[1])):
                return int(serving[1])
            if time.monotonic() > deadline:
                raise TutorError(
                    f"TensorBoard did not answer within {timeout:g} s. Give it a longer timeout, "
                    f"or run `tutor doctor`. It said:{self._last_words()}"
                )
            time.sleep(0.05)
        fix = "Leave out the port" if "bind to port" in self._said() else "Run `tutor doctor`"
        raise TutorError(f"TensorBoard failed to start. {fix}. It said:{self._last_words()}")

    def _refresh(self, port: int, timeout: float) -> None:
        """TensorBoard never forgets what it has read, so any change to the files restarts it."""
        if not (self._running() and port in (0, self.port) and self._seen == _state(self.log_dir)):
            self.stop()
            # The same port keeps the frames of earlier cells alive.
            self._start(port or (0 if _answers(self.port) else self.port), timeout)


def launch_board(
    log_dir: PathLike,
    *,
    port: int = 0,
    timeout: float = 60,
    all_points: bool = False,
    python_loader: bool = False,
) -> Board:
    """Start TensorBoard on this computer, and show it if this is a notebook.

    It runs until `stop()`, or until Python ends. A second call for a folder gives the same board,
    which then shows the files as they are now.

    Args:
        log_dir: the folder to show, which may still be empty; or one event file, or a zip.
        port: 0 picks a free one.
        timeout: how many seconds to wait for TensorBoard to answer.
        all_points: show every point, in place of TensorBoard's sample.
        python_loader: use TensorBoard's Python loader, which draws repeated steps as zig-zags.
    """
    path = one_path(log_dir, "log_dir")
    port = one_whole(port, "port", 0, 65535)
    timeout = one_number(timeout, "timeout", 0.01)
    flags = [ALL_POINTS] * one_flag(all_points, "all_points")
    flags += ["--load_fast=false"] * one_flag(python_loader, "python_loader")
    if not path.exists():
        raise no_logs_error(log_dir)
    key = (path.resolve(), tuple(flags))
    if board := _boards.pop(key, None):
        board._refresh(port, timeout)
    _boards[key] = board = board or Board(path.resolve(), flags, port, timeout)
    while len(_boards) > MAX_BOARDS:
        _boards.pop(next(iter(_boards))).stop()
    show_in_notebook(board.port, os.fspath(log_dir))
    return board


@atexit.register
def _stop_all() -> None:
    while _boards:
        _boards.popitem()[1].stop()


def _unpacked(file: Path) -> "tempfile.TemporaryDirectory[str]":
    """TensorBoard reads only folders, so a zip or a lone event file is copied into one."""
    copy = tempfile.TemporaryDirectory(prefix="tutor-board-")
    if is_zip(file):
        with zip_sources(str(file), everything=True) as sources:
            for source in sources:
                target = Path(copy.name, source.path.replace(":", "_"))  # C: would leave the folder
                target.parent.mkdir(parents=True, exist_ok=True)
                with source.open() as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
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


def _answers(port: int) -> bool:
    try:  # urllib would send this to the computer's proxy
        with closing(HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
            connection.request("GET", "/data/environment")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
