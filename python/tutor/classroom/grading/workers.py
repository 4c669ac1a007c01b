"""Mark hand-ins in other processes: on every core, and so that a crash or a hang costs one row.

The pool is that of `concurrent.futures`, with threads that each wait for a `subprocess.run`.
A pool of processes would lose promises. ProcessPoolExecutor runs the instructor's script again in
each worker (or forks R), cannot stop one task, and fails all tasks when one crashes. loky imports
from the working folder, which may hold students' Python files.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import tutor
from tutor.classroom.grading.folders import Folders
from tutor.classroom.grading.mark import Marker, Marks
from tutor.classroom.grading.tree import Address, Finder
from tutor.classroom.grading.unpack import MachineError, blame_machine
from tutor.classroom.rubric.reading import parse_rubric

MAX_WORKERS = 4
BATCH = 20  # hand-ins for one process, which takes as long to start as a large one takes to mark
MAX_BATCHES = 50  # each of them lists the class's zip again
SECONDS = 120
# -P keeps the working folder off the import path.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from {} import serve; serve()"
_READY = b"ready"


class Order(NamedTuple):
    """What a worker needs to make the same `Marker`."""

    rubric_text: str
    rubric_file: str
    folders: Folders
    is_latest: bool
    scratch: str


def mark_all(
    marker: Marker, jobs: list[Address], advance: Callable[[int], object]
) -> list[list[Marks]]:
    """The attempts in each hand-in. `advance` is told how many more are done."""
    rubric = marker.rubric
    try:
        with tempfile.TemporaryDirectory(prefix="tutor-", ignore_cleanup_errors=True) as scratch:
            order = Order(rubric.text, rubric.file, marker.folders, marker.is_latest, scratch)
            found = _mark_batches(order, jobs, advance)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MachineError.about(error.strerror) from None
    if len(jobs) > 1 and not found:
        raise MachineError.about("reading each hand-in crashed or took too long")
    failure = f"Reading it took more than {SECONDS} seconds or too much memory, or crashed."
    return [found.get(job) or [Marks("", unread=[failure])] for job in jobs]


def _mark_batches(
    order: Order, jobs: list[Address], advance: Callable[[int], object]
) -> dict[Address, list[Marks]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, MAX_WORKERS)
    size = min(max(BATCH, len(jobs) // MAX_BATCHES), len(jobs) // workers + 1)
    found: dict[Address, list[Marks]] = {}
    waiting: dict[Future[list[list[Marks]] | None], list[Address]] = {}
    pool = ThreadPoolExecutor(workers)

    def submit(batch: list[Address]) -> None:
        waiting[pool.submit(_ask, pickle.dumps((order, batch)))] = batch

    try:
        for start in range(0, len(jobs), size):
            submit(jobs[start : start + size])
        while waiting:
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                batch, answer = waiting.pop(future), future.result()
                if answer or len(batch) == 1:
                    found.update(zip(batch, answer or [], strict=False))
                    advance(len(batch))
                else:
                    for job in batch:  # alone, to find the one at fault
                        submit([job])
    finally:
        pool.shutdown(cancel_futures=True)
    return found


def _ask(order: bytes) -> list[list[Marks]] | None:
    """None after a crash or a hang."""
    code = str(Path(tutor.__file__).parent.parent)
    command = [sys.executable, "-P", "-c", _START.format(__name__), code]
    try:
        done = subprocess.run(command, input=order, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return None
    _, is_ready, answer = done.stdout.partition(_READY)
    if not is_ready:
        why = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise MachineError.about(f"{sys.executable} did not start ({why})")
    result = None if done.returncode else pickle.loads(answer)  # only ever what serve() wrote
    if isinstance(result, MachineError):
        raise result
    return result


def serve() -> None:
    """A worker's life: one batch."""
    order, jobs = pickle.load(sys.stdin.buffer)
    rubric = parse_rubric(order.rubric_text, order.rubric_file)
    marker, answers = Marker(rubric, order.folders, order.is_latest), sys.stdout.buffer
    sys.stdout = sys.stderr
    answers.write(_READY)
    answers.flush()
    with Finder() as finder:
        try:
            pickle.dump([_mark_job(marker, finder, job, order.scratch) for job in jobs], answers)
        except MachineError as error:
            pickle.dump(error, answers)


def _mark_job(marker: Marker, finder: Finder, job: Address, scratch: str) -> list[Marks]:
    try:
        return marker.mark(finder.entries(job), scratch)
    except Exception as error:  # whatever one hand-in causes is that one's problem
        blame_machine(error)
        if not os.access(scratch, os.W_OK):
            raise MachineError.about("the temporary folder is gone") from None
        return [Marks("", unread=[f"It could not be read ({type(error).__name__}: {error})."])]
