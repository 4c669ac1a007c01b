"""What `open_run` gives the loop, in R as in Python: flags, data, and the care of the run's folder.

Its methods take values and return values. The loop decides what a step does, and when.
"""

import os
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, SupportsFloat

import tensorflow as tf

from tutor.errors import Diverged
from tutor.training import failures, model_checks, workers
from tutor.training.batches import Batches, as_tensors
from tutor.training.folder import RunFolder
from tutor.training.graph import tidy_graph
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
    accuracy: float | None  # None if the run ended before its first test


class TrainingRun:
    def __init__(self, given: dict[str, Any], language: str, versions: dict[str, str]) -> None:
        given = {"summaries_dir": os.path.join("tmp", "mnist_logs", language)} | given
        self._language, self._path = language, given["summaries_dir"]
        self._several = given.get("strategy") == "multiworker"
        self._recorder: Recorder | None = None  # of several workers, only the chief has one
        self._profiler: Profiler | None = None
        self._cleanup, self._stopping = ExitStack(), False
        with ExitStack() as on_error, failures.writing_to(self._path):
            on_error.push(self)
            self._open(given, {"language": language, "versions": versions})
            on_error.pop_all()
        digits = self._plan.digits
        self._batches = Batches(digits, self.flags.batch_size, self.flags.seed)
        self.batch, self.noise = self._batches.batch, self._batches.noise
        self.test_images, self.test_labels = as_tensors(digits.test_images, digits.test_labels)
        self.steps = range(self._plan.step + 1, self.flags.max_steps + 1)

    def _open(self, given: dict[str, Any], about: dict[str, Any]) -> None:
        self.strategy = make_strategy(given.get("strategy", ""), given.get("replicas", 0))
        self._scratch = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        is_chief = not self._several or self.strategy.extended.should_save_summary
        if is_chief:
            self._folder = RunFolder(self._path)
            self._cleanup.callback(self._folder.release)
            self._plan = plan_run(given, self._folder, self._scratch)
            self.log_dir, self.suffix = self._path, self._folder.suffix
            self._hear_chief(self._plan.state())
        else:
            self._plan = follow_chief(given, self._hear_chief())
            self.log_dir, self.suffix = str(self._scratch), ""
            self._cleanup.enter_context(tf.summary.record_if(False))
        self.flags = self._plan.flags
        check_batch(self.flags, self.strategy)
        self._hear_chief()  # fails unless all have accepted the plan
        if is_chief:
            self._recorder = Recorder(self._folder, self._plan, about, self._cleanup)

    def _hear_chief(self, message: Any = None) -> Any:
        return workers.chiefs_message(self.strategy, message) if self._several else message

    def start(
        self, train_step: Any, checkpoint: tf.train.Checkpoint, writers: Sequence[Any]
    ) -> str | None:
        """Checks the model, readies the folder, and logs the graph to the first writer.

        Gives the path to read the checkpoint from, or None if the run starts at step 1.
        """
        plan, cleanup = self._plan, self._cleanup
        for writer in writers:
            cleanup.callback(writer.close)
        alone = self.flags.strategy == "default"
        with nullcontext() if alone else tf.distribute.ReplicaContext(self.strategy, 0):
            function = train_step.get_concrete_function()  # as the first device would run it
            variables = model_checks.saved_variables(function, checkpoint)
            tidy, plan.model = tidy_graph(function, variables), model_checks.outline(function)
        with failures.writing_to(self._path):
            saved = self._fetch_saved(checkpoint) if plan.step else None
            self._interrupted = cleanup.enter_context(deferred_interrupt())
            if self._recorder:
                self._recorder.start(writers, tidy, function)
        if self._recorder and self.flags.profile:
            self._profiler = Profiler(self.steps, self._folder.new_profile_folder(plan.step + 1))
            cleanup.callback(self._profiler.close)
            self._profiler.begin(self.steps.start)
        self._progress = Progress(self.steps.start, self.flags.max_steps)
        cleanup.callback(self._progress.close)
        return saved

    def _fetch_saved(self, checkpoint: tf.train.Checkpoint) -> str:
        # TensorFlow reads a path as a pattern, and so would find nothing in a folder "run [1]".
        plain, plan = self._scratch / "saved", self._plan
        plain.mkdir()
        path = str(plain / "variables")
        if plan.saved and plan.model:
            plan.saved.copy_variables(plain)
            model_checks.check_same_model(
                path, plan.saved.state.get("model"), checkpoint, plan.model
            )
        if self._several:
            workers.share_files(self.strategy, plain)
        say(f"Resuming after step {plan.step}.")
        return path

    def distribute(self, train_step: Any, optimizer: Any) -> Any:
        """The training step, shared among the devices that --strategy names."""
        if self.flags.strategy == "default":
            return train_step.get_concrete_function()  # a call of it has less to check
        from tutor.training.distribute import distribute

        return distribute(self.strategy, train_step, optimizer, self._batches)

    def log_timings(self, images: tf.Tensor, labels: tf.Tensor, step: int) -> None:
        """Times each node of the training step on this batch, without changing the variables."""
        if self._recorder:
            self._recorder.log_timings(step, [images, labels, step])

    def report_accuracy(self, accuracy: SupportsFloat) -> None:
        """The test accuracy, for the progress line and the result."""
        self._plan.accuracy = round(float(accuracy), 6)

    def end_step(self, step: int, loss: SupportsFloat) -> bool:
        """Shows the progress, stops a run that has diverged, and says if a checkpoint is due."""
        if not float(loss) < MAX_LOSS:
            raise Diverged(
                f"Training diverged at step {step}: the loss is {float(loss):.3g}. Try a smaller "
                f"--learning_rate than {self.flags.learning_rate:g}, such as 0.001. "
                f"The log up to here is in {self._path}."
            )
        self._plan.step = step
        self._progress.update(step, self._plan.accuracy)
        if self._profiler:
            with failures.writing_to(self._path):
                self._profiler.begin(step + 1)
        if self._stopping or (self._interrupted.is_set() and not self._recorder):
            raise KeyboardInterrupt  # there is no checkpoint to wait for
        self._stopping, every = self._interrupted.is_set(), self.flags.checkpoint_every
        is_due = self._stopping or step == self.flags.max_steps or (every and step % every == 0)
        return bool(is_due and self._recorder)

    def checkpoint_path(self) -> str:
        """Where to write the checkpoint of the step that has just ended."""
        with failures.writing_to(self._path):
            folder = self._recorder.new_checkpoint() if self._recorder else self._scratch
        return str(folder / "variables")

    def keep_checkpoint(self, path: str) -> None:
        """Adds checksums, so that --resume can trust it. After Ctrl-C, the run stops here."""
        if self._recorder:
            with failures.writing_to(self._path):
                self._recorder.keep(Path(path).parent)
        if self._stopping:
            self._close()
            say(f"Stopped after step {self._plan.step}. To go on, run the same with --resume.")
            raise KeyboardInterrupt

    def finish(self) -> Result:
        with failures.writing_to(self._path):
            if self._recorder:
                self._recorder.finish()
            self._cleanup.close()
        if self._several:
            workers.wait_for_all(self.strategy)
        if self._profiler:
            say_how_to_view()
        if self._recorder:
            say(f"To see the logs: {how_to_open(self._path, self._language)}")
        else:
            say("Done. The chief worker has the logs.")
        return Result(self._path, self._plan.step, self._plan.accuracy)

    def _close(self) -> None:
        # After a failed write, closing fails too, and would hide the error that explains it.
        with suppress(OSError, tf.errors.OpError):
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._close()
        failures.explain(error, self._path, self._several)
