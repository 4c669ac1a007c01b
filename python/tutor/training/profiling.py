"""--profile: records a few steps for TensorBoard's Profile tab."""

import importlib.util
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import tensorflow as tf

from tutor.training.progress import say


class Profiler:
    """Records the second ten of `steps`, when compiling is over, or what a shorter run has."""

    def __init__(self, steps: range, target: Path) -> None:
        self._steps = steps[10:20] or steps[1:] or steps
        self._target = target
        self._scratch: str | None = None
        self._trace = ExitStack()

    def begin(self, step: int) -> None:
        """Marks the end of one step and the start of this one."""
        self._trace.close()
        if step not in self._steps:
            self.close()
            return
        if self._scratch is None:
            # The profiler would leave an event file of its own beside the trace.
            self._scratch = tempfile.mkdtemp()
            tf.profiler.experimental.start(self._scratch)
        self._trace.enter_context(tf.profiler.experimental.Trace("train", step_num=step, _r=1))

    def close(self) -> None:
        if self._scratch is None:
            return
        scratch, self._scratch = self._scratch, None
        try:
            self._trace.close()
            tf.profiler.experimental.stop()
            self._target.mkdir(parents=True, exist_ok=True)
            for file in Path(scratch).glob("plugins/profile/*/*"):
                shutil.copyfile(file, self._target / file.name)
        finally:
            shutil.rmtree(scratch)


def say_how_to_view() -> None:
    if importlib.util.find_spec("xprof") is None:
        say(
            "The Profile tab needs xprof. If you use run.py, put --extras right after its name. "
            "Otherwise install xprof with pip."
        )
