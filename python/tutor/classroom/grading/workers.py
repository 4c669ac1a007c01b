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

import tutor
from tutor.classroom.grading.faults import MachineError, blame_machine
from tutor.classroom.grading.marking import Marks, mark, no_marks
from tutor.classroom.grading.tree import Address, TreeFinder
from tutor.classroom.rubric.reading import Rubric, parse_rubric

MAX_WORKERS = 4
BATCH = 10  # hand-ins for one process, which takes as long to start as one takes to mark
SECONDS = 120
# -P keeps the working folder off the import path.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from {} import serve; serve()"
_READY = b"ready"
Job = list[Address]


def mark_all(
    rubric: Rubric, jobs: list[Job], latest: bool, advance: Callable[[int], object]
) -> list[Marks]:
    """`advance` is told how many more are done."""
    try:
        with tempfile.TemporaryDirectory(prefix="tutor-", ignore_cleanup_errors=True) as scratch:
            found = _mark_batches((rubric.text, rubric.file, scratch, latest), jobs, advance)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MachineError.about(error.strerror) from None
    if len(jobs) > 1 and not any(found):
        raise MachineError.about("reading each hand-in crashed or took too long")
    failure = f"Reading it took more than {SECONDS} seconds or too much memory, or crashed."
    return [marks or no_marks(rubric, failure) for marks in found]


def _mark_batches(
    setup: tuple[str, str, str, bool], jobs: list[Job], advance: Callable[[int], object]
) -> list[Marks | None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, MAX_WORKERS)
    size = min(BATCH, len(jobs) // workers + 1)
    marks: list[Marks | None] = [None] * len(jobs)
    waiting: dict[Future[list[Marks] | None], range] = {}
    pool = ThreadPoolExecutor(workers)

    def submit(batch: range) -> None:
        order = *setup, jobs[batch.start : batch.stop]
        waiting[pool.submit(_ask, pickle.dumps(order))] = batch

    try:
        for start in range(0, len(jobs), size):
            submit(range(len(jobs))[start : start + size])
        while waiting:
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                batch, answer = waiting.pop(future), future.result()
                if answer or len(batch) == 1:
                    for index, one in zip(batch, answer or [], strict=False):
                        marks[index] = one
                    advance(len(batch))
                else:
                    for index in batch:  # alone, to find the one at fault
                        submit(range(index, index + 1))
    finally:
        pool.shutdown(cancel_futures=True)
    return marks


def _ask(order: bytes) -> list[Marks] | None:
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
    text, file, scratch, latest, jobs = pickle.load(sys.stdin.buffer)
    rubric, answers = parse_rubric(text, file), sys.stdout.buffer
    sys.stdout = sys.stderr
    answers.write(_READY)
    answers.flush()
    with TreeFinder() as tree:
        try:
            pickle.dump([_mark_job(rubric, tree, job, scratch, latest) for job in jobs], answers)
        except MachineError as error:
            pickle.dump(error, answers)


def _mark_job(rubric: Rubric, tree: TreeFinder, job: Job, scratch: str, latest: bool) -> Marks:
    try:
        entries = (entry for address in job for entry in tree.find(address).entries())
        return mark(rubric, entries, scratch, latest)
    except Exception as error:  # whatever one hand-in causes is that one's problem
        blame_machine(error)
        if not os.access(scratch, os.W_OK):
            raise MachineError.about("the temporary folder is gone") from None
        return no_marks(rubric, f"It could not be read ({type(error).__name__}: {error}).")
