"""The two ways into a run: from a function, and from a shell. Flags are checked before all else."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from tutor.commands import doctor_command
from tutor.errors import Diverged, TutorError
from tutor.quiet import load_tensorflow
from tutor.training import progress
from tutor.training.flags import check, parse, usage
from tutor.training.shortcuts import load_quickly

if TYPE_CHECKING:
    from tutor.training.run import TrainingRun


def open_run(flags: Mapping[str, Any]) -> "TrainingRun":
    """Check the demo's flags, load the data and lock the log's folder, for a loop of your own.

    Use it as `with open_run(flags) as run:`. `tutor demo DIR` writes a whole example.
    """
    given = check(dict(flags))
    load_tensorflow()
    from tutor.training.run import TrainingRun

    return TrainingRun(given, "python", {})


def run_from_shell(train: Callable[..., object]) -> None:
    """Call `train` with the flags of the command line. A failure sets the demo's exit status."""
    given = None
    try:
        if (given := prepare(sys.argv[1:])) is not None:
            train(**given)
        status = 0
    except TutorError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        status = 1 if isinstance(error, Diverged) else 2
    except KeyboardInterrupt:
        status = 130
    if given and given.get("strategy") == "multiworker":
        os._exit(status)  # TensorFlow's own shutdown would wait for workers that are gone
    if status:
        sys.exit(status)


def prepare(words: list[str]) -> dict[str, Any] | None:
    """The flags to train with, or None once the help has been shown."""
    progress.start_from_a_shell()
    if "--help" in words or "-h" in words:
        print(usage(), flush=True)
        return None
    given = parse(words)
    try:
        load_quickly()
    except ImportError as error:
        raise TutorError(f"TensorFlow did not load: {error}. Run: {doctor_command()}") from error
    from tutor.training import determinism

    determinism.turn_on_for_a_gpu()
    return given
