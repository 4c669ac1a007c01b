"""A bar in a terminal or a notebook, and a few plain lines elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_EVERY = 25  # submissions between plain lines


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    in_notebook = "ipykernel" in sys.modules  # where standard error is shown in red
    if not (in_notebook or sys.stderr.isatty()):
        yield _print_line
        return
    bars: list[tqdm] = []

    def report(done: int, total: int) -> None:
        if not bars:  # not before, or an error in the rubric would follow an empty bar
            stream = sys.stdout if in_notebook else sys.stderr
            bars.append(tqdm(total=total, desc="Grading", unit="student", file=stream))
        bars[0].update(done - bars[0].n)

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()


def _print_line(done: int, total: int) -> None:
    if done and done % _EVERY == 0:
        print(f"Grading: {done} of {total}", file=sys.stderr, flush=True)
