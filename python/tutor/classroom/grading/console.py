"""Where grading talks. R hands over `cat` and `message`, so both languages share one bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from tqdm import tqdm

from tutor.text import printable

EVERY = 25  # hand-ins between two plain lines of progress


@dataclass
class Console:
    write: Callable[[str], object] = lambda text: print(text, end="", flush=True)
    is_live: bool | None = None  # whether someone watches it, so that a bar makes sense
    aside: Callable[[str], object] = lambda line: print(line, file=sys.stderr, flush=True)

    def say(self, *lines: str) -> None:
        self.write("".join(f"{printable(line)}\n" for line in lines))

    @contextmanager
    def progress(self, total: int) -> Iterator[Callable[[int], object]]:
        """Gives a function to tell how many more are done: for a bar, or a few plain lines."""
        is_live, done = self.is_live, 0
        if is_live is None:
            is_live = "ipykernel" in sys.modules or sys.stdout.isatty()

        def print_lines(more: int) -> None:
            nonlocal done
            for number in range(done + 1, done + more + 1):
                if number % EVERY == 0:
                    self.aside(f"Grading: {number} of {total}")
            done += more

        file: Any = SimpleNamespace(write=self.write, flush=lambda: None)
        # With miniters=1, tqdm never draws from its own thread, where R cannot be called.
        style: Any = {"desc": "Grading", "unit": " hand-ins", "ncols": 78, "miniters": 1}
        with tqdm(total=total, file=file, disable=not is_live, **style) as bar:
            yield bar.update if is_live else print_lines
