"""All that a run writes: event files, the manifest, the graph, timings and checkpoints."""

import platform
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import tensorboard
import tensorflow as tf

from tutor import __version__
from tutor.training import checkpoints
from tutor.training.events import open_writer, write_event
from tutor.training.folder import RUNS, RunFolder
from tutor.training.graph import tidy_graph
from tutor.training.plan import Plan
from tutor.training.timings import Stopwatch


class Recorder:
    def __init__(self, folder: RunFolder, plan: Plan, cleanup: ExitStack) -> None:
        self._folder, self._plan, self._cleanup = folder, plan, cleanup
        self._stopwatch: Stopwatch | None = None

    def open(
        self, model: tf.Module, optimizer: tf.Module, language: str, versions: dict[str, str]
    ) -> list[tf.summary.SummaryWriter]:
        """Restores, clears the folder, and opens the two writers.

        A kill between any two of these lines leaves a folder that --resume can go on from.
        """
        folder, plan, saved = self._folder, self._plan, self._plan.saved
        step = tf.Variable(0, dtype=tf.int64)
        self._checkpoint = tf.train.Checkpoint(model=model, optimizer=optimizer, step=step)
        if saved:
            saved.restore(self._checkpoint)
        in_place = saved is not None and saved.source is folder
        kept = plan.step if in_place else 0
        folder.write_manifest(
            language=language,
            flags=plan.state()["flags"],
            versions=_python_versions() | versions,
            data_checksum=plan.digits.checksum,
            finished=False,
            step=kept,
        )
        checkpoints.remove_after(folder, kept)
        folder.cut_events(saved.state["events"] if saved and in_place else {})
        if not in_place or plan.flags.profile:
            shutil.rmtree(folder.profile_folder(), ignore_errors=True)
        if saved and not in_place:
            folder.copy_events(saved.source, saved.state["events"])
            self.save()
        folder.make_way_for_new_events()
        writers = []
        for run in RUNS:
            writers.append(open_writer(folder.path / run, folder.suffix, plan.step + 1))
            self._cleanup.callback(writers[-1].close)
        self._train_writer = writers[0]
        return writers

    def add_graph(self, function: Any, variables: Sequence[tf.Variable]) -> None:
        self._function, self._variables = function, variables
        self._graph = tidy_graph(function, variables)
        if self._plan.step == 0:
            write_event(self._train_writer, graph_def=self._graph.SerializeToString())

    def add_timings(self, step: int, arguments: Sequence[tf.Tensor]) -> None:
        if self._stopwatch is None:
            self._stopwatch = Stopwatch(self._graph, self._function, self._variables)
            self._cleanup.callback(self._stopwatch.close)
        timings = {"tag": f"step{step:03d}", "run_metadata": self._stopwatch.measure(arguments)}
        write_event(self._train_writer, step=step, tagged_run_metadata=timings)

    def save(self) -> None:
        if self._folder.manifest["step"] < self._plan.step:
            checkpoints.save(self._folder, self._checkpoint, self._plan.state())

    def finish(self) -> None:
        self.save()
        self._folder.write_manifest(finished=True)


def _python_versions() -> dict[str, str]:
    return {
        "tutor": __version__,
        "tensorflow": tf.__version__,
        "tensorboard": tensorboard.__version__,
        "numpy": np.__version__,
        "python": platform.python_version(),
    }
