"""What a run writes beside the summaries: the manifest, the graph, timings and checkpoints."""

import platform
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import tensorboard
import tensorflow as tf

from tutor import __version__
from tutor.training import checkpoints, replaced
from tutor.training.events import write_event
from tutor.training.folder import RunFolder
from tutor.training.graph import Tidy
from tutor.training.plan import Plan
from tutor.training.progress import say
from tutor.training.timings import Stopwatch


class Recorder:
    """Up to `start`, the run that the folder held before is untouched."""

    def __init__(
        self, folder: RunFolder, plan: Plan, about: dict[str, Any], cleanup: ExitStack
    ) -> None:
        self._folder, self._plan, self._cleanup = folder, plan, cleanup
        self._about = about | {"versions": _python_versions() | about["versions"]}
        self._earlier = set(folder.event_sizes())
        self._stopwatch: Stopwatch | None = None
        self._started, self._can_time = False, True
        if not folder.manifest:  # so that the event files to come are known to be ours
            self._write_manifest(step=0)
        if plan.saved:
            plan.saved.source.make_way_for_new_events()
        cleanup.callback(self._remove_unused_files)

    def start(self, writers: Sequence[tf.summary.SummaryWriter], tidy: Tidy, function: Any) -> None:
        """Takes the folder back to the checkpoint, or to nothing, and logs the graph.

        A kill between any two of these lines leaves a folder that --resume can go on from.
        """
        folder, plan, saved = self._folder, self._plan, self._plan.saved
        self._writers, self._tidy, self._function = writers, tidy, function
        in_place = saved is not None and saved.source is folder
        if not in_place and (self._earlier or folder.manifest["step"]):
            replaced.set_aside(folder, self._earlier)
        self._started = True
        self._write_manifest(step=plan.step if in_place else 0)
        checkpoints.remove_after(folder, folder.manifest["step"])
        folder.cut_events(self._earlier, saved.state["events"] if saved and in_place else {})
        if not in_place:
            for profile in folder.profile_folders():
                shutil.rmtree(profile, ignore_errors=True)
        if saved and not in_place:
            folder.copy_events(saved.source, saved.state["events"])
            saved.copy_variables(self.new_checkpoint())
            self.keep(checkpoints.place(folder, plan.step))
        for writer in writers:
            # Tells a TensorBoard that watched the run being killed to forget the steps we now redo.
            write_event(writer, step=plan.step + 1, session_log={"status": "START"})
        if plan.step == 0:
            write_event(writers[0], graph_def=tidy.graph.SerializeToString())

    def log_timings(self, step: int, arguments: Sequence[Any]) -> None:
        if not self._can_time:
            return
        try:
            if self._stopwatch is None:
                self._stopwatch = Stopwatch(self._tidy, self._function)
                self._cleanup.callback(self._stopwatch.close)
            timings = {"tag": f"step{step:03d}", "run_metadata": self._stopwatch.measure(arguments)}
        except (ValueError, tf.errors.InvalidArgumentError):
            self._can_time = False
            say(
                "This step cannot be timed node by node, as when it calls another tf.function that "
                "writes summaries. Training goes on. For timings, use --profile."
            )
        else:
            write_event(self._writers[0], step=step, tagged_run_metadata=timings)

    def new_checkpoint(self) -> Path:
        path = checkpoints.place(self._folder, self._plan.step)
        path.mkdir(exist_ok=True)
        return path

    def keep(self, path: Path) -> None:
        for writer in self._writers:
            writer.flush()
        checkpoints.seal(self._folder, path, self._plan.state())

    def finish(self) -> None:
        self._folder.write_manifest(finished=True)

    def _write_manifest(self, step: int) -> None:
        state = self._plan.state()
        flags, checksum = state["flags"], state["data_checksum"]
        self._folder.write_manifest(
            **self._about, flags=flags, data_checksum=checksum, finished=False, step=step
        )

    def _remove_unused_files(self) -> None:
        """A writer makes its file at once, also for a run that is then refused."""
        if not self._started:
            self._folder.cut_events(set(self._folder.event_sizes()) - self._earlier, {})


def _python_versions() -> dict[str, str]:
    return {
        "tutor": __version__,
        "tensorflow": tf.__version__,
        "tensorboard": tensorboard.__version__,
        "numpy": np.__version__,
        "python": platform.python_version(),
    }
