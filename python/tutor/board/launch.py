"""Starts and stops the real TensorBoard."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from tutor.board.frame import show_in_notebook
from tutor.checks.diagnose.notes import SAMPLE_SIZES
from tutor.checks.nearby import no_logs_error
from tutor.errors import TutorError
from tutor.logs.zips import zip_sources

MAX_BOARDS = 8
# A count of 0 is documented to mean "all", but then the dashboards draw nothing.
ALL_POINTS = "--samples_per_plugin=" + ",".join(f"{name}=10000000" for name in SAMPLE_SIZES)

_boards: dict[tuple[Path, tuple[str, ...]], "Board"] = {}  # the one used longest ago comes first


class Board:
    """A running TensorBoard, with its `url`, `port` and `log_dir`. `stop()` ends it."""

    def __init__(self, log_dir: Path, flags: list[str], port: int, timeout: float) -> None:
        self.log_dir = log_dir
        self._files = _file_sizes(log_dir)
        self._copy = None if log_dir.is_dir() else _unpacked(log_dir)
        folder = self._copy.name if self._copy else log_dir
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (a full pipe would block it)
        needs_tensorflow = "--load_fast=false" in flags or _has_projector(self._files)
        script = str(Path(__file__).with_name("server.py"))
        self._process = subprocess.Popen(
            [sys.executable, "-P", script, str(os.getpid()), str(needs_tensorflow), *flags]
            + [f"--logdir={folder}", "--host=127.0.0.1", f"--port={port}", "--reload_interval=1"],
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

    def _can_go_on(self) -> bool:
        """TensorBoard follows files that grow, but goes on showing those that were deleted."""
        before, now = self._files, _file_sizes(self.log_dir)
        self._files = now
        kept = not self._copy and all(now.get(file, -1) >= size for file, size in before.items())
        return kept and _has_projector(before) == _has_projector(now) and self._running()


def launch_board(
    log_dir: str | os.PathLike[str],
    *,
    port: int = 0,
    timeout: float = 60,
    all_points: bool = False,
    python_loader: bool = False,
) -> Board:
    """Start TensorBoard on this computer, and show it if this is a notebook.

    It runs until `stop()`, or until Python ends. A second call for a folder reuses its server.

    Args:
        log_dir: the folder to show, which may still be empty; or one event file, or a zip.
        port: 0 picks a free one.
        timeout: how many seconds to wait for TensorBoard to answer.
        all_points: show every point, in place of TensorBoard's sample.
        python_loader: use TensorBoard's Python loader, which draws repeated steps as zig-zags.
    """
    folder = Path(log_dir).expanduser().resolve()
    if not folder.exists():
        raise no_logs_error(log_dir)
    if port not in range(65536):
        raise TutorError(f"The port must be a whole number from 0 to 65535, not {port!r}.")
    if not (isinstance(timeout, int | float) and timeout > 0):
        raise TutorError(f"The timeout must be a positive number of seconds, not {timeout!r}.")
    flags = [ALL_POINTS] * bool(all_points) + ["--load_fast=false"] * bool(python_loader)
    key = (folder, tuple(flags))
    board = _boards.pop(key, None)
    if board and not (port in (0, board.port) and board._can_go_on()):
        board.stop()
        # The same port keeps the frames of earlier cells alive.
        port, board = port or (0 if _answers(board.port) else board.port), None
    _boards[key] = board = board or Board(folder, flags, int(port), timeout)
    while len(_boards) > MAX_BOARDS:
        _boards.pop(next(iter(_boards))).stop()
    show_in_notebook(board.port)
    return board


@atexit.register
def _stop_all() -> None:
    while _boards:
        _boards.popitem()[1].stop()


def _unpacked(file: Path) -> "tempfile.TemporaryDirectory[str]":
    """TensorBoard reads only folders, so a zip or a lone event file is copied into one."""
    copy = tempfile.TemporaryDirectory(prefix="tutor-board-")
    if file.suffix.lower() == ".zip" or zipfile.is_zipfile(file):
        with zip_sources(str(file)) as sources:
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


def _file_sizes(log_dir: Path) -> dict[Path, int]:
    sizes = {}
    for folder, _, names in os.walk(log_dir):
        for name in names:
            if "tfevents" in name or name == "projector_config.pbtxt":
                with suppress(OSError):
                    sizes[Path(folder, name)] = Path(folder, name).stat().st_size
    return sizes


def _has_projector(files: dict[Path, int]) -> bool:
    """The embedding projector needs TensorFlow to read checkpoints."""
    return any(file.name == "projector_config.pbtxt" for file in files)


def _answers(port: int) -> bool:
    try:  # urllib would send this to the computer's proxy
        with closing(HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
            connection.request("GET", "/data/environment")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
