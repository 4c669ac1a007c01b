"""What a run prints: a bar on a terminal, plain lines elsewhere."""

import io
import json
import os
import sys
from collections.abc import Callable

from tqdm import tqdm

from tutor import bundled
from tutor.commands import tutor_command

started_from_a_shell = False
# In a notebook or RStudio, Python's output is not R's. R puts its own printing function here.
print_in_r: Callable[[str], None] | None = None


def start_from_a_shell() -> None:
    global started_from_a_shell
    started_from_a_shell = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a path's letters


class Progress:
    def __init__(self, first_step: int, last_step: int) -> None:
        self._last_step = last_step
        self._bar = None
        if print_in_r is None and sys.stdout.isatty():
            self._bar = tqdm(initial=first_step - 1, total=last_step, unit="step", file=sys.stdout)

    def update(self, step: int, test_accuracy: float | None) -> None:
        text = "" if test_accuracy is None else f"test accuracy {test_accuracy:.2%}"
        if self._bar is not None:
            self._bar.set_postfix_str(text, refresh=False)
            self._bar.update()
        elif step % 100 == 0 or step == self._last_step:
            say(f"step {step}/{self._last_step}  {text}".strip())

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def say(text: str) -> None:
    if print_in_r:
        print_in_r(text)
        return
    try:
        print(text, flush=True)
    except BrokenPipeError:  # no one reads any more, as with `| head`; the log still matters
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def how_to_open(folder: str, language: str) -> str:
    """The line to type, in the place where the run was started."""
    folder = os.path.join(".", folder) if folder.startswith("-") else folder
    if started_from_a_shell and not bundled.IN_R_PACKAGE:
        return tutor_command("board", folder)
    call = f"launch_board({json.dumps(folder, ensure_ascii=False)})"
    if language == "python":
        return f"tutor.{call}"
    return f"in R, run tutor::{call}" if started_from_a_shell else f"tutor::{call}"
