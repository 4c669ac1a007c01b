"""Mark submissions in other processes: on every core, and so that a crash costs only one row.

`multiprocessing` would import the instructor's script again in each worker, or fork R.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any

import tutor
from tutor.classroom.grading.marking import Marks, mark, no_marks
from tutor.classroom.grading.submissions import ClassFiles, Submission
from tutor.classroom.rubric.reading import Rubric, parse_rubric
from tutor.errors import TutorError

MAX_WORKERS = 4
SECONDS = 120  # for one submission
_START = "import sys; sys.path.insert(0, sys.argv[1]); from {} import serve; serve()"


def mark_all(
    rubric: Rubric, files: ClassFiles, submissions: list[Submission]
) -> Generator[tuple[int, Marks], None, None]:
    """Each submission's index and marks, as they are ready."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with tempfile.TemporaryDirectory(prefix="tutor-", ignore_cleanup_errors=True) as scratch:
        setup = (rubric.text, rubric.file, files.path, files.wrappers, scratch)
        workers = [_Worker(setup) for _ in range(min(cores or 1, MAX_WORKERS))]
        idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for worker in workers:
            idle.put(worker)

        def mark_one(submission: Submission) -> Marks:
            worker = idle.get()
            try:
                answer = worker.ask(submission.names)
            finally:
                idle.put(worker)
            return no_marks(rubric, answer) if isinstance(answer, str) else answer

        pool = ThreadPoolExecutor(len(workers))
        try:
            futures = {pool.submit(mark_one, one): i for i, one in enumerate(submissions)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.kill()
            pool.shutdown()
            for worker in workers:
                worker.close()


class _Worker:
    """A process that starts when it is first needed, and again after it died."""

    def __init__(self, setup: tuple[Any, ...]) -> None:
        self._setup = setup
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, names: list[str]) -> Marks | str:
        """The marks, or why there are none."""
        if self._process is None:
            self._start()
        timer = threading.Timer(SECONDS, self.kill)
        timer.start()
        try:
            return self._exchange(names)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            return f"Reading it took more than {SECONDS} seconds or too much memory, or crashed."
        finally:
            timer.cancel()

    def _start(self) -> None:
        # -P keeps the working folder, which may hold students' Python files, off the import path.
        code = str(Path(tutor.__file__).parent.parent)
        command = [sys.executable, "-P", "-c", _START.format(__name__), code]
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._exchange(self._setup)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise TutorError(f"Cannot start {sys.executable} to grade. Run tutor doctor.") from None

    def _exchange(self, message: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)  # only ever what serve() wrote

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def close(self) -> None:
        self.kill()
        if self._process:
            with suppress(OSError), self._process:
                self._process = None


def serve() -> None:
    """A worker's life: one answer for each request, until the grader goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the grader ends its workers
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    text, file, path, wrappers, scratch = pickle.load(requests)
    rubric, files = parse_rubric(text, file), ClassFiles(path, wrappers)
    answer: Marks | str = "ready"
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            names = pickle.load(requests)
            try:
                answer = mark(rubric, files.entries(names), scratch)
            except Exception as error:  # whatever one submission causes is that one's problem
                answer = f"It could not be read ({type(error).__name__}: {error})."
