"""One run of a demo, as its loop sees it. The R demo and the Python demo both drive this class."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple, Self

import tensorflow as tf

from tutor.errors import Diverged
from tutor.training import sparse, steps, workers
from tutor.training.adam import Adam
from tutor.training.batches import Batches
from tutor.training.failures import explained
from tutor.training.flags import check
from tutor.training.folder import RunFolder
from tutor.training.interrupts import deferred_interrupt
from tutor.training.plan import check_batch, follow_chief, plan_run
from tutor.training.profiling import Profiler, say_how_to_view
from tutor.training.progress import Progress, how_to_open, say
from tutor.training.recorder import Recorder
from tutor.training.strategies import make_strategy

MAX_LOSS = 1e6  # guessing scores 2.3


class Result(NamedTuple):
    summaries_dir: str
    step: int
    accuracy: float | None  # None if the run ended before its first test, at step 10


class Run:
    def __init__(
        self, language: str, flags: dict[str, Any], versions: dict[str, str] | None = None
    ) -> None:
        given = check(flags)
        given.setdefault("summaries_dir", os.path.join("tmp", "mnist_logs", language))
        self._language, self._versions = language, versions or {}
        self._path = given["summaries_dir"]
        self._several = given.get("strategy") == "multiworker"
        self._explained = partial(explained, self._path, self._several)
        self._recorder: Recorder | None = None  # only the chief has one
        self._profiler: Profiler | None = None
        with self._explained(), ExitStack() as cleanup:
            self.strategy = make_strategy(given.get("strategy", ""), given.get("replicas", 0))
            if workers.is_chief(self.strategy):
                self._folder = RunFolder(self._path)
                cleanup.callback(self._folder.release)
                self._plan = plan_run(given, self._folder)
                if self._several:
                    workers.chiefs_message(self.strategy, self._plan.state())
            else:
                self._plan = follow_chief(given, workers.chiefs_message(self.strategy, None))
            self.flags = self._plan.flags
            check_batch(self.flags, self.strategy)
            if self._several:
                workers.chiefs_message(self.strategy, None)  # fails unless all accepted the plan
            self._cleanup = cleanup.pop_all()
        self.steps = range(self._plan.step + 1, self.flags.max_steps + 1)

    def start(
        self,
        model: tf.Module,
        optimizer: Adam,
        train_step: Callable[..., Any],
        test_step: Callable[..., Any],
    ) -> None:
        """Restores a checkpoint if asked to, opens the writers, and traces the steps."""
        flags, cleanup = self.flags, self._cleanup
        self._interrupted = cleanup.enter_context(deferred_interrupt())
        self._batches = Batches(self._plan.digits, flags.batch_size, flags.seed)
        with self._explained():
            writers = [tf.summary.create_noop_writer()] * 2
            if workers.is_chief(self.strategy):
                self._recorder = Recorder(self._folder, self._plan, cleanup)
                writers = self._recorder.open(model, optimizer, self._language, self._versions)
            self.train_writer, self.test_writer = writers
            if self._several and self._plan.step:
                workers.copy_chiefs(self.strategy, optimizer.variables)

            def train(optimizer: Any, batch: Any) -> Any:
                return train_step(self, model, optimizer, batch)

            def test(batch: Any) -> Any:
                metrics = test_step(self, model, batch)
                if sparse.pays_off(self._plan.digits.test_images, flags.hidden_units):
                    sparse.skip_zeros(batch.images)
                return metrics

            shape = flags.batch_size, flags.seed
            with steps.as_replica(self.strategy, 0):
                self._train = steps.trace(lambda batch: train(optimizer, batch), *shape)
                if self._recorder:
                    self._recorder.add_graph(self._train, optimizer.variables)
            if flags.strategy != "default":
                self._train = steps.distribute(self.strategy, train, optimizer, *shape)
            self._test = steps.trace(test, len(self._plan.digits.test_labels), flags.seed)
        if flags.profile and self._recorder:
            self._profiler = Profiler(self.steps, self._folder.profile_folder())
            cleanup.callback(self._profiler.close)
        self._progress = Progress(self.steps.start, flags.max_steps)
        cleanup.callback(self._progress.close)

    def train(self, step: int) -> list[float]:
        arguments = *self._batches.train(step), tf.constant(step, tf.int64)
        with self._explained():
            if step % 100 == 99 and self._recorder:
                self._recorder.add_timings(step, arguments)
            return self._call(self._train, arguments, step, "train")

    def test(self, step: int) -> list[float]:
        arguments = *self._batches.test, tf.constant(step, tf.int64)
        with self._explained():
            metrics = self._call(self._test, arguments, step, "test")
        self._plan.accuracy = round(metrics[1], 6)
        return metrics

    def _call(self, function: Any, arguments: Sequence[Any], step: int, name: str) -> list[float]:
        with self._profiler.during(step, name) if self._profiler else nullcontext():
            return [float(metric) for metric in function(*arguments)]

    def end_step(self, step: int, metrics: Sequence[float]) -> None:
        if not metrics[0] < MAX_LOSS:
            raise Diverged(
                f"Training diverged at step {step}: the loss is {metrics[0]:.3g}. Try a smaller "
                f"--learning_rate than {self.flags.learning_rate:g}, such as 0.001. "
                f"The log up to here is in {self._path}."
            )
        self._plan.step = step
        self._progress.update(step, self._plan.accuracy)
        stop, every = self._interrupted.is_set(), self.flags.checkpoint_every
        if self._recorder and (stop or (every and step % every == 0)):
            with self._explained():
                self._recorder.save()
        if stop:
            self.close()
            say(f"Stopped after step {step}. To go on, run the same again with --resume.")
            raise KeyboardInterrupt

    def finish(self) -> Result:
        with self._explained():
            if self._recorder:
                self._recorder.finish()
            self._cleanup.close()
        if self._several:
            workers.wait_for_all(self.strategy)
        if self._recorder and self.flags.profile:
            say_how_to_view()
        if self._recorder:
            say(f"To see the logs: {how_to_open(self._path, self._language)}")
        else:
            say("Done. The chief worker has the logs.")
        return Result(self._path, self._plan.step, self._plan.accuracy)

    def close(self) -> None:
        # After a failed write, closing fails too, and would hide the error that explains it.
        with suppress(OSError, tf.errors.OpError):
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
