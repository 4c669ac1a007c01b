"""Where grading talks. R hands over its own `cat`, so that both languages share one bar."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from tqdm import tqdm

from tutor.text import printable


@dataclass
class Console:
    write: Callable[[str], object] = lambda text: print(text, end="", flush=True)
    is_live: bool | None = None  # whether someone watches it, so that a bar makes sense

    def say(self, *lines: str) -> None:
        self.write("".join(f"{printable(line)}\n" for line in lines))

    def bar(self, total: int) -> "tqdm[Any]":
        is_live = self.is_live
        if is_live is None:
            is_live = "ipykernel" in sys.modules or sys.stdout.isatty()
        file: Any = SimpleNamespace(write=self.write, flush=lambda: None)
        # With miniters=1, tqdm never draws from its own thread, where R cannot be called.
        style: Any = {"desc": "Grading", "unit": " hand-ins", "ncols": 78, "miniters": 1}
        return tqdm(total=total, file=file, disable=not is_live, **style)
